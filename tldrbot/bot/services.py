"""What the bots of all forums share."""

import threading
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Protocol

from tldrbot.articles.reader import Story
from tldrbot.bot.reporting.telemetry import Telemetry
from tldrbot.clock import Clock
from tldrbot.config.operator import OperatorSettings
from tldrbot.store.corpus import StoredCorpus
from tldrbot.store.database import Database


class LinkReader(Protocol):
    def submit(self, url: str) -> Future[Story]: ...


@dataclass(frozen=True, kw_only=True)
class Services:
    settings: OperatorSettings
    clock: Clock
    database: Database
    corpus: StoredCorpus
    reader: LinkReader
    telemetry: Telemetry = field(default_factory=Telemetry)
    stopping: threading.Event = field(default_factory=threading.Event)
