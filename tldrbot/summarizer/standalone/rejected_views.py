"""Stretches of an article that set out a view or a scene which the writer does not assert.

Such a stretch reads like fact, and only its ends give it away: a sentence that announces it ("The
argument goes like this"), or one that points back and disowns it ("That, at least, is the theory").
Writers mostly do this in their opening, so there a hint is enough.
"""

import math
from collections.abc import Callable, Set
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tldrbot.summarizer.standalone import view_markers as markers
from tldrbot.summarizer.standalone.wording import Wording
from tldrbot.summarizer.statistics import Flags
from tldrbot.summarizer.text.document import Document

# In sentences: the longest stretch, and how far into the body an opening one may be announced.
_LONGEST_STRETCH = 15
_ANNOUNCED_WITHIN = 4
# In sentences: how much of the body counts as its opening.
_OPENING = 10
# In sentences: how soon after "It is a tidy story" the writer must turn against it.
_TURN_REACH = 3
# How many paragraphs are barred after an announcement that nothing closes.
_GUESSED_PARAGRAPHS = 2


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
        top = self._document.standfirst + _ANNOUNCED_WITHIN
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
                found.append(Stretch(sentences=range(start, self._end_after(at)), marker=at))
                opener = None
            elif opener is None and self._opens(at):
                opener = at
        return found if opener is None else [*found, self._after(opener)]

    def _suspects(self) -> list[int]:
        """The sentences that could be an end. Reading every sentence would double the time."""
        document, lists = self._document, self._lists
        if not lists.views.words:
            return []
        place = np.arange(len(document.token_word)) - document.starts[document.token_sentence]

        def holding(words: Set[str], within: float = math.inf) -> Flags:
            found: Flags = document.sum_by_sentence(document.tokens_among(words) & (place < within))
            return found > 0

        is_short = document.lengths <= markers.SHORT
        points = holding(lists.summing_pointers.words | lists.totals.words, markers.EARLY)
        is_negated = holding(lists.negations.keys)
        talks = holding(lists.views.words | lists.scenes.words | lists.falsehoods.words)
        doubts = holding(lists.denials.keys | lists.unrealities.keys | lists.beliefs.keys)
        hints = (is_short & (points | is_negated)) | (
            holding(lists.hearsay.keys) & (points | holding(lists.everyone.keys))
        )
        cues = (
            holding(lists.imaginings.keys, markers.EARLY // 2)
            | (talks & (points | is_short | holding(lists.unfoldings.keys | lists.announcers.keys)))
            | (is_negated & holding(lists.truths.keys) & (points | is_short))
            | (doubts & is_short)
            | (hints & (np.arange(len(hints)) <= document.standfirst + _OPENING))
        )
        suspects: list[int] = np.flatnonzero(cues).tolist()
        return suspects

    def _opens(self, index: int) -> bool:
        wording = self._wording(index)
        is_at_top = index < self._document.standfirst + _ANNOUNCED_WITHIN
        return markers.announces(wording) or (is_at_top and markers.hints_at_announcing(wording))

    def _closes(self, index: int, *, is_announced: bool) -> bool:
        wording, lists = self._wording(index), self._lists
        if not index or wording.text.endswith("?") or not markers.is_own_statement(wording):
            return False
        noun = markers.summing_noun(wording)
        turns = self._turns_paragraph(index)
        if markers.only_rejects(wording):
            # A verdict in mid-paragraph may judge only the sentence before, as `disputes` has it.
            return is_announced or turns or noun is not None or bool(wording.find(lists.totals))
        if noun is not None and (is_announced or markers.is_the_view(wording, noun)):
            return True
        is_hint = turns and index <= self._document.standfirst + _OPENING
        if is_hint and markers.is_bare_negation(wording):
            return True
        if noun is None and not (is_hint and markers.calls_it_talk(wording)):
            return False
        following = range(index, len(self._document.sentences))[:_TURN_REACH]
        return any(markers.doubts(self._wording(at)) for at in following)

    def _turns_paragraph(self, index: int) -> bool:
        """Whether the sentence opens its paragraph, or follows only a short remark there."""
        start = self._document.paragraph_of(index).start
        if index != start + 1:
            return index == start
        before = self._wording(start)
        is_remark = len(before.tokens) <= markers.SHORT
        return is_remark and (before.text.endswith("?") or markers.calls_it_talk(before))

    def _start_before(self, closer: int) -> int:
        """Where an unannounced stretch starts: with the article or section, if that is near."""
        document = self._document
        section = document.passage_at(closer - 1, "section")
        start = section.start if section else min(document.standfirst, closer - 1)
        if closer - start <= _LONGEST_STRETCH:
            return start
        return max(document.paragraph_of(closer - 1).start, closer - _LONGEST_STRETCH)

    def _end_after(self, closer: int) -> int:
        """Where a verb needs no pronoun, the closing sentence's subject may carry on unseen."""
        document = self._document
        carries_on = document.lexicon.drops_subjects and closer + 1 in document.paragraph_of(closer)
        return closer + 1 + carries_on

    def _after(self, opener: int) -> Stretch:
        """An announced stretch with no verdict ends where a sentence sums it up: "That is ..."."""
        document = self._document
        following = range(opener + 1, len(document.sentences))[:_LONGEST_STRETCH]
        for at in following:
            if at > opener + 1 or len(self._wording(opener).tokens) > markers.SHORT:
                wording = self._wording(at)
                if self._turns_paragraph(at) and _sums_up(wording):
                    return Stretch(sentences=range(opener, at), marker=opener)
        end = document.paragraph_of(opener).stop
        for _ in range(_GUESSED_PARAGRAPHS):
            end = document.paragraph_of(min(end, len(document.sentences) - 1)).stop
        guess = range(opener, min(end, following.stop))
        return Stretch(sentences=guess, marker=opener, is_bounded=False)


def _sums_up(wording: Wording) -> bool:
    at = markers.back_pointer(wording)
    return at is not None and wording.folded[at] not in wording.lexicon.lists.loose_pronouns.words
