"""How the pages read the ledger."""

import threading

from cachetools import TTLCache, cached

from tldrbot.bot.context import Services
from tldrbot.bot.reporting.report import DAY_SECONDS, Report, read_report
from tldrbot.store.database import Database

_WEEK_FRESH_SECONDS = 300


class Records:
    def __init__(self, services: Services) -> None:
        self._path, self._clock = services.database.path, services.clock
        # A dry run works on a copy of the real ledger, whose outcomes must not pass for its own.
        self.dry_run_since = self._clock.now() - 0.001 if services.dry_run else None
        self.last_week = cached(
            TTLCache(1, _WEEK_FRESH_SECONDS, self._clock.now), condition=threading.Condition()
        )(self._read_last_week)

    def open(self) -> Database:
        """A connection of the request's own, so that neither the bot nor /healthz waits for it."""
        return Database(self._path, read_only=True)

    def days_shown(self, days: float, now: float) -> float:
        """In a dry run, no more than have passed since its start."""
        if self.dry_run_since is None:
            return days
        return min(days, (now - self.dry_run_since) / DAY_SECONDS)

    def _read_last_week(self) -> Report:
        now = self._clock.now()
        with self.open() as database:
            return read_report(database, now, days=self.days_shown(7, now))
