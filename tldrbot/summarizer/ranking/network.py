"""Small networks that read each sentence beside its neighbours, and say what it is worth."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cache, cached_property
from importlib.resources import files
from itertools import count, repeat
from typing import Protocol

import numpy as np

from tldrbot.summarizer.statistics import Floats, Integers
from tldrbot.summarizer.text.document import Document

# OpenBLAS hands a product of more multiplications to threads, whose spinning doubles the CPU time.
_ONE_CORE_PRODUCT = 262_144
# In standard deviations. A feature beyond this is from a text unlike any that was trained on.
_FEATURE_LIMIT = 6

Weights = Mapping[str, Floats]


@dataclass(frozen=True, kw_only=True)
class Chances:
    """One value for each sentence. Those after `earns_place` assume that it does earn it."""

    earns_place: Floats  # It states the point, or a reader would be glad of it.
    states_point: Floats
    among_best: Floats  # It is one of the best three.
    needs_previous: Floats
    needs_earlier: Floats  # It needs a sentence further back.
    in_highlights: Floats  # It is one of the three that best match an editor's summary.
    servable: Floats  # The article can be summarized by quoting, unlike a recipe.


OUTPUTS = tuple(field.name for field in fields(Chances))


class Operations(Protocol):
    """The steps that training does in its own way: on many articles at once, with gradients."""

    def times(self, rows: Floats, matrix: Floats) -> Floats: ...

    def activate(self, rows: Floats) -> Floats: ...

    def look_up(self, table: Floats) -> Floats:
        """For each sentence, the damped sum of the rows of its words."""

    def shift(self, rows: Floats, by: int) -> Floats:
        """For each sentence, the row of the one before (1) or after (-1); zeros at the ends."""

    def mean(self, rows: Floats) -> Floats:
        """For each sentence, the mean of its article's rows."""


def forward(w: Weights, features: Floats, ops: Operations) -> Floats:
    """The log odds of `OUTPUTS`, a row for each sentence."""
    words = ops.times(ops.look_up(w["words"]), w["words_in"])
    alone = ops.activate(ops.times(features, w["features_in"]) + words + w["in_bias"])
    in_context = ops.activate(
        ops.times(alone, w["own"])
        + ops.shift(ops.times(alone, w["before"]), 1)
        + ops.shift(ops.times(alone, w["after"]), -1)
        + ops.mean(ops.times(alone, w["all"]))
    )
    log_odds: Floats = ops.times(alone + in_context, w["out"]) + w["out_bias"]
    return log_odds


@dataclass(frozen=True)
class WordUses:
    """Each sentence's distinct words that the table has: their `rows`, and what each counts for."""

    sentences: Integers
    rows: Integers
    shares: Floats


@dataclass(frozen=True, kw_only=True)
class Model:
    """`vocabulary` gives each language's words a row. `calibration` is for the confidence."""

    vocabulary: Mapping[str, Mapping[str, int]]
    means: Floats
    spreads: Floats
    networks: Sequence[Weights]
    calibration: Floats

    @cached_property
    def _stacked(self) -> Weights:
        """Each array with a first axis for the networks, so that one pass runs them all."""
        return {
            name: np.stack([np.atleast_2d(weights[name]) for weights in self.networks])
            for name in self.networks[0]
        }

    def standardised(self, features: Floats) -> Floats:
        scores: Floats = (features - self.means) / self.spreads
        return scores.clip(-_FEATURE_LIMIT, _FEATURE_LIMIT)

    def word_uses(self, document: Document) -> WordUses:
        table = self.vocabulary.get(document.language, {})
        rows = np.fromiter(map(table.get, document.folded_words, repeat(-1)), int)
        rows = rows[document.token_word]
        openings = np.array([table.get(word, -1) for word in opening_words(document)])
        rows = np.concatenate([rows, openings])
        sentences = np.concatenate([document.token_sentence, np.flatnonzero(document.lengths)])
        width = rows.max() + 2
        sentences, rows = np.divmod(np.unique((sentences * width + rows)[rows >= 0]), width)
        return WordUses(sentences, rows, 1 / np.sqrt(np.bincount(sentences)[sentences] + 4))

    def chances(self, document: Document, features: Floats) -> Chances:
        ops = OneArticle(self.word_uses(document), len(features))
        inputs = self.standardised(features)
        log_odds = forward(self._stacked, inputs, ops).mean(axis=0)
        return Chances(**dict(zip(OUTPUTS, logistic(log_odds.T.astype(float)), strict=True)))


def opening_words(document: Document) -> Iterator[str]:
    """The first word of each sentence that has one, as the table lists it apart from other uses."""
    first = document.token_word[document.token_opens_sentence]
    return (f"^{document.folded_words[word]}" for word in first.tolist())


def logistic(log_odds: Floats) -> Floats:
    """Never quite 0 or 1, so that its logarithm is safe."""
    chances: Floats = 1 / (1 + np.exp(-np.clip(log_odds, -20, 20)))
    return chances


@dataclass(frozen=True)
class OneArticle:
    """The `Operations` of the product. Arrays may have a first axis for several networks."""

    uses: WordUses
    count: int

    def times(self, rows: Floats, matrix: Floats) -> Floats:
        block = _ONE_CORE_PRODUCT // (matrix.shape[-2] * matrix.shape[-1])
        if self.count <= block:
            return rows @ matrix
        starts = range(0, self.count, block)
        return np.concatenate([rows[..., at : at + block, :] @ matrix for at in starts], axis=-2)

    def activate(self, rows: Floats) -> Floats:
        return np.maximum(rows, 0)

    def look_up(self, table: Floats) -> Floats:
        # The uses are in order of sentence, so each sentence's are one run.
        starts = np.flatnonzero(np.diff(self.uses.sentences, prepend=-1))
        values = table[..., self.uses.rows, :] * self.uses.shares[:, None].astype(np.float32)
        sums = np.zeros((*table.shape[:-2], self.count, table.shape[-1]), dtype=np.float32)
        sums[..., self.uses.sentences[starts], :] = np.add.reduceat(values, starts, axis=-2)
        return sums

    def shift(self, rows: Floats, by: int) -> Floats:
        edge = np.zeros_like(rows[..., :1, :])
        parts = [edge, rows[..., :-1, :]] if by > 0 else [rows[..., 1:, :], edge]
        return np.concatenate(parts, axis=-2)

    def mean(self, rows: Floats) -> Floats:
        mean: Floats = rows.mean(axis=-2, keepdims=True)
        return mean


@cache
def packaged_model() -> Model:
    file = files("tldrbot.summarizer").joinpath("data", "ranked.json")
    return parse_model(file.read_text("utf-8"))


def parse_model(text: str) -> Model:
    """Arrays are stored as whole numbers of a `unit`, which keeps the file small."""
    data = json.loads(text)
    return Model(
        vocabulary=numbered(data["vocabulary"]),
        means=np.array(data["means"], dtype=np.float32),
        spreads=np.array(data["spreads"], dtype=np.float32),
        networks=[
            {name: np.array(values, np.float32) * data["unit"] for name, values in weights.items()}
            for weights in data["networks"]
        ],
        calibration=np.array(data["calibration"]),
    )


def numbered(vocabulary: Mapping[str, Sequence[str]]) -> dict[str, dict[str, int]]:
    rows = count()
    return {code: {word: next(rows) for word in words} for code, words in vocabulary.items()}
