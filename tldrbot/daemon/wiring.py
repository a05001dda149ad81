"""Building the parts from the operator's settings."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from tldrbot.bot.context import Services, corpus_window
from tldrbot.bot.reporting.telemetry import Telemetry
from tldrbot.clock import Clock, SystemClock
from tldrbot.drafting.choosers.model.chooser import open_model
from tldrbot.drafting.setup import open_reader
from tldrbot.errors import SettingsError
from tldrbot.forums.protocol import Forum
from tldrbot.forums.registry import FORUMS, LOGIN_KEYS
from tldrbot.settings.operator import OperatorSettings
from tldrbot.store.corpus import StoredCorpus
from tldrbot.store.database import Database
from tldrbot.store.entries import Entry


def make_forums(settings: OperatorSettings, clock: Clock, *, read_only: bool) -> list[Forum]:
    """At least one. `read_only` also holds back the writes that a client makes for itself."""
    forums = [
        FORUMS[name].connect(
            login,
            clock=clock,
            database=settings.database,
            read_only=read_only,
            allow_networks=settings.fetch.allow_networks,
        )
        for name, login in settings.logins.items()
    ]
    if not forums:
        raise SettingsError(
            f"no forum login is set up; fill in {LOGIN_KEYS} in the file that --config names"
            " (`tldrbot init` writes one)"
        )
    return forums


@contextmanager
def open_services(
    settings: OperatorSettings,
    on_outcome: Callable[[Entry], None] = lambda _: None,
    *,
    dry_run: bool = False,
    original: OperatorSettings | None = None,
    clock: Clock | None = None,
) -> Iterator[Services]:
    """Where the database is a throw-away copy, the `original` settings name the real one.

    Requests to the model cost the same on a copy, so they are counted in the real database.
    """
    clock = clock or SystemClock()
    is_copy = original is not None and bool(original.model.url)
    with (
        Database(settings.database) as database,
        open_reader(settings.fetch, clock) as (reader, workers),
        open_model(original or settings, workers, clock, None if is_copy else database) as model,
    ):
        yield Services(
            settings=settings,
            clock=clock,
            database=database,
            corpus=StoredCorpus(database, window=corpus_window(settings), clock=clock),
            reader=reader,
            workers=workers,
            model=model,
            dry_run=dry_run,
            telemetry=Telemetry(on_outcome),
        )


@contextmanager
def scratch_copy(database: Path) -> Iterator[Path]:
    """A place for a database that starts with what the bot knows, and is thrown away.

    Call it from the main thread.
    """
    _clean_up_when_stopped()
    with TemporaryDirectory(prefix="tldrbot-") as folder:
        copy = Path(folder, "dry-run.db")
        if database.exists():
            with Database(database, read_only=True) as original:
                original.copy_to(copy)
        yield copy


def _clean_up_when_stopped() -> None:
    """By default these signals end the process at once, and leave the database's copy behind."""
    signals = [
        number
        for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT)
        if signal.getsignal(number) is not signal.SIG_IGN
    ]

    def stop(received: int, _frame: object) -> None:
        # A second signal must not interrupt the cleaning up.
        for number in signals:
            signal.signal(number, signal.SIG_IGN)
        raise SystemExit(128 + received)

    for number in signals:
        signal.signal(number, stop)
