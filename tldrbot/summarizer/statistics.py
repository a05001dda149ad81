"""What a corpus knows about terms, after Church and Gale (1995). Logarithms are to base 2.

Every statistic is 0 for a term that the corpus has not seen.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

# Named for the reader: numpy's stubs lose the element type in most arithmetic.
Floats = NDArray[Any]
Integers = NDArray[Any]
Flags = NDArray[Any]


@dataclass(frozen=True)
class TermCounts:
    """Of `documents`, how many hold each term (`df`), and how often it occurs in all (`f`)."""

    documents: int
    df: Integers
    f: Integers

    def including(self, tf: Integers) -> "TermCounts":
        """The counts with one more document, which holds each term `tf` times."""
        return TermCounts(self.documents + 1, self.df + (tf > 0), self.f + tf)


@runtime_checkable
class Background(Protocol):
    """A corpus, as the summarizer sees it."""

    def counts(self, language: str, terms: Sequence[str]) -> TermCounts:
        """The counts of these terms, in their order, all taken at one moment."""


def idf(counts: TermCounts) -> Floats:
    """How rare a term is: -log(df / D)."""
    return _where_seen(counts, np.log2(max(counts.documents, 1) / np.maximum(counts.df, 1)))


def predicted_idf(counts: TermCounts) -> Floats:
    """The IDF that a term would have if its uses fell at random: -log(1 - exp(-f / D))."""
    rate = np.maximum(counts.f, 1) / max(counts.documents, 1)
    return _where_seen(counts, -np.log2(-np.expm1(-rate)))


def residual_idf(counts: TermCounts) -> Floats:
    """How much a term bunches into few documents."""
    return idf(counts) - predicted_idf(counts)


def k_mixture_beta(counts: TermCounts) -> Floats:
    """Further uses of a term in each document that has it: (f / D) * 2^IDF - 1."""
    return _where_seen(counts, (counts.f - counts.df) / np.maximum(counts.df, 1))


def k_mixture_alpha(counts: TermCounts) -> Floats:
    """(f / D) / beta. It is not a number for a term that is seen but never repeats (beta = 0)."""
    beta = k_mixture_beta(counts)
    rate = counts.f / max(counts.documents, 1)
    return _where_seen(counts, rate / np.where(beta > 0, beta, np.nan))


def _where_seen(counts: TermCounts, values: Floats) -> Floats:
    return np.where(counts.df > 0, values, 0.0)
