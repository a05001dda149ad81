"""The daemon from start to stop."""

import logging
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack

from tldrbot.bot.bot import Bot
from tldrbot.bot.context import Services
from tldrbot.bot.dry_run import DryRunForum
from tldrbot.clock import SystemClock
from tldrbot.daemon.logs import start_logging
from tldrbot.daemon.supervisor import Supervisor
from tldrbot.daemon.undone import work_left
from tldrbot.daemon.wiring import make_forums, open_services, scratch_copy
from tldrbot.settings.operator import OperatorSettings
from tldrbot.store.communities import Communities
from tldrbot.store.database import Database
from tldrbot.store.entries import SILENT_STATES, Entry, State
from tldrbot.store.forum_status import forget_failures, keep_forum_records, load_forum_records
from tldrbot.store.lock import exclusive_use
from tldrbot.store.reports import shown_outcome

log = logging.getLogger(__name__)

_MOST_WAITS = 5
_LONGEST_WAIT_SECONDS = 65


class _PatientBot(Bot):
    """A single dry run has no next run to leave its work to, so it sits out short rate limits."""

    def run_pass(self) -> None:
        services, started_at = self._services, self._clock.now()
        super().run_pass()
        for _ in range(_MOST_WAITS):
            until = load_forum_records(services.database)[self.name].reads_wait_until
            seconds = until - self._clock.now()
            if until <= started_at or seconds > _LONGEST_WAIT_SECONDS:
                return
            if services.stopping.wait(seconds + 0.1):
                return
            started_at = self._clock.now()
            super().run_pass()


def run_daemon(
    settings: OperatorSettings,
    *,
    once: bool,
    dry_run: bool = False,
    on_outcome: Callable[[Entry], None] = lambda _: None,
) -> None:
    """Return after a signal, or with `once` after one pass. Call it from the main thread."""
    start_logging(settings.log_format, dry_run=dry_run)
    clock, outcomes = SystemClock(), Counter[str]()

    def count(entry: Entry) -> None:
        outcomes[_outcome_word(entry, dry_run)] += 1
        on_outcome(entry)

    forums = make_forums(settings, clock, read_only=dry_run)
    if dry_run:
        forums = [DryRunForum(forum, clock) for forum in forums]
    with ExitStack() as stack:
        original = settings if dry_run else None
        if dry_run:
            copy = stack.enter_context(scratch_copy(settings.database))
            settings = settings.model_copy(update={"database": copy})
        Database(settings.database).close()  # A migration takes the lock for itself.
        stack.enter_context(exclusive_use(settings.database))
        services = stack.enter_context(
            open_services(settings, count, dry_run=dry_run, original=original)
        )
        services.database.verify()
        if dry_run:
            forget_failures(services.database)
        keep_forum_records(services.database, [forum.name for forum in forums])
        kind = _PatientBot if once and dry_run else Bot
        bots = [kind(services, forum, once=once) for forum in forums]
        _warn_if_idle(services.database, settings, bots)
        if settings.web.enabled and not once:
            from tldrbot.web.server import serving

            markdowns = {forum.name: forum.markdown for forum in forums}
            log.info("the status page is at %s", stack.enter_context(serving(services, markdowns)))
        Supervisor(services, bots, once=once).run()
        if once or dry_run:
            _report_end(services, outcomes)


def _warn_if_idle(database: Database, settings: OperatorSettings, bots: list[Bot]) -> None:
    store = Communities(database)
    if store.pauses():
        log.warning("posting is paused here or there; see `tldrbot status` and `tldrbot resume`")
    for bot in bots:
        if not store.of(bot.name):
            folder = settings.communities / bot.name
            log.warning("%s: no community has opted in yet; add a file to %s", bot.name, folder)


def _outcome_word(entry: Entry, dry_run: bool) -> str:
    if entry.reason == "recovered":
        return "answered before"
    if entry.state is State.REVIEW:
        return "held for review"
    is_pretended = dry_run and entry.state not in SILENT_STATES and not entry.is_removed
    return f"{shown_outcome(entry)} (not sent)" if is_pretended else shown_outcome(entry)


def _report_end(services: Services, outcomes: Counter[str]) -> None:
    done = ", ".join(f"{count} {word}" for word, count in outcomes.most_common())
    left = work_left(services.database, services.settings, services.clock)
    log.info("this run: %s", done or "no post reached an outcome")
    for line in left:
        log.warning("left undone: %s", line)
    if not left:
        log.info("nothing is left undone")
