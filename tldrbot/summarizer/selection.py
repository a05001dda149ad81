"""Choosing sentences: the best-valued set that stands alone and fits."""

import math
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from tldrbot.summarizer.ranking.scoring import Scores
from tldrbot.summarizer.standalone.coherence import Coherence
from tldrbot.summarizer.statistics import Floats
from tldrbot.summarizer.text.document import Document
from tldrbot.summarizer.text.lexicon import Lexicon

# On held-out training articles, 4 spare candidates lose 0.1 of ROUGE-1 and 14 gain under 0.1.
SPARE_CANDIDATES = 7
BEAM = 40
MOST_CANDIDATES = 200
LONGEST_CHAIN = 4
# Shares of a set's value. ROUGE cannot see these faults, so they were set by reading summaries.
NAME_COST = 0.12
NOUN_COST = 0.08
THIN_COST = 0.05
VERBLESS_COST = 0.7
HINT_COST = 0.03
GAP_COST_WITH_SHORT_LISTS = 0.04
GAP_COST_WITHOUT_LISTS = 0.1
NO_OPENING_COST = 0.06
# A smaller set than was asked for must be better by this much for each sentence that it lacks.
SHORTFALL_COST = 0.2


@dataclass(frozen=True)
class Limits:
    sentences: int
    characters: float


def take_best(document: Document, scores: Scores, limits: Limits) -> list[int]:
    """The highest scores that fit, with no other rule."""
    chosen: list[int] = []
    room = limits.characters
    for index in _best_first(scores):
        size = len(document.sentences[index].text)
        if document.lengths[index] and size <= room and len(chosen) < limits.sentences:
            chosen.append(index)
            room -= size
    return sorted(chosen)


def take_standalone(
    document: Document, scores: Scores, coherence: Coherence, limits: Limits
) -> list[int]:
    """A beam search that grows sets by one sentence at a time, keeping every set valid."""
    candidates = _Shortlist(document, coherence, limits).best(scores)
    if not candidates:
        return []
    rules = _Rules(document, coherence, candidates, limits)
    size = min(limits.sentences, len(candidates))
    value_of = scores.set_value(candidates, size)
    sets: list[int] = []
    level = [0]
    for members in range(1, size + 1):
        level = rules.extensions(level)
        if len(level) > BEAM and members < size:
            values = value_of(_as_rows(level, len(candidates)))
            level = [level[at] for at in np.argsort(-values, kind="stable")[:BEAM]]
        sets += level
    rows = _as_rows(sets, len(candidates))
    values = value_of(rows) * (1 - SHORTFALL_COST) ** (size - rows.sum(axis=1))
    best: list[int] = []
    best_value = -1.0
    for at in np.argsort(-values, kind="stable"):
        if values[at] <= best_value:
            break
        chosen = [index for place, index in enumerate(candidates) if sets[at] >> place & 1]
        if (value := values[at] * _readability(chosen, document, coherence)) > best_value:
            best, best_value = chosen, value
    return best


def _readability(chosen: list[int], document: Document, coherence: Coherence) -> float:
    """The share of a set's value that is left after the costs of its lesser faults."""
    cost = NO_OPENING_COST * (chosen[0] > coherence.opening)
    cost += VERBLESS_COST * any(coherence.doubts(index).lacks_verb for index in chosen)
    for index in chosen:
        doubts = coherence.doubts(index)
        cost += THIN_COST * doubts.is_thin
        if index == coherence.lead:
            continue
        cost += NAME_COST * any(not need.is_met(chosen) for need in doubts.names)
        cost += NOUN_COST * any(not need.is_met(chosen) for need in doubts.nouns)
        if index - 1 not in chosen:
            cost += HINT_COST * doubts.hints + _gap_cost(document.lexicon)
    return math.exp(-cost)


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
        for index in [self._coherence.opening, *_best_first(scores)]:
            text = self._document.sentences[index].text
            if text not in seen and (chain := self._with_support(index, room)):
                seen.add(text)
                found |= chain
            if len(found) >= wanted:
                break
        return sorted(found)

    def _with_support(self, index: int, room: int) -> set[int]:
        """The sentence and enough others to meet its needs; empty if they cannot all fit."""
        if not room or self._size({index}) > self._limits.characters:
            return set()
        standing = self._coherence.standing(index)
        if standing.bar:
            return set()
        chain = {index}
        for need in standing.needs:
            if not need.is_met(chain):
                options = (self._with_support(at, room - len(chain)) for at in need.any_of)
                if not (support := next(filter(None, options), None)):
                    return set()
                chain |= support
        return chain if self._size(chain) <= self._limits.characters else set()

    def _size(self, indices: set[int]) -> int:
        return sum(len(self._document.sentences[index].text) for index in indices)


class _Rules:
    """What makes a set of candidates valid. A set is an int with one bit for each candidate."""

    def __init__(
        self, document: Document, coherence: Coherence, candidates: list[int], limits: Limits
    ) -> None:
        bits = {index: 1 << place for place, index in enumerate(candidates)}
        clashes = dict(bits)
        for one, other in combinations(candidates, 2):
            if coherence.repeats(one, other):
                clashes[one] |= bits[other]
                clashes[other] |= bits[one]
        self._room = {0: limits.characters}
        self._candidates = [
            (
                bits[index],
                clashes[index],
                [sum(bits.get(at, 0) for at in n.any_of) for n in coherence.standing(index).needs],
                len(document.sentences[index].text),
            )
            for index in candidates
        ]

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
