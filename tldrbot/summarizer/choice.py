"""The outcome of summarizing one article, and each sentence's part in it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from tldrbot.summarizer.ranking.scoring import Scores
from tldrbot.summarizer.selection import Limits
from tldrbot.summarizer.standalone.coherence import Coherence
from tldrbot.summarizer.text.document import Document
from tldrbot.summarizer.text.sentences import Sentence
from tldrbot.values import Summary


@dataclass(frozen=True, kw_only=True)
class Choice:
    """`written` is before any shortening. Without `coherence`, scores alone decided."""

    written: Sequence[Sentence]
    document: Document
    scores: Scores
    coherence: Coherence | None
    limits: Limits
    chosen: list[int]
    keywords: list[str]

    @property
    def summary(self) -> Summary:
        return Summary(sentences=[self._shown(at) for at in self.chosen], keywords=self.keywords)

    def verdict(self, index: int) -> str:
        """Why a sentence was taken or left. Sentences are numbered from 1."""
        if index in self.chosen:
            shortened = self._shown(index) != self.written[index].text
            return f"taken{', shortened' if shortened else ''}: {self._why_taken(index)}"
        if self.coherence and (bar := self.coherence.standing(index).bar):
            return f"barred: {bar}"
        if len(self.document.sentences[index].text) > self.limits.characters:
            return "barred: longer than the character limit"
        return f"left out: {self._why_left(index)}"

    def commonest_verdict(self) -> str:
        return Counter(map(self.verdict, range(len(self.written)))).most_common(1)[0][0]

    def _shown(self, index: int) -> str:
        """An opening "But" stays when the sentence that it answers is there."""
        if self.coherence is None or index - 1 in self.chosen:
            return self.document.sentences[index].text
        return self.coherence.standing(index).alone

    def _why_taken(self, index: int) -> str:
        if self.coherence is None:
            return "among the highest scores"
        for later in self.chosen:
            for need in self.coherence.standing(later).needs:
                if set(need.any_of).intersection(self.chosen) == {index}:
                    return f"explains “{need.words}” in sentence {later + 1}"
        return "part of the best set"

    def _why_left(self, index: int) -> str:
        if self.coherence is None:
            return "others score higher, or leave it no room"
        for other in self.chosen:
            if self.coherence.repeats(index, other):
                return f"repeats sentence {other + 1}"
        for need in self.coherence.standing(index).needs:
            if not need.is_met(self.chosen):
                return f"“{need.words}” needs sentence {need.any_of[0] + 1}"
        return "the set is better without it"
