"""Articles with reference summaries, from JSON Lines."""

import gzip
import json
from dataclasses import dataclass
from pathlib import Path

from tldrbot import Article
from tldrbot.errors import SettingsError
from tldrbot.summarizer.arguments import as_article


@dataclass(frozen=True)
class Record:
    article: Article
    references: list[str]
    url: str


def read_records(path: Path) -> list[Record]:
    """Each line holds `text` and `references`, and may hold `lang`, `title`, `url` and `date`.

    The records come in order of date if all have one, and otherwise in the file's order.
    """
    opener = gzip.open if path.suffix == ".gz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig") as file:
            lines = [(number, line) for number, line in enumerate(file, 1) if line.strip()]
    except (OSError, EOFError, UnicodeError) as error:
        raise SettingsError(f"cannot read {path} as UTF-8 JSON Lines: {error}") from error
    dated = [_parse(line, f"{path}, line {number}") for number, line in lines]
    if not dated:
        raise SettingsError(f"{path} holds no records")
    if all(date for date, _ in dated):
        dated.sort(key=lambda pair: pair[0])
    return [record for _, record in dated]


def _parse(line: str, where: str) -> tuple[str, Record]:
    try:
        row = json.loads(line)
        article = as_article(row["text"], title=row.get("title"), language=row.get("lang"))
        references = row["references"]
    except (ValueError, KeyError, TypeError) as error:
        raise SettingsError(f"{where}: needs `text` and `references` ({error!r})") from error
    references = [references] if isinstance(references, str) else references
    if not references or not all(isinstance(reference, str) for reference in references):
        raise SettingsError(f"{where}: `references` must be a list of summaries")
    return str(row.get("date") or ""), Record(article, references, row.get("url") or "")
