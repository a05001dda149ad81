"""Whether a sentence can stand in a summary, and which other sentences it needs there."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from textwrap import shorten

import numpy as np
import regex

from tldrbot.summarizer.standalone.digressions import Digressions
from tldrbot.summarizer.standalone.disputes import denies, find_dispute
from tldrbot.summarizer.standalone.faults import FURNITURE, HEADING, fault_of, lacks_verb
from tldrbot.summarizer.standalone.names import Names
from tldrbot.summarizer.standalone.needs import Need, NeedFinder
from tldrbot.summarizer.standalone.references import Lack, opens_leaning, opens_with_reference
from tldrbot.summarizer.standalone.rejected_views import RejectedViews
from tldrbot.summarizer.standalone.surroundings import (
    are_spliced,
    fault_of_passage,
    fault_of_surroundings,
)
from tldrbot.summarizer.standalone.wording import Wording, read_wording
from tldrbot.summarizer.statistics import Floats
from tldrbot.summarizer.text.document import Document
from tldrbot.summarizer.text.lexicon import opening_tokens
from tldrbot.text import ends_sentence

# Sentences that differ only in their numbers, this many times over, are rows of a table.
TABLE_ROWS = 10
# The share of a sentence's terms that the title may hold before the sentence only restates it.
RESTATEMENT = 0.85
# The share of the shorter sentence's terms that two sentences may have in common.
REPETITION = 0.6
FEWEST_REPEATED = 3
# Below this chance to need another sentence, most that the lesser rules stop were labelled whole.
SELF_CONTAINED = 0.45
_OPENING_REACH = 4
_REVERSAL_REACH = 4
_DENIAL_CHARACTERS = 40
_NUMBER = regex.compile(r"\d+")


@dataclass(frozen=True, kw_only=True)
class Standing:
    """A sentence is usable if it has no `bar` and its `needs` are met.

    `alone` is the text to show when the sentence before it is left out.
    """

    alone: str
    bar: str | None = None
    needs: tuple[Need, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Doubts:
    """Faults that count against a sentence without barring it."""

    needs: tuple[Need, ...]
    lacks_verb: bool
    is_qualified: bool  # By the next sentence.
    is_adrift: bool  # It could be about something other than the headline's subject.


class Coherence:
    """Judges the sentences of one document, each when it is first asked about.

    `dependence` is the network's estimate of each sentence's chance to need an earlier one.
    A caller that `names_speakers` shows who is speaking, and so may quote an interview's answers.
    """

    def __init__(
        self,
        document: Document,
        dependence: Floats | None = None,
        leave_out: Callable[[str], bool] | None = None,
        *,
        names_speakers: bool = False,
    ) -> None:
        self._names_speakers = names_speakers
        self._dependence = dependence
        self._document = document
        self._leave_out = leave_out
        self._names = Names(document)
        self._views = RejectedViews(document, self._wording)
        self._standings: dict[int, Standing] = {}
        self._doubts: dict[int, Doubts] = {}
        self._wordings: dict[int, Wording] = {}
        self._terms: dict[int, frozenset[int]] = {}

    def standing(self, index: int) -> Standing:
        if index not in self._standings:
            self._standings[index] = self._judge(index)
        return self._standings[index]

    def doubts(self, index: int) -> Doubts:
        if index not in self._doubts:
            self._doubts[index] = Doubts(
                needs=tuple(self._finder.wanted(index)) if index > self.lead else (),
                lacks_verb=lacks_verb(self._wording(index)),
                is_adrift=self._finder.digressions.is_adrift(index),
                is_qualified=self._opens_with_contrast(index + 1),
            )
        return self._doubts[index]

    def _opens_with_contrast(self, index: int) -> bool:
        document = self._document
        if index == len(document.sentences) or index in document.gaps:
            return False
        text = document.sentences[index].text
        is_contrast = document.lexicon.lists.contrasts.length_at(opening_tokens(text), 0)
        return bool(is_contrast) and not text.endswith("?")

    @property
    def has_unbounded_view(self) -> bool:
        """Whether the article opens with a view or scene that may go on beyond what is barred."""
        return self._views.opens_unbounded

    def splices(self, one: int, other: int) -> bool:
        """Whether the two belong to different stories or speakers, and so never go together."""
        return are_spliced(self._document, one, other)

    def repeats(self, one: int, other: int) -> bool:
        """Whether one sentence says much the same as the other, or as part of it."""
        terms, others = self._content_terms(one), self._content_terms(other)
        shared, fewest = len(terms & others), min(len(terms), len(others))
        return terms == others or shared >= max(REPETITION * fewest, FEWEST_REPEATED)

    def likeness(self, one: int, other: int) -> float:
        """The share of the shorter sentence's terms that the other has too."""
        terms, others = self._content_terms(one), self._content_terms(other)
        return len(terms & others) / max(min(len(terms), len(others)), FEWEST_REPEATED + 1)

    def _content_terms(self, index: int) -> frozenset[int]:
        if index not in self._terms:
            self._terms[index] = self._document.content_terms(index)
        return self._terms[index]

    def _judge(self, index: int) -> Standing:
        wording = self._wording(index)
        if bar := self._bar(index):
            return Standing(alone=wording.text, bar=bar)
        needs: list[Need] = []
        if index > self.lead:
            lenient = self._dependence is not None and self._dependence[index] < SELF_CONTAINED
            needs += dict.fromkeys(self._finder.required(index, lenient=lenient))
        # No story comes before the lead, so it reads in a summary as it does in the article.
        elif opens_leaning(wording) if index else opens_with_reference(wording):
            return Standing(alone=wording.text, bar="opens with a word that points at nothing")
        if unmet := next((need for need in needs if not need.any_of), None):
            return Standing(alone=wording.text, bar=f"{unmet.cause}, and no sentence can supply it")
        count = len(self._document.sentences)
        disputed = find_dispute(self._document, index, self._wording)
        if not disputed and index + 1 < count and denies(self._wording(index + 1)):
            # A party's denial leaves the claim open, so the two may be quoted together.
            needs.append(self._denial(index + 1))
        if reversal := self._reversal(index):
            needs.append(self._denial(reversal))
        if disputed:
            which = "the next sentence" if disputed == index + 1 else f"sentence {disputed + 1}"
            return Standing(alone=wording.text, bar=f"{which} disputes it")
        if stretch := self._views.stretch_at(index):
            bar = "part of a view or scene that the writer does not assert"
            bar += f" (see sentence {stretch.marker + 1})" * (index != stretch.marker)
            return Standing(alone=wording.text, bar=bar)
        return Standing(alone=wording.text, needs=tuple(needs))

    def _denial(self, index: int) -> Need:
        text = self._document.sentences[index].text
        return Need(shorten(text, _DENIAL_CHARACTERS, placeholder="…"), (index,), Lack.DENIAL)

    def _reversal(self, index: int) -> int | None:
        """The "But ..." that follows "At first glance, ..."."""
        wording = self._wording(index)
        if not wording.lexicon.lists.appearances.length_at(wording.folded, wording.first_word):
            return None
        following = range(index + 1, len(self._document.sentences))[:_REVERSAL_REACH]
        return next(filter(self._opens_with_contrast, following), None)

    def _wording(self, index: int) -> Wording:
        if index not in self._wordings:
            self._wordings[index] = read_wording(self._document, index, self._names.folded)
        return self._wordings[index]

    def _bar(self, index: int) -> str | None:
        sentence = self._document.sentences[index]
        if self._leave_out and any(
            map(self._leave_out, {sentence.text, self._wording(index).text})
        ):
            return "a moderator asked to leave it out"
        if sentence.broken:
            return "part of a quotation or bracket"
        return (
            fault_of_passage(self._document, index, names_speakers=self._names_speakers)
            or fault_of(self._wording(index), int(self._document.lengths[index]))
            or self._fault_of_content(index)
            or fault_of_surroundings(self._document, index, self._wording)
        )

    def _fault_of_content(self, index: int) -> str | None:
        document = self._document
        terms = self._content_terms(index)
        if len(terms) < 1 + document.lengths[index] // 8:
            return "says too little"
        in_title = sum(document.terms[term] in document.title_terms for term in terms)
        if in_title >= RESTATEMENT * len(terms) and len(terms) > 1:
            return "restates the title"
        if index in self._table_rows:
            return "one of many that differ only in numbers"
        return None

    @cached_property
    def _finder(self) -> NeedFinder:
        return NeedFinder(
            document=self._document,
            names=self._names,
            wording_of=self._wording,
            lead=self.lead,
            digressions=Digressions(self._document, self._wording, self.lead),
        )

    @cached_property
    def lead(self) -> int:
        """The first sentence of the story, after any headline, byline or caption."""
        document = self._document
        for index, sentence in enumerate(document.sentences):
            fault = fault_of(self._wording(index), int(document.lengths[index]))
            is_scrap = fault in (HEADING, FURNITURE) or (fault and not ends_sentence(sentence.text))
            if sentence.broken or not is_scrap:
                return index
        return 0

    @cached_property
    def opening(self) -> int:
        """The first sentence that could open a summary, if there is one near the lead."""
        for index in range(self.lead, len(self._document.sentences))[:_OPENING_REACH]:
            standing = self.standing(index)
            if not standing.bar and not standing.needs:
                return index
        return self.lead

    @cached_property
    def _table_rows(self) -> frozenset[int]:
        sentences = self._document.sentences
        if len(sentences) < TABLE_ROWS or np.bincount(self._document.lengths).max() < TABLE_ROWS:
            return frozenset()
        patterns = {text: _NUMBER.sub("", text) for text in {s.text for s in sentences}}
        variants = Counter(patterns.values())
        return frozenset(
            index for index, s in enumerate(sentences) if variants[patterns[s.text]] >= TABLE_ROWS
        )
