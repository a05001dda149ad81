"""The rolling corpus: term counts of recent documents, kept in buckets that expire whole."""

import hashlib
import threading
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import repeat
from typing import Protocol

import numpy as np

from tldrbot.clock import Clock, SystemClock
from tldrbot.summarizer.arguments import as_article, require_count
from tldrbot.summarizer.statistics import TermCounts
from tldrbot.summarizer.terms import count_terms
from tldrbot.values import Article

SECONDS_PER_DAY = 86_400


class Bucket(Protocol):
    """Documents of one language that arrived on one day, as `Window.day` numbers it."""

    @property
    def day(self) -> int: ...

    @property
    def documents(self) -> int: ...


@dataclass(frozen=True)
class Window:
    """When a bucket is full and when it expires. Each language has a window of its own."""

    days: int
    max_documents: int

    @staticmethod
    def day(now: float) -> int:
        """The number of the UTC day."""
        return int(now // SECONDS_PER_DAY)

    @property
    def bucket_documents(self) -> int:
        """Small enough that expiry by count drops a hundredth of the corpus at most."""
        return max(1, self.max_documents // 100)

    def first_day(self, now: float) -> int:
        """The oldest day that still counts. Today is one of the window's days."""
        return self.day(now) - self.days + 1

    def has_room(self, newest: Bucket, now: float) -> bool:
        """Whether a document that arrives now joins this bucket, rather than starting one."""
        return newest.day >= self.day(now) and newest.documents < self.bucket_documents

    def expired(self, oldest_first: Sequence[Bucket], now: float) -> int:
        """How many of a language's buckets, from the oldest on, have left the window."""
        documents = sum(bucket.documents for bucket in oldest_first)
        for index, bucket in enumerate(oldest_first):
            if bucket.day >= self.first_day(now) and documents <= self.max_documents:
                return index
            documents -= bucket.documents
        return len(oldest_first)


def fingerprint(paragraphs: Sequence[str]) -> str:
    """The same for the same text, however it is spaced, wrapped or capitalised."""
    text = "".join("".join(paragraphs).casefold().split())
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=16).hexdigest()


@dataclass
class _Tally:
    day: int = 0
    fingerprints: set[str] = field(default_factory=set)
    df: Counter[str] = field(default_factory=Counter)
    f: Counter[str] = field(default_factory=Counter)

    @property
    def documents(self) -> int:
        return len(self.fingerprints)

    def add(self, key: str, terms: Counter[str]) -> None:
        self.fingerprints.add(key)
        self.df.update(terms.keys())
        self.f.update(terms)

    def subtract(self, part: "_Tally") -> None:
        self.fingerprints -= part.fingerprints
        self.df.subtract(part.df)
        self.f.subtract(part.f)
        for term in part.df:
            if not self.df[term]:
                del self.df[term], self.f[term]


class Corpus:
    """Word statistics of recent documents, for each language. It keeps none of their text.

    A language keeps the documents of the last `window_days` UTC days, and at most
    `max_documents` of them. Several threads may use one corpus.
    """

    def __init__(
        self, *, window_days: int = 30, max_documents: int = 50_000, clock: Clock | None = None
    ) -> None:
        require_count("window_days", window_days)
        require_count("max_documents", max_documents)
        self._window = Window(window_days, max_documents)
        self._clock = clock or SystemClock()
        self._totals: dict[str, _Tally] = {}
        self._buckets: dict[str, list[_Tally]] = {}
        self._lock = threading.Lock()

    def add(self, text_or_article: str | Article, *, language: str | None = None) -> None:
        """Count a document, unless it has no words or the window already holds the same text."""
        article = as_article(text_or_article, language=language)
        terms = count_terms(article.paragraphs, article.language)
        if not terms:
            return
        key = fingerprint(article.paragraphs)
        with self._lock:
            now = self._clock.now()
            self._expire(now)
            total = self._totals.setdefault(article.language, _Tally())
            if key in total.fingerprints:
                return
            buckets = self._buckets.setdefault(article.language, [])
            if not buckets or not self._window.has_room(buckets[-1], now):
                buckets.append(_Tally(day=self._window.day(now)))
            buckets[-1].add(key, terms)
            total.add(key, terms)
            self._expire(now)

    def counts(self, language: str, terms: Sequence[str]) -> TermCounts:
        """The window's counts for these terms. The summarizer calls this; it is not public."""
        with self._lock:
            self._expire(self._clock.now())
            total = self._totals.get(language) or _Tally()
            return TermCounts(
                total.documents,
                np.fromiter(map(total.df.get, terms, repeat(0)), np.int64, len(terms)),
                np.fromiter(map(total.f.get, terms, repeat(0)), np.int64, len(terms)),
            )

    def _expire(self, now: float) -> None:
        for language, buckets in self._buckets.items():
            for _ in range(self._window.expired(buckets, now)):
                self._totals[language].subtract(buckets.pop(0))
