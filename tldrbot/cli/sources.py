"""What `tldrbot summarize` reads: the articles, and the corpus that they are scored against."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from tldrbot.cli.options import load_settings
from tldrbot.cli.terminal import warn
from tldrbot.clock import SystemClock
from tldrbot.errors import SettingsError, Skip, TldrbotError
from tldrbot.text import is_html
from tldrbot.values import Article

if TYPE_CHECKING:
    from tldrbot.bot.pipeline.quoting import CorpusFile

MAX_INPUT_BYTES = 10_000_000
STDIN = "-"

_LINK = re.compile(r"\s*[a-z][a-z\d+.-]+://", re.IGNORECASE)
_PAGE_SUFFIXES = (".html", ".htm", ".xhtml", ".pdf")
_TEXT_SUFFIXES = (".txt", ".text", ".md")
_PAGE_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:%PDF-|<(?:!doctype|html|\?xml))", re.IGNORECASE)
_SQLITE_HEADER = b"SQLite format 3\0"


class UnreadableFile(TldrbotError):
    pass


def is_link(source: str) -> bool:
    return bool(_LINK.match(source))


def is_folder(source: str) -> bool:
    return source != STDIN and os.path.isdir(source)  # noqa: PTH112 - Path.is_dir can raise


def expand_folders(sources: list[str]) -> list[str]:
    """A folder that gives no file stays in the list, and fails when it is read."""
    from tldrbot.cli.documents import files_under

    if sources.count(STDIN) > 1:
        raise SettingsError("standard input can be read only once; give - once")
    expanded = []
    for source in sources:
        files = sorted(files_under(Path(source), report=warn)) if is_folder(source) else []
        expanded += list(map(str, files)) or [source]
    return expanded


def read_bytes(source: str) -> bytes:
    from tldrbot.cli.documents import STREAM_FAULTS, open_unzipped

    try:
        if source == STDIN:
            content = sys.stdin.buffer.read(MAX_INPUT_BYTES + 1)
        else:
            with open_unzipped(Path(source)) as file:
                content = file.read(MAX_INPUT_BYTES + 1)
    except IsADirectoryError:
        raise UnreadableFile(f"cannot read {source}: the folder has no files") from None
    except FileNotFoundError as error:
        raise UnreadableFile(
            f"cannot read {source}: {error.strerror}; "
            "give a file, - for standard input, or a link that starts with https://"
        ) from None
    except STREAM_FAULTS as error:
        cause = getattr(error, "strerror", None) or error
        raise UnreadableFile(f"cannot read {_name(source)}: {cause}") from None
    if len(content) > MAX_INPUT_BYTES:
        raise Skip("too-large", f"{_name(source)} has more than {MAX_INPUT_BYTES:,} bytes")
    return content


def article_in(content: bytes, source: str, language: str | None) -> Article:
    """Pages pass the bot's checks on what an article is. Plain text is taken as it comes."""
    from tldrbot.cli.documents import kind_of
    from tldrbot.summarizer.arguments import as_article

    if _is_page(content, kind_of(Path(source))):
        from tldrbot.articles.extraction.extract import extract

        return extract(content)
    try:
        return as_article(content.decode("utf-8-sig"), language=language)
    except UnicodeDecodeError:
        raise UnreadableFile(f"{_name(source)} is not UTF-8 text; save it as UTF-8") from None
    except ValueError as error:
        raise Skip("too-large", str(error)) from None


@contextmanager
def corpus_file(path: Path | None, config: Path | None) -> Iterator["CorpusFile | None"]:
    """A database is only read. Other documents are counted into a temporary one."""
    if path is None:
        yield None
        return
    from tldrbot.bot.context import corpus_window
    from tldrbot.bot.pipeline.quoting import CorpusFile
    from tldrbot.cli.documents import read_documents
    from tldrbot.store.corpus import StoredCorpus
    from tldrbot.store.database import Database

    window = corpus_window(load_settings(config))
    if _is_database(path):
        Database(path, read_only=True).close()  # One error now, and not one for each source.
        yield CorpusFile(path, window)
        return
    with TemporaryDirectory(prefix="tldrbot-") as folder:
        with Database(Path(folder, "corpus.db")) as database:
            corpus = StoredCorpus(database, window=window, clock=SystemClock())
            if not sum(corpus.add_all((each, ()) for each in read_documents(path, report=warn))):
                raise TldrbotError(f"no document could be read from {path}; check --corpus")
        yield CorpusFile(database.path, window)


def _name(source: str) -> str:
    return "standard input" if source == STDIN else source


def _is_page(content: bytes, suffix: str) -> bool:
    if suffix in _PAGE_SUFFIXES or _PAGE_START.match(content):
        return True
    return suffix not in _TEXT_SUFFIXES and is_html(content.decode(errors="replace"))


def _is_database(path: Path) -> bool:
    if not path.is_file():
        return False
    try:
        with path.open("rb") as file:
            return file.read(len(_SQLITE_HEADER)) == _SQLITE_HEADER
    except OSError as error:
        raise TldrbotError(f"cannot read {path}: {error.strerror}; check --corpus") from None
