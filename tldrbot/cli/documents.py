"""The files that a corpus is imported from: articles, or JSON Lines of texts."""

import json
import logging
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from tldrbot.articles.urls import story_key, web_address
from tldrbot.cli import files
from tldrbot.cli.files import Report, describe_fault
from tldrbot.errors import Skip
from tldrbot.summarizer.arguments import as_article
from tldrbot.summarizer.terms import words_of
from tldrbot.values import Article

log = logging.getLogger(__name__)

MAX_DOCUMENT_BYTES = 5_000_000
_JSON_LINES = (".jsonl", ".ndjson")
_FILE_FAULTS = (*files.STREAM_FAULTS, Skip, ValueError)


@dataclass(frozen=True, kw_only=True)
class KeyedArticle(Article):
    """An article, with the story key of its address if the file gave one."""

    keys: tuple[str, ...] = ()


def read_documents(path: Path, *, report: Report = log.warning) -> Iterator[KeyedArticle]:
    """The documents in a file or under a folder. `report` gets one line for each unreadable one."""
    for file in files.files_under(path, report=report):
        try:
            if files.suffix_of(file) in _JSON_LINES:
                yield from _read_lines(file, report)
            else:
                yield _read_whole(file)
        except _FILE_FAULTS as fault:
            report(describe_fault(str(file), fault))


def count_documents(path: Path) -> int:
    """How many documents there are to read, sound or not. Faults are left for the reading."""
    count = 0
    passed_over: list[str] = []
    for file in files.files_under(path, report=passed_over.append):
        if files.suffix_of(file) not in _JSON_LINES:
            count += 1
        # A pipe can be read only once.
        elif file.is_file():
            with suppress(*_FILE_FAULTS):
                count += sum(1 for _ in _lines(file))
    return count + len(passed_over)


def _read_whole(file: Path) -> KeyedArticle:
    suffix = files.suffix_of(file)
    if suffix not in files.TEXT_SUFFIXES + files.PAGE_SUFFIXES:
        raise ValueError("not a known kind of file; name it .txt, .html, .pdf or .jsonl")
    content = _within_limit(files.read_past(file, MAX_DOCUMENT_BYTES))
    return _document(files.article_in(content, suffix))


def _lines(file: Path) -> Iterator[tuple[int, bytes]]:
    """Numbered lines that are not blank. One that is too long is cut just past the limit."""
    with files.open_unzipped(file) as stream:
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
            report(describe_fault(f"{file}:{number}", fault))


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
