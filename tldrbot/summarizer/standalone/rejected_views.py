"""Stretches of an article that set out a view or a scene which the writer does not assert.

Such a stretch reads like fact, and only its two ends give it away. An opening sentence announces
it ("The argument goes like this", "Imagine ..."), or a closing one points back at it and calls it
false or only a story ("That, at least, is the theory"). Both ends are found by their parts, such
as a pointing word beside a noun for a piece of talk, and not as whole phrases.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tldrbot.summarizer.standalone.disputes import denies, verdicts
from tldrbot.summarizer.standalone.wording import Wording
from tldrbot.summarizer.text.document import Document
from tldrbot.summarizer.text.lexicon import Phrases
from tldrbot.text import ends_sentence

# In sentences: the longest stretch, and how much of an article counts as its opening.
_LONGEST_STRETCH = 15
_OPENING = 6
# In sentences: how soon after "It is a tidy story" the writer must turn against it.
_TURN_REACH = 3
# In tokens: how far into its sentence a pointing word may stand, and how far from its noun.
_EARLY = 8
_NOUN_REACH = 9
_SHORT = 12
_ADVERB_ENDINGS = ("ly", "ment", "mente")


@dataclass(frozen=True, kw_only=True)
class Stretch:
    """`marker` is the sentence that gives it away. If not `is_bounded`, its end is a guess."""

    sentences: range
    marker: int
    is_bounded: bool = True


class RejectedViews:
    def __init__(self, document: Document, wording_of: Callable[[int], Wording]) -> None:
        self._document, self._wording = document, wording_of
        self._lists = document.lexicon.lists

    def stretch_at(self, index: int) -> Stretch | None:
        return self._by_sentence.get(index)

    @property
    def opens_unbounded(self) -> bool:
        """Whether the article starts with such a stretch, and nothing shows where it ends."""
        top = self._document.standfirst + _OPENING
        return any(not each.is_bounded and each.marker < top for each in self._stretches)

    @cached_property
    def _by_sentence(self) -> dict[int, Stretch]:
        return {at: stretch for stretch in self._stretches for at in stretch.sentences}

    @cached_property
    def _stretches(self) -> list[Stretch]:
        found: list[Stretch] = []
        opener: int | None = None
        for at in self._suspects():
            if opener is not None and at - opener > _LONGEST_STRETCH:
                found.append(self._after(opener))
                opener = None
            if self._closes(at, is_announced=opener is not None):
                start = self._start_before(at) if opener is None else opener
                found.append(Stretch(sentences=range(start, at + 1), marker=at))
                opener = None
            elif opener is None and self._opens(self._wording(at)):
                opener = at
        return found if opener is None else [*found, self._after(opener)]

    def _suspects(self) -> list[int]:
        """The sentences that could be an end. Reading every sentence would double the time."""
        document, lists = self._document, self._lists
        place = np.arange(len(document.token_word)) - document.starts[document.token_sentence]
        anywhere = lists.views.words | lists.scenes.words | lists.falsehoods.words
        early = lists.imaginings.keys | lists.totals.words
        in_short = lists.truths.words | lists.denials.keys | lists.unrealities.keys
        is_short = document.lengths[document.token_sentence] <= _SHORT
        cues = (
            (document.tokens_among(anywhere | lists.beliefs.keys) & (place < _SHORT))
            | (document.tokens_among(early) & (place < _EARLY // 2))
            | (document.tokens_among(in_short) & is_short)
        )
        return list(dict.fromkeys(document.token_sentence[cues].tolist()))

    def _opens(self, wording: Wording) -> bool:
        lists, folded, at = self._lists, wording.folded, wording.first_word
        if wording.quoted[at]:
            return False
        # One little word may come first, as in "Now imagine" and "So suppose".
        is_little = folded[at] in lists.intensifiers.words | lists.connectives.words
        starts = (at, at + 1, at + 1 + (folded[at + 1 : at + 2] == [","])) if is_little else (at,)
        return any(lists.imaginings.length_at(folded, start) for start in starts) or any(
            0 <= verb.start - noun.stop <= _SHORT and not wording.quoted[noun.start]
            for noun in wording.find(lists.views)
            for verb in wording.find(lists.unfoldings)
        )

    def _closes(self, index: int, *, is_announced: bool) -> bool:
        wording, lists = self._wording(index), self._lists
        if not index or not _is_statement(wording) or _is_reported(wording):
            return False
        pointer = _back_pointer(wording)
        noun = None if pointer is None else _noun_after(wording, pointer)
        if _only_rejects(wording):
            # A verdict in mid-paragraph may judge only the sentence before, as `disputes` has it.
            is_wide = noun is not None or bool(wording.find(lists.totals))
            return is_announced or is_wide or self._opens_paragraph(index)
        if pointer is None or noun is None:
            return False
        if is_announced:
            return True
        if wording.folded[noun] in lists.scenes.words:
            return any(self._wording(at).find(lists.unrealities) for at in self._from(index))
        return _is_the_view(wording, pointer, noun) or any(map(self._turns, self._from(index)))

    def _turns(self, index: int) -> bool:
        """Whether the writer turns against what was just called a story or an argument."""
        wording = self._wording(index)
        return not _is_reported(wording) and (
            any(verdicts(wording))
            or denies(wording)
            or _is_disowned(wording)
            or bool(wording.find(self._lists.objections))
        )

    def _start_before(self, closer: int) -> int:
        """Where an unannounced stretch starts: with the article or section, if that is near."""
        document = self._document
        section = document.passage_at(closer - 1, "section")
        start = section.start if section else min(document.standfirst, closer - 1)
        if closer - start <= _LONGEST_STRETCH:
            return start
        return max(document.paragraph_of(closer - 1).start, closer - _LONGEST_STRETCH)

    def _after(self, opener: int) -> Stretch:
        """An announced stretch with no verdict ends where a sentence sums it up: "That is ..."."""
        document = self._document
        following = range(opener + 1, len(document.sentences))[:_LONGEST_STRETCH]
        for at in following:
            if at > opener + 1 or len(self._wording(opener).tokens) > _SHORT:
                wording = self._wording(at)
                if self._opens_paragraph(at) and _sums_up(wording):
                    return Stretch(sentences=range(opener, at), marker=opener)
        end = document.paragraph_of(opener).stop
        if end < len(document.sentences):
            end = document.paragraph_of(end).stop
        guess = range(opener, min(end, following.stop))
        return Stretch(sentences=guess, marker=opener, is_bounded=False)

    def _opens_paragraph(self, index: int) -> bool:
        return self._document.paragraph_of(index).start == index

    def _from(self, index: int) -> range:
        return range(index, len(self._document.sentences))[:_TURN_REACH]


def _is_reported(wording: Wording) -> bool:
    """A verdict in somebody's mouth is one side of a dispute, and not the writer's own."""
    lists = wording.lexicon.lists
    has_source = any(
        wording.is_name(at) or token in lists.people.words
        for at, token in enumerate(wording.folded)
    )
    return wording.quoted[wording.first_word] or (
        has_source and bool(wording.find(lists.speech_verbs) or wording.find(lists.denials))
    )


def _is_statement(wording: Wording) -> bool:
    return ends_sentence(wording.text) and not wording.text.endswith("?")


def _is_disowned(wording: Wording) -> bool:
    """As in "I believed it too" and "That is what we were told"."""
    lists = wording.lexicon.lists
    return bool(wording.find(lists.beliefs) and wording.find(lists.first_person))


def _only_rejects(wording: Wording) -> bool:
    """Whether the sentence gives a verdict with no subject of its own, so on what came before."""
    lists, folded = wording.lexicon.lists, wording.folded
    pointer = _back_pointer(wording)
    for verdict in verdicts(wording):
        # It is a verb in "invented this spell" and "lie on the floor".
        if verdict.stop - verdict.start == 1 and (
            _has(wording, verdict.stop, lists.summing_pointers)
            or (len(folded) > _EARLY and lists.copulas.words.isdisjoint(folded[: verdict.start]))
        ):
            continue
        end = verdict.start if pointer is not None and pointer < verdict.start else len(folded)
        others = [at for at in range(end) if not verdict.start <= at < verdict.stop]
        if _own_words(wording, others) <= (end < len(folded)):
            return True
    if len(folded) > _SHORT + 2:
        return False
    if denies(wording):
        return not wording.find(lists.pronouns)
    is_unreal = bool(wording.find(lists.unrealities))
    return pointer is not None and (
        (_is_disowned(wording) or is_unreal) and _own_words(wording, range(len(folded))) <= 2
    )


def _own_words(wording: Wording, places: Iterable[int]) -> int:
    """How many of these tokens are more than grammar, emphasis or a word for the view itself."""
    lists = wording.lexicon.lists
    kinds = (
        *(lists.views, lists.scenes, lists.totals, lists.summing_pointers, lists.copulas),
        *(lists.objections, lists.beliefs, lists.intensifiers, lists.connectives),
    )
    words = {
        at
        for at in places
        if len(token := wording.folded[at]) > 1
        and token not in wording.lexicon.function_words
        and not token.endswith(_ADVERB_ENDINGS)
    }
    for span in (span for kind in kinds if words for span in wording.find(kind)):
        words.difference_update(range(span.start, span.stop))
    return len(words)


def _back_pointer(wording: Wording) -> int | None:
    """Where an early "that", "it" or "none" stands that nothing in its own sentence explains."""
    lists = wording.lexicon.lists
    for at, token in enumerate(wording.folded[:_EARLY]):
        # In "The problem is that ...", it opens a clause.
        opens_clause = at > 1 and _has(wording, at - 1, lists.copulas)
        if token in lists.totals.words or (
            token in lists.summing_pointers.words and not opens_clause
        ):
            return None if _own_words(wording, range(at)) else at
    return None


def _noun_after(wording: Wording, pointer: int) -> int | None:
    """Where the noun stands in "that scene" or "it is a tidy story", but not in "a story of"."""
    lists, folded = wording.lexicon.lists, wording.folded
    nouns = lists.views.words | lists.scenes.words
    places = range(pointer + 1, len(folded))[:_NOUN_REACH]
    noun = next((at for at in places if folded[at] in nouns), None)
    if noun is None:
        return None
    verb = next((at for at in range(pointer, noun + 2) if _has(wording, at, lists.copulas)), None)
    if noun - pointer <= 2 and not _has(wording, pointer, lists.loose_pronouns):
        return noun
    # With another verb the noun is an object, as in "It tells a story".
    if verb is None or _own_words(wording, range(pointer, verb)):
        return None
    is_defined = _has(wording, noun + 1, lists.definers) or _has(wording, noun + 1, lists.frames)
    is_denied = not lists.negations.words.isdisjoint(folded[verb:noun])
    return None if is_defined or is_denied or _own_words(wording, range(verb, noun)) > 2 else noun


def _has(wording: Wording, at: int, phrases: Phrases) -> bool:
    return bool(phrases.length_at(wording.folded, at))


def _is_the_view(wording: Wording, pointer: int, noun: int) -> bool:
    """As in "That is the theory" and "So goes the argument", which say no more than that."""
    lists, folded = wording.lexicon.lists, wording.folded
    return (
        not lists.definite_articles.words.isdisjoint(folded[pointer + 1 : noun])
        and folded[noun] not in lists.truths.words
        and not _own_words(wording, range(noun + 1, len(folded))[:3])
    )


def _sums_up(wording: Wording) -> bool:
    at = _back_pointer(wording)
    return at is not None and wording.folded[at] not in wording.lexicon.lists.loose_pronouns.words
