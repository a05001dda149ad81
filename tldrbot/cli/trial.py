"""`tldrbot trial`: what the bot would have said in a community."""

import glob
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tldrbot.cli.options import ConfigOption, DaysOption, JsonOption, load_settings
from tldrbot.cli.terminal import percent, print_comment, print_table, progress_bar, say, warn
from tldrbot.clock import utc_text
from tldrbot.errors import SettingsError, TldrbotError

if TYPE_CHECKING:
    from tldrbot.bot.context import Services
    from tldrbot.bot.trial.results import Trial, Verdict
    from tldrbot.forums.protocol import Forum
    from tldrbot.settings.operator import OperatorSettings


def trial(
    community: Annotated[
        str, typer.Argument(metavar="FORUM/NAME", help="The community. It need not have opted in.")
    ],
    days: DaysOption = 7,
    proposed: Annotated[
        Path | None,
        typer.Option(
            "--settings", metavar="FILE", help="Moderators' settings to try, in place of today's."
        ),
    ] = None,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a page to send to the moderators.")
    ] = None,
    as_json: JsonOption = False,
    config: ConfigOption = None,
) -> None:
    """Show what the bot would have said in a community. It posts and stores nothing."""
    from tldrbot.bot.communities.files import read_layer
    from tldrbot.bot.trial.replay import run_trial

    settings = load_settings(config, logins=True)
    forum_name, name = _community_meant(community, settings)
    layer = read_layer(proposed) if proposed else None
    if html:
        _check_target(html)
    with _reading_only(settings, forum_name) as (services, forum), progress_bar() as progress:
        result = run_trial(services, forum, name, days=days, proposed=layer, progress=progress)
    if as_json:
        typer.echo(json.dumps(_as_json(result), indent=2))
    else:
        if not html:
            _print_posts(result)
        _print_totals(result)
    if result.gap:
        warn(f"The trial is incomplete: {result.gap}.")
    if html:
        _write_page(result, html)
        (warn if as_json else say)(f"Wrote {html}")


def _community_meant(typed: str, settings: "OperatorSettings") -> tuple[str, str]:
    from tldrbot.forums.registry import FORUMS, communities_meant

    meant = communities_meant(typed)
    for forum, name in meant:
        if forum in settings.logins:
            return forum, name
    forms = " or ".join(
        f"{name}/{kind.file_name.partition('.')[0]}" for name, kind in FORUMS.items()
    )
    if not meant:
        raise SettingsError(f"{typed!r} names no community; write {forms}")
    raise SettingsError(
        f"a trial of {'/'.join(meant[0])} needs a `{meant[0][0]}` login in the file that --config"
        f" names (`tldrbot init` writes one); communities are written {forms}"
    )


@contextmanager
def _reading_only(settings: "OperatorSettings", name: str) -> Iterator[tuple["Services", "Forum"]]:
    from tldrbot.bot.dry_run import DryRunForum
    from tldrbot.daemon.running import scratch_copy
    from tldrbot.daemon.wiring import open_services
    from tldrbot.forums.registry import FORUMS

    database = settings.database
    with (
        scratch_copy(database) as copy,
        open_services(settings.model_copy(update={"database": copy}), dry_run=True) as services,
    ):
        # A client keeps its login token beside the database. Where the bot has files already that
        # saves a login, and elsewhere the trial leaves none behind.
        home = database if any(database.parent.glob(f"{glob.escape(database.name)}*")) else copy
        client = FORUMS[name].connect(
            settings.logins[name], clock=services.clock, database=home, read_only=True
        )
        yield services, DryRunForum(client, services.clock)


def _check_target(page: Path) -> None:
    """Before the trial, which can take minutes."""
    try:
        if page.is_file() and page.suffix.lower() not in (".html", ".htm"):
            raise SettingsError(f"{page} exists and is not named .html; name another file")
        page.parent.mkdir(parents=True, exist_ok=True)
        is_new = not page.exists()
        page.open("a").close()
        if is_new:
            page.unlink()
    except OSError as error:
        raise SettingsError(f"cannot write {page}: {error.strerror}; name another file") from None


def _write_page(result: "Trial", page: Path) -> None:
    from tldrbot.web.trial_page import trial_page

    try:
        page.write_text(trial_page(result), "utf-8", errors="replace")
    except OSError as error:
        raise TldrbotError(f"cannot write {page}: {error.strerror}") from None


def _as_json(result: "Trial") -> dict[str, object]:
    return {
        "forum": result.forum,
        "community": result.community,
        "since": result.since,
        "until": result.until,
        "complete": not result.gap,
        "incomplete_because": result.gap,
        "notes": result.notes,
        "settings": result.settings.model_dump(mode="json"),
        "totals": result.totals,
        "reasons": {reason.code: len(group) for reason, group in result.silences.items()},
        "failing_sites": {each.site: each.unread for each in result.failing_sites},
        "posts": [_post_as_json(verdict) for verdict in result.verdicts],
    }


def _post_as_json(verdict: "Verdict") -> dict[str, object]:
    post, draft = verdict.post, verdict.draft
    return {
        "id": post.id,
        "title": post.title,
        "url": post.url,
        "permalink": post.permalink,
        "created": post.created,
        "outcome": verdict.outcome,
        "reason": verdict.reason.code if verdict.reason else "",
        "detail": verdict.detail,
        "comment": draft and draft.body,
        "sentences": draft.summary.sentences if draft else [],
        "confidence": draft and draft.summary.confidence,
    }


def _print_posts(result: "Trial") -> None:
    for verdict in reversed(result.verdicts):
        if draft := verdict.draft:
            facts = [verdict.post.permalink]
            if draft.summary.confidence is not None:
                facts.append(f"{percent(draft.summary.confidence)} sure")
            if verdict.outcome == "review":
                facts.append("held for review")
            print_comment(", ".join(facts), draft.body)
    for reason, verdicts in result.silences.items():
        typer.secho(f"\n{len(verdicts)} × {reason.code}: {reason.sentence}", bold=True)
        for verdict in verdicts:
            say(f"{verdict.post.title} {verdict.post.permalink}", indent=2)
    if sites := result.failing_sites:
        typer.echo()
        rows = [
            (each.site, f"{each.unread} of {each.posts}", ", ".join(r.code for r in each.reasons))
            for each in sites
        ]
        print_table(("site", "no article", "reasons"), rows, numbers=["no article"])
    typer.echo()


def _print_totals(result: "Trial") -> None:
    say(
        f"{result.forum}/{result.community} since {utc_text(result.since)},"
        f" under {result.settings_source}:"
    )
    replied, review, skipped, failed = result.totals.values()
    say(
        f"{len(result.verdicts)} post(s): {replied} would get a comment, {review} would wait for"
        f" review, {skipped} skipped, {failed} failed. Nothing was posted."
    )
    for note in result.notes:
        say(note)
