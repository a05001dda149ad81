"""Which other sentences a reader must have, to understand a sentence and not be misled by it."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass

from tldrbot.summarizer.standalone.digressions import Digressions
from tldrbot.summarizer.standalone.names import Names
from tldrbot.summarizer.standalone.references import (
    Lack,
    backward_references,
    definite_nouns,
    has_speaker,
    is_person,
    mentions_person,
    names_person,
    opens_leaning,
    vague_nouns,
)
from tldrbot.summarizer.standalone.scope import borrowed_noun, framing_sentence, nearer_subjects
from tldrbot.summarizer.standalone.wording import Wording
from tldrbot.summarizer.terms import stems_of
from tldrbot.summarizer.text.document import Document

# In sentences: how far back a person or a speaker is sought.
_FURTHEST_PERSON = 4
# In tokens: a noun or name this near the start is taken for the subject.
_SUBJECT_TOKENS = 2
# In sentences. Further down, "the effort" is no longer another word for what the lead tells of.
_LEAD_REACH = 4


@dataclass(frozen=True)
class Need:
    """The `words` of a sentence make sense beside any one of the sentences `any_of`.

    With `is_guess`, nothing shows that the first of those is what the words mean.
    """

    words: str
    any_of: tuple[int, ...]
    lack: Lack
    is_guess: bool = False

    def is_met(self, chosen: Collection[int]) -> bool:
        return any(index in chosen for index in self.any_of)

    @property
    def cause(self) -> str:
        return self.lack.value.format(self.words)


@dataclass(frozen=True)
class NeedFinder:
    """`lead` is the first sentence of the story."""

    document: Document
    names: Names
    wording_of: Callable[[int], Wording]
    lead: int
    digressions: Digressions

    def required(self, index: int, *, lenient: bool) -> Iterator[Need]:
        """The needs that every summary must meet. One that no sentence can meet is empty.

        `lenient` leaves out those that the word lists often get wrong, and that cannot mislead.
        """
        wording = self.wording_of(index)
        if found := backward_references(wording, lenient=lenient):
            lack, words = next(iter(found.items()))
            context = self._context(index, set(found))
            # A word that opens the sentence points at the one before. Others may point anywhere.
            is_guess = len(context) > 1 or not opens_leaning(wording)
            for any_of in context:
                yield Need(words, any_of, lack, is_guess=is_guess)
        elif index == self.document.standfirst:
            # The body is written to follow the headline, so only "the man" there needs more.
            yield from self._nouns(
                index, [n for n in vague_nouns(wording) if is_person(wording, n)]
            )
        else:
            named = wording.lexicon.lists.named_things.words
            nouns = [
                at
                for at in vague_nouns(wording)
                if not lenient or is_person(wording, at) or wording.folded[at] in named
            ]
            yield from self._nouns(index, sorted({*nouns, *self._new_subjects(index)}))
        for name, fuller in self.names.surnames(index):
            if fuller:
                yield Need(name, fuller, Lack.NAME)
        if wording.find(wording.lexicon.lists.accusations):
            yield from self._accused(index)
        yield from self._against_borrowing(index)

    def _against_borrowing(self, index: int) -> Iterator[Need]:
        """The needs that keep a sentence from taking its subject from the one quoted before it."""
        wording = self.wording_of(index)
        if (turn := self.digressions.turn_before(index)) is not None:
            yield Need("", (turn,), Lack.SUBJECT, is_guess=True)
        for any_of in self.digressions.described_people(index):
            yield Need("", any_of, Lack.SUBJECT, is_guess=True)
        if frame := framing_sentence(self.document, index, self.wording_of):
            yield Need(frame[1], (frame[0],), Lack.SCOPE)
        for at, words in nearer_subjects(self.document, index, self.lead, self.wording_of):
            yield Need(words, (at,), Lack.WHICH, is_guess=True)
        if noun := borrowed_noun(self.document, index, wording):
            yield Need(noun, (), Lack.WHICH)

    def wanted(self, index: int) -> Iterator[Need]:
        """Lesser needs: an acronym, a surname that is never given in full, "the pipeline"."""
        for name, fuller in (*self.names.acronyms(index), *self.names.surnames(index)):
            yield Need(name, fuller, Lack.NAME)
        wording = self.wording_of(index)
        places = list(definite_nouns(wording))
        terms = stems_of([wording.tokens[at] for at in places], self.document.language)
        known = [
            at
            for at, term in zip(places, terms, strict=True)
            if at <= _SUBJECT_TOKENS or self.names.is_introduced(term)
        ]
        yield from self._nouns(index, known)

    def _new_subjects(self, index: int) -> list[int]:
        """As "effort" in "The effort may ...", where no sentence before has the word."""
        if index - self.lead < _LEAD_REACH:
            return []
        wording = self.wording_of(index)
        places = [at for at in definite_nouns(wording) if at <= _SUBJECT_TOKENS]
        terms = stems_of([wording.tokens[at] for at in places], self.document.language)
        return [
            at
            for at, term in zip(places, terms, strict=True)
            if self.names.sentences_with(term)[:1] == [index]
        ]

    def _context(self, index: int, lacks: set[Lack]) -> list[tuple[int, ...]]:
        """The sentence before. For "he" or reported speech, all back to the person or speaker."""
        start = index - 1
        if lacks & {Lack.WHO, Lack.SPEAKER}:
            found = has_speaker if Lack.SPEAKER in lacks else mentions_person
            start = next((at for at in self._before(index) if found(self.wording_of(at))), -1)
            if start < 0:
                start = max(index - _FURTHEST_PERSON, 0) if Lack.WHO in lacks else index - 1
        if any(at in self.document.gaps for at in range(start + 1, index + 1)):
            return [()]
        if start == index - 1 and self._continues(index):
            return [(start, start - 1)]
        return [(at,) for at in range(index - 1, start - 1, -1)]

    def _continues(self, index: int) -> bool:
        """Whether two sentences in a row open with one "he", so that the first can be skipped."""
        if index < 2 or index - 1 in self.document.gaps:
            return False
        first, before, this = map(self.wording_of, range(index - 2, index + 1))
        return (
            before.folded[0] == this.folded[0]
            and this.folded[0] in this.lexicon.lists.pronouns.words
            and set(backward_references(this)) <= {Lack.WHO, Lack.WHAT}
            and not names_person(before)
            and names_person(first)
        )

    def _before(self, index: int) -> range:
        return range(index - 1, max(index - _FURTHEST_PERSON, 0) - 1, -1)

    def _accused(self, index: int) -> Iterator[Need]:
        """Nobody is accused who has not been introduced, whatever words stand for them."""
        wording = self.wording_of(index)
        people = [at for at in definite_nouns(wording) if is_person(wording, at)]
        yield from self._nouns(index, people)
        for name, fuller in self.names.surnames(index):
            yield Need(name, fuller, Lack.NAME)
        subject = wording.first_word
        # As in "Berg is accused", but not "Police arrested" or "Police have charged".
        if wording.is_content(subject) and wording.lexicon.lists.singular_verbs.length_at(
            wording.folded, subject + 1
        ):
            (term,) = stems_of([wording.tokens[subject]], self.document.language)
            if term not in self.document.title_terms:
                earlier = tuple(at for at in self.names.sentences_with(term) if at < index)
                yield Need(wording.tokens[subject], earlier, Lack.WHO, is_guess=True)

    def _nouns(self, index: int, places: list[int]) -> Iterator[Need]:
        wording = self.wording_of(index)
        nouns = [wording.tokens[at] for at in places]
        terms = stems_of(nouns, self.document.language)
        for at, noun, term in zip(places, nouns, terms, strict=True):
            words = f"{wording.tokens[at - 1]} {noun}{'-…' * noun.isdigit()}"
            mentions = [each for each in self.names.sentences_with(term) if each < index]
            if noun.isdigit():
                # The same number in another sentence may be anybody's age, or no age at all.
                mentions = [each for each in mentions if f"{noun}-" in self.wording_of(each).text]
            if is_person(wording, at):
                if not any(is_person(wording, each) for each in range(at - 1)):
                    any_of = self._person(index, term, mentions)
                    yield Need(words, any_of, Lack.WHO, is_guess=True)
            elif wording.folded[at] in wording.lexicon.lists.named_things.words:
                any_of = self._named_thing(index, mentions, term)
                yield Need(words, any_of, Lack.WHICH, is_guess=True)
            # A title tells which deal is meant, but seldom which man or which film.
            elif term not in self.document.title_terms:
                # What is taken as known from the start is the subject of the opening.
                is_early = min([index, *mentions]) - self.lead < _LEAD_REACH
                is_introduced = mentions and self.names.is_introduced(term)
                opening = [self.lead] if is_early and not is_introduced else []
                before = [] if index in self.document.gaps else [index - 1]
                any_of = tuple(dict.fromkeys([*opening, *mentions, *before]))
                yield Need(words, any_of, Lack.WHICH, is_guess=True)

    def _person(self, index: int, term: str, mentions: list[int]) -> tuple[int, ...]:
        """Where a reader learns who "the man" is. Any other sentence would suggest another man."""
        if mentions and self.names.is_introduced(term):
            return tuple(mentions)
        first = min([index, *mentions])
        people = (at for at in self._before(first) if names_person(self.wording_of(at)))
        nearest = next(people, None)
        if nearest is None or not self.document.gaps.isdisjoint(range(nearest + 1, first + 1)):
            return ()
        return (nearest,)

    def _named_thing(self, index: int, mentions: list[int], term: str) -> tuple[int, ...]:
        """Where a reader learns the name of "the film", from the surest place to the least sure."""
        first = min([index, *mentions])
        opening = [at for at in (self.lead, self.document.standfirst) if at < index]
        nearby = list(dict.fromkeys([*self._before(first), *opening]))
        introductions = mentions[:1] if self.names.is_introduced(term) else []
        options = (
            [at for at in introductions if _has_name(self.wording_of(at))],
            [at for at in nearby if _has_title(self.wording_of(at))],
            [at for at in (*opening, *mentions, *nearby[:1]) if _has_name(self.wording_of(at))],
            [at for at in nearby if _has_name(self.wording_of(at))],
            # Where nothing is named, the noun is general, as "the company" is in a guide for staff.
            [*mentions, *opening],
        )
        return tuple(dict.fromkeys(next(filter(None, options), [])))


def _has_title(wording: Wording) -> bool:
    """As in: her documentary “Rust”."""
    things = wording.find(wording.lexicon.lists.named_things)
    return any(
        wording.quoted[thing.stop : thing.stop + 2].count(True)
        for thing in things
        if not wording.quoted[thing.start]
    )


def _has_name(wording: Wording) -> bool:
    return any(wording.quoted) or any(map(wording.is_name, range(len(wording.tokens))))
