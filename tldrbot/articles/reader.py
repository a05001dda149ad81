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
from ipaddress import IPv4Network, IPv6Network
from typing import Self

from urllib3.util import Url

from tldrbot.articles.fetching.client import Client
from tldrbot.articles.fetching.fetcher import Fetcher
from tldrbot.articles.story_cache import Stories, Story
from tldrbot.articles.urls import web_address, without_tracking
from tldrbot.clock import Clock
from tldrbot.errors import ReadFailed, Skip

__all__ = ["Reader", "Story"]

log = logging.getLogger(__name__)

_CLOSE_SECONDS = 0.9


class Reader:
    """The options are the operator's `fetch:` keys."""

    def __init__(
        self,
        *,
        clock: Clock,
        timeout_seconds: float = 20.0,
        per_host_delay_seconds: float = 1.0,
        allow_networks: Sequence[IPv4Network | IPv6Network] = (),
        max_bytes: int = 5_000_000,
        extraction_seconds: float = 10.0,
        workers: int = 2,
        contact: str = "",
    ) -> None:
        self._fetcher = Fetcher(
            Client(clock=clock, allow_networks=allow_networks, contact=contact),
            clock=clock,
            delay_seconds=per_host_delay_seconds,
            max_bytes=max_bytes,
            extraction_seconds=extraction_seconds,
            workers=workers,
        )
        self._stories = Stories(self._fetcher, clock=clock, timeout_seconds=timeout_seconds)
        self._lock = threading.Lock()
        self._pending: dict[Url, Future[Story]] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._is_closed = False
        self._stop = asyncio.Event()
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._run, name="reader", daemon=True)
        self._thread.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def submit(self, url: str) -> Future[Story]:
        """Start reading, and return at once. The future fails only with `Skip` or `ReadFailed`.

        Callers may share the future, so it cannot be cancelled. Its callbacks run on the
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
                future.set_exception(_stopped())
                return future
            shared = self._pending.setdefault(without_tracking(address), future)
            if shared is future:
                self._loop.call_soon_threadsafe(self._start, address)
            return shared

    def close(self) -> None:
        """Fail the unfinished links as `stopped`, and end the workers, within a second."""
        with self._lock:
            if self._is_closed:
                return
            self._is_closed = True
            unfinished, self._pending = self._pending, {}
        self._loop.call_soon_threadsafe(self._stop.set)
        for future in unfinished.values():
            future.set_exception(_stopped())
        self._thread.join(_CLOSE_SECONDS)

    def _run(self) -> None:
        # Leaving the runner cancels every task, which cuts its connection or kills its worker.
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._stop.wait())
        self._fetcher.close()

    def _start(self, address: Url) -> None:
        task = self._loop.create_task(self._read(address))
        # The loop itself keeps only a weak reference.
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _read(self, address: Url) -> None:
        outcome: Story | Skip | ReadFailed
        try:
            outcome = await self._stories.read(address)
        except (Skip, ReadFailed) as fault:
            # A copy has no traceback, which would keep the page in memory.
            outcome = copy(fault)
        except Exception as error:
            log.exception("reading a link on %s failed unexpectedly", address.host)
            detail = f"unexpected {type(error).__name__}; please report it with the log"
            outcome = ReadFailed("internal-error", detail, 0)
        with self._lock:
            future = self._pending.pop(without_tracking(address), None)
        if future is None:
            return
        if isinstance(outcome, Story):
            future.set_result(outcome)
        else:
            future.set_exception(outcome)


def _stopped() -> ReadFailed:
    return ReadFailed("stopped", "the bot stopped before the link was read", 0)
