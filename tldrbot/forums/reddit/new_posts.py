"""The new posts of several subreddits, read through combined listings."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from cachetools import TTLCache

from tldrbot.clock import Clock
from tldrbot.forums.paging import is_last_needed
from tldrbot.forums.reddit.api import Api
from tldrbot.forums.reddit.listings import NEARLY_FULL, pages, subreddit_path
from tldrbot.forums.reddit.refusals import closure_of
from tldrbot.forums.reddit.things import post_from
from tldrbot.forums.values import Post

_KEPT_SEARCHES = 20
_KEPT_SECONDS = 3600


@dataclass
class _Search:
    """`groups` are the listings still to read. `posts` holds what the last one has given so far."""

    groups: list[list[str]]
    posts: list[Post] = field(default_factory=list)
    found: dict[str, Post] = field(default_factory=dict)


class NewPosts:
    """Reads new posts, and resumes at the next call if a fault or the quota interrupts it.

    A backlog can take hundreds of pages, so starting afresh each time might never finish.
    """

    def __init__(self, api: Api, clock: Clock) -> None:
        self._api = api
        self._unfinished = TTLCache[frozenset[str], _Search](
            _KEPT_SEARCHES, _KEPT_SECONDS, clock.monotonic
        )

    def read(
        self, communities: Sequence[str], since: float, is_known: Callable[[str], bool]
    ) -> list[Post]:
        key = frozenset(communities)
        search = self._unfinished.setdefault(key, _Search([list(communities)] if key else []))
        while search.groups:
            settled = self._read_more(search.groups[-1], search.posts, since, is_known)
            group, posts, search.posts = search.groups.pop(), search.posts, []
            search.found |= {post.id: post for post in posts}
            if not settled and len(posts) >= NEARLY_FULL and len(group) > 1:
                search.groups += _split(group, posts)
        self._unfinished.pop(key, None)
        return list(search.found.values())

    def _read_more(
        self, group: list[str], posts: list[Post], since: float, is_known: Callable[[str], bool]
    ) -> bool:
        """Add to `posts`. Returns whether the listing reached back far enough."""
        start = {"after": f"t3_{posts[-1].id}"} if posts else {}
        unread = pages(self._api, f"{subreddit_path(*group)}/new", scope="read", **start)
        with closure_of("+".join(group)):
            while not (posts and is_last_needed(posts, since, is_known)):
                if (page := next(unread, None)) is None:
                    return False
                posts += filter(None, map(post_from, page))
        return True


def _split(group: list[str], posts: list[Post]) -> list[list[str]]:
    """Split a group into its quiet subreddits and the busiest, which filled half the listing."""
    counts = Counter(post.community for post in posts)
    quiet = sorted(group, key=lambda name: counts[name])
    busy = [quiet.pop()]
    while len(quiet) > 1 and 2 * sum(counts[name] for name in busy) < len(posts):
        busy.append(quiet.pop())
    return [quiet, busy]
