"""Articles with reference summaries, from JSON Lines."""

import gzip
import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from tldrbot import Article
from tldrbot.errors import SettingsError
from tldrbot.summarizer.arguments import as_article

_Row = TypeVar("_Row")


@dataclass(frozen=True)
class Record:
    article: Article
    references: list[str]
    date: str


def read_records(path: Path) -> list[Record]:
    """Each line holds `text` and `references`, and may hold `lang`, `title` and `date`.

    The records come in order of date if all have one, and otherwise in the file's order.
    """
    records = read_rows(path, _record)
    if all(record.date for record in records):
        records.sort(key=lambda record: record.date)
    return records


def read_rows(path: Path, parse: Callable[[dict[str, Any]], _Row]) -> list[_Row]:
    """The parsed lines of a JSON Lines file, which may be gzipped."""
    opener = gzip.open if path.suffix == ".gz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig") as file:
            lines = [(number, line) for number, line in enumerate(file, 1) if line.strip()]
    except (OSError, EOFError, UnicodeError) as error:
        raise SettingsError(f"cannot read {path} as UTF-8 JSON Lines: {error}") from error
    if not lines:
        raise SettingsError(f"{path} holds no records")
    rows = []
    for number, line in lines:
        try:
            rows.append(parse(json.loads(line)))
        except (ValueError, KeyError, TypeError) as error:
            problem = f"no {error}" if isinstance(error, KeyError) else error
            raise SettingsError(f"{path}, line {number}: {problem}") from error
    return rows


def _record(row: dict[str, Any]) -> Record:
    references = [row["references"]] if isinstance(row["references"], str) else row["references"]
    if not references or not all(isinstance(reference, str) for reference in references):
        raise ValueError("`references` must be a list of summaries")
    article = as_article(row["text"], title=row.get("title"), language=row.get("lang"))
    return Record(article, references, str(row.get("date") or ""))
