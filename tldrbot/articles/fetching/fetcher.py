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
from tldrbot.articles.workers.jobs import extract_page
from tldrbot.articles.workers.pool import Workers
from tldrbot.clock import Clock

# Pages being downloaded or waiting for a worker. It bounds memory, threads and sockets.
MAX_OPEN_PAGES = 64


class Fetcher:
    def __init__(
        self,
        client: Client,
        workers: Workers,
        *,
        clock: Clock,
        delay_seconds: float,
        max_bytes: int,
    ) -> None:
        self._client = client
        self._hosts = Hosts(clock=clock, delay_seconds=delay_seconds)
        self._robots = Robots(client, self._hosts, clock=clock)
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
