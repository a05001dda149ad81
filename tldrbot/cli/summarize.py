"""`tldrbot summarize`: one summary of a link, a file or standard input."""

import json
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tldrbot.cli.options import ConfigOption
from tldrbot.cli.sources import open_corpus, read_source
from tldrbot.errors import Skip
from tldrbot.text import one_line
from tldrbot.values import Article, Summary

if TYPE_CHECKING:
    from tldrbot.summarizer.summary import Explanation


class MethodName(StrEnum):
    RANKED = "ranked"
    TFIDF = "tfidf"
    RIDF = "ridf"


def summarize(
    source: Annotated[
        str,
        typer.Argument(
            metavar="URL|FILE|-", help="A link, an HTML, PDF or text file, or - for standard input."
        ),
    ],
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    show_reasons: Annotated[
        bool, typer.Option("--explain", help="Show every sentence's score and fate.")
    ] = False,
    method: Annotated[
        MethodName, typer.Option(case_sensitive=False, help="How sentences are scored.")
    ] = MethodName.RANKED,
    sentences: Annotated[
        int, typer.Option(min=1, metavar="N", help="The most sentences to quote.")
    ] = 3,
    corpus: Annotated[
        Path | None,
        typer.Option(
            metavar="PATH", help="A folder of documents, a JSON Lines file or the bot's database."
        ),
    ] = None,
    config: ConfigOption = None,
) -> None:
    """Summarize one article, and post nothing."""
    from tldrbot.cli.explain import print_explanation
    from tldrbot.summarizer.summary import explain
    from tldrbot.summarizer.summary import summarize as summary_of

    explanation = None
    try:
        article = read_source(source, config)
        with open_corpus(corpus, config) as background:
            if show_reasons:
                explanation = explain(
                    article,
                    corpus=background,
                    method=method.value,
                    sentences=sentences,
                    max_characters=None,
                    standalone=False,
                )
                summary = explanation.summary
            else:
                summary = summary_of(
                    article, corpus=background, method=method.value, sentences=sentences
                )
    except Skip as skip:
        if as_json:
            typer.echo(json.dumps({"skipped": True, "reason": skip.reason, "detail": skip.detail}))
        raise
    if article.is_fact_check:
        typer.echo("This is a fact check: the summary may lack its verdict.", err=True)
    if as_json:
        typer.echo(json.dumps(_as_json(article, summary, method, explanation)))
        return
    if explanation:
        print_explanation(explanation)
    _print_summary(article, summary)


def _as_json(
    article: Article, summary: Summary, method: MethodName, explanation: "Explanation | None"
) -> dict[str, object]:
    result = {"title": article.title, "language": article.language, "method": method.value}
    reasons = {"explanation": list(map(asdict, explanation.sentences))} if explanation else {}
    return {**result, **asdict(summary), **reasons}


def _print_summary(article: Article, summary: Summary) -> None:
    keywords = f"Keywords: {', '.join(summary.keywords)}" if summary.keywords else ""
    blocks = [article.title, *summary.sentences, keywords]
    typer.echo("\n\n".join(one_line(block) for block in blocks if block))
