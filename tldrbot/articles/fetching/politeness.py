"""Politeness: one request at a time for each host, a pause between them, and `Retry-After`."""

import asyncio
import math
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from weakref import WeakValueDictionary

from cachetools import TTLCache
from urllib3.util import Url

from tldrbot.articles.fetching.responses import MAX_RETRY_AFTER_SECONDS
from tldrbot.articles.fetching.threads import in_thread
from tldrbot.clock import Clock
from tldrbot.errors import ReadFailed

_REMEMBERED_HOSTS = 10_000


class Semaphores:
    """A semaphore for each name, kept only while some task holds it or waits for it."""

    def __init__(self, count: int) -> None:
        self._count = count
        self._semaphores: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()

    def __getitem__(self, name: str) -> asyncio.Semaphore:
        return self._semaphores.setdefault(name, asyncio.Semaphore(self._count))


def host_name(address: Url) -> str:
    """The host, with its port unless that is the scheme's own."""
    return address._replace(host=(address.host or "").rstrip(".")).netloc or ""


class Hosts:
    def __init__(self, *, clock: Clock, delay_seconds: float) -> None:
        self._clock = clock
        self._delay = delay_seconds
        self._turns = Semaphores(1)
        self._free_at = TTLCache[str, float](_REMEMBERED_HOSTS, delay_seconds, clock.monotonic)
        self._held_until = TTLCache[str, float](
            _REMEMBERED_HOSTS, MAX_RETRY_AFTER_SECONDS, clock.monotonic
        )

    @asynccontextmanager
    async def turn(self, address: Url) -> AsyncIterator[None]:
        """Wait until the host may be asked, for one request. Fails during its `Retry-After`."""
        host = host_name(address)
        async with self._turns[host]:
            now = self._clock.monotonic()
            if (wait := self._held_until.get(host, now) - now) > 0:
                detail = f"{host} asked not to be called for another {math.ceil(wait)} s"
                raise ReadFailed("rate-limited", detail, wait)
            if (rest := self._free_at.get(host, now) - now) > 0:
                await in_thread(lambda: self._clock.sleep(rest))
            try:
                yield
            except ReadFailed as fault:
                if fault.retry_after:
                    self._held_until[host] = self._clock.monotonic() + fault.retry_after
                raise
            finally:
                self._free_at[host] = self._clock.monotonic() + self._delay
