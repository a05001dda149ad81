"""One step of a link: ask robots.txt, wait for the host, download, and extract."""

import asyncio
from contextlib import AsyncExitStack
from functools import partial

from urllib3.util import Url

from tldrbot.articles.fetching.client import Client, Trip
from tldrbot.articles.fetching.politeness import Hosts, Semaphores, host_name
from tldrbot.articles.fetching.responses import read_document
from tldrbot.articles.fetching.robots import Robots
from tldrbot.articles.values import Found, Moved
from tldrbot.clock import Clock
from tldrbot.errors import ReadFailed, TldrbotError
from tldrbot.text import one_line
from tldrbot.values import JobRunner

# Pages being downloaded or waiting for a worker. It bounds memory, threads and sockets.
MAX_OPEN_PAGES = 64


class Fetcher:
    def __init__(
        self,
        client: Client,
        workers: JobRunner,
        *,
        clock: Clock,
        delay_seconds: float,
        max_bytes: int,
    ) -> None:
        self._client = client
        self._hosts = Hosts(clock=clock, delay_seconds=delay_seconds)
        self._robots = Robots(client, self._hosts, workers, clock=clock)
        self._read_body = partial(read_document, max_bytes=max_bytes)
        self._workers = workers
        self._open_pages = asyncio.Semaphore(MAX_OPEN_PAGES)
        # Enough for one host to keep every worker busy, too few to build a queue before others.
        self._open_pages_of = Semaphores(workers.size + 1)

    async def visit(self, address: Url, trip: Trip) -> Found | Moved:
        await self._robots.check(address, trip)
        async with self._open_pages_of[host_name(address)], AsyncExitStack() as until_extracted:
            async with self._hosts.turn(address):
                # Taken only now, so that links queued for a slow host hold none.
                await until_extracted.enter_async_context(self._open_pages)
                page = await self._client.get(address, trip, self._read_body)
            if isinstance(page, Moved):
                return page
            job = self._workers.submit(
                extract_page, page.body, url=address.url, content_type=page.content_type
            )
            return await asyncio.wrap_future(job)


def extract_page(body: bytes, *, url: str, content_type: str | None) -> Found | Moved:
    """It runs in a worker, so only the workers import the extraction libraries."""
    from tldrbot.articles.extraction.extract import read_page

    try:
        return read_page(body, url=url, content_type=content_type)
    except (TldrbotError, MemoryError):
        raise
    except Exception as error:  # noqa: BLE001 - any page can trip a parser; it costs that page alone
        cause = one_line(f"{type(error).__name__}: {error}")[:200]
        raise ReadFailed("extraction-error", f"the page could not be parsed ({cause})") from None
