"""Reads links in the background, for callers on any thread.

One event loop does the waiting, so a queued link costs no thread and the state of hosts and
caches needs no lock. Requests run in short-lived threads, and extraction in processes.
"""

import asyncio
import logging
import threading
from collections.abc import Sequence
from concurrent.futures import Future
from copy import copy
from dataclasses import dataclass
from ipaddress import IPv4Network, IPv6Network
from typing import Self

from urllib3.util import Url

from tldrbot.articles.fetching.client import Client
from tldrbot.articles.fetching.fetcher import Fetcher
from tldrbot.articles.story_cache import Stories, Story
from tldrbot.articles.urls import web_address, without_tracking
from tldrbot.clock import Clock
from tldrbot.errors import ReadFailed, Skip, stopped
from tldrbot.values import JobRunner

__all__ = ["Reader", "Story"]

log = logging.getLogger(__name__)

_CLOSE_SECONDS = 0.9


@dataclass(eq=False)
class _Reading:
    address: Url
    future: Future[Story]
    fresh: bool
    waiters: int = 0


class Reader:
    """The options are the operator's `fetch:` keys."""

    def __init__(
        self,
        workers: JobRunner,
        *,
        clock: Clock,
        timeout_seconds: float = 20.0,
        per_host_delay_seconds: float = 1.0,
        allow_networks: Sequence[IPv4Network | IPv6Network] = (),
        max_bytes: int = 5_000_000,
        contact: str = "",
    ) -> None:
        fetcher = Fetcher(
            Client(clock=clock, allow_networks=allow_networks, contact=contact),
            workers,
            clock=clock,
            delay_seconds=per_host_delay_seconds,
            max_bytes=max_bytes,
        )
        self._stories = Stories(fetcher, clock=clock, timeout_seconds=timeout_seconds)
        self._lock = threading.Lock()
        self._pending: dict[Url, _Reading] = {}
        self._tasks: dict[_Reading, asyncio.Task[None]] = {}
        self._is_closed = False
        self._stop = asyncio.Event()
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._run, name="reader", daemon=True)
        self._thread.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def submit(self, url: str, *, fresh: bool = False) -> Future[Story]:
        """Start reading, and return at once. The future fails only with `Skip` or `ReadFailed`.

        With `fresh`, what is remembered of the link is dropped and the page is fetched again.
        Callers may share the future, so only `cancel` can end it early. Its callbacks run on the
        reader's own thread and must be quick.
        """
        future: Future[Story] = Future()
        future.set_running_or_notify_cancel()
        try:
            address = web_address(url)
        except Skip as skip:
            future.set_exception(skip)
            return future
        with self._lock:
            if self._is_closed:
                future.set_exception(stopped())
                return future
            key = without_tracking(address)
            reading = self._pending.setdefault(key, _Reading(address, future, fresh))
            reading.waiters += 1
            if reading.future is future:
                self._loop.call_soon_threadsafe(self._start, reading)
            return reading.future

    def cancel(self, url: str) -> None:
        """Take back one unfinished `submit`. If nobody else waits, the link fails as `stopped`."""
        try:
            key = without_tracking(web_address(url))
        except Skip:
            return
        with self._lock:
            if (reading := self._pending.get(key)) is None:
                return
            reading.waiters -= 1
            if reading.waiters:
                return
            del self._pending[key]
            self._loop.call_soon_threadsafe(self._abandon, reading)
        reading.future.set_exception(stopped())

    def close(self) -> None:
        """Fail the unfinished links as `stopped`, within a second."""
        with self._lock:
            if self._is_closed:
                return
            self._is_closed = True
            unfinished, self._pending = self._pending, {}
        self._loop.call_soon_threadsafe(self._stop.set)
        for reading in unfinished.values():
            reading.future.set_exception(stopped())
        self._thread.join(_CLOSE_SECONDS)

    def _run(self) -> None:
        # Leaving the runner cancels every task, which cuts its connection.
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._stop.wait())

    def _start(self, reading: _Reading) -> None:
        task = self._tasks[reading] = self._loop.create_task(self._read(reading))
        task.add_done_callback(lambda _: self._tasks.pop(reading))

    def _abandon(self, reading: _Reading) -> None:
        if task := self._tasks.get(reading):
            task.cancel()

    async def _read(self, reading: _Reading) -> None:
        address = reading.address
        outcome: Story | Skip | ReadFailed
        try:
            outcome = await self._stories.read(address, fresh=reading.fresh)
        except (Skip, ReadFailed) as fault:
            # A copy has no traceback, which would keep the page in memory.
            outcome = copy(fault)
        except Exception as error:
            log.exception("reading a link on %s failed unexpectedly", address.host)
            detail = f"unexpected {type(error).__name__}; please report it with the log"
            outcome = ReadFailed("internal-error", detail, 0)
        with self._lock:
            if self._pending.get(key := without_tracking(address)) is not reading:
                return
            del self._pending[key]
        if isinstance(outcome, Story):
            reading.future.set_result(outcome)
        else:
            reading.future.set_exception(outcome)
