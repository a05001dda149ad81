"""How each method values sentences, alone and as a set. Choosing among them is done elsewhere."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from tldrbot.summarizer.ranking.network import Chances, Model, logistic
from tldrbot.summarizer.statistics import Floats, TermCounts, idf, residual_idf
from tldrbot.summarizer.text.document import Document
from tldrbot.values import BuiltInMethod

# These five were chosen by cross-validation on the labelled training articles.
# A third sentence is left out if it is less likely than this to earn its place.
FILLER_CHANCE = 0.46
# Above 1, stating the point counts for more than avoiding filler.
POINT_WEIGHT = 2
BEST_WEIGHT = 0.3
# With no headline to answer, a summary leans towards what editors put in their highlights.
HIGHLIGHT_WEIGHT = 1.6
SERVABLE_WEIGHT = 2.5
# A summary of one sentence is never sound, so only the worst second sentence is left out.
_SECOND_SENTENCE_CHANCE = 0.03
_USUAL_SENTENCES = 3
# These put the classic scores on the scale of `ranked`, so that one set of costs serves all.
_CLASSIC_POWER = 4
_CLASSIC_SENTENCE_BONUS = 0.9

# Takes one row for each set, with 1 under the candidates in it; gives the log of each set's value.
SetValue = Callable[[Floats], Floats]


@dataclass(frozen=True, kw_only=True)
class Scores:
    """`set_value` takes candidate sentences, and the number of sentences that is wanted.

    `chances` are the network's, where the scores come from them.
    """

    sentences: Floats
    terms: Floats
    set_value: Callable[[Sequence[int], int], SetValue]
    chances: Chances | None = None


def classic_scores(document: Document, counts: TermCounts, method: BuiltInMethod) -> Scores:
    """A sentence's mean of tf times IDF or residual IDF. Without a corpus, tf alone decides.

    The article counts as one more document of the corpus, so a term that is new there has a
    weight. A function word adds nothing, but counts towards the length.
    """
    weigh = idf if method == "tfidf" else residual_idf
    terms = document.tf * (weigh(counts.including(document.tf)) if counts.documents else 1.0)
    is_grammar = document.tokens_among(document.lexicon.function_words)
    sentences = document.mean_by_sentence(terms[document.token_term] * ~is_grammar)
    return Scores(sentences=sentences, terms=terms, set_value=partial(_total, sentences))


def ranked_scores(document: Document, chances: Chances, weights: Floats) -> Scores:
    """A sentence's score is the mean of its chances to earn its place and to state the point."""
    return Scores(
        sentences=chances.earns_place * (1 + chances.states_point) / 2,
        terms=weights * np.sqrt(document.tf),
        set_value=partial(_soundness, chances, bool(document.headlines)),
        chances=chances,
    )


def confidence(chances: Chances, chosen: list[int], model: Model) -> float:
    """The chance that the sentences state the point and hold no filler."""
    log_odds = confidence_inputs(chances, chosen) @ model.calibration + servable_offset(chances)
    return float(logistic(log_odds))


def confidence_inputs(chances: Chances, chosen: list[int]) -> Floats:
    no_filler = np.log(chances.earns_place[chosen]).sum()
    has_point = np.log1p(-np.prod(1 - chances.states_point[chosen]))
    return np.array([1, no_filler + has_point])


def servable_offset(chances: Chances) -> float:
    """Lowers the log odds for a recipe or a list, whose sentences can be good one by one."""
    return SERVABLE_WEIGHT * float(np.log(chances.servable).mean())


def _total(scores: Floats, candidates: Sequence[int], _wanted: int) -> SetValue:
    positive = scores[candidates] - min(scores.min(), 0) + 1e-9
    return lambda members: (
        _CLASSIC_POWER * np.log(members @ positive) + _CLASSIC_SENTENCE_BONUS * members.sum(axis=1)
    )


def _soundness(
    chances: Chances, has_headline: bool, candidates: Sequence[int], wanted: int
) -> SetValue:
    """The chance that no member is filler and one states the point, with a bonus for each."""
    preference = BEST_WEIGHT * np.log(chances.among_best[candidates])
    if not has_headline:
        preference += HIGHLIGHT_WEIGHT * np.log(chances.in_highlights[candidates])
    # Centred, so that it decides which sentences are taken and not how many.
    preference -= np.median(np.sort(preference)[-2 * wanted :])
    own = np.log(chances.earns_place[candidates]) + preference
    misses_point = np.log1p(-chances.states_point[candidates])
    # Whoever asks for more than three sentences wants the lesser facts too.
    least = FILLER_CHANCE * min(_USUAL_SENTENCES / wanted, 1) ** 3

    def value(members: Floats) -> Floats:
        size = members.sum(axis=1)
        bonus = -np.log(least) * size + np.log(_SECOND_SENTENCE_CHANCE / FILLER_CHANCE) * (size < 2)
        has_point = np.log(-np.expm1(members @ misses_point))
        total: Floats = members @ own + POINT_WEIGHT * has_point + bonus
        return total

    return value
