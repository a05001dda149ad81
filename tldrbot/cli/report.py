"""`tldrbot report`: what became of the posts, and how readers took the summaries."""

import json
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from tldrbot.cli import records
from tldrbot.cli.options import ConfigOption, DaysOption, JsonOption, load_settings
from tldrbot.cli.terminal import counted, print_table, say
from tldrbot.clock import SystemClock

if TYPE_CHECKING:
    from tldrbot.bot.reporting.report import Group, ReasonCount

_SHOWN_SITES = 20
_FIGURES = ("posts", "summaries", "silent", "retracted", "score", "good bot", "bad bot")


def report(
    community: Annotated[
        str | None, typer.Argument(help="As `tldrbot status` names it. Default: all.")
    ] = None,
    days: DaysOption = 7,
    as_json: JsonOption = False,
    config: ConfigOption = None,
) -> None:
    """Show outcomes and readers' response, by community, site and confidence."""
    from tldrbot.bot.reporting.report import read_report

    settings = load_settings(config)
    records.check_bot_is_here(settings, config)
    with records.database_or_empty(settings.database) as database:
        forum, name = (
            records.known_community(community, settings, database) if community else ("", "")
        )
        found = read_report(database, SystemClock().now(), days=days, forum=forum, community=name)
    if as_json:
        typer.echo(json.dumps(asdict(found), indent=2))
        return
    place = f" in {forum}/{name}" if name else ""
    say(f"Last {days:g} day(s){place}: {counted(found.outcomes)}")
    if days > settings.keep_outcomes_days:
        say(f"Outcomes are kept for only {settings.keep_outcomes_days} days.")
    _print_groups("community", found.by_community)
    _print_groups("site", found.by_site[:_SHOWN_SITES])
    if more := len(found.by_site[_SHOWN_SITES:]):
        say(f"and {more:,} more site(s), which --json lists")
    _print_groups("confidence", found.by_confidence)
    print_reasons(found.reasons)


def print_reasons(reasons: list["ReasonCount"]) -> None:
    if reasons:
        typer.echo()
        rows = [(f"{reason.count:,}", reason.code, reason.sentence) for reason in reasons]
        print_table(("posts", "reason for silence", ""), rows, numbers=["posts"])


def _print_groups(heading: str, groups: list["Group"]) -> None:
    rows = []
    for group in groups:
        each = group.figures
        counts = (each.posts, each.summaries, each.skipped + each.failed, each.retracted)
        score = "-" if each.mean_score is None else f"{each.mean_score:.1f}"
        rows.append(
            (
                group.name,
                *(f"{n:,}" for n in counts),
                score,
                f"{each.good_bot:,}",
                f"{each.bad_bot:,}",
            )
        )
    if rows:
        typer.echo()
        print_table((heading, *_FIGURES), rows, numbers=_FIGURES)
