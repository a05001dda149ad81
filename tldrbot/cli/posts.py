"""`tldrbot why` and `retract`: looking into one post, and taking its summary back."""

from typing import TYPE_CHECKING

import typer

from tldrbot.cli import records
from tldrbot.cli.options import ConfigOption, load_settings_with_any_logins
from tldrbot.cli.records import PostArgument
from tldrbot.cli.terminal import print_comment, say
from tldrbot.clock import SystemClock, utc_text
from tldrbot.errors import SettingsError, TldrbotError

if TYPE_CHECKING:
    from tldrbot.settings.operator import OperatorSettings
    from tldrbot.store.database import Database
    from tldrbot.store.entries import Entry


def why(post: PostArgument, config: ConfigOption = None) -> None:
    """Name the rule or fault behind a post's outcome, and show a draft that waits."""
    from tldrbot.reasons import reason_of
    from tldrbot.store.ledger import Ledger

    settings = load_settings_with_any_logins(config)
    with records.existing_database(settings) as database:
        for found in records.recorded_posts(post, settings, database):
            ledger = Ledger(database, found.forum, SystemClock())
            for entry in ledger.thread(found.post_id):
                print_entry(entry, settings, database)
            if withdrawal := ledger.withdrawals.reason(found.post_id):
                say(f"It never gets a summary again. {reason_of(withdrawal).sentence}")


def print_entry(entry: "Entry", settings: "OperatorSettings", database: "Database") -> None:
    from tldrbot.bot.reporting.explanations import explain_entry
    from tldrbot.bot.reporting.reception import comment_url, thread_url, votes_in_words
    from tldrbot.bot.reporting.telemetry import label
    from tldrbot.store.reports import date_of, shown_outcome

    reason = f" ({entry.reason})" if entry.reason else ""
    say(f"{label(entry)}: {shown_outcome(entry)}{reason}, {utc_text(date_of(entry))}")
    about = [entry.post.title, entry.post.url] if entry.post else []
    about += explain_entry(entry, database=database, settings=settings, clock=SystemClock())
    about += [f"The setting is `{entry.cause.setting}`."] if entry.cause.setting else []
    if entry.repeat_of:
        first = thread_url(database, entry.forum, entry.repeat_of)
        about.append(f"For the first post, run `tldrbot why {first or entry.repeat_of}`.")
    if entry.comment_id:
        about.append(f"Its comment is {entry.comment_id}. {comment_url(database, entry)}")
    if votes := votes_in_words(upvotes=entry.upvotes, downvotes=entry.downvotes, score=entry.score):
        about.append(f"Votes: {votes}.")
    for line in filter(None, about):
        say(line, indent=2)
    if entry.state == "review":
        print_comment(f"draft {entry.draft_id}", entry.body)


def retract(post: PostArgument, config: ConfigOption = None) -> None:
    """Delete the bot's comments under a post, and never summarize it again."""
    from tldrbot.bot.stages import Stages
    from tldrbot.daemon.logs import start_logging
    from tldrbot.daemon.wiring import make_forums, open_services
    from tldrbot.store.ledger import Ledger

    settings = load_settings_with_any_logins(config)
    start_logging(settings.log_format)
    with records.database_or_empty(settings.database) as database:
        name, post_id = _post_to_retract(post, settings, database)
        if name not in settings.logins:
            Ledger(database, name, SystemClock()).withdrawals.add(
                post_id, "asked-by-operator", delete=True
            )
            typer.echo("Withdrawn. There is no login here, so the daemon will do the deleting.")
            return
    with open_services(settings) as services:
        forums = {
            each.name: each for each in make_forums(settings, services.clock, read_only=False)
        }
        deleted = Stages(services, forums[name]).upkeep.retract_now(post_id)
    typer.echo(f"Deleted {deleted} comment(s). The post never gets a summary again.")


def _post_to_retract(
    typed: str, settings: "OperatorSettings", database: "Database"
) -> tuple[str, str]:
    """Its forum and id. A post that is not on record may still have a comment to be found."""
    found, ids = records.posts_meant(typed, settings, database)
    if found:
        post = records.only_one(typed, found)
        return post.forum, post.post_id
    if not ids:
        raise records.no_record(typed)
    reachable = [(name, post_id) for name, post_id in ids.items() if name in settings.logins]
    if len(reachable) > 1:
        raise SettingsError(f"{typed} could be a post on several forums; give its link instead")
    if not reachable:
        raise TldrbotError(f"there is no record of {typed}, and no login to look for it with")
    return reachable[0]
