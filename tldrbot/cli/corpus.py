"""`tldrbot corpus`: fill and inspect the word statistics that summaries are scored against."""

import json
import math
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tldrbot.cli.options import ConfigOption, JsonOption, language_of, load_settings
from tldrbot.cli.records import database_or_empty
from tldrbot.cli.terminal import print_table, progress_bar
from tldrbot.clock import SystemClock
from tldrbot.errors import SettingsError, TldrbotError
from tldrbot.text import one_line

if TYPE_CHECKING:
    from tldrbot.settings.operator import OperatorSettings
    from tldrbot.store.corpus import StoredCorpus

app = typer.Typer(help="Fill and inspect the background corpus.", no_args_is_help=True)

_EMPTY = "The corpus is empty. It fills as the bot reads, or with `tldrbot corpus import PATH`."
_MEANINGS = {
    "documents": ("documents", "in the window"),
    "df": ("df", "documents that hold the term"),
    "f": ("f", "uses in all documents"),
    "idf": ("IDF", "how rare it is, in bits"),
    "predicted_idf": ("predicted IDF", "if its uses fell at random"),
    "residual_idf": ("residual IDF", "how much it bunches; high for a good keyword"),
    "alpha": ("alpha", "K-mixture; undefined for a term that never repeats"),
    "beta": ("beta", "K-mixture: further uses in a document that has it"),
}


@app.command("import")
def import_documents(
    path: Annotated[
        Path, typer.Argument(help="A text, HTML, PDF or JSON Lines file, or a folder of them.")
    ],
    config: ConfigOption = None,
) -> None:
    """Count documents as if the bot had read them today. Safe while the bot runs."""
    from tldrbot.cli.documents import count_documents, read_documents

    settings = load_settings(config)
    total = count_documents(path)
    tally: Counter[str] = Counter()
    with _corpus(settings, create=True) as corpus, progress_bar(stays=True) as bar:

        def record(outcome: str) -> None:
            tally[outcome] += 1
            bar.show("Counting", tally.total(), total)

        def report(problem: str) -> None:
            bar.tell(problem)
            record("unreadable")

        documents = read_documents(path, report=report)
        for is_new in corpus.add_all((document, document.keys) for document in documents):
            record("added" if is_new else "repeated")
    typer.echo(", ".join(f"{tally[name]:,} {name}" for name in ("added", "repeated", "unreadable")))
    if not tally["added"] + tally["repeated"]:
        raise TldrbotError(f"no document could be read from {one_line(str(path))}")
    if tally["added"] > (limit := settings.corpus.max_documents):
        typer.echo(f"Each language keeps its last {limit:,} (corpus.max_documents).", err=True)


@app.command()
def stats(as_json: JsonOption = False, config: ConfigOption = None) -> None:
    """Show how much the corpus holds, for each language."""
    with _corpus(load_settings(config)) as corpus:
        sizes = corpus.sizes()
    if as_json:
        typer.echo(json.dumps({code: asdict(size) for code, size in sizes.items()}, default=str))
    elif not sizes:
        typer.echo(_EMPTY)
    else:
        rows = [
            (code, f"{size.documents:,}", f"{size.terms:,}", str(size.oldest), str(size.newest))
            for code, size in sizes.items()
        ]
        headings = ("language", "documents", "terms", "oldest", "newest")
        print_table(headings, rows, numbers=("documents", "terms"))


@app.command()
def term(
    word: Annotated[str, typer.Argument(help="One word, in any of its forms.")],
    language: Annotated[
        str | None,
        typer.Option(metavar="CODE", help="Such as en. Default: the one with most documents."),
    ] = None,
    as_json: JsonOption = False,
    config: ConfigOption = None,
) -> None:
    """Show how rare a word is, and how much it bunches."""
    from tldrbot.summarizer.terms import terms_of

    with _corpus(load_settings(config)) as corpus:
        code = next(iter(corpus.sizes()), "en") if language is None else language_of(language)
        terms = terms_of(word, code)
        if len(terms) != 1:
            found = f"several terms ({', '.join(terms)})" if terms else "no term"
            raise SettingsError(f"'{one_line(word)}' counts as {found}; give one word")
        figures = _figures(corpus, code, terms[0])
    if as_json:
        typer.echo(json.dumps({"word": word, "term": terms[0], "language": code, **figures}))
        return
    typer.echo(f"{one_line(word)} counts as the term '{terms[0]}' in {code}")
    for name, value in figures.items():
        label, meaning = _MEANINGS[name]
        shown = (
            "-" if value is None else f"{value:,}" if isinstance(value, int) else f"{value:#.4g}"
        )
        typer.echo(f"{label:<14}{shown:>10}  {meaning}")


@contextmanager
def _corpus(settings: "OperatorSettings", *, create: bool = False) -> Iterator["StoredCorpus"]:
    from tldrbot.bot.context import corpus_window
    from tldrbot.store.corpus import StoredCorpus
    from tldrbot.store.database import Database

    with (Database if create else database_or_empty)(settings.database) as database:
        corpus = StoredCorpus(database, window=corpus_window(settings), clock=SystemClock())
        corpus.expire()
        yield corpus


def _figures(corpus: "StoredCorpus", language: str, term: str) -> dict[str, float | None]:
    """None stands for a statistic that is not defined, as all are for an unseen term."""
    from tldrbot.summarizer import statistics

    counts = corpus.counts(language, [term])
    df = int(counts.df[0])
    derived = {
        "idf": statistics.idf(counts),
        "predicted_idf": statistics.predicted_idf(counts),
        "residual_idf": statistics.residual_idf(counts),
        "alpha": statistics.k_mixture_alpha(counts),
        "beta": statistics.k_mixture_beta(counts),
    }
    defined = {
        name: float(value) if df and math.isfinite(value) else None
        for name, (value,) in derived.items()
    }
    return {"documents": counts.documents, "df": df, "f": int(counts.f[0]), **defined}
