"""`tldrbot why` and `retract`: looking into one post, and taking its summary back."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tldrbot.cli.options import ConfigOption, load_settings
from tldrbot.cli.records import existing_database
from tldrbot.clock import SystemClock, utc_text
from tldrbot.errors import SettingsError, TldrbotError
from tldrbot.text import one_line

if TYPE_CHECKING:
    from tldrbot.config.operator import OperatorSettings
    from tldrbot.store.database import Database

PostArgument = Annotated[str, typer.Argument(help="The post's link, or its id.")]


def why(post: PostArgument, config: ConfigOption = None) -> None:
    """Name the rule or fault behind a post's outcome."""
    from tldrbot.bot.reporting.explanations import explain_entry
    from tldrbot.bot.reporting.telemetry import label
    from tldrbot.reasons import reason_of
    from tldrbot.store.ledger import Ledger

    settings, clock = _settings_with_any_logins(config), SystemClock()
    lines = []
    with existing_database(settings) as database:
        for forum, post_id in _recorded(database, _readings_of(post, settings)).items():
            ledger = Ledger(database, forum, clock)
            for entry in ledger.thread(post_id):
                reason = f" ({entry.reason})" if entry.reason else ""
                lines.append(f"{label(entry)}: {entry.state}{reason}, {utc_text(entry.updated_at)}")
                about = [entry.post.title, entry.post.url] if entry.post else []
                about += explain_entry(entry, database=database, settings=settings, clock=clock)
                about += [f"Its comment is {entry.comment_id}."] if entry.comment_id else []
                lines += [f"  {one_line(line)}" for line in about if line]
            if withdrawal := ledger.withdrawal(post_id):
                lines.append(f"It never gets a summary again. {reason_of(withdrawal).sentence}")
    if not lines:
        raise TldrbotError(
            f"there is no record of {post}: no listing showed it to the bot, or its outcome is"
            " older than keep_outcomes_days"
        )
    typer.echo("\n".join(lines))


def retract(post: PostArgument, config: ConfigOption = None) -> None:
    """Delete the bot's comments under a post, and never summarize it again."""
    from tldrbot.bot.stages import Stages
    from tldrbot.daemon.logs import start_logging
    from tldrbot.daemon.wiring import make_forums, open_services
    from tldrbot.store.ledger import Ledger

    settings = _settings_with_any_logins(config)
    start_logging(settings.log_format)
    with open_services(settings) as services:
        clients = make_forums(settings, services.clock, read_only=False) if settings.logins else []
        forums = {forum.name: forum for forum in clients}
        readings = _readings_of(post, settings)
        meant = _recorded(services.database, readings) or {
            name: post_id for name, post_id in readings.items() if name in forums
        }
        if len(meant) > 1:
            raise SettingsError(f"{post} could be a post on either forum; give its link instead")
        if not meant:
            raise TldrbotError(f"there is no record of {post}, and no login to look for it with")
        [(name, post_id)] = meant.items()
        if name not in forums:
            ledger = Ledger(services.database, name, services.clock)
            ledger.withdraw(post_id, "asked-by-operator", delete=True)
            typer.echo("Withdrawn. There is no login here, so the daemon will do the deleting.")
            return
        deleted = Stages(services, forums[name]).retraction.retract_now(post_id)
    typer.echo(f"Deleted {deleted} comment(s). The post never gets a summary again.")


def _settings_with_any_logins(config: Path | None) -> "OperatorSettings":
    """The secrets may be only in the service's environment."""
    try:
        return load_settings(config, logins=True)
    except SettingsError:
        return load_settings(config)


def _readings_of(post: str, settings: "OperatorSettings") -> dict[str, str]:
    """The id that the text would mean on each forum."""
    from tldrbot.forums.registry import FORUMS

    readings = {
        name: kind.post_id_in(post, settings.logins.get(name)) for name, kind in FORUMS.items()
    }
    if not any(readings.values()):
        raise SettingsError(
            f"{post} names no post; give its id, or its full address (not a share link)"
            " on Reddit or on the bot's own Lemmy server"
        )
    return {forum: post_id for forum, post_id in readings.items() if post_id}


def _recorded(database: "Database", readings: dict[str, str]) -> dict[str, str]:
    from tldrbot.store.ledger import Ledger

    ledgers = {forum: Ledger(database, forum, SystemClock()) for forum in readings}
    return {
        forum: post_id
        for forum, post_id in readings.items()
        if ledgers[forum].thread(post_id) or ledgers[forum].withdrawal(post_id)
    }
