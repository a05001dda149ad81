"""Fetching a trial's links ahead, many at once, so that its posts can then be judged in order."""

from collections.abc import Collection
from concurrent.futures import Future, ThreadPoolExecutor, as_completed

from tldrbot.articles.story_cache import Story
from tldrbot.bot.trial.history import Progress
from tldrbot.clock import Clock
from tldrbot.drafting.service import Drafter
from tldrbot.drafting.steps import finish
from tldrbot.errors import ReadFailed

_AT_ONCE = 32
_LONGEST_RETRY_SECONDS = 60


class FetchedLinks:
    """A `LinkReader` that answers with what `fetch_all` found."""

    def __init__(self, drafter: Drafter, clock: Clock, progress: Progress) -> None:
        self._drafter = drafter
        self._clock = clock
        self._progress = progress
        self._fetched: dict[str, Future[Story]] = {}

    def fetch_all(self, urls: Collection[str]) -> None:
        """A link that failed for the moment gets a second try at the end."""
        self._fetch(urls, "Reading links")
        waits = {
            url: failure.retry_after
            for url, future in self._fetched.items()
            if isinstance(failure := future.exception(), ReadFailed)
            and failure.retry_after is not None
            and failure.retry_after <= _LONGEST_RETRY_SECONDS
        }
        if waits:
            self._progress.show("Waiting to try links again", 0, len(waits))
            self._clock.sleep(max(waits.values()))
            self._fetch(waits, "Trying links again")

    def submit(self, url: str, *, fresh: bool = False) -> Future[Story]:
        return self._fetched[url]

    def cancel(self, url: str) -> None:
        """Every future is done, so there is nothing to cancel."""

    def _fetch(self, urls: Collection[str], activity: str) -> None:
        self._progress.show(activity, 0, len(urls))
        threads = ThreadPoolExecutor(_AT_ONCE)
        try:
            futures = {url: threads.submit(finish, self._drafter.fetch(url)) for url in urls}
            for done, _ in enumerate(as_completed(futures.values()), 1):
                self._progress.show(activity, done, len(futures))
        finally:
            threads.shutdown(wait=False, cancel_futures=True)  # Ctrl-C must not wait for the rest.
        self._fetched |= futures
