"""The stored corpus, in a form that can be sent to a worker."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tldrbot.clock import SystemClock
from tldrbot.store.corpus import StoredCorpus
from tldrbot.store.database import Database
from tldrbot.summarizer.corpus import Corpus, Window
from tldrbot.summarizer.statistics import Background


@dataclass(frozen=True)
class CorpusFile:
    path: Path
    window: Window


@contextmanager
def open_corpus(file: CorpusFile | None) -> Iterator[Background]:
    """The corpus, for reading only. Without a file it is empty."""
    if file is None:
        yield Corpus()
        return
    with Database(file.path, read_only=True) as database:
        yield StoredCorpus(database, window=file.window, clock=SystemClock())
