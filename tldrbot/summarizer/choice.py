"""From a document to the sentences that are chosen from it."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from tldrbot.summarizer.ranking.features import describe
from tldrbot.summarizer.ranking.network import Chances, Model
from tldrbot.summarizer.ranking.overlap import term_weights
from tldrbot.summarizer.ranking.scoring import Scores, ranked_scores
from tldrbot.summarizer.selection import Limits, take_best, take_standalone
from tldrbot.summarizer.standalone.coherence import Coherence
from tldrbot.summarizer.statistics import Floats, TermCounts
from tldrbot.summarizer.text.document import Document


@dataclass(frozen=True, kw_only=True)
class Assessment:
    """What the stand-alone rules and the network made of a document."""

    coherence: Coherence
    chances: Chances
    term_weights: Floats


@dataclass(frozen=True, kw_only=True)
class Choice:
    """Without an `assessment`, scores alone decided."""

    document: Document
    scores: Scores
    assessment: Assessment | None
    limits: Limits
    chosen: list[int]

    def shown(self, index: int) -> str:
        """An opening "But" stays when the sentence that it answers is there."""
        if self.assessment is None or self.document.follows(index, self.chosen):
            return self.document.sentences[index].text
        return self.assessment.coherence.standing(index).alone


def choose_ranked(
    document: Document,
    limits: Limits,
    model: Model,
    leave_out: Callable[[str], bool] | None = None,
    *,
    counts: TermCounts | None = None,
) -> Choice:
    assessment = assess(document, model, leave_out, counts=counts)
    scores = ranked_scores(document, assessment.chances, assessment.term_weights)
    return choose(document, scores, assessment, limits)


def assess(
    document: Document,
    model: Model,
    leave_out: Callable[[str], bool] | None,
    *,
    counts: TermCounts | None = None,
    names_speakers: bool = False,
) -> Assessment:
    """`counts` are the corpus's for the document's terms. `Coherence` explains the others."""
    weights = term_weights(document, counts)
    chances = model.chances(document, describe(document, weights))
    dependence = chances.needs_previous + chances.needs_earlier
    coherence = Coherence(document, dependence, leave_out, names_speakers=names_speakers)
    # Bylines and buttons above the story say nothing about whether it can be summarized.
    servable = chances.servable.copy()
    servable[: coherence.lead] = servable[coherence.lead :].mean()
    chances = replace(chances, servable=servable)
    return Assessment(coherence=coherence, chances=chances, term_weights=weights)


def choose(
    document: Document, scores: Scores, assessment: Assessment | None, limits: Limits
) -> Choice:
    if assessment:
        chosen = take_standalone(document, scores, assessment.coherence, assessment.chances, limits)
    else:
        chosen = take_best(document, scores, limits)
    return Choice(
        document=document, scores=scores, assessment=assessment, limits=limits, chosen=chosen
    )
