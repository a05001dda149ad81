"""`tldrbot status`: the status page's picture, in a terminal."""

import json
from dataclasses import asdict
from typing import TYPE_CHECKING

import typer

from tldrbot.cli.corpus import JsonOption
from tldrbot.cli.options import ConfigOption, load_settings
from tldrbot.clock import SystemClock, utc_text
from tldrbot.text import one_line

if TYPE_CHECKING:
    from tldrbot.bot.reporting.status import ForumStatus, Status

_LEADING_REASONS = 8


def status(config: ConfigOption = None, as_json: JsonOption = False) -> None:
    """Show the bot's health, communities, queue and outcomes."""
    from tldrbot.bot.reporting.report import read_tally
    from tldrbot.bot.reporting.status import read_status
    from tldrbot.store.corpus import StoredCorpus
    from tldrbot.store.database import Database
    from tldrbot.store.lock import is_in_use
    from tldrbot.summarizer.corpus import Window

    settings, clock = load_settings(config), SystemClock()
    window = Window(settings.corpus.window_days, settings.corpus.max_documents)
    with Database(settings.database) as database:
        picture = read_status(database, settings, clock.now())
        tally = read_tally(database, clock.now())
        sizes = StoredCorpus(database, window=window, clock=clock).sizes()
    corpus = {language: size.documents for language, size in sizes.items()}
    running = is_in_use(settings.database)
    if as_json:
        healthy = running and not picture.problems
        counts = {"outcomes": tally.outcomes, "skip_reasons": tally.skip_reasons, "corpus": corpus}
        report = {"running": running, "healthy": healthy, **asdict(picture), **counts}
        typer.echo(json.dumps(report, indent=2))
        return
    typer.echo(_headline(picture, running))
    for problem in picture.problems:
        typer.echo(f"  {one_line(problem)}")
    for forum in picture.forums:
        _print_forum(forum)
    typer.echo(f"\nLast 24 hours: {_counted(tally.outcomes)}")
    leading = dict(list(tally.skip_reasons.items())[:_LEADING_REASONS])
    typer.echo(f"Leading reasons for silence: {_counted(leading)}")
    typer.echo(f"Documents in the corpus: {_counted(corpus)}")


def _headline(picture: "Status", running: bool) -> str:
    health = "Running, with problems" if picture.problems else "Running and healthy"
    return (health if running else "Not running") + (
        "; posting is paused" if picture.paused else ""
    )


def _print_forum(forum: "ForumStatus") -> None:
    from rich.console import Console
    from rich.table import Column, Table

    facts = [f"last poll {utc_text(forum.polled_at)}" if forum.polled_at else "not polled yet"]
    facts.append(f"{forum.queued} queued")
    if forum.quota_remaining is not None:
        facts.append(f"{forum.quota_remaining} requests left")
    if forum.replies_wait_until:
        facts.append(f"rate limited until {utc_text(forum.replies_wait_until)}")
    typer.echo(f"\n{forum.name}: {', '.join(facts)}")
    columns = [Column(name, overflow="fold") for name in ("community", "state", "queued", "notes")]
    table = Table(*columns, box=None)
    for each in forum.communities:
        table.add_row(each.name, each.state, str(each.queued), one_line("; ".join(each.notes)))
    Console(markup=False, emoji=False, highlight=False).print(table)


def _counted(counts: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts.items()) or "none"
