"""robots.txt, by RFC 9309."""

import asyncio
import re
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
_CACHE_BYTES = 20_000_000
# About what a site's entry, or one parsed rule, takes beside its text.
_BYTES_PER_OBJECT = 500
# A 4xx other than 408 and 429, or an answer that makes no sense.
_NO_FILE = {"dead-link", "forbidden", "paywall", "bad-response"}

# With the misspellings and the missing colon that search engines accept.
_DIRECTIVE = re.compile(
    r"(?:(?P<agent>user[- ]?agent)|(?P<allow>allow)|dis+al+[oa]w|diasllow)(?:\s*:|\s)(?P<value>.*)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class _Rules:
    parsed: Protego
    size: int


class Robots:
    def __init__(self, client: Client, hosts: Hosts, *, clock: Clock) -> None:
        self._client = client
        self._hosts = hosts
        self._downloads = asyncio.Semaphore(_MAX_DOWNLOADS)
        self._parsing = asyncio.Lock()
        self._loading: dict[Url, asyncio.Task[_Rules]] = {}
        self._known = TTLCache[Url, _Rules](
            _CACHE_BYTES, KEEP_SECONDS, clock.monotonic, lambda rules: min(rules.size, _CACHE_BYTES)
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
            # One at a time, as the largest file takes 25 MB once parsed.
            async with self._parsing:
                rules = self._known[file] = await in_thread(lambda: _parse(body))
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


def _parse(body: bytes) -> _Rules:
    lines = ["User-agent: *", *_rules_for_the_bot(body)]
    size = sum(len(line) + _BYTES_PER_OBJECT for line in lines)
    return _Rules(Protego.parse("\n".join(lines)), size)


def _rules_for_the_bot(body: bytes) -> list[str]:
    """The rules of the groups that name the bot, or else of those for `*`.

    Protego only matches the paths. It would miss a name with a version, and end a group's list of
    names at a line such as `Crawl-delay`, which only a rule may do.
    """
    rules: dict[str, list[str]] = {}
    names: set[str] = set()
    group_has_rules = False
    for line in body.splitlines():
        text = line.decode("utf-8-sig", "replace").partition("#")[0].strip()
        if not (directive := _DIRECTIVE.match(text)):
            continue
        value = directive["value"].strip()
        if directive["agent"]:
            if group_has_rules:
                names, group_has_rules = set(), False
            if PRODUCT in re.findall(r"[\w-]+", value.lower()):
                names.add(PRODUCT)
                rules.setdefault(PRODUCT, [])
            elif value.split()[:1] == ["*"]:
                names.add("*")
        else:
            group_has_rules = True
            for name in names:
                rule = "Allow" if directive["allow"] else "Disallow"
                rules.setdefault(name, []).append(f"{rule}: {value}")
    return rules.get(PRODUCT, rules.get("*", []))
