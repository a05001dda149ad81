"""Articles whose sentences are labelled, and teasing posts with the passages that answer them."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import Any

from tldrbot import Article
from tldrbot.summarizer.arguments import as_article
from tldrbot.summarizer.ranking.network import Model
from training.records import read_rows

FOLDS = 5
# Two texts are one sentence if the shorter lies in the longer, and is this share of it or more.
_SAME_SHARE = 0.5


@dataclass(frozen=True, kw_only=True)
class Labelled:
    """The labels are places in `sentences`. docs/quality.md says what each means."""

    name: str
    article: Article
    genre: str
    servable: bool
    page: str | None
    url: str
    sentences: list[str]
    point: frozenset[int]
    good: frozenset[int]
    best: frozenset[int]
    needs: dict[int, int]

    def place_of(self, sentence: str) -> int | None:
        """Which labelled sentence this is, though it may be shortened or split differently."""
        text = bare(sentence)
        shares = {
            place: min(len(text), len(other)) / max(len(text), len(other), 1)
            for place, other in enumerate(self._bare_sentences)
            if text in other or other in text
        }
        # A pull quote repeats a sentence, and only one of the two has the label.
        place = max(shares, key=lambda at: (shares[at], self.earns_place(at)), default=None)
        return place if place is not None and shares[place] >= _SAME_SHARE else None

    def earns_place(self, place: int | None) -> bool:
        return place in self.point or place in self.good

    def has_point(self, places: Sequence[int | None]) -> bool:
        return not self.point.isdisjoint(places)

    def is_sound(self, places: Sequence[int | None]) -> bool:
        return len(places) > 1 and self.has_point(places) and all(map(self.earns_place, places))

    @cached_property
    def _bare_sentences(self) -> list[str]:
        return list(map(bare, self.sentences))


@dataclass(frozen=True, kw_only=True)
class Spoiler:
    """`name` is that of the same article among the labelled ones, where it may be too."""

    name: str
    article: Article
    post: str
    answer: str

    def is_answered_by(self, sentences: Sequence[str]) -> bool:
        """An answer of several sentences counts if a summary has half of it."""
        answer, quoted = bare(self.answer), list(map(bare, sentences))
        inside = sum(len(sentence) for sentence in quoted if sentence in answer)
        return answer in "".join(quoted) or inside >= _SAME_SHARE * len(answer)


def fold_of(name: str) -> int:
    return hashlib.sha256(name.encode()).digest()[0] % FOLDS


def held_out(model: Model, name: str) -> Model:
    """The model with only the network that was not trained on this article."""
    return replace(model, networks=[model.networks[fold_of(name)]])


def bare(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def read_labelled(path: Path) -> list[Labelled]:
    return read_rows(path, _labelled)


def read_spoilers(path: Path) -> list[Spoiler]:
    return read_rows(path, _spoiler)


def _labelled(row: dict[str, Any]) -> Labelled:
    blocks = groupby(zip(row["paragraph"], row["sentences"], strict=True), key=lambda pair: pair[0])
    article = Article(
        title=row["title"],
        language=row["lang"],
        paragraphs=[" ".join(sentence for _, sentence in block) for _, block in blocks],
        description=row["description"],
        standfirst=row["standfirst"],
    )
    return Labelled(
        name=row["id"],
        article=as_article(article),
        genre=row["genre"],
        servable=row["servable"],
        page=row["page"],
        url=row["url"],
        sentences=row["sentences"],
        point=frozenset(row["point"]),
        good=frozenset(row["good"]),
        best=frozenset(row["best"]),
        needs={int(place): earlier for place, earlier in row["needs"].items()},
    )


def _spoiler(row: dict[str, Any]) -> Spoiler:
    article = Article(
        title=row["title"] or "",
        language="en",
        paragraphs=row["text"].split("\n"),
        description=row["description"] or "",
    )
    return Spoiler(
        name=f"clickbait/{row['id']}",
        article=as_article(article),
        post=row["post"],
        answer=row["spoiler"],
    )
