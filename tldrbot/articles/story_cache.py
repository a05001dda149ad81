"""From a link to its story: follow the redirects, and fetch each story once."""

import sys
from copy import copy
from dataclasses import dataclass, field, replace

from cachetools import TTLCache
from urllib3.util import Url

from tldrbot.articles.canonical import trusted_canonical_key
from tldrbot.articles.fetching.client import Trip
from tldrbot.articles.fetching.fetcher import Fetcher
from tldrbot.articles.fetching.politeness import Semaphores
from tldrbot.articles.urls import is_amp_viewer, is_media, story_key, web_address, without_tracking
from tldrbot.articles.values import Moved
from tldrbot.clock import Clock
from tldrbot.errors import ReadFailed, Skip
from tldrbot.values import Article

MAX_REDIRECTS = 5
KEEP_SECONDS = 3600
_CACHE_BYTES = 10_000_000
_CACHED_FAULTS = 2000


@dataclass(frozen=True)
class Story:
    """`url` is the final address; `keys` name the posted, final and trusted canonical ones."""

    article: Article
    url: str = field(compare=False)  # Editions of one story differ only in this.
    keys: tuple[str, ...]


class Stories:
    def __init__(self, fetcher: Fetcher, *, clock: Clock, timeout_seconds: float) -> None:
        self._fetcher = fetcher
        self._timeout_seconds = timeout_seconds
        self._reading = Semaphores(1)
        self._stories = TTLCache[str, Story](_CACHE_BYTES, KEEP_SECONDS, clock.monotonic, _size)
        # By address, not by story: a dead AMP link says nothing about the story's usual one.
        self._faults = TTLCache[Url, Skip | ReadFailed](
            _CACHED_FAULTS, KEEP_SECONDS, clock.monotonic
        )

    async def read(self, address: Url, *, fresh: bool) -> Story:
        plain = without_tracking(address)
        if fresh:
            self._faults.pop(plain, None)
        if known := self._faults.get(plain):
            raise copy(known)
        try:
            story = await self._follow(address, fresh=fresh)
        except (Skip, ReadFailed) as fault:
            if _will_last(fault):
                # A copy has no traceback, which would keep the page in memory.
                self._faults[plain] = copy(fault)
            raise
        key = story_key(address.url)
        self._remember(story, key)
        return replace(story, keys=tuple(dict.fromkeys((key, *story.keys))))

    async def _follow(self, address: Url, *, fresh: bool) -> Story:
        trip = Trip(self._timeout_seconds)
        for _ in range(MAX_REDIRECTS + 1):
            if is_media(address.url):
                raise Skip("media", "the link is to a picture, a video, sound or a social post")
            if fresh:
                self._forget(story_key(address.url))
            step = await self._step(address, trip)
            if isinstance(step, Story):
                return step
            address = web_address(step.url)
        detail = f"the link was still being sent on after {MAX_REDIRECTS} redirects"
        raise ReadFailed("too-many-redirects", detail)

    async def _step(self, address: Url, trip: Trip) -> Story | Moved:
        key = story_key(address.url)
        # With a cookie, one address can show a different story to each visitor.
        is_shared = trip.cookie_header(address) is None
        async with self._reading[key]:
            if is_shared and (known := self._stories.get(key)):
                # Another edition's address is not where this link leads. A redirect's target is.
                is_edition = key in known.keys and not is_amp_viewer(address)
                return replace(known, url=address.url) if is_edition else known
            page = await self._fetcher.visit(address, trip)
            if isinstance(page, Moved):
                return page
            title = page.article.title
            canonical = trusted_canonical_key(page.canonical_url, url=address.url, title=title)
            keys = filter(None, (key if is_shared else None, canonical))
            story = Story(page.article, address.url, tuple(dict.fromkeys(keys)))
            self._remember(story, *story.keys)
            return story

    def _forget(self, key: str) -> None:
        """Under all of its keys, so that no other link brings the old text back."""
        if old := self._stories.get(key):
            for other, story in list(self._stories.items()):
                if story.article is old.article:
                    self._stories.pop(other, None)

    def _remember(self, story: Story, *keys: str) -> None:
        if _size(story) <= _CACHE_BYTES:
            for key in keys:
                self._stories.setdefault(key, story)


def _will_last(fault: Skip | ReadFailed) -> bool:
    if isinstance(fault, ReadFailed):
        return fault.retry_after is None
    # A site may forbid only its tracked links, and asking again costs it nothing.
    return fault.reason != "robots"


def _size(story: Story) -> int:
    article = story.article
    texts = (story.url, *story.keys, article.title, article.description, *article.paragraphs)
    return sum(map(sys.getsizeof, texts))
