"""Choosing sentences: the best-valued set that stands alone and fits."""

import math
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from tldrbot.summarizer.ranking.network import Chances
from tldrbot.summarizer.ranking.scoring import Scores
from tldrbot.summarizer.standalone.coherence import Coherence
from tldrbot.summarizer.standalone.references import Lack
from tldrbot.summarizer.statistics import Floats
from tldrbot.summarizer.text.document import Document
from tldrbot.summarizer.text.lexicon import Lexicon
from tldrbot.values import NOT_TEXT

# Judging a candidate is the costliest step. On the labelled training articles, more candidates or
# a wider beam gave no sounder summaries.
SPARE_CANDIDATES = 4
BEAM = 40
# Nor did candidates that score less than this share of the first spare one.
HOPELESS_SHARE = 0.8
MOST_SETS = 300
MOST_CANDIDATES = 200
LONGEST_CHAIN = 4
# Taken from the log of a set's value: 0.7 halves it. The labels judge sentences one at a time and
# cannot see these faults, so the costs were set by reading summaries of the training articles.
NEED_COST = 0.9
DOUBT_COST = 0.15
LIKENESS_COST = 1.0
STANDFIRST_LIKENESS_COST = 1.2
VERBLESS_COST = 2.8
QUALIFIER_COST = 0.8
ADRIFT_COST = 0.3
GAP_COST_WITH_SHORT_LISTS = 0.15
GAP_COST_WITHOUT_LISTS = 0.4
# Two sentences of one story share this much without repeating each other.
USUAL_LIKENESS = 0.2
# How often a need for "an earlier sentence" is left unmet by a summary that has one.
UNMET_SHARE = 0.4


@dataclass(frozen=True)
class Limits:
    sentences: int
    characters: float


def take_best(document: Document, scores: Scores, limits: Limits) -> list[int]:
    """The highest scores that fit and are all text, with no other rule."""
    chosen: list[int] = []
    room = limits.characters
    for index in _best_first(scores):
        size = len(document.sentences[index].text)
        is_text = document.lengths[index] and NOT_TEXT not in document.sentences[index].text
        if is_text and size <= room and len(chosen) < limits.sentences:
            chosen.append(index)
            room -= size
    return sorted(chosen)


def take_standalone(
    document: Document, scores: Scores, coherence: Coherence, chances: Chances, limits: Limits
) -> list[int]:
    """A beam search that grows sets by one sentence at a time, keeping every set valid."""
    candidates = _Shortlist(document, coherence, limits).best(scores)
    if not candidates:
        return []
    valid = _ValidSets(document, coherence, candidates, limits)
    size = min(limits.sentences, len(candidates))
    value_of = scores.set_value(candidates, limits.sentences)
    sets: list[int] = []
    level = [0]
    for members in range(1, size + 1):
        level = valid.extensions(level)
        if len(level) > BEAM and members < size:
            values = value_of(_as_rows(level, len(candidates)))
            level = [level[at] for at in np.argsort(-values, kind="stable")[:BEAM]]
        sets += filter(valid.is_complete, level)
    values = value_of(_as_rows(sets, len(candidates)))
    best: list[int] = []
    best_value = -math.inf
    for at in np.argsort(-values, kind="stable")[:MOST_SETS]:
        if values[at] <= best_value:
            break
        chosen = [index for place, index in enumerate(candidates) if sets[at] >> place & 1]
        if (value := values[at] - _cost(chosen, document, coherence, chances)) > best_value:
            best, best_value = chosen, value
    return best


def _cost(chosen: list[int], document: Document, coherence: Coherence, chances: Chances) -> float:
    """What a set's lesser faults take from its value."""
    cost = 0.0
    for one, other in combinations(chosen, 2):
        likeness = coherence.likeness(one, other)
        cost += LIKENESS_COST * max(likeness - USUAL_LIKENESS, 0)
        # A standfirst says in other words what the body says, so few shared terms are needed.
        cost += STANDFIRST_LIKENESS_COST * likeness * (one < document.standfirst <= other)
    for index in chosen:
        doubts = coherence.doubts(index)
        cost += VERBLESS_COST * doubts.lacks_verb
        cost += QUALIFIER_COST * (doubts.is_qualified and index + 1 not in chosen)
        cost += DOUBT_COST * sum(not need.is_met(chosen) for need in doubts.needs)
        if index > coherence.lead and not document.follows(index, chosen):
            unmet = 1 if index == chosen[0] else UNMET_SHARE
            need = chances.needs_previous[index] + unmet * chances.needs_earlier[index]
            cost += NEED_COST * need + ADRIFT_COST * doubts.is_adrift + _gap_cost(document.lexicon)
    return cost


