"""Starting the processes and threads that drafting needs, from the operator's settings."""

from collections.abc import Iterator
from contextlib import contextmanager

from tldrbot.articles.reader import Reader
from tldrbot.clock import Clock
from tldrbot.settings.sections import FetchSettings
from tldrbot.workers.pool import Workers


@contextmanager
def open_reader(fetch: FetchSettings, clock: Clock) -> Iterator[tuple[Reader, Workers]]:
    with (
        Workers(
            fetch.workers, seconds=fetch.extraction_seconds, memory_mb=fetch.worker_memory_mb
        ) as workers,
        Reader(
            workers,
            clock=clock,
            timeout_seconds=fetch.timeout_seconds,
            per_host_delay_seconds=fetch.per_host_delay_seconds,
            allow_networks=fetch.allow_networks,
            max_bytes=fetch.max_bytes,
            contact=fetch.contact,
        ) as reader,
    ):
        yield reader, workers
