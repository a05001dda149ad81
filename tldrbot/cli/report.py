"""`tldrbot report`: what became of the posts, and how readers took the summaries."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tldrbot.cli import records
from tldrbot.cli.options import ConfigOption, DaysOption, JsonOption, load_settings
from tldrbot.cli.terminal import counted, print_table, say, warn
from tldrbot.clock import SystemClock, utc_text
from tldrbot.errors import SettingsError, TldrbotError

if TYPE_CHECKING:
    from tldrbot.bot.reporting.reception import Reception
    from tldrbot.bot.reporting.report import Group, ReasonCount, Report
    from tldrbot.store.model_usage import ModelUsage

_SHOWN_SITES = 20
_SHOWN_REPLIES = 20
_FIGURES = (
    "posts",
    "summaries",
    "silent",
    "retracted or removed",
    "up",
    "down",
    "score",
    "good bot",
    "bad bot",
)


def report(
    community: Annotated[
        str | None, typer.Argument(help="As `tldrbot status` names it. Default: all.")
    ] = None,
    days: DaysOption = 7,
    as_json: JsonOption = False,
    html: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Also write the report as one page, to send on."),
    ] = None,
    config: ConfigOption = None,
) -> None:
    """Show outcomes and readers' response, by community, site and confidence."""
    from tldrbot.bot.reporting.reception import read_reception
    from tldrbot.bot.reporting.report import period, read_report
    from tldrbot.store.model_usage import model_usage

    settings, now = load_settings(config), SystemClock().now()
    records.check_bot_is_here(settings, config)
    with records.database_or_empty(settings.database) as database:
        forum, name = (
            records.known_community(community, settings, database) if community else ("", "")
        )
        found = read_report(database, now, days=days, forum=forum, community=name)
        selection = period(now, days=days, forum=forum, community=name)
        reception = read_reception(database, selection)
        usage = model_usage(database, since=selection.since)
    place = f"{forum}/{name}" if name else ""
    shows_model = bool(settings.model.url or usage.requests or usage.fallbacks)
    if html:
        from tldrbot.web.report_pages import report_file

        page = report_file(
            report=found,
            reception=reception,
            # The model's use is not counted by community, and a community's page is for outsiders.
            usage=usage if shows_model and not place else None,
            place=place,
            now=now,
            kept_days=settings.keep_outcomes_days,
        )
        _write(page, html)
    if as_json:
        fields = asdict(found) | asdict(reception) | {"model": asdict(usage)}
        del fields["by_hour"]
        typer.echo(json.dumps(fields, indent=2))
        return
    say(f"Last {days:g} day(s){place and f' in {place}'}: {outcomes_in_words(found)}")
    if days > settings.keep_outcomes_days:
        say(f"Outcomes are kept for only {settings.keep_outcomes_days} days.")
    if shows_model:
        print_model_usage(usage, f"in all communities since {utc_text(selection.since)[:10]}")
    _print_tables(found)
    _print_reception(reception)
    print_reasons(found.reasons)


def outcomes_in_words(found: "Report") -> str:
    names = {"retracted": "retracted or removed"}
    return counted({names.get(name, name): count for name, count in found.outcomes.items()})


def print_model_usage(usage: "ModelUsage", when: str) -> None:
    say(
        f"The language model, {when} (UTC): {usage.requests:,} request(s),"
        f" {usage.prompt_tokens:,} tokens sent, {usage.completion_tokens:,} received."
        f" Fallbacks to the built-in method: {counted(usage.fallbacks)}"
    )


def print_reasons(reasons: list["ReasonCount"]) -> None:
    if reasons:
        typer.echo()
        rows = [(f"{reason.count:,}", reason.code, reason.sentence) for reason in reasons]
        print_table(("posts", "reason for silence", ""), rows, numbers=["posts"])


def _write(page: str, path: Path) -> None:
    try:
        if path.is_file() and path.suffix.lower() not in (".html", ".htm"):
            raise SettingsError(f"{path} exists and is not named .html; name another file")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(page, "utf-8", errors="replace")
    except OSError as error:
        raise TldrbotError(f"cannot write {path}: {error.strerror}; name another file") from None
    warn(f"The page is in {path}.")


def _print_tables(found: "Report") -> None:
    _print_groups("community", found.by_community)
    _print_groups("site, worst first", found.worst_sites[:_SHOWN_SITES])
    if more := len(found.by_site[_SHOWN_SITES:]):
        say(f"and {more:,} more site(s), which --json lists")
    _print_groups("confidence", found.by_confidence)
    if found.total.mean_score is not None:
        typer.echo()
        say("The mean score includes the bot's own vote. Up and down do not; Reddit gives neither.")


def _print_groups(heading: str, groups: list["Group"]) -> None:
    def cell(count: int | None) -> str:
        return "-" if count is None else f"{count:,}"

    rows = []
    for group in groups:
        each = group.figures
        counts = [each.posts, each.summaries, each.silent, each.retracted]
        score = "-" if each.mean_score is None else f"{each.mean_score:.1f}"
        votes = [cell(each.upvotes), cell(each.downvotes), score]
        rows.append(
            [group.name, *map(cell, counts), *votes, cell(each.good_bot), cell(each.bad_bot)]
        )
    if rows:
        typer.echo()
        print_table((heading, *_FIGURES), rows, numbers=_FIGURES)


def _print_reception(reception: "Reception") -> None:
    """In lines, since a table would break the links."""
    from tldrbot.bot.reporting.reception import VERDICTS

    if reception.worst_received:
        typer.echo("\nThe worst-received summaries:")
    for summary in reception.worst_received:
        place = f"{summary.forum}/{summary.community} post {summary.post_id}"
        say(f"{place}: {summary.in_words} {summary.url}", indent=2)
    if reception.reader_replies:
        typer.echo("\nReaders' replies:")
    for reply in reception.reader_replies[:_SHOWN_REPLIES]:
        place = f"{reply.forum}/{reply.community} post {reply.post_id}"
        say(f"{place}: {VERDICTS[reply.verdict]} {reply.url}", indent=2)
    if more := len(reception.reader_replies[_SHOWN_REPLIES:]):
        say(f"and {more:,} more, which --json lists", indent=2)
