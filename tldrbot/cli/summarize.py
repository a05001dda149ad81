"""`tldrbot summarize`: summaries of links, files, folders or standard input."""

import json
from collections import Counter
from contextlib import closing
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tldrbot.cli import records
from tldrbot.cli.options import ConfigOption, JsonOption, language_of, load_settings_with_any_logins
from tldrbot.cli.sources import corpus_file, expand_folders, is_folder
from tldrbot.cli.terminal import console, percent, print_comment, progress_bar, say, warn
from tldrbot.errors import ReadFailed, Skip, TldrbotError
from tldrbot.text import one_line

if TYPE_CHECKING:
    from tldrbot.cli.summarizing import Options, Result
    from tldrbot.drafting.request import Venue
    from tldrbot.settings.operator import OperatorSettings
    from tldrbot.summarizer.summary import ExplainedSentence


class MethodName(StrEnum):
    RANKED = "ranked"
    TFIDF = "tfidf"
    RIDF = "ridf"
    MODEL = "model"


def summarize(
    sources: Annotated[
        list[str],
        typer.Argument(
            metavar="SOURCE...",
            help="Links, folders, HTML, PDF or text files (also as .gz), or - for standard input.",
        ),
    ],
    as_json: JsonOption = False,
    show_reasons: Annotated[
        bool, typer.Option("--explain", help="Show every sentence's score and fate.")
    ] = False,
    method: Annotated[
        MethodName | None,
        typer.Option(case_sensitive=False, help="How sentences are chosen. Default: ranked."),
    ] = None,
    sentences: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="The most sentences to quote. Default: 3."),
    ] = None,
    max_characters: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="The most characters to quote.")
    ] = None,
    title: Annotated[
        str, typer.Option(metavar="TEXT", help="The post's title, which helps to choose.")
    ] = "",
    language: Annotated[
        str | None, typer.Option(metavar="CODE", help="Such as en. Default: it is detected.")
    ] = None,
    community: Annotated[
        str | None,
        typer.Option(metavar="FORUM/NAME", help="Print the comment that this community would get."),
    ] = None,
    corpus: Annotated[
        Path | None,
        typer.Option(
            metavar="PATH", help="A folder of documents, a JSON Lines file or the bot's database."
        ),
    ] = None,
    config: ConfigOption = None,
) -> None:
    """Summarize articles, and post nothing."""
    from tldrbot.cli.summarizing import Options, summarize_each

    given = {
        "method": method and method.value,
        "sentences": sentences,
        "max_characters": max_characters,
    }
    target, code = None, None if language is None else language_of(language)
    if community is not None:
        operator = load_settings_with_any_logins(config)
        target = _venue(community, operator, {k: v for k, v in given.items() if v})
        corpus = corpus or (operator.database if operator.database.exists() else None)
    with corpus_file(corpus, config) as background:
        options = Options(
            method=target.settings.method if target else (method or MethodName.RANKED).value,
            sentences=target.settings.sentences if target else sentences or 3,
            max_characters=target.settings.max_characters if target else max_characters,
            language=code,
            explain=show_reasons,
            corpus=background,
            title=title,
            venue=target,
        )
        if len(sources) > 1 or is_folder(sources[0]):
            _summarize_many(expand_folders(sources), options, config, as_json=as_json)
            return
        (outcome,) = summarize_each(sources, options, config)
    if as_json:
        typer.echo(json.dumps(_as_json(outcome, options)))
    if isinstance(outcome, TldrbotError):
        raise outcome
    _warn_of_fact_check("This", outcome)
    if not as_json:
        _print_result(outcome)


def _venue(typed: str, operator: "OperatorSettings", flags: dict[str, object]) -> "Venue":
    """With its file as it is now, and its page on the forum as the bot last read it."""
    from tldrbot.bot.communities.files import file_layer
    from tldrbot.bot.context import account_name
    from tldrbot.drafting.request import Venue
    from tldrbot.forums.registry import FORUMS
    from tldrbot.settings.community import effective_settings
    from tldrbot.store.communities import Communities

    with records.database_or_empty(operator.database) as database:
        forum, name = records.known_community(typed, operator, database)
        record = Communities(database).of(forum).get(name)
        account = account_name(database, operator, forum)
    layers = file_layer(operator, forum, name), record.page_settings if record else None
    settings = effective_settings(operator, *filter(None, layers))
    return Venue(
        settings=settings.model_copy(update=flags),
        markdown=FORUMS[forum].markdown(),
        account=account,
    )