def _gap_cost(lexicon: Lexicon) -> float:
    """Where references cannot be seen, only the sentence before makes a sentence safe."""
    if lexicon.complete:
        return 0
    return GAP_COST_WITH_SHORT_LISTS if lexicon.lists.connectives.words else GAP_COST_WITHOUT_LISTS


def _as_rows(sets: list[int], width: int) -> Floats:
    size = (width + 7) // 8
    packed = np.frombuffer(b"".join([bits.to_bytes(size, "little") for bits in sets]), np.uint8)
    return np.unpackbits(packed.reshape(-1, size), axis=1, count=width, bitorder="little") * 1.0


def _best_first(scores: Scores) -> list[int]:
    return [int(index) for index in np.argsort(-scores.sentences, kind="stable")]


class _Shortlist:
    """The best sentences that some summary could hold, with those that they need."""

    def __init__(self, document: Document, coherence: Coherence, limits: Limits) -> None:
        self._document, self._coherence, self._limits = document, coherence, limits

    def best(self, scores: Scores) -> list[int]:
        wanted = min(self._limits.sentences + SPARE_CANDIDATES, MOST_CANDIDATES)
        room = min(self._limits.sentences, LONGEST_CHAIN)
        found: set[int] = set()
        seen: set[str] = set()
        least = -math.inf
        for index in [self._coherence.opening, *_best_first(scores)]:
            if scores.sentences[index] < least:
                break
            text = self._document.sentences[index].text
            if text not in seen and (chain := self._with_support(index, room, set())):
                seen.add(text)
                found |= chain
                if len(seen) == self._limits.sentences + 1:
                    least = HOPELESS_SHARE * scores.sentences[index]
            if len(found) >= wanted:
                break
        return sorted(found)

    def _with_support(self, index: int, room: int, taken: set[int]) -> set[int]:
        """`taken`, the sentence and enough others to meet its needs; empty if they cannot fit."""
        chain = taken | {index}
        if len(chain) > room or self._size(chain) > self._limits.characters:
            return set()
        standing = self._coherence.standing(index)
        if standing.bar:
            return set()
        for need in standing.needs:
            if not need.is_met(chain):
                options = (self._with_support(at, room, chain) for at in need.any_of)
                if not (support := next(filter(None, options), None)):
                    return set()
                chain |= support
        return chain

    def _size(self, indices: set[int]) -> int:
        return sum(len(self._document.sentences[index].text) for index in indices)


class _ValidSets:
    """What makes a set of candidates valid. A set is an int with one bit for each candidate."""

    def __init__(
        self, document: Document, coherence: Coherence, candidates: list[int], limits: Limits
    ) -> None:
        bits = {index: 1 << place for place, index in enumerate(candidates)}
        clashes = dict(bits)
        for one, other in combinations(candidates, 2):
            if coherence.repeats(one, other) or coherence.splices(one, other):
                clashes[one] |= bits[other]
                clashes[other] |= bits[one]
        self._room = {0: limits.characters}
        self._candidates: list[tuple[int, int, list[int], int]] = []
        self._denials: list[tuple[int, int]] = []
        for index in candidates:
            needs = []
            for need in coherence.standing(index).needs:
                any_of = sum(bits.get(at, 0) for at in need.any_of)
                if need.lack is Lack.DENIAL:
                    self._denials.append((bits[index], any_of))
                else:
                    needs.append(any_of)
            size = len(document.sentences[index].text)
            self._candidates.append((bits[index], clashes[index], needs, size))

    def is_complete(self, members: int) -> bool:
        """Whether each claim has its denial. That needs the claim in turn, and so joins later."""
        return all(members & denial for claim, denial in self._denials if members & claim)

    def extensions(self, sets: list[int]) -> list[int]:
        """Every valid set that has one more member than one of these."""
        grown: dict[int, float] = {}
        for members in sets:
            room = self._room[members]
            for bit, clashes, needs, size in self._candidates:
                if members & clashes or size > room:
                    continue
                if not needs or all(members & need for need in needs):
                    grown[members | bit] = room - size
        self._room = grown
        return list(grown)
