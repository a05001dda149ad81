"""The project's own, model-labelled articles. Only hashes are kept, so the text is looked up."""

import hashlib
from pathlib import Path
from typing import Any

import tldrbot
from tldrbot.summarizer.arguments import as_article
from training.examples import document_of
from training.labels import Labelled, bare
from training.records import read_rows
from training.saved_pages import read_pages

LABELS = Path(__file__).parent / "own_labels.jsonl"


def sentence_key(sentence: str) -> str:
    return hashlib.sha256(bare(sentence).encode()).hexdigest()[:6]


def read_own_labels(data: Path) -> list[Labelled]:
    """A page that extraction now refuses is left out."""
    rows = {row["id"]: row for row in read_rows(LABELS, dict)}
    articles = {
        name: as_article(record["text"], title=record["title"], language=record["lang"])
        for record in read_rows(data / "summaries" / "fr-orangesum.train.jsonl.gz", dict)
        if (name := f"fr-orangesum/{record['id']}") in rows
    }
    for page in read_pages(data, "wcxb"):
        if (name := f"wcxb/{page.path.name}") in rows and (article := page.extract()):
            articles[name] = article
    return [with_labels(article, rows[name]) for name, article in articles.items()]


def with_labels(article: tldrbot.Article, row: dict[str, Any]) -> Labelled:
    """A label whose sentence is no longer found is dropped."""
    sentences = [sentence.text for sentence in document_of(article).sentences]
    places = {sentence_key(text): place for place, text in reversed(list(enumerate(sentences)))}
    point, good, best = (
        frozenset(places[key] for key in row[label] if key in places)
        for label in ("point", "good", "best")
    )
    return Labelled(
        name=row["id"],
        article=article,
        genre=row["genre"],
        servable=row["servable"],
        page=None,
        url="",
        sentences=sentences,
        point=point,
        good=good,
        best=best,
        needs={places[a]: places[b] for a, b in row["needs"].items() if {a, b} <= places.keys()},
    )
