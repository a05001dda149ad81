"""What the bots of all forums share."""

import threading
from dataclasses import dataclass, field

from tldrbot.bot.reporting.telemetry import Telemetry
from tldrbot.clock import Clock
from tldrbot.drafting.choosers.task import Chooser
from tldrbot.drafting.corpus_file import CorpusFile
from tldrbot.drafting.service import Drafter, LinkReader
from tldrbot.forums.registry import FORUMS
from tldrbot.settings.operator import OperatorSettings
from tldrbot.store.corpus import StoredCorpus
from tldrbot.store.database import Database
from tldrbot.store.forum_status import load_forum_records
from tldrbot.store.retention import forget_old
from tldrbot.summarizer.corpus import Window
from tldrbot.values import JobRunner


def corpus_window(settings: OperatorSettings) -> Window:
    return Window(settings.corpus.window_days, settings.corpus.max_documents)


def account_name(database: Database, settings: OperatorSettings, forum: str) -> str:
    """The bot's name on a forum, as at its last login or else as the settings give it."""
    record, login = load_forum_records(database).get(forum), settings.logins.get(forum)
    return (record and record.account) or (FORUMS[forum].account_of(login) if login else "")


@dataclass(frozen=True, kw_only=True)
class Services:
    """Articles are parsed and summarized in the `workers`, which can be cut off."""

    settings: OperatorSettings
    clock: Clock
    database: Database
    corpus: StoredCorpus
    reader: LinkReader
    workers: JobRunner
    model: Chooser | None = None
    dry_run: bool = False
    telemetry: Telemetry = field(default_factory=Telemetry)
    stopping: threading.Event = field(default_factory=threading.Event)

    @property
    def drafter(self) -> Drafter:
        corpus = CorpusFile(self.database.path, corpus_window(self.settings))
        return Drafter(reader=self.reader, workers=self.workers, corpus=corpus, model=self.model)

    def forget_old(self) -> None:
        days = self.settings.keep_outcomes_days
        forget_old(self.database, now=self.clock.now(), keep_outcomes_days=days)
        self.corpus.expire()
