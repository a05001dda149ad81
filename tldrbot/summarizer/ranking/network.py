"""A small network that passes messages between a document's terms and its sentences.

It gives each term the chances that a person's summary would use it once, twice and three times,
and each sentence a bonus for what single terms cannot show, such as its phrases.
"""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Protocol

import numpy as np

from tldrbot.summarizer.statistics import Floats, Integers
from tldrbot.summarizer.text.document import Document

USES = 3
VOCABULARY_LANGUAGE = "en"
# Times 48 by 48 weights, this stays under the 262,144 multiplications at which threads start.
_BLOCK_ROWS = 112

Product = Callable[[Floats, Floats], Floats]


class Pooling(Protocol):
    def to_sentences(self, term_rows: Floats) -> Floats:
        """For each sentence, the mean of the rows of its tokens' terms."""

    def to_terms(self, sentence_rows: Floats) -> Floats:
        """For each term, the sum of the rows of its tokens' sentences, over the root of its tf."""


@dataclass(frozen=True)
class Inputs:
    """`entries` are the terms' rows in the word table."""

    terms: Floats
    sentences: Floats
    entries: Integers
    pooling: Pooling


@dataclass(frozen=True)
class Model:
    weights: Mapping[str, Floats]
    vocabulary: Mapping[str, int]

    def entries(self, document: Document) -> Integers:
        """Row 1 is for English terms outside the table, and row 0 for other languages."""
        if document.language != VOCABULARY_LANGUAGE:
            return np.zeros(len(document.terms), dtype=np.intp)
        return np.array([self.vocabulary.get(term, 1) for term in document.terms], dtype=np.intp)


def forward(
    w: Mapping[str, Floats], inputs: Inputs, times: Product, size: float = 0.0
) -> tuple[Floats, Floats]:
    """The terms' log odds and the sentences' bonuses.

    `size` tells training how much longer than usual the reference is, so that the network need
    not guess the outlet. No numpy function is applied to a weight, so training can differentiate.
    """
    pool = inputs.pooling
    words = times(w["words"][inputs.entries], w["words_in"])
    terms = _relu(times(inputs.terms, w["terms_in"]) + words + w["terms_in_bias"])
    sentences = _relu(
        times(inputs.sentences, w["sentences_in"])
        + times(pool.to_sentences(terms), w["terms_up"])
        + w["sentences_in_bias"]
    )
    before = np.maximum(np.arange(len(inputs.sentences)) - 1, 0)
    after = np.minimum(np.arange(len(inputs.sentences)) + 1, len(inputs.sentences) - 1)
    sentences = sentences + _relu(
        times(sentences, w["own"])
        + times(sentences[before], w["before"])
        + times(sentences[after], w["after"])
        + sentences.mean(axis=0) @ w["all"]
    )
    heard = pool.to_terms(times(sentences, w["sentences_down"]))
    terms = _relu(times(terms, w["terms_on"]) + heard + w["terms_on_bias"])
    log_odds = times(terms, w["terms_out"]) + w["terms_out_bias"] + size * w["size"]
    return log_odds, times(sentences, w["sentences_out"])


def product_on_one_core(rows: Floats, matrix: Floats) -> Floats:
    """OpenBLAS hands a larger product to threads, whose spinning doubles a summary's CPU time."""
    if len(rows) <= _BLOCK_ROWS:
        return rows @ matrix
    starts = range(0, len(rows), _BLOCK_ROWS)
    return np.concatenate([rows[start : start + _BLOCK_ROWS] @ matrix for start in starts])


class TokenPooling:
    """Pooling in time and memory that grow only with the number of tokens."""

    def __init__(self, document: Document) -> None:
        self._document = document

    def to_sentences(self, term_rows: Floats) -> Floats:
        document = self._document
        worded = document.lengths > 0
        sums = np.zeros((len(worded), term_rows.shape[1]), dtype=np.float32)
        sums[worded] = np.add.reduceat(term_rows[document.token_term], document.starts[worded])
        return sums / np.maximum(document.lengths, 1).astype(np.float32)[:, None]

    def to_terms(self, sentence_rows: Floats) -> Floats:
        document = self._document
        order, starts = document.tokens_by_term
        sums = np.add.reduceat(sentence_rows[document.token_sentence[order]], starts)
        return sums / np.sqrt(document.tf, dtype=np.float32)[:, None]


@cache
def packaged_model() -> Model:
    return parse_model(
        files("tldrbot.summarizer").joinpath("data", "ranked.json").read_text("utf-8")
    )


def parse_model(text: str) -> Model:
    data = json.loads(text)
    return Model(
        {name: np.array(values, dtype=np.float32) for name, values in data["weights"].items()},
        numbered(data["vocabulary"]),
    )


def numbered(vocabulary: list[str]) -> dict[str, int]:
    return {term: row for row, term in enumerate(vocabulary, start=2)}


def _relu(values: Floats) -> Floats:
    return values * (values > 0)
