"""Limits on costly requests: so many a minute, and so many at once."""

import math
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

from werkzeug.exceptions import TooManyRequests

from tldrbot.clock import Clock

_MINUTE = 60


class Throttle:
    """One for all visitors, since they share the bot's fetcher and its workers."""

    def __init__(self, clock: Clock, *, per_minute: int, at_once: int) -> None:
        self._clock = clock
        self._starts: deque[float] = deque(maxlen=per_minute)
        self._lock = threading.Lock()
        self._places = threading.Semaphore(at_once)

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Refuses at once rather than waits, because waiting would hold a server thread."""
        if not self._places.acquire(blocking=False):
            raise TooManyRequests("Other previews are running; try again shortly.", retry_after=5)
        try:
            self._count()
            yield
        finally:
            self._places.release()

    def _count(self) -> None:
        with self._lock:
            now, limit = self._clock.now(), self._starts.maxlen
            if len(self._starts) == limit and 0 <= now - self._starts[0] < _MINUTE:
                wait = math.ceil(self._starts[0] + _MINUTE - now)
                advice = f"The limit is {limit} previews a minute; try again in {wait} s."
                raise TooManyRequests(advice, retry_after=wait)
            self._starts.append(now)
