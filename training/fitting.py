"""Fits the network, one article a step, to two losses at once.

One asks which terms the reference uses. The other asks, of every three of the best candidates,
how their overlap with it, in words and pairs of words, compares with that of the other threes.
"""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from operator import matmul

import autograd.numpy as anp
import numpy as np
from autograd import grad
from autograd.tracer import getval

from tldrbot.summarizer.ranking.network import USES, Inputs, forward
from tldrbot.summarizer.statistics import Floats
from training.examples import Example

Weights = dict[str, Floats]


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """Chosen on a fifth of the training files, held out."""

    epochs: int = 4
    width: int = 48
    word_width: int = 8
    rate: float = 0.003
    decay: float = 0.1
    word_decay: float = 0.03
    set_weight: float = 800.0
    pair_weight: float = 0.5
    candidates: int = 9
    share_without_words: float = 0.25


# The words that a reference shares with its article when `size` is 0, as it is in the product.
USUAL_MATCHES = 35


class DensePooling:
    """The same as `TokenPooling`, as matrix products that autograd can follow."""

    def __init__(self, counts: Floats) -> None:
        self._up = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
        self._down = (counts / np.sqrt(counts.sum(axis=0))).T

    def to_sentences(self, term_rows: Floats) -> Floats:
        return anp.dot(self._up, term_rows)

    def to_terms(self, sentence_rows: Floats) -> Floats:
        return anp.dot(self._down, sentence_rows)


def fit(
    examples: Sequence[Example],
    vocabulary_size: int,
    recipe: Recipe,
    seed: int,
) -> Weights:
    """Adam with decoupled weight decay, and a rate that falls to zero."""
    rng = np.random.default_rng(seed)
    scales = [_scale(examples, table) for table in (0, 1)]
    shapes = _shapes(len(scales[0][0]), len(scales[1][0]), vocabulary_size, recipe)
    flat = np.concatenate([_initial(name, shape, rng).ravel() for name, shape in shapes.items()])
    weights = _views(flat, shapes)
    decay = np.full_like(flat, recipe.decay)
    _views(decay, shapes)["words"][:] = recipe.word_decay
    mean, square = np.zeros_like(flat), np.zeros_like(flat)
    # By hand, as autograd's own Adam has neither weight decay nor a schedule.
    order = np.concatenate([rng.permutation(len(examples)) for _ in range(recipe.epochs)])
    for step, index in enumerate(order, 1):
        slopes = grad(_loss)(
            list(weights.values()), list(weights), examples[index], scales, recipe, rng
        )
        slope = np.concatenate([each.ravel() for each in slopes], dtype=np.float32)
        mean += 0.1 * (slope - mean)
        square += max(0.001, 1 / step) * (slope * slope - square)
        rate = recipe.rate * min(step / 200, 1 - step / len(order))
        flat -= rate * (mean / (np.sqrt(square) + 1e-3) + decay * flat)
        if step % len(examples) == 0:
            print(f"epoch {step // len(examples)} of {recipe.epochs}", file=sys.stderr)
    return _for_raw_features(weights, scales)


def _loss(values, names, example: Example, scales, recipe: Recipe, rng: np.random.Generator):
    view = example.views[rng.integers(len(example.views))]
    terms, sentences = ((t - mean) / spread for t, (mean, spread) in zip(view, scales, strict=True))
    cells = example.token_sentence.astype(np.intp) * len(terms) + example.token_term
    counts = np.bincount(cells, minlength=len(sentences) * len(terms)).astype(np.float32)
    counts = counts.reshape(len(sentences), len(terms))
    # English without its word table stands in for the languages that have no training data.
    entries = example.entries * (rng.random() >= recipe.share_without_words)
    size = float(np.log(example.wanted.sum() / USUAL_MATCHES))
    inputs = Inputs(terms, sentences, entries, DensePooling(counts))
    log_odds, bonus = forward(dict(zip(names, values, strict=True)), inputs, matmul, size)
    levels = np.arange(USES)
    possible = counts.sum(axis=0)[:, None] > levels
    used = example.wanted[:, None] > levels
    term_loss = anp.sum((anp.logaddexp(0, log_odds) - used * log_odds) * possible)
    chances = 0.5 + 0.5 * anp.tanh(log_odds / 2)
    return term_loss + recipe.set_weight * _set_loss(chances, bonus, counts, example, recipe, rng)


