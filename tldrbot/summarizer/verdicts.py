"""Why each sentence was taken or left, in words. Sentences are numbered from 1.

A verdict names another sentence only where the rules know which one is meant.
"""

from collections import Counter

import numpy as np

from tldrbot.summarizer.choice import Assessment, Choice
from tldrbot.summarizer.standalone.coherence import Coherence
from tldrbot.summarizer.standalone.faults import NOT_ALL_TEXT
from tldrbot.values import NOT_TEXT

_ORDINAL_ENDINGS = {1: "st", 2: "nd", 3: "rd"}
# A likeness or a chance above this is worth giving as the reason.
_NOTABLE = 1 / 3


class Verdicts:
    def __init__(self, choice: Choice) -> None:
        self._choice = choice
        self._chosen, self._sentences = choice.chosen, choice.document.sentences
        self._assessment = choice.assessment
        self._best_first = np.argsort(-choice.scores.sentences, kind="stable")
        self._ranks = 1 + np.argsort(self._best_first)

    def of(self, index: int, *, shortened: bool = False) -> str:
        if index in self._chosen:
            return f"taken{', shortened' if shortened else ''}: {self._why_taken(index)}"
        if bar := self._bar(index):
            return f"barred: {bar}"
        return f"left out: {self._why_left(index)}"

    def commonest(self) -> str:
        return Counter(map(self.of, range(len(self._sentences)))).most_common(1)[0][0]

    def _bar(self, index: int) -> str | None:
        if self._assessment and (bar := self._assessment.coherence.standing(index).bar):
            return bar
        if len(self._sentences[index].text) > self._choice.limits.characters:
            return "longer than the character limit"
        if NOT_TEXT in self._sentences[index].text:
            return NOT_ALL_TEXT
        return None if self._choice.document.lengths[index] else "has no words"

    def _why_taken(self, index: int) -> str:
        if chances := self._choice.scores.chances:
            points = chances.earns_place * chances.states_point
            if index == max(self._chosen, key=points.__getitem__):
                return "the likeliest of these to state the point"
        if self._assessment:
            for other in self._chosen:
                for need in self._assessment.coherence.standing(other).needs:
                    if not need.is_guess and set(need.any_of) & set(self._chosen) == {index}:
                        return f"sentence {other + 1} needs it for “{need.words}”"
        if self._ranks[index] <= len(self._chosen):
            return self._came(index)
        return f"{self._came(index)}, and those above it were passed over ({self._passed(index)})"

    def _passed(self, index: int) -> str:
        """What became of the sentences that scored higher and were not taken."""
        above = self._best_first[: self._ranks[index] - 1].tolist()
        causes = Counter(self._kind_of_cause(at) for at in above if at not in self._chosen)
        return ", ".join(f"{count} {cause}" for cause, count in causes.most_common())

    def _kind_of_cause(self, index: int) -> str:
        if self._bar(index):
            return "barred"
        if self._assessment:
            if self._clash(index, self._assessment.coherence):
                return "for clashing with a chosen sentence"
            if self._unmet_need(index, self._assessment.coherence):
                return "for needing another sentence"
        return "for length" if self._is_too_long(index) else "for fitting the others less well"

    def _why_left(self, index: int) -> str:
        if self._assessment:
            coherence = self._assessment.coherence
            if cause := self._clash(index, coherence) or self._unmet_need(index, coherence):
                return cause
        came, replaced = self._came(index), self._replaced()
        if replaced is not None and self._ranks[index] > self._ranks[replaced]:
            fit = "1 fits" if len(self._chosen) == 1 else f"{len(self._chosen)} fit"
            return f"{came}, and only {fit}"
        if self._is_too_long(index):
            return f"{came}, but would pass the character limit"
        if self._assessment and (cause := self._doubt(index, self._assessment)):
            return f"{came}, but {cause}"
        if replaced is not None:
            return f"{came}, but sentence {replaced + 1} goes better with the others"
        return f"{came}, and is probably filler"

    def _replaced(self) -> int | None:
        """The weakest sentence of a full summary, which another would have to replace."""
        is_full = len(self._chosen) == self._choice.limits.sentences
        return max(self._chosen, key=self._ranks.__getitem__) if is_full else None

    def _is_too_long(self, index: int) -> bool:
        together = {*self._chosen, index} - {self._replaced()}
        size = sum(len(self._sentences[at].text) for at in together if at is not None)
        return size > self._choice.limits.characters

    def _clash(self, index: int, coherence: Coherence) -> str | None:
        for other in self._chosen:
            if coherence.repeats(index, other):
                return f"repeats sentence {other + 1}"
            if coherence.splices(index, other):
                return f"is from another story or speaker than sentence {other + 1}"
        return None

    def _unmet_need(self, index: int, coherence: Coherence) -> str | None:
        for need in coherence.standing(index).needs:
            if not need.is_met(self._chosen):
                which = "" if need.is_guess else f"; it needs sentence {need.any_of[0] + 1}"
                return need.cause + which
        return None

    def _doubt(self, index: int, assessment: Assessment) -> str | None:
        doubts = assessment.coherence.doubts(index)
        if doubts.lacks_verb:
            return "seems to have no verb"
        if doubts.is_qualified and index + 1 not in self._chosen:
            return f"sentence {index + 2} qualifies it"
        for need in doubts.needs:
            if not need.is_met(self._chosen):
                return need.cause
        for other in self._chosen:
            if assessment.coherence.likeness(index, other) > _NOTABLE:
                return f"partly repeats sentence {other + 1}"
        leans = index > 0 and assessment.chances.needs_previous[index] > _NOTABLE
        if (leans or doubts.is_adrift) and not self._choice.document.follows(index, self._chosen):
            return "may be unclear without the sentence before"
        return None

    def _came(self, index: int) -> str:
        rank = int(self._ranks[index])
        ending = "th" if rank % 100 in (11, 12, 13) else _ORDINAL_ENDINGS.get(rank % 10, "th")
        return f"came {rank}{ending}"
