"""What `tldrbot summarize` reads: the articles, and the corpus that they are scored against."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from tldrbot.cli import files
from tldrbot.cli.options import load_settings
from tldrbot.cli.terminal import warn
from tldrbot.clock import SystemClock
from tldrbot.errors import SettingsError, Skip, TldrbotError
from tldrbot.values import Article

if TYPE_CHECKING:
    from tldrbot.drafting.corpus_file import CorpusFile

MAX_INPUT_BYTES = 10_000_000
STDIN = "-"

_LINK = re.compile(r"\s*[a-z][a-z\d+.-]+://", re.IGNORECASE)
_SQLITE_HEADER = b"SQLite format 3\0"


class UnreadableFile(TldrbotError):
    pass


def is_link(source: str) -> bool:
    return bool(_LINK.match(source))


def is_folder(source: str) -> bool:
    return source != STDIN and os.path.isdir(source)  # noqa: PTH112 - Path.is_dir can raise


def expand_folders(sources: list[str]) -> list[str]:
    """A folder that gives no file stays in the list, and fails when it is read."""
    if sources.count(STDIN) > 1:
        raise SettingsError("standard input can be read only once; give - once")
    expanded = []
    for source in sources:
        found = sorted(files.files_under(Path(source), report=warn)) if is_folder(source) else []
        expanded += list(map(str, found)) or [source]
    return expanded


def read_bytes(source: str) -> bytes:
    try:
        if source == STDIN:
            content = sys.stdin.buffer.read(MAX_INPUT_BYTES + 1)
        else:
            content = files.read_past(Path(source), MAX_INPUT_BYTES)
    except IsADirectoryError:
        raise UnreadableFile(f"cannot read {source}: the folder has no files") from None
    except FileNotFoundError as error:
        raise UnreadableFile(
            f"cannot read {source}: {error.strerror}; "
            "give a file, - for standard input, or a link that starts with https://"
        ) from None
    except files.STREAM_FAULTS as error:
        raise _unreadable(source, error) from None
    if len(content) > MAX_INPUT_BYTES:
        raise Skip("too-large", f"{_name(source)} has more than {MAX_INPUT_BYTES:,} bytes")
    return content


def article_in(content: bytes, source: str, language: str | None, *, title: str = "") -> Article:
    """`language` replaces the detected one. `title` serves a text that has no headline."""
    try:
        article = files.article_in(content, files.suffix_of(Path(source)), title=title)
    except UnicodeDecodeError as error:
        raise _unreadable(source, error) from None
    return replace(article, language=language) if language else article


@contextmanager
def corpus_file(path: Path | None, config: Path | None) -> Iterator["CorpusFile | None"]:
    """A database is only read. Other documents are counted into a temporary one."""
    if path is None:
        yield None
        return
    from tldrbot.bot.context import corpus_window
    from tldrbot.cli.documents import read_documents
    from tldrbot.drafting.corpus_file import CorpusFile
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


def _unreadable(source: str, fault: Exception) -> UnreadableFile:
    return UnreadableFile(f"cannot read {files.describe_fault(_name(source), fault)}")


def _is_database(path: Path) -> bool:
    if not path.is_file():
        return False
    try:
        with path.open("rb") as file:
            return file.read(len(_SQLITE_HEADER)) == _SQLITE_HEADER
    except OSError as error:
        raise TldrbotError(f"cannot read {path}: {error.strerror}; check --corpus") from None
