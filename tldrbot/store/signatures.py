"""What is kept of an article to recognise it and its story, and how two are compared."""

import hashlib
import json
import math
import zlib
from dataclasses import asdict, dataclass
from typing import Self

PHRASE_SAMPLE = 96
_LEAST_SHARED_PHRASES = 0.7
_LEAST_LENGTH_SHARE = 0.3
_LEAST_LIKENESS = 0.3


@dataclass(frozen=True, kw_only=True)
class Signature:
    """Hashes and numbers only. No sentence of the article can be rebuilt from them."""

    addresses: list[int]
    text: int
    length: int
    # The lowest hashes of the text's three-word phrases, and of those in its opening.
    phrases: list[int]
    opening_phrases: list[int]
    # The first names and numbers, each with a hash of the words around it.
    details: list[tuple[int, int]]
    # The most telling terms and their weights, the heaviest first. Empty if the corpus was small.
    terms: list[tuple[int, int]]

    def to_bytes(self) -> bytes:
        return zlib.compress(json.dumps(asdict(self), separators=(",", ":")).encode())

    @classmethod
    def from_bytes(cls, stored: bytes) -> Self:
        return cls(**json.loads(zlib.decompress(stored)))


def long_hash(text: str) -> int:
    """For what must never be confused, such as an address. It fits an integer of SQLite."""
    digest = hashlib.blake2b(text.encode(errors="replace"), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)


def is_same_article(one: Signature, other: Signature) -> bool:
    if one.text == other.text or not set(one.addresses).isdisjoint(other.addresses):
        return True
    shorter, longer = sorted((one.length, other.length))
    return (
        shorter >= _LEAST_LENGTH_SHARE * longer
        and _shared_phrases(one, other) >= _LEAST_SHARED_PHRASES
        and _exchanged_details(one, other) < 2
    )


def story_likeness(one: Signature, other: Signature) -> float:
    """Above 0 if both tell the same story, and the higher the surer."""
    if not one.terms or not other.terms or _exchanged_details(one, other) >= 3:
        return 0
    weights, other_weights = dict(one.terms), dict(other.terms)
    shared = sum(weights[term] * other_weights[term] for term in weights.keys() & other_weights)
    cosine = shared / math.hypot(*weights.values()) / math.hypot(*other_weights.values())
    return cosine if cosine >= _LEAST_LIKENESS else 0


def _shared_phrases(one: Signature, other: Signature) -> float:
    """An estimate of how much of the shorter text the longer one holds."""
    # The samples can be compared only up to the lower of their last hashes.
    full = [each.phrases[-1] for each in (one, other) if len(each.phrases) == PHRASE_SAMPLE]
    highest = min(full, default=math.inf)
    ours, theirs = ({p for p in each.phrases if p <= highest} for each in (one, other))
    return len(ours & theirs) / max(1, min(len(ours), len(theirs)))


def _exchanged_details(one: Signature, other: Signature) -> int:
    """In how many places the same words surround another name or number, as in a template."""
    ours, theirs = dict(one.details), dict(other.details)
    return len(
        {place for detail, place in ours.items() if detail not in theirs}
        & {place for detail, place in theirs.items() if detail not in ours}
    )
