"""`tldrbot approve`, `reject` and `redo`.

Each changes the database in one step. The daemon does the rest, or if none runs, the command.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from tldrbot.bot.commands import table
from tldrbot.cli import records
from tldrbot.cli.options import ConfigOption, load_settings_with_any_logins
from tldrbot.cli.posts import print_entry
from tldrbot.cli.records import PostArgument
from tldrbot.cli.terminal import say
from tldrbot.clock import SystemClock
from tldrbot.errors import SettingsError, TldrbotError

if TYPE_CHECKING:
    from tldrbot.bot.reporting.lookup import FoundPost
    from tldrbot.settings.operator import OperatorSettings
    from tldrbot.store.database import Database
    from tldrbot.store.entries import Entry
    from tldrbot.store.ledger import Ledger


@dataclass(frozen=True)
class _Target:
    settings: "OperatorSettings"
    database: "Database"
    ledger: "Ledger"
    post: "FoundPost"


@table.APPROVE.describes
def approve(post: PostArgument, config: ConfigOption = None) -> None:
    from tldrbot.bot.commands import actions

    with _opened(post, config) as target:
        say(actions.approve(target.ledger, SystemClock(), _open_draft(target)))
        _carry_out(target, "post it")


@table.REJECT.describes
def reject(post: PostArgument, config: ConfigOption = None) -> None:
    from tldrbot.bot.commands import actions
    from tldrbot.bot.pipeline.outcomes import Outcomes
    from tldrbot.bot.reporting.telemetry import Telemetry
    from tldrbot.forums.registry import FORUMS

    with _opened(post, config) as target:
        draft, markdown = _open_draft(target), FORUMS[target.post.forum].markdown()
        poll_seconds = target.settings.poll_seconds
        outcomes = Outcomes(
            ledger=target.ledger,
            markdown=markdown,
            telemetry=Telemetry(),
            clock=SystemClock(),
            poll_seconds=poll_seconds,
        )
        say(actions.reject(outcomes, draft))
        if draft.kind == "correction" and target.ledger.withdrawals.reason(draft.post_id):
            _carry_out(target, "delete the outdated summary")


@table.REDO.describes
def redo(post: PostArgument, config: ConfigOption = None) -> None:
    from tldrbot.bot.commands import actions

    with _opened(post, config) as target:
        say(actions.redo(target.ledger, SystemClock(), target.post.post_id, asked_by="operator"))
        _carry_out(target, "read it")


@contextmanager
def _opened(typed: str, config: Path | None) -> Iterator[_Target]:
    from tldrbot.store.ledger import Ledger

    settings = load_settings_with_any_logins(config)
    with records.existing_database(settings) as database:
        post = records.only_one(typed, records.recorded_posts(typed, settings, database))
        yield _Target(settings, database, Ledger(database, post.forum, SystemClock()), post)


def _open_draft(target: _Target) -> "Entry":
    """The draft that waits for review, or else one that is approved and not yet sent."""
    from tldrbot.store.reports import outcome_of

    post = target.post
    thread = [
        entry
        for entry in target.ledger.thread(post.post_id)
        if post.draft_id in ("", entry.draft_id)
    ]
    for state in ("review", "ready"):
        drafts = [entry for entry in thread if entry.state == state and entry.draft_id]
        if len(drafts) > 1:
            ids = ", ".join(draft.draft_id for draft in drafts)
            raise SettingsError(f"post {post.post_id} has several drafts ({ids}); give one's id")
        if drafts:
            return drafts[0]
    outcomes = ", ".join(f"{outcome_of(entry)} {entry.reason}".strip() for entry in thread)
    raise TldrbotError(f"no draft of post {post.post_id} waits ({outcomes or 'withdrawn'})")


def _carry_out(target: _Target, task: str) -> None:
    """Do the post's queued work and show where it stands, unless that is a daemon's to do."""
    from tldrbot.bot.bot import Bot
    from tldrbot.daemon.logs import start_logging
    from tldrbot.daemon.wiring import make_forums, open_services
    from tldrbot.store.lock import exclusive_use, is_in_use

    settings, post = target.settings, target.post
    if is_in_use(settings.database):
        say(f"The running daemon will {task}.")
        return
    if post.forum not in settings.logins:
        say(f"There is no login here, so the daemon will {task} when it runs.")
        return
    start_logging(settings.log_format)
    with exclusive_use(settings.database), open_services(settings) as services:
        services.database.verify()
        forums = {
            each.name: each for each in make_forums(settings, services.clock, read_only=False)
        }
        before = target.ledger.thread(post.post_id)
        bot = Bot(services, forums[post.forum], once=True, only_post=post.post_id)
        bot.finish_queued()
    _print_changes(target, before, bot.problem)


def _print_changes(target: _Target, before: list["Entry"], problem: str) -> None:
    from tldrbot.store.entries import OPEN_STATES

    thread = target.ledger.thread(target.post.post_id)
    for entry in thread:
        if entry not in before or entry.state in OPEN_STATES:
            print_entry(entry, target.settings, target.database)
    if problem:
        say(f"The forum could not be reached: {problem}")
    if any(entry.state in OPEN_STATES and entry.state != "review" for entry in thread):
        say("The rest is left to the next `tldrbot run`.")
