"""robots.txt, by RFC 9309."""

import asyncio
from dataclasses import dataclass

from cachetools import TTLCache
from protego import Protego
from urllib3 import BaseHTTPResponse
from urllib3.util import Url

from tldrbot.articles.fetching.client import PRODUCT, Client, Trip
from tldrbot.articles.fetching.politeness import Hosts
from tldrbot.articles.fetching.responses import Page, read_up_to
from tldrbot.articles.fetching.threads import in_thread
from tldrbot.articles.urls import web_address
from tldrbot.articles.values import Moved
from tldrbot.clock import Clock
from tldrbot.errors import ReadFailed, Skip

# The RFC's own figures.
MAX_BYTES = 500 * 1024
MAX_REDIRECTS = 5
KEEP_SECONDS = 86_400

_MAX_DOWNLOADS = 64
_CACHE_BYTES = 2_000_000
_BYTES_PER_ENTRY = 500
# A 4xx other than 408 and 429, or an answer that makes no sense.
_NO_FILE = {"dead-link", "forbidden", "paywall", "bad-response"}


@dataclass(frozen=True)
class _Rules:
    parsed: Protego
    size: int


class Robots:
    def __init__(self, client: Client, hosts: Hosts, *, clock: Clock) -> None:
        self._client = client
        self._hosts = hosts
        self._downloads = asyncio.Semaphore(_MAX_DOWNLOADS)
        self._loading: dict[Url, asyncio.Task[_Rules]] = {}
        self._known = TTLCache[Url, _Rules](
            _CACHE_BYTES, KEEP_SECONDS, clock.now, lambda rules: rules.size + _BYTES_PER_ENTRY
        )

    async def check(self, address: Url, trip: Trip) -> None:
        """Raise `Skip` if the site forbids the address, `ReadFailed` if it cannot be asked."""
        file = address._replace(path="/robots.txt", query=None)
        rules = self._known.get(file)
        if rules is None:
            if file not in self._loading:
                self._loading[file] = asyncio.create_task(self._load(file, trip))
                # Marks a fault as seen, in case every link that waits for it is cancelled.
                self._loading[file].add_done_callback(lambda t: t.cancelled() or t.exception())
            rules = await asyncio.shield(self._loading[file])
        if not rules.parsed.can_fetch(address.url, PRODUCT):
            raise Skip("robots", f"{file.url} does not allow {PRODUCT} to read this page")

    async def _load(self, file: Url, trip: Trip) -> _Rules:
        try:
            body = await self._download(file, trip)
            parsed = await in_thread(lambda: Protego.parse(body.decode("utf-8-sig", "replace")))
            rules = self._known[file] = _Rules(parsed, len(body))
            return rules
        finally:
            del self._loading[file]

    async def _download(self, address: Url, trip: Trip) -> bytes:
        """The file, or nothing if the site has none, which allows everything."""
        own_trip = Trip(trip.seconds_left)
        try:
            for _ in range(MAX_REDIRECTS + 1):
                async with self._hosts.turn(address), self._downloads:
                    answer = await self._client.get(address, own_trip, _read_rules)
                if not isinstance(answer, Moved):
                    return answer.body
                address = web_address(answer.url)
        except (Skip, ReadFailed) as fault:
            if fault.reason == "server-error" and isinstance(fault, ReadFailed):
                detail = f"robots.txt could not be read, as {fault.detail}"
                raise ReadFailed(fault.reason, detail, fault.retry_after) from fault
            if fault.reason not in _NO_FILE:
                raise
        finally:
            trip.seconds_left = own_trip.seconds_left
        return b""


def _read_rules(_: Url, response: BaseHTTPResponse) -> Page:
    body = read_up_to(response, MAX_BYTES)
    # Half a rule would match more than the whole one.
    return Page(body if len(body) <= MAX_BYTES else body[:MAX_BYTES].rpartition(b"\n")[0])
