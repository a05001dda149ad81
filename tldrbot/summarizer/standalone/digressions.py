"""Where an article turns to another case, place or speaker.

The sentences after such a turn say "the state" or "the patient" and mean the new one. Quoted
without the turn, they would seem to be about the headline's.
"""

from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import pairwise

import numpy as np

from tldrbot.summarizer.standalone.references import definite_nouns, names_person
from tldrbot.summarizer.standalone.wording import Wording
from tldrbot.summarizer.statistics import Flags
from tldrbot.summarizer.text.document import Document

# In sentences: how long a turn lasts, and how many tell of the headline's subject at the start.
_REACH = 4
_LEAD_SENTENCES = 2
# In tokens: a name this near the start of its sentence is taken for the subject.
_SUBJECT_TOKENS = 4
_NEAR = 3


class Digressions:
    """`lead` is the first sentence of the story."""

    def __init__(self, document: Document, wording_of: Callable[[int], Wording], lead: int) -> None:
        self._document, self._wording, self._lead = document, wording_of, lead
        self._lists = document.lexicon.lists

    def turn_before(self, index: int) -> int | None:
        """The sentence that turned to this one's subject, unless this one names its subject."""
        if not self._lists.indefinite_articles.words:
            return None
        for at in range(index, self._lead + _LEAD_SENTENCES - 1, -1)[: _REACH + 1]:
            if at < index and self._turns[at]:
                return at if self._leans(self._wording(index)) else None
            if self._names_main_subject[at]:
                break
        return None

    def is_adrift(self, index: int) -> bool:
        """Whether nothing in the sentence ties it to the headline's subject by name."""
        is_past_lead = index >= self._lead + _LEAD_SENTENCES + 1
        if (
            not is_past_lead
            or self._names_main_subject[index]
            or not self._names_main_subject.any()
        ):
            return False
        return self._leans(self._wording(index))

    def described_people(self, index: int) -> Iterator[tuple[int, ...]]:
        """For each "the patient" or "said the councillor", the sentences that show who it is.

        Like "he", it means the last person whom the article mentioned.
        """
        wording = self._wording(index)
        earlier = range(index - 1, self._lead + _LEAD_SENTENCES - 1, -1)[:_REACH]
        for noun in _descriptions(wording) if earlier else ():
            if self._is_title_of_somebody(wording.folded[noun]):
                continue
            last = next((at for at in earlier if _mentions_somebody(self._wording(at))), None)
            if last is not None:
                yield self._with_same_person(last)

    def _with_same_person(self, sentence: int) -> tuple[int, ...]:
        """The sentence, and those of the lead that name the same person."""
        document = self._document
        tokens = document.tokens_of(sentence)
        is_name = self._is_name[tokens]
        # The end of a full name is likelier to be the person's than a lone name is.
        ends_full_name = is_name & np.append(False, document.token_is_capitalised[tokens][:-1])
        names = document.token_term[tokens][ends_full_name if ends_full_name.any() else is_name]
        lead = range(self._lead, self._lead + _LEAD_SENTENCES)
        same = (at for at in lead if len(names) and names[-1] in document.content_terms(at))
        return (sentence, *same)

    def _is_title_of_somebody(self, noun: str) -> bool:
        """As "president" is after "President Renn", or when the headline has it."""
        document = self._document
        uses = document.tokens_among({noun})
        terms = document.token_term[uses][:1].tolist()
        return bool((uses[:-1] & self._is_name[1:]).any()) or any(
            document.terms[term] in document.title_terms for term in terms
        )

    def _leans(self, wording: Wording) -> bool:
        """Whether the sentence takes something as known, or its subject has no name."""
        subject = range(len(wording.tokens))[:_SUBJECT_TOKENS]
        is_named = not wording.lexicon.capitalises_nouns and any(map(wording.is_name, subject))
        return not is_named or any(True for _ in definite_nouns(wording))

    @cached_property
    def _turns(self) -> Flags:
        """The sentences that bring in a second thing of a known kind, or a new place or actor."""
        document, lists = self._document, self._lists
        kinds = lists.vague_nouns.words | lists.named_things.words | lists.people.words
        is_kind = document.tokens_among(kinds - lists.sources.words)
        is_measure = document.tokens_among(lists.measures.words | lists.periods.words)
        is_topic = self._in_lead & document.token_is_content & ~is_measure
        after_article = _shortly_after(document.tokens_among(lists.indefinite_articles.words))
        after_other = _shortly_after(document.tokens_among(lists.others.words))
        second_thing = ~document.token_is_first_use & (
            (after_article & is_kind) | (after_other & (is_kind | is_topic))
        )
        place = np.arange(len(is_kind)) - document.starts[document.token_sentence]
        is_new_subject = self._is_name & document.token_is_first_use & (place < _SUBJECT_TOKENS)
        # A new name beside "said" is one more source on the same subject.
        reports = self._holding(document.tokens_among(lists.speech_verbs.words))
        moves_on = self._holding(is_new_subject) & ~reports & ~self._names_main_subject
        turns: Flags = self._holding(second_thing) | moves_on
        return turns

    @cached_property
    def _is_name(self) -> Flags:
        document, lists = self._document, self._lists
        if document.lexicon.capitalises_nouns:
            return np.zeros(len(document.token_term), dtype=bool)
        others = lists.calendar.words | lists.abbreviations.words | lists.people.words
        is_name: Flags = document.term_is_name[document.token_term] & ~document.tokens_among(others)
        return is_name

    @cached_property
    def _in_lead(self) -> Flags:
        """The tokens whose term the headline or the lead has."""
        document = self._document
        numbers = document.term_numbers
        known = np.zeros(len(document.terms), dtype=bool)
        known[[numbers[term] for term in document.title_terms if term in numbers]] = True
        known[document.token_term[document.tokens_of(self._lead)]] = True
        return known[document.token_term]

    @cached_property
    def _names_main_subject(self) -> Flags:
        return self._holding(self._is_name & self._in_lead)

    def _holding(self, tokens: Flags) -> Flags:
        holds: Flags = self._document.sum_by_sentence(tokens) > 0
        return holds


