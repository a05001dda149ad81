"""What the bots of all forums share."""

import threading
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Protocol

from tldrbot.articles.reader import Story
from tldrbot.bot.pipeline.quoting import CorpusFile
from tldrbot.bot.reporting.telemetry import Telemetry
from tldrbot.clock import Clock
from tldrbot.settings.operator import OperatorSettings
from tldrbot.store.corpus import StoredCorpus
from tldrbot.store.database import Database
from tldrbot.store.retention import forget_old
from tldrbot.summarizer.corpus import Window
from tldrbot.values import JobRunner


class LinkReader(Protocol):
    def submit(self, url: str, *, fresh: bool = False) -> Future[Story]: ...

    def cancel(self, url: str) -> None: ...


def corpus_window(settings: OperatorSettings) -> Window:
    return Window(settings.corpus.window_days, settings.corpus.max_documents)


@dataclass(frozen=True, kw_only=True)
class Services:
    """All work on a stranger's text goes through `reader` or `workers`, which can cut it off."""

    settings: OperatorSettings
    clock: Clock
    database: Database
    corpus: StoredCorpus
    reader: LinkReader
    workers: JobRunner
    dry_run: bool = False
    telemetry: Telemetry = field(default_factory=Telemetry)
    stopping: threading.Event = field(default_factory=threading.Event)

    @property
    def corpus_file(self) -> CorpusFile:
        return CorpusFile(self.database.path, corpus_window(self.settings))

    def forget_old(self) -> None:
        days = self.settings.keep_outcomes_days
        forget_old(self.database, now=self.clock.now(), keep_outcomes_days=days)
        self.corpus.expire()
