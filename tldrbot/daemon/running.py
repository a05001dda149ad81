"""The daemon from start to stop."""

import logging
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from tldrbot.bot.bot import Bot
from tldrbot.bot.dry_run import DryRunForum
from tldrbot.clock import SystemClock
from tldrbot.config.operator import OperatorSettings
from tldrbot.daemon.logs import start_logging
from tldrbot.daemon.supervisor import Supervisor
from tldrbot.daemon.wiring import make_forums, open_services
from tldrbot.store.communities import Communities
from tldrbot.store.database import Database
from tldrbot.store.entries import Entry
from tldrbot.store.forum_status import keep_forum_records
from tldrbot.store.lock import exclusive_use

log = logging.getLogger(__name__)


def run_daemon(
    settings: OperatorSettings,
    *,
    once: bool,
    dry_run: bool = False,
    on_outcome: Callable[[Entry], None] = lambda _: None,
) -> None:
    """Return after a signal, or with `once` after one pass. Call it from the main thread."""
    start_logging(settings.log_format, dry_run=dry_run)
    clock = SystemClock()
    forums = make_forums(settings, clock, read_only=dry_run)
    if dry_run:
        forums = [DryRunForum(forum, clock) for forum in forums]
    with ExitStack() as stack:
        if dry_run:
            copy = stack.enter_context(_scratch_copy(settings.database))
            settings = settings.model_copy(update={"database": copy})
        stack.enter_context(exclusive_use(settings.database))
        services = stack.enter_context(open_services(settings, on_outcome, dry_run=dry_run))
        services.database.verify()
        keep_forum_records(services.database, [forum.name for forum in forums])
        bots = [Bot(services, forum, once=once) for forum in forums]
        _warn_if_idle(services.database, settings, bots)
        if settings.web.enabled and not once:
            from tldrbot.web.server import serving

            markdowns = {forum.name: forum.markdown for forum in forums}
            log.info("the status page is at %s", stack.enter_context(serving(services, markdowns)))
        Supervisor(services, bots, once=once).run()


@contextmanager
def _scratch_copy(database: Path) -> Iterator[Path]:
    """A dry run starts from what the bot knows, and leaves nothing behind."""
    with TemporaryDirectory(prefix="tldrbot-") as folder:
        copy = Path(folder, "dry-run.db")
        if database.exists():
            with Database(database, read_only=True) as original:
                original.copy_to(copy)
        yield copy


def _warn_if_idle(database: Database, settings: OperatorSettings, bots: list[Bot]) -> None:
    store = Communities(database)
    if store.pauses():
        log.warning("posting is paused here or there; see `tldrbot status` and `tldrbot resume`")
    for bot in bots:
        if not store.of(bot.name):
            folder = settings.communities / bot.name
            log.warning("%s: no community has opted in yet; add a file to %s", bot.name, folder)
