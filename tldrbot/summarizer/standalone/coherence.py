"""Whether a sentence can stand in a summary, and which other sentences it needs there."""

from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import regex

from tldrbot.summarizer.standalone.faults import FURNITURE, HEADING, fault_of, lacks_verb
from tldrbot.summarizer.standalone.names import Names
from tldrbot.summarizer.standalone.references import (
    backward_reference,
    definite_nouns,
    mentions_person,
    opens_leaning,
    opens_with_reference,
    seeks_person,
    vague_nouns,
    weak_references,
)
from tldrbot.summarizer.standalone.surroundings import fault_of_surroundings
from tldrbot.summarizer.standalone.wording import Wording, read_wording
from tldrbot.summarizer.terms import stems_of
from tldrbot.summarizer.text.document import Document

# Sentences that differ only in their numbers, this many times over, are rows of a table.
TABLE_ROWS = 10
# The share of a sentence's terms that the title may hold before the sentence only restates it.
RESTATEMENT = 0.85
# The share of the shorter sentence's terms that two sentences may have in common.
REPETITION = 0.6
FEWEST_REPEATED = 3
_FURTHEST_PERSON = 4
_SUBJECT_TOKENS = 2
_OPENING_REACH = 4
_FEWEST_TELLING_TERMS = 4
_ANSWER_HINTS = 4
_NUMBER = regex.compile(r"\d+")


@dataclass(frozen=True)
class Need:
    """The `words` of a sentence make sense after any one of the sentences `any_of`."""

    words: str
    any_of: tuple[int, ...]

    def is_met(self, chosen: Collection[int]) -> bool:
        return any(index in chosen for index in self.any_of)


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
    """Lesser faults: a bare "Renn", "the pipeline", words like "also", no matter or verb."""

    names: tuple[Need, ...]
    nouns: tuple[Need, ...]
    hints: int
    is_thin: bool
    lacks_verb: bool


class Coherence:
    """Judges the sentences of one document, each when it is first asked about."""

    def __init__(self, document: Document, leave_out: Callable[[str], bool] | None = None) -> None:
        self._document = document
        self._leave_out = leave_out
        self._names = Names(document)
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
            wording = self._wording(index)
            self._doubts[index] = Doubts(
                names=tuple(Need(*unknown) for unknown in self._names.unintroduced(index)),
                nouns=self._noun_needs(index, self._known_nouns(wording)),
                hints=weak_references(wording) + self._answers_question(index),
                is_thin=len(self._content_terms(index)) < _FEWEST_TELLING_TERMS,
                lacks_verb=lacks_verb(wording),
            )
        return self._doubts[index]

    def repeats(self, one: int, other: int) -> bool:
        """Whether one sentence says much the same as the other, or as part of it."""
        terms, others = self._content_terms(one), self._content_terms(other)
        shared, fewest = len(terms & others), min(len(terms), len(others))
        return terms == others or shared >= max(REPETITION * fewest, FEWEST_REPEATED)

    def _content_terms(self, index: int) -> frozenset[int]:
        if index not in self._terms:
            self._terms[index] = self._document.content_terms(index)
        return self._terms[index]

    def _judge(self, index: int) -> Standing:
        wording = self._wording(index)
        if bar := self._bar(index):
            return Standing(alone=wording.text, bar=bar)
        if index <= self.lead:
            # No story comes before it, so it reads in a summary as it does in the article.
            leans = opens_leaning(wording) if index else opens_with_reference(wording)
            bar = "opens with a word that points at nothing" if leans else None
            return Standing(alone=wording.text, bar=bar)
        return Standing(alone=wording.text, needs=self._needs(index))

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
            fault_of(self._wording(index), int(self._document.lengths[index]))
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

    def _needs(self, index: int) -> tuple[Need, ...]:
        wording = self._wording(index)
        if words := backward_reference(wording):
            return tuple(Need(words, (at,)) for at in self._context(index))
        return self._noun_needs(index, list(vague_nouns(wording)))

    def _answers_question(self, index: int) -> int:
        """An answer without its question counts as several hints."""
        before = self._document.sentences[index - 1].text if index else ""
        return _ANSWER_HINTS * before.endswith(("?", "？"))

    def _known_nouns(self, wording: Wording) -> list[str]:
        """Definite nouns that open the sentence, or that the article took care to introduce."""
        places = list(definite_nouns(wording))
        terms = stems_of([wording.tokens[at] for at in places], self._document.language)
        return [
            wording.tokens[at]
            for at, term in zip(places, terms, strict=True)
            if at <= _SUBJECT_TOKENS or self._names.is_introduced(term)
        ]

    def _noun_needs(self, index: int, nouns: list[str]) -> tuple[Need, ...]:
        terms = stems_of(nouns, self._document.language) if nouns else []
        return tuple(
            Need(noun, self._antecedents(index, noun, term))
            for noun, term in zip(nouns, terms, strict=True)
            # A title tells which deal is meant, but seldom which man.
            if term not in self._document.title_terms or self._is_person(noun)
        )

    def _context(self, index: int) -> range:
        """The sentence before; for a "he", all back to the last that mentions a person."""
        start = index - 1
        if seeks_person(self._wording(index)):
            earliest = max(0, index - _FURTHEST_PERSON)
            while start > earliest and not mentions_person(self._wording(start)):
                start -= 1
        return range(index - 1, start - 1, -1)

    def _antecedents(self, index: int, noun: str, term: str) -> tuple[int, ...]:
        """Where a reader can learn which deal "the deal" is."""
        mentions = [at for at in self._names.sentences_with(term) if at < index]
        if not (mentions and self._names.is_introduced(term)):
            # What is never introduced by this noun is the subject of the opening.
            return tuple(dict.fromkeys([min(self.lead, index - 1), *mentions, index - 1]))
        return tuple(dict.fromkeys(mentions if self._is_person(noun) else [*mentions, index - 1]))

    def _is_person(self, noun: str) -> bool:
        return noun.lower() in self._document.lexicon.lists.people.words

    @cached_property
    def lead(self) -> int:
        """The first sentence of the story, after any headline, byline or caption."""
        document = self._document
        for index, sentence in enumerate(document.sentences):
            fault = fault_of(self._wording(index), int(document.lengths[index]))
            if sentence.broken or fault not in (HEADING, FURNITURE):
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
