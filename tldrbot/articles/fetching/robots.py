"""Fetching and remembering each site's robots.txt, by RFC 9309."""

import asyncio
import sys

from cachetools import TTLCache
from urllib3 import BaseHTTPResponse
from urllib3.util import Url

from tldrbot.articles.fetching.client import PRODUCT, Client, Trip
from tldrbot.articles.fetching.politeness import Hosts, Semaphores, host_name
from tldrbot.articles.fetching.responses import Page, read_up_to
from tldrbot.articles.fetching.robot_rules import allows, rules_for_the_bot
from tldrbot.articles.urls import web_address
from tldrbot.articles.values import Moved
from tldrbot.clock import Clock
from tldrbot.errors import ReadFailed, Skip
from tldrbot.values import JobRunner

# The RFC's own figures.
MAX_BYTES = 500 * 1024
MAX_REDIRECTS = 5
KEEP_SECONDS = 86_400

_MAX_DOWNLOADS = 64
_CACHE_BYTES = 20_000_000
# About what a site's entry takes beside its rules.
_BYTES_PER_SITE = 500
# A 4xx other than 408 and 429, or an answer that makes no sense.
_NO_FILE = {"dead-link", "forbidden", "paywall", "bad-response"}


class Robots:
    """The file is a stranger's text, so only the workers parse it and match addresses with it."""

    def __init__(self, client: Client, hosts: Hosts, workers: JobRunner, *, clock: Clock) -> None:
        self._client = client
        self._hosts = hosts
        self._workers = workers
        self._downloads = asyncio.Semaphore(_MAX_DOWNLOADS)
        # Rules that are slow to match can occupy one worker, but not all of them.
        self._matching = Semaphores(1)
        self._loading: dict[Url, asyncio.Task[str]] = {}
        self._known = TTLCache[Url, str](_CACHE_BYTES, KEEP_SECONDS, clock.monotonic, _size)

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
        if rules and not await self._allows(rules, address):
            raise Skip("robots", f"{file.url} does not allow {PRODUCT} to read this page")

    async def _allows(self, rules: str, address: Url) -> bool:
        async with self._matching[host_name(address)]:
            return await asyncio.wrap_future(self._workers.submit(allows, rules, address.url))

    async def _load(self, file: Url, trip: Trip) -> str:
        try:
            rules = ""
            if body := await self._download(file, trip):
                rules = await asyncio.wrap_future(self._workers.submit(rules_for_the_bot, body))
            self._known[file] = rules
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
    return Page(body if len(body) <= MAX_BYTES else b"\n".join(body[:MAX_BYTES].splitlines()[:-1]))


def _size(rules: str) -> int:
    return sys.getsizeof(rules) + _BYTES_PER_SITE
