"""How the pages read the database. The costliest queries are cached."""

import threading
from collections.abc import Callable
from typing import ParamSpec, TypeVar

from cachetools import TTLCache, cached

from tldrbot.bot.context import Services
from tldrbot.bot.reporting.report import DAY_SECONDS, Report, read_report
from tldrbot.store.database import Database
from tldrbot.store.model_usage import ModelUsage, model_usage

P = ParamSpec("P")
T = TypeVar("T")

_WEEK_FRESH_SECONDS = 300
_CORPUS_FRESH_SECONDS = 5
_CACHED_ANSWERS = 8


class Records:
    def __init__(self, services: Services) -> None:
        self._path, self._clock = services.database.path, services.clock
        self._has_model = bool(services.settings.model.url)
        # A dry run works on a copy of the real ledger, whose outcomes must not pass for its own.
        self.dry_run_since = self._clock.now() - 0.001 if services.dry_run else None
        self.last_week = self._cached(self._read_last_week, _WEEK_FRESH_SECONDS)
        # These scan the whole corpus, and the bot's own reads wait for them.
        self.corpus_sizes = self._cached(services.corpus.sizes, _CORPUS_FRESH_SECONDS)
        self.frequent_terms = self._cached(services.corpus.frequent_terms, _CORPUS_FRESH_SECONDS)

    def open(self) -> Database:
        """A connection of the request's own, so that neither the bot nor /healthz waits for it."""
        return Database(self._path, read_only=True)

    def days_shown(self, days: float, now: float) -> float:
        """In a dry run, no more than have passed since its start."""
        if self.dry_run_since is None:
            return days
        return min(days, (now - self.dry_run_since) / DAY_SECONDS)

    def model_usage(self, database: Database, *, since: float) -> ModelUsage | None:
        """None if no model is set up or wanted.

        It is also None in a dry run, which counts its requests in the real database.
        """
        if self.dry_run_since is not None:
            return None
        usage = model_usage(database, since=since)
        return usage if self._has_model or usage.requests or usage.fallbacks else None

    def _cached(self, read: Callable[P, T], seconds: float) -> Callable[P, T]:
        """With a condition, requests that arrive together share one reading."""
        cache = TTLCache[object, T](_CACHED_ANSWERS, seconds, self._clock.now)
        return cached(cache, condition=threading.Condition())(read)

    def _read_last_week(self) -> Report:
        now = self._clock.now()
        with self.open() as database:
            return read_report(database, now, days=self.days_shown(7, now))
