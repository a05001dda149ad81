"""What is kept of an article to recognise it and its story, and how two of them are compared.

The thresholds were chosen on the tuning half of `benchmarks/stories.py`.
"""

import hashlib
import json
import math
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

PHRASE_SAMPLE = 96
_VOCABULARY_BITS = 4096

_COPY_SHARES_PHRASES = 0.7
_COPY_KEEPS_LENGTH = 0.3
_TEMPLATE_SHARES_PHRASES = 0.4
# One name or number may be a correction. Two describe another event.
_TEMPLATE_EXCHANGES_DETAILS = 2
_LEAST_NAMES_MENTIONED = 0.7
_LEAST_LIKENESS = 0.88

# The weights of terms by their hashes, the heaviest first.
Weights = dict[int, int]
_MAPPINGS = ("details", "terms", "lead_terms", "main_names")


@dataclass(frozen=True, kw_only=True)
class Signature:
    """Hashes and numbers only. No sentence of the article can be rebuilt from them.

    The lead is the headline and the first words of the text. The three sets of weights are empty
    if the corpus was too small to tell rare words from common ones.
    """

    addresses: list[int]
    text: int
    word_count: int
    # The lowest hashes of the three-word phrases, in the whole text and near its start.
    phrases: list[int]
    early_phrases: list[int]
    # The first names and numbers, each with a hash of the two words around it.
    details: dict[int, int]
    # The headline's names, and those of the text's first words that the article repeats.
    subjects: list[int]
    # A Bloom filter of the terms.
    vocabulary: int
    terms: Weights
    lead_terms: Weights
    main_names: Weights

    def mentions(self, term: int) -> bool:
        first, second, third = _places(term)
        bits = self.vocabulary
        return bool(bits >> first & 1 and bits >> second & 1 and bits >> third & 1)

    def to_bytes(self) -> bytes:
        fields = dict(vars(self))
        for name in _MAPPINGS:
            fields[name] = [list(fields[name]), list(fields[name].values())]
        return zlib.compress(json.dumps(fields, separators=(",", ":")).encode())

    @classmethod
    def from_bytes(cls, stored: bytes) -> Self:
        fields = json.loads(zlib.decompress(stored))
        for name in _MAPPINGS:
            fields[name] = dict(zip(*fields[name], strict=True))
        return cls(**fields)


def long_hash(text: str) -> int:
    """For what must never be confused, such as an address. It fits an integer of SQLite."""
    digest = hashlib.blake2b(text.encode(errors="replace"), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)


def vocabulary_of(terms: Iterable[int]) -> int:
    """A Bloom filter of 32-bit hashes. With 500 terms, it wrongly holds 3% of all others."""
    return sum(1 << place for place in {place for term in terms for place in _places(term)})


def _places(term: int) -> tuple[int, int, int]:
    return term % _VOCABULARY_BITS, (term >> 10) % _VOCABULARY_BITS, term >> 20


def is_same_article(one: Signature, other: Signature) -> bool:
    """Whether they share an address or their text, or one is a lightly edited copy."""
    if one.text == other.text or not set(one.addresses).isdisjoint(other.addresses):
        return True
    shorter, longer = sorted((one.word_count, other.word_count))
    return (
        shorter >= _COPY_KEEPS_LENGTH * longer
        and _shared_phrases(one, other) >= _COPY_SHARES_PHRASES
        and not _differ_in_facts(one, other)
    )


def story_likeness(one: Signature, other: Signature) -> float:
    """0 unless both tell the same story, and otherwise the higher the surer.

    Shared vocabulary is not enough, since any two fires have that. Each article must also
    mention much of what the other one leads with.
    """
    if not one.terms or not other.terms:
        return 0
    names = max(_mentioned(one.main_names, other), _mentioned(other.main_names, one))
    if names < _LEAST_NAMES_MENTIONED:
        return 0
    lead = min(_mentioned(one.lead_terms, other), _mentioned(other.lead_terms, one))
    likeness = lead + _cosine(one.terms, other.terms)
    if likeness < _LEAST_LIKENESS:
        return 0
    if _shared_phrases(one, other) >= _TEMPLATE_SHARES_PHRASES and _differ_in_facts(one, other):
        return 0
    return likeness


def _differ_in_facts(one: Signature, other: Signature) -> bool:
    """For two texts with much the same wording: whether they are one template, filled twice."""
    if not all(map(other.mentions, one.subjects)) and not all(map(one.mentions, other.subjects)):
        return True
    ours, theirs = one.details, other.details
    our_places = {place for detail, place in ours.items() if detail not in theirs}
    their_places = {place for detail, place in theirs.items() if detail not in ours}
    return len(our_places & their_places) >= _TEMPLATE_EXCHANGES_DETAILS


def _shared_phrases(one: Signature, other: Signature) -> float:
    """An estimate of how much of the shorter text the longer one holds."""
    # Two samples can be compared only up to the lower of their last hashes.
    ends = [each.phrases[-1] for each in (one, other) if len(each.phrases) == PHRASE_SAMPLE]
    end = min(ends, default=math.inf)
    ours = {phrase for phrase in one.phrases if phrase <= end}
    theirs = {phrase for phrase in other.phrases if phrase <= end}
    return len(ours & theirs) / max(1, min(len(ours), len(theirs)))


def _mentioned(weights: Weights, article: Signature) -> float:
    """The share of these terms that the article has, by squared weight."""
    found = sum(weight**2 for term, weight in weights.items() if article.mentions(term))
    return found / max(1, sum(weight**2 for weight in weights.values()))


def _cosine(ours: Weights, theirs: Weights) -> float:
    shared = sum(ours[term] * theirs[term] for term in ours.keys() & theirs.keys())
    return shared / math.hypot(*ours.values()) / math.hypot(*theirs.values())