def _set_loss(chances, bonus, counts, example: Example, recipe: Recipe, rng: np.random.Generator):
    lengths = counts.sum(axis=1)
    alone = ((counts > 0) @ getval(chances)[:, 0] + getval(bonus)) / (lengths + 15)
    ranked = example.usable[np.argsort(-alone[example.usable])]
    # One more at random, so that a sentence that is rated low is still checked now and then.
    pool = [*ranked[: recipe.candidates], *rng.permutation(ranked[recipe.candidates :])[:1]]
    triples = np.array(list(combinations(range(len(pool)), 3)))
    members = np.eye(len(pool), dtype=np.float32)[triples].sum(axis=1)
    present = counts[pool].any(axis=0).nonzero()[0]
    held = members @ counts[pool][:, present]
    covered = (held[:, None, :] > np.arange(USES)[:, None]).reshape(len(held), -1)
    expected = anp.dot(covered.astype(np.float32), anp.ravel(chances[present].T))
    expected = expected + anp.dot(members, bonus[pool])
    actual = np.minimum(held, example.wanted[present]).sum(axis=1)
    actual = actual + recipe.pair_weight * members @ example.pairs_matched[pool]
    error = 2 * (expected - actual) / (members @ lengths[pool] + example.reference_length)
    return anp.mean((error - anp.mean(error)) ** 2)


def _scale(examples: Sequence[Example], table: int) -> tuple[Floats, Floats]:
    rows = np.concatenate([example.views[0][table] for example in examples[::5]], dtype=float)
    spread = rows.std(axis=0)
    return rows.mean(axis=0).astype(np.float32), np.where(spread, spread, 1).astype(np.float32)


def _shapes(terms: int, sentences: int, words: int, recipe: Recipe) -> dict[str, tuple[int, ...]]:
    width = recipe.width
    squares = ("terms_up", "own", "before", "after", "all", "terms_on", "sentences_down")
    return {
        "words": (words + 2, recipe.word_width),
        "words_in": (recipe.word_width, width),
        "terms_in": (terms, width),
        "sentences_in": (sentences, width),
        **dict.fromkeys(squares, (width, width)),
        **dict.fromkeys(("terms_in_bias", "sentences_in_bias", "terms_on_bias"), (width,)),
        "terms_out": (width, USES),
        "terms_out_bias": (USES,),
        "size": (USES,),
        "sentences_out": (width,),
    }


def _initial(name: str, shape: tuple[int, ...], rng: np.random.Generator) -> Floats:
    if len(shape) == 1 or name == "words":
        return np.full(shape, {"terms_out_bias": -2, "size": 1}.get(name, 0), dtype=np.float32)
    return rng.normal(0, 0.5 / np.sqrt(shape[0]), shape).astype(np.float32)


def _views(flat: Floats, shapes: dict[str, tuple[int, ...]]) -> Weights:
    ends = np.cumsum([np.prod(shape) for shape in shapes.values()])
    parts = np.split(flat, ends[:-1])
    return {name: part.reshape(shapes[name]) for name, part in zip(shapes, parts, strict=True)}


def _for_raw_features(weights: Weights, scales: list[tuple[Floats, Floats]]) -> Weights:
    """Fold the standardisation of the features into the first layers."""
    folded = dict(weights)
    for name, (mean, spread) in zip(("terms_in", "sentences_in"), scales, strict=True):
        folded[name] = weights[name] / spread[:, None]
        folded[f"{name}_bias"] = weights[f"{name}_bias"] - mean @ folded[name]
    return folded
