"""Keeping the database small."""

from tldrbot.bot.services import Services
from tldrbot.store.retention import forget_old


def tidy(services: Services) -> None:
    days = services.settings.keep_outcomes_days
    forget_old(services.database, now=services.clock.now(), keep_outcomes_days=days)
    services.corpus.expire()