def _summarize_many(
    sources: list[str], options: "Options", config: Path | None, *, as_json: bool
) -> None:
    from tldrbot.cli.summarizing import summarize_each

    counts, first_failure = Counter[str](), ""
    with progress_bar() as bar, closing(summarize_each(sources, options, config)) as outcomes:
        bar.show("Summarizing", 0, len(sources))
        for source, outcome in zip(sources, outcomes, strict=True):
            counts[_outcome_word(outcome)] += 1
            if not first_failure and counts["failed"]:
                first_failure = str(outcome)
            bar.show("Summarizing", counts.total(), len(sources))
            with bar.aside():
                if as_json:
                    typer.echo(json.dumps({"source": source, **_as_json(outcome, options)}))
                else:
                    _print_source(source, outcome)
    tally = ", ".join(f"{counts[word]:,} {word}" for word in ("summarized", "skipped", "failed"))
    if counts["failed"]:
        raise TldrbotError(f"{tally}; the first failure: {first_failure}")
    warn(tally)
    if not counts["summarized"]:
        raise typer.Exit(Skip.exit_status)


def _outcome_word(outcome: "Result | TldrbotError") -> str:
    if isinstance(outcome, TldrbotError):
        return "skipped" if isinstance(outcome, Skip) else "failed"
    return "summarized"


def _as_json(outcome: "Result | TldrbotError", options: "Options") -> dict[str, object]:
    if isinstance(outcome, Skip | ReadFailed):
        return {_outcome_word(outcome): True, "reason": outcome.reason, "detail": outcome.detail}
    if isinstance(outcome, TldrbotError):
        return {"failed": True, "reason": "unreadable-file", "detail": str(outcome)}
    fields: dict[str, object] = {
        "title": outcome.title,
        "language": outcome.language,
        "method": options.method,
        "chosen_by": outcome.chosen.by,
        **asdict(outcome.chosen.summary),
    }
    if outcome.kind == "fact-check":
        fields["is_fact_check"] = True
    if options.venue:
        fields |= {"comment": outcome.comment, "needs_review": outcome.needs_review}
    if options.explain:
        fields["explanation"] = list(map(asdict, outcome.chosen.explanation))
    return fields


def _print_source(source: str, outcome: "Result | TldrbotError") -> None:
    typer.secho(f"==> {one_line(source)} <==", bold=True)
    if isinstance(outcome, TldrbotError):
        say(f"{_outcome_word(outcome)}: {outcome}")
    else:
        _print_result(outcome)
        _warn_of_fact_check(source, outcome)
    typer.echo()


def _warn_of_fact_check(name: str, result: "Result") -> None:
    """Only bare `tfidf` and `ridf` quote a fact check without regard to its verdict."""
    if result.kind == "fact-check" and result.chosen.by != "model":
        warn(f"{name} is a fact check: the summary may lack its verdict.")


def _print_result(result: "Result") -> None:
    summary = result.chosen.summary
    if result.chosen.explanation:
        _print_explanation(result.chosen.explanation)
        if summary.confidence is not None:
            typer.echo(f"Confidence: {percent(summary.confidence)}\n")
    if result.comment:
        print_comment("", result.comment)
        if result.needs_review:
            warn("This comment would wait for a moderator's approval.")
        return
    keywords = f"Keywords: {', '.join(summary.keywords)}" if summary.keywords else ""
    blocks = [result.title, *summary.sentences, keywords]
    typer.echo("\n\n".join(one_line(block) for block in blocks if block))


def _print_explanation(sentences: list["ExplainedSentence"]) -> None:
    from rich.table import Column, Table
    from rich.text import Text

    table = Table(
        Column("#", justify="right"),
        Column("score", justify="right"),
        Column("sentence, leading words and verdict", overflow="fold"),
        box=None,
        pad_edge=False,
    )
    for number, sentence in enumerate(sentences, start=1):
        cell = Text.assemble(
            (sentence.text, "bold" if sentence.chosen else ""),
            (f"\n[{', '.join(sentence.terms)}] ", "dim"),
            (f"{sentence.verdict}\n", "green" if sentence.chosen else "dim"),
        )
        table.add_row(f"{'*' if sentence.chosen else ''}{number}", f"{sentence.score:.2f}", cell)
    console().print(table)
