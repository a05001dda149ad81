"""The files that a corpus is imported from: text, HTML and JSON Lines, gzipped or not."""

import gzip
import io
import json
import logging
import os
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from tldrbot.articles.urls import story_key, web_address
from tldrbot.errors import Skip, TldrbotError
from tldrbot.summarizer.arguments import as_article
from tldrbot.summarizer.terms import words_of
from tldrbot.text import one_line
from tldrbot.values import Article

log = logging.getLogger(__name__)

MAX_DOCUMENT_BYTES = 5_000_000
_TEXT = {".txt", ".text", ".md", ""}
_HTML = {".html", ".htm", ".xhtml"}
_JSON_LINES = {".jsonl", ".ndjson"}
STREAM_FAULTS = (OSError, EOFError, zlib.error)
_FILE_FAULTS = (*STREAM_FAULTS, Skip, ValueError)

Report = Callable[[str], None]


@dataclass(frozen=True, kw_only=True)
class KeyedArticle(Article):
    """An article, with the story key of its address if the file gave one."""

    keys: tuple[str, ...] = ()


def read_documents(path: Path, *, report: Report = log.warning) -> Iterator[KeyedArticle]:
    """The documents in a file or under a folder. `report` gets one line for each unreadable one."""
    for file in files_under(path, report=report):
        try:
            if kind_of(file) in _JSON_LINES:
                yield from _read_lines(file, report)
            else:
                yield _read_whole(file)
        except _FILE_FAULTS as fault:
            report(_describe(str(file), fault))


def count_documents(path: Path) -> int:
    """How many documents there are to read, sound or not. Faults are left for the reading."""
    count = 0
    for file in files_under(path, report=lambda _: None):
        if kind_of(file) not in _JSON_LINES:
            count += 1
        # A pipe can be read only once.
        elif file.is_file():
            with suppress(*_FILE_FAULTS):
                count += sum(1 for _ in _lines(file))
    return count


def files_under(path: Path, *, report: Report) -> Iterator[Path]:
    """The path itself, or the files under it in order of name, without the hidden ones."""
    try:
        path.stat()
    except OSError as fault:
        raise TldrbotError(f"cannot read {_describe(str(path), fault)}; check the path") from None
    if not path.is_dir():
        yield path
        return
    for folder, subfolders, names in os.walk(
        path, onerror=lambda fault: report(_describe(fault.filename, fault))
    ):
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        yield from (Path(folder, name) for name in sorted(names) if not name.startswith("."))


def kind_of(file: Path) -> str:
    return Path(file.name.lower().removesuffix(".gz")).suffix


def open_unzipped(file: Path) -> gzip.GzipFile | io.BufferedReader:
    return gzip.GzipFile(file) if file.suffix.lower() == ".gz" else file.open("rb")


def _read_whole(file: Path) -> KeyedArticle:
    if kind_of(file) not in _TEXT | _HTML:
        raise ValueError("not a known kind of file; name it .txt, .html or .jsonl")
    with open_unzipped(file) as stream:
        content = _within_limit(stream.read(MAX_DOCUMENT_BYTES + 1))
    if kind_of(file) in _HTML:
        # Here, so that importing text does not load the extractor.
        from tldrbot.articles.extraction.extract import extract

        return _document(extract(content))
    return _document(as_article(content.decode("utf-8-sig")))


def _lines(file: Path) -> Iterator[tuple[int, bytes]]:
    """Numbered lines that are not blank. One that is too long is cut just past the limit."""
    with open_unzipped(file) as stream:
        read_line = partial(stream.readline, MAX_DOCUMENT_BYTES + 1)
        for number, line in enumerate(iter(read_line, b""), start=1):
            rest = line
            while rest and not rest.endswith(b"\n"):
                rest = read_line()
            if line.strip():
                yield number, line


def _read_lines(file: Path, report: Report) -> Iterator[KeyedArticle]:
    for number, line in _lines(file):
        try:
            yield _from_record(json.loads(_within_limit(line)))
        except (ValueError, TypeError, RecursionError) as fault:
            report(_describe(f"{file}:{number}", fault))


def _within_limit(content: bytes) -> bytes:
    if len(content) > MAX_DOCUMENT_BYTES:
        raise ValueError(f"over {MAX_DOCUMENT_BYTES:,} bytes; split it into documents")
    return content


def _from_record(record: object) -> KeyedArticle:
    if not isinstance(record, dict):
        raise ValueError('not a JSON object; write one {"text": ...} on each line')
    fields = {name.strip().lower(): value for name, value in record.items() if value}
    if not isinstance(fields.get("text"), str):
        raise ValueError('"text" is missing, empty or not a string')
    language = fields.get("lang") or fields.get("language")
    article = as_article(fields["text"], title=fields.get("title"), language=language)
    return _document(article, keys=_keys(str(fields.get("url", ""))))


def _keys(url: str) -> tuple[str, ...]:
    """Archives fill this field with `n/a` or with the publisher's home page, too."""
    try:
        names_a_page = web_address(url).request_uri != "/"
    except Skip:
        return ()
    return (story_key(url),) if names_a_page else ()


def _document(article: Article, *, keys: tuple[str, ...] = ()) -> KeyedArticle:
    if not any(map(words_of, article.paragraphs)):
        raise ValueError("it has no words")
    return KeyedArticle(
        title=article.title, language=article.language, paragraphs=article.paragraphs, keys=keys
    )


def _describe(place: str, fault: Exception) -> str:
    match fault:
        case UnicodeDecodeError():
            cause = "not UTF-8; save it in that encoding"
        case json.JSONDecodeError():
            cause = f"not JSON at column {fault.colno}; write one whole object on each line"
        case RecursionError():
            cause = "nested too deeply; keep only the text, title, lang and url"
        case OSError() if fault.strerror:
            cause = fault.strerror
        case _:
            cause = str(fault)
    return one_line(f"{place}: {cause}")
