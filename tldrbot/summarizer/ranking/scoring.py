"""How each method values sentences, alone and as a set. Choosing among them is done elsewhere."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from tldrbot.summarizer.ranking.features import describe
from tldrbot.summarizer.ranking.network import (
    USES,
    VOCABULARY_LANGUAGE,
    Inputs,
    Model,
    TokenPooling,
    forward,
    product_on_one_core,
)
from tldrbot.summarizer.ranking.weighting import mean_weight, ridf_weights, tfidf_weights
from tldrbot.summarizer.statistics import Floats, Integers, TermCounts
from tldrbot.summarizer.text.document import Document
from tldrbot.values import Method

# The length of the summary that `ranked` tries to match, in words for each sentence asked for.
# Measured on held-out parts of en-cnn.train and en-inshorts.train.
REFERENCE_WORDS = 10
# Elsewhere there is too little data to learn a length, so it follows the article's own sentences.
REFERENCE_SENTENCES = 1.25
# Keeps a sentence from scoring high by being short.
SHORTNESS_DAMPING = 6

# Takes one row for each set, with 1 under the candidates in it; gives each set a positive value.
SetValue = Callable[[Floats], Floats]


@dataclass(frozen=True, kw_only=True)
class Scores:
    """`set_value` takes candidate sentences, and the number of sentences that is wanted."""

    sentences: Floats
    terms: Floats
    set_value: Callable[[Sequence[int], int], SetValue]


def score(document: Document, counts: TermCounts, method: Method, model: Model) -> Scores:
    if method == "ranked":
        return _ranked(document, counts, model)
    terms = (tfidf_weights if method == "tfidf" else ridf_weights)(document, counts)
    sentences = mean_weight(document, terms)
    return Scores(sentences=sentences, terms=terms, set_value=partial(_total, sentences))


def _total(scores: Floats, candidates: Sequence[int], _wanted: int) -> SetValue:
    positive = scores[candidates] - min(scores.min(), 0) + 1e-9
    return lambda members: members @ positive


def _ranked(document: Document, counts: TermCounts, model: Model) -> Scores:
    inputs = Inputs(*describe(document, counts), model.entries(document), TokenPooling(document))
    log_odds, bonus = forward(model.weights, inputs, product_on_one_core)
    chances = 0.5 + 0.5 * np.tanh(log_odds / 2, dtype=float)
    return Scores(
        sentences=_merit(document, chances, bonus),
        terms=chances[:, 0],
        set_value=partial(_expected_overlap, document, chances, bonus),
    )


def _merit(document: Document, chances: Floats, bonus: Floats) -> Floats:
    """Expected matches per word: of the best sentence alone, and of each other one beside it."""
    order, _ = document.tokens_by_term
    cells = (document.token_term * len(bonus) + document.token_sentence)[order]
    counted = np.ones(len(order), dtype=bool)
    counted[order[1:]] = cells[1:] != cells[:-1]
    divisors: Integers = document.lengths + SHORTNESS_DAMPING

    def merit(term_chances: Floats) -> Floats:
        matches: Floats = (
            document.sum_by_sentence(term_chances[document.token_term] * counted) + bonus
        )
        return matches / divisors

    alone = merit(chances[:, 0])
    best = int(alone.argmax())
    used = document.token_term[document.tokens_of(best)]
    remaining = chances[:, 0].copy()
    remaining[used] = chances[used, 1]
    beside = merit(remaining)
    beside[best] = alone[best]
    return beside


def _expected_overlap(
    document: Document, chances: Floats, bonus: Floats, candidates: Sequence[int], wanted: int
) -> SetValue:
    """The F-score that a set can expect against a person's summary.

    A term adds less each time that it is used, and every word lengthens the divisor, so
    repetition and padding need no penalties of their own.
    """
    terms, uses = _uses(document, candidates)
    # A term of one candidate adds the same to every set that it is in.
    shared = (uses > 0).sum(axis=0) > 1
    own = bonus[candidates] + _coverage(uses[:, ~shared], chances[terms[~shared]])
    uses, shared_chances = uses[:, shared], chances[terms[shared]]
    lengths = document.lengths[candidates]
    reference = wanted * _reference_words(document)

    def value(members: Floats) -> Floats:
        matches = members @ own + _coverage(members @ uses, shared_chances)
        overlap: Floats = 2 * np.maximum(matches, 1e-3) / (members @ lengths + reference)
        return overlap

    return value


def _uses(document: Document, candidates: Sequence[int]) -> tuple[Integers, Floats]:
    """The candidates' terms, and how often each candidate uses each."""
    tokens = np.concatenate([document.token_term[document.tokens_of(at)] for at in candidates])
    terms, columns = np.unique(tokens, return_inverse=True)
    rows = np.repeat(np.arange(len(candidates)), document.lengths[candidates])
    cells = np.bincount(rows * len(terms) + columns, minlength=len(candidates) * len(terms))
    return terms, cells.reshape(len(candidates), len(terms)) * 1.0


def _coverage(uses: Floats, chances: Floats) -> Floats:
    return sum(((uses > level) @ chances[:, level] for level in range(USES)), np.zeros(len(uses)))


def _reference_words(document: Document) -> float:
    if document.language == VOCABULARY_LANGUAGE:
        return REFERENCE_WORDS
    return REFERENCE_SENTENCES * float(document.lengths.mean())
