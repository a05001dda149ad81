"""`tldrbot status`: what the status page shows, in a terminal."""

import json
from dataclasses import asdict
from typing import TYPE_CHECKING

import typer

from tldrbot.cli import records
from tldrbot.cli.options import ConfigOption, JsonOption, load_settings
from tldrbot.cli.report import outcomes_in_words, print_model_usage, print_reasons
from tldrbot.cli.terminal import counted, print_table, say
from tldrbot.clock import SystemClock, utc_text

if TYPE_CHECKING:
    from tldrbot.bot.reporting.status import ForumStatus, Status


def status(config: ConfigOption = None, as_json: JsonOption = False) -> None:
    """Show the bot's health, communities, queue and outcomes."""
    from tldrbot.bot.context import corpus_window
    from tldrbot.bot.reporting.report import read_report
    from tldrbot.bot.reporting.status import read_status
    from tldrbot.store.corpus import StoredCorpus
    from tldrbot.store.lock import is_in_use
    from tldrbot.store.model_usage import model_usage

    settings, clock = load_settings(config), SystemClock()
    records.check_bot_is_here(settings, config)
    with records.database_or_empty(settings.database) as database:
        picture = read_status(database, settings, clock.now())
        day = read_report(database, clock.now(), days=1)
        usage = model_usage(database, since=clock.now())
        sizes = StoredCorpus(database, window=corpus_window(settings), clock=clock).sizes()
    corpus = {language: size.documents for language, size in sizes.items()}
    running = is_in_use(settings.database)
    if as_json:
        healthy = running and not picture.problems
        counts = {"outcomes": day.outcomes, "skip_reasons": day.skip_reasons, "corpus": corpus}
        report = {"running": running, "healthy": healthy, **asdict(picture), **counts}
        typer.echo(json.dumps(report | {"model": asdict(usage)}, indent=2))
        return
    typer.echo(_headline(picture, running))
    if not settings.database.exists():
        say(f"There is no database at {settings.database} yet.", indent=2)
    for problem in picture.problems:
        say(f"problem: {problem}", indent=2)
    for warning in picture.warnings:
        say(f"warning: {warning}", indent=2)
    for forum in picture.forums:
        _print_forum(forum)
    typer.echo(f"\nDocuments in the corpus: {counted(corpus)}")
    if settings.model.url or usage.requests or usage.fallbacks:
        print_model_usage(usage, "today")
    typer.echo(f"Last 24 hours: {outcomes_in_words(day)}")
    print_reasons(day.reasons)


def _headline(picture: "Status", running: bool) -> str:
    health = "Running and healthy"
    if not running:
        health = "Not running"
    elif picture.problems:
        health = "Running, with problems"
    elif picture.is_blocked:
        health = "Running, but it cannot comment anywhere"
    elif picture.warnings:
        health = "Running, with warnings"
    is_paused = picture.paused or (picture.is_idle and not picture.is_blocked)
    return f"{health}; posting is paused" if is_paused else health


def _print_forum(forum: "ForumStatus") -> None:
    facts = [f"last poll {utc_text(forum.polled_at)}" if forum.polled_at else "not polled yet"]
    facts.append(f"{forum.queued} queued")
    if in_review := sum(each.in_review for each in forum.communities):
        facts.append(f"{in_review} of them for review")
    if forum.quota_remaining is not None:
        facts.append(f"{forum.quota_remaining} requests left")
    if forum.replies_wait_until:
        facts.append(f"rate limited until {utc_text(forum.replies_wait_until)}")
    typer.echo(f"\n{forum.name}: {', '.join(facts)}")
    rows = []
    for each in forum.communities:
        notes = "; ".join([*each.notes, *each.waits_in_words])
        rows.append((each.name, each.state, str(each.queued), notes))
    print_table(("community", "state", "queued", "notes"), rows, numbers=["queued"])
