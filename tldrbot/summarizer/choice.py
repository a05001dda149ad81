"""Summarizing one article, and each sentence's part in the outcome."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tldrbot.summarizer.ranking.features import describe
from tldrbot.summarizer.ranking.network import Chances, Model
from tldrbot.summarizer.ranking.scoring import Scores, ranked_scores
from tldrbot.summarizer.selection import Limits, take_best, take_standalone
from tldrbot.summarizer.standalone.coherence import Coherence
from tldrbot.summarizer.standalone.faults import NOT_ALL_TEXT
from tldrbot.summarizer.statistics import Integers
from tldrbot.summarizer.text.document import Document
from tldrbot.values import NOT_TEXT

_ORDINAL_ENDINGS = {1: "st", 2: "nd", 3: "rd"}


@dataclass(frozen=True, kw_only=True)
class Assessment:
    """What the stand-alone rules and the network made of a document."""

    coherence: Coherence
    chances: Chances


@dataclass(frozen=True, kw_only=True)
class Choice:
    """Without `assessment`, scores alone decided."""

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

    def verdict(self, index: int, *, shortened: bool = False) -> str:
        """Why a sentence was taken or left. Sentences are numbered from 1."""
        if index in self.chosen:
            return f"taken{', shortened' if shortened else ''}: {self._why_taken(index)}"
        if bar := self._bar(index):
            return f"barred: {bar}"
        return f"left out: {self._why_left(index)}"

    def commonest_verdict(self) -> str:
        verdicts = map(self.verdict, range(len(self.document.sentences)))
        return Counter(verdicts).most_common(1)[0][0]

    def _bar(self, index: int) -> str | None:
        if self.assessment and (bar := self.assessment.coherence.standing(index).bar):
            return bar
        if len(self.document.sentences[index].text) > self.limits.characters:
            return "longer than the character limit"
        if NOT_TEXT in self.document.sentences[index].text:
            return NOT_ALL_TEXT
        return None if self.document.lengths[index] else "has no words"

    def _why_taken(self, index: int) -> str:
        if chances := self.scores.chances:
            points = chances.earns_place * chances.states_point
            if index == max(self.chosen, key=points.__getitem__):
                return "the likeliest of these to state the point"
        if self.assessment:
            for other in self.chosen:
                for need in self.assessment.coherence.standing(other).needs:
                    if set(need.any_of).intersection(self.chosen) == {index}:
                        return f"sentence {other + 1} needs it for “{need.words}”"
        return self._came(index)

    def _why_left(self, index: int) -> str:
        if self.assessment and (cause := self._broken_rule(index, self.assessment.coherence)):
            return cause
        is_full = len(self.chosen) == self.limits.sentences
        weakest = max(self.chosen, key=self._ranks.__getitem__, default=index)
        if is_full and self._ranks[index] > self._ranks[weakest]:
            fit = "1 fits" if len(self.chosen) == 1 else f"{len(self.chosen)} fit"
            return f"{self._came(index)}, and only {fit}"
        kept = [at for at in self.chosen if not (is_full and at == weakest)]
        size = sum(len(self.document.sentences[at].text) for at in (*kept, index))
        if size > self.limits.characters:
            return f"{self._came(index)}, but would pass the character limit"
        if self.assessment and (cause := self._doubt(index, self.assessment)):
            return f"{self._came(index)}, but {cause}"
        if is_full:
            return f"{self._came(index)}, but sentence {weakest + 1} goes better with the others"
        return f"{self._came(index)}, and is probably filler"

    def _broken_rule(self, index: int, coherence: Coherence) -> str | None:
        for other in self.chosen:
            if coherence.repeats(index, other):
                return f"repeats sentence {other + 1}"
            if coherence.splices(index, other):
                return f"is from another story or speaker than sentence {other + 1}"
        for need in coherence.standing(index).needs:
            if not need.is_met(self.chosen):
                return f"{need.cause}; it needs sentence {need.any_of[0] + 1}"
        return None

    def _doubt(self, index: int, assessment: Assessment) -> str | None:
        doubts = assessment.coherence.doubts(index)
        if doubts.lacks_verb:
            return "has no verb"
        if doubts.is_qualified and index + 1 not in self.chosen:
            return f"sentence {index + 2} qualifies it"
        for need in doubts.needs:
            if not need.is_met(self.chosen):
                return need.cause
        for other in self.chosen:
            if assessment.coherence.likeness(index, other) > 1 / 3:
                return f"partly repeats sentence {other + 1}"
        leans = index > 0 and assessment.chances.needs_previous[index] > 1 / 3
        if leans and not self.document.follows(index, self.chosen):
            return f"may be unclear without sentence {index}"
        return None

    def _came(self, index: int) -> str:
        rank = int(self._ranks[index])
        ending = "th" if rank % 100 in (11, 12, 13) else _ORDINAL_ENDINGS.get(rank % 10, "th")
        return f"came {rank}{ending}"

    @cached_property
    def _ranks(self) -> Integers:
        return 1 + np.argsort(np.argsort(-self.scores.sentences, kind="stable"))


def choose_ranked(
    document: Document, limits: Limits, model: Model, leave_out: Callable[[str], bool] | None = None
) -> Choice:
    assessment = assess(document, model, leave_out)
    return choose(document, ranked_scores(document, assessment.chances), assessment, limits)


def assess(document: Document, model: Model, leave_out: Callable[[str], bool] | None) -> Assessment:
    chances = model.chances(document, describe(document))
    dependence = chances.needs_previous + chances.needs_earlier
    return Assessment(coherence=Coherence(document, dependence, leave_out), chances=chances)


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
