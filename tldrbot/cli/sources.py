"""What `tldrbot summarize` reads: the article, and the corpus that it is scored against."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from tldrbot.cli.options import load_settings
from tldrbot.clock import SystemClock
from tldrbot.errors import Skip, TldrbotError
from tldrbot.values import Article

if TYPE_CHECKING:
    from tldrbot.summarizer.statistics import Background

MAX_INPUT_BYTES = 10_000_000

_LINK = re.compile(r"[a-z][a-z\d+.-]+://", re.IGNORECASE)
_PAGE_SUFFIXES = (".html", ".htm", ".xhtml", ".pdf")
_TEXT_SUFFIXES = (".txt", ".text", ".md")
_PAGE_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:%PDF-|<(?:!doctype|html|\?xml))", re.IGNORECASE)
_PAGE_TAG = re.compile(rb"<(?:html|head|body|meta|article|main|div|p|h[1-6])[\s>]", re.IGNORECASE)
_SQLITE_HEADER = b"SQLite format 3\0"


def read_source(source: str, config: Path | None) -> Article:
    """Pages pass the bot's checks on what an article is. Plain text is taken as it comes."""
    if _LINK.match(source.strip()):
        return _fetch(source.strip(), config)
    content = _read_bytes(source)
    if _is_page(content, Path(source).suffix.lower()):
        from tldrbot.articles.extraction.extract import extract

        return extract(content)
    from tldrbot.summarizer.arguments import as_article

    try:
        return as_article(content.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise TldrbotError(f"{_name(source)} is not UTF-8 text; save it as UTF-8") from None
    except ValueError as error:
        raise Skip("too-large", str(error)) from None


@contextmanager
def open_corpus(path: Path | None, config: Path | None) -> Iterator["Background | None"]:
    """A database is only read. Other documents are counted in memory."""
    if path is None:
        yield None
    elif _is_database(path):
        from tldrbot.store.corpus import StoredCorpus
        from tldrbot.store.database import Database
        from tldrbot.summarizer.corpus import Window

        settings = load_settings(config).corpus
        window = Window(settings.window_days, settings.max_documents)
        with Database(path, read_only=True) as database:
            yield StoredCorpus(database, window=window, clock=SystemClock())
    else:
        yield _count_documents(path)


def _fetch(url: str, config: Path | None) -> Article:
    from tldrbot.articles.reader import Reader

    with Reader(clock=SystemClock(), **dict(load_settings(config).fetch)) as reader:
        return reader.submit(url).result().article


def _read_bytes(source: str) -> bytes:
    try:
        if source == "-":
            content = sys.stdin.buffer.read(MAX_INPUT_BYTES + 1)
        else:
            with Path(source).open("rb") as file:
                content = file.read(MAX_INPUT_BYTES + 1)
    except OSError as error:
        raise TldrbotError(
            f"cannot read {_name(source)}: {error.strerror}; "
            "give a file, - for standard input, or a link that starts with https://"
        ) from None
    if len(content) > MAX_INPUT_BYTES:
        raise Skip("too-large", f"{_name(source)} has more than {MAX_INPUT_BYTES:,} bytes")
    return content


def _name(source: str) -> str:
    return "standard input" if source == "-" else source


def _is_page(content: bytes, suffix: str) -> bool:
    if suffix in _PAGE_SUFFIXES or _PAGE_START.match(content):
        return True
    return suffix not in _TEXT_SUFFIXES and bool(_PAGE_TAG.search(content, endpos=4096))


def _is_database(path: Path) -> bool:
    if not path.is_file():
        return False
    try:
        with path.open("rb") as file:
            return file.read(len(_SQLITE_HEADER)) == _SQLITE_HEADER
    except OSError as error:
        raise TldrbotError(f"cannot read {path}: {error.strerror}; check --corpus") from None


def _count_documents(path: Path) -> "Background":
    from tldrbot.cli.documents import read_documents
    from tldrbot.summarizer.corpus import Corpus

    corpus, is_empty = Corpus(), True
    for document in read_documents(path, report=lambda fault: typer.echo(fault, err=True)):
        corpus.add(document)
        is_empty = False
    if is_empty:
        raise TldrbotError(f"no document could be read from {path}; check --corpus")
    return corpus
