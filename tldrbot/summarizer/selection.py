"""Choosing sentences: the best-valued set that stands alone and fits."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tldrbot.summarizer.coherence import Coherence, Need
from tldrbot.summarizer.document import Document
from tldrbot.summarizer.scoring import Scores
from tldrbot.summarizer.statistics import Floats

# Measured on held-out parts of the training sets: a wider search finds nothing better.
SPARE_CANDIDATES = 7
BEAM = 24
MOST_CANDIDATES = 200
LONGEST_CHAIN = 4
# Shares of a set's value. ROUGE cannot see these faults, so they were set by reading summaries.
UNMET_WISH_COST = 0.04
WEAK_REFERENCE_COST = 0.03
GAP_COST = 0.08
NO_LEAD_COST = 0.0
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
    value_of = scores.set_value(candidates, min(limits.sentences, len(candidates)))
    beam = np.zeros((1, len(candidates)), dtype=np.float32)
    best, best_value = beam[0], 0.0
    for _ in range(limits.sentences):
        sets = rules.extensions(beam)
        if not len(sets):
            break
        values = value_of(sets) * rules.readability(sets)
        beam = sets[np.argsort(-values, kind="stable")[:BEAM]]
        best_value *= 1 - SHORTFALL_COST
        if values.max() > best_value:
            best, best_value = beam[0], values.max()
    return [candidates[place] for place in best.nonzero()[0]]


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
        for index in [self._coherence.lead, *_best_first(scores)]:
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
            if chain.isdisjoint(need.any_of):
                options = (self._with_support(at, room - len(chain)) for at in need.any_of)
                if not (support := next(filter(None, options), None)):
                    return set()
                chain |= support
        return chain if self._size(chain) <= self._limits.characters else set()

    def _size(self, indices: set[int]) -> int:
        return sum(len(self._document.sentences[index].text) for index in indices)


class _Rules:
    """The rules over sets of candidates. A set is a row with 1 under each of its members."""

    def __init__(
        self, document: Document, coherence: Coherence, candidates: list[int], limits: Limits
    ) -> None:
        self._candidates = candidates
        self._room = limits.characters
        self._sizes = np.array([len(document.sentences[at].text) for at in candidates])
        self._clashes = np.eye(len(candidates), dtype=np.float32)
        for row, one in enumerate(candidates):
            for column, other in enumerate(candidates[:row]):
                if coherence.repeats(one, other):
                    self._clashes[row, column] = self._clashes[column, row] = 1
        standings = [coherence.standing(at) for at in candidates]
        self._needs = self._table([standing.needs for standing in standings])
        self._wishes = self._table([standing.wishes for standing in standings])
        self._follows = (np.subtract.outer(candidates, candidates) == -1).astype(np.float32)
        gap = 0 if document.lexicon.complete else GAP_COST
        self._gap_costs = np.array(
            [
                0 if at == coherence.lead else gap + WEAK_REFERENCE_COST * standing.weak_references
                for at, standing in zip(candidates, standings, strict=True)
            ]
        )
        self._is_opening = np.array([at <= coherence.lead for at in candidates])

    def extensions(self, sets: Floats) -> Floats:
        """Every valid set that has one more member than one of these."""
        meets, owners = self._needs
        blocked = (sets @ self._clashes + (sets @ meets == 0) @ owners) > 0
        fits = (sets @ self._sizes)[:, None] + self._sizes <= self._room
        rows, added = (fits & ~blocked).nonzero()
        grown = sets[rows]
        grown[np.arange(len(rows)), added] = 1
        keys = np.packbits(grown > 0, axis=1)
        return grown[np.unique(keys.view(f"V{keys.shape[1]}"), return_index=True)[1]]

    def readability(self, sets: Floats) -> Floats:
        """What is left of each set's value after the costs of its lesser faults."""
        meets, owners = self._wishes
        unmet = (((sets @ meets == 0) @ owners > 0) * sets).sum(axis=1)
        gaps = (sets * (sets @ self._follows == 0)) @ self._gap_costs
        return np.exp(
            -UNMET_WISH_COST * unmet - gaps - NO_LEAD_COST * (sets @ self._is_opening == 0)
        )

    def _table(self, by_candidate: Sequence[Sequence[Need]]) -> tuple[Floats, Floats]:
        """Which candidates meet each need, and which candidate has it."""
        owned = [(place, need) for place, needs in enumerate(by_candidate) for need in needs]
        meets = np.zeros((len(self._candidates), len(owned)), dtype=np.float32)
        owners = np.zeros_like(meets)
        for column, (place, need) in enumerate(owned):
            meets[:, column] = [at in need.any_of for at in self._candidates]
            owners[place, column] = 1
        return meets, owners.T