def _shortly_after(tokens: Flags) -> Flags:
    after = np.zeros_like(tokens)
    after[1:] = tokens[:-1]
    after[2:] |= tokens[:-2]
    return after


def _descriptions(wording: Wording) -> Iterator[int]:
    """Where a noun stands that describes a person whom the sentence does not name."""
    lists, folded = wording.lexicon.lists, wording.folded
    for article in wording.find(lists.definite_articles):
        at = article.stop
        if at >= len(folded) or wording.quoted[at] or not wording.is_content(at):
            continue
        if wording.tokens[at].islower() == wording.lexicon.capitalises_nouns:
            continue
        # As in ", said the councillor".
        before = folded[max(article.start - _NEAR, 0) : article.start]
        speaks = "," in before and before[-1] in lists.speech_verbs.words
        is_person = folded[at] in lists.people.words or (
            speaks and folded[at] not in lists.sources.words
        )
        if is_person and not _is_named(wording, at):
            yield at


def _is_named(wording: Wording, noun: int) -> bool:
    """As in "the mayor of Ostrand, Nils Aker" and "Nils Aker, the mayor"."""
    names = [wording.is_name(at) and not wording.quoted[at] for at in range(len(wording.tokens))]
    is_full_name = any(one and other for one, other in pairwise(names))
    return is_full_name or any(names[max(noun - _NEAR, 0) : noun + 2])


def _mentions_somebody(wording: Wording) -> bool:
    lists = wording.lexicon.lists
    if (lists.people.words & wording.distinct) - wording.lexicon.function_words:
        return True
    return names_person(wording) and bool(wording.find(lists.speech_verbs))
