"""The rolling corpus in SQLite. Nothing is held in memory, so several processes can share it.

A document is written only to its language's open bucket, which is small, and a bucket joins the
totals when the next one opens. Adding to the totals directly would rewrite a page of the file
for nearly every word. A term's count is therefore its total plus its count in the open bucket.
"""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import islice
from sqlite3 import Row

import numpy as np

from tldrbot.clock import Clock
from tldrbot.store.database import Database
from tldrbot.summarizer.corpus import Window, fingerprint
from tldrbot.summarizer.statistics import TermCounts
from tldrbot.summarizer.terms import count_terms
from tldrbot.values import Article

_BATCH = 50
_EPOCH = date(1970, 1, 1)
_OPEN = "(SELECT max(id) FROM corpus_buckets WHERE language = :language)"
_DOCUMENTS = "(SELECT sum(documents) FROM corpus_buckets WHERE language = :language)"
# One statement, so that it sees one moment even while another process writes.
_COUNTS_OF_WANTED = f"""
    SELECT wanted.term, ifnull({_DOCUMENTS}, 0) AS documents,
        ifnull(total.df, 0) + ifnull(recent.df, 0) AS df,
        ifnull(total.f, 0) + ifnull(recent.f, 0) AS f
    FROM wanted
    LEFT JOIN corpus_totals AS total ON total.language = :language AND total.term = wanted.term
    LEFT JOIN corpus_bucket_terms AS recent ON recent.bucket = {_OPEN} AND recent.term = wanted.term
"""
_SIZES = """
    SELECT *,
        (SELECT count(*) FROM corpus_totals WHERE language = kept.language)
        + (SELECT count(*) FROM corpus_bucket_terms AS recent WHERE bucket = open AND NOT EXISTS (
            SELECT 1 FROM corpus_totals WHERE language = kept.language AND term = recent.term
        )) AS terms
    FROM (
        SELECT language, sum(documents) AS documents, min(day) AS oldest, max(day) AS newest,
            max(id) AS open
        FROM corpus_buckets GROUP BY language
    ) AS kept
    ORDER BY documents DESC, language
"""
_ADD_COUNTS = "DO UPDATE SET df = df + excluded.df, f = f + excluded.f"


@dataclass(frozen=True, kw_only=True)
class CorpusSize:
    """`oldest` and `newest` are the UTC days on which documents were counted."""

    documents: int
    terms: int
    oldest: date
    newest: date


@dataclass(frozen=True)
class _Bucket:
    id: int
    day: int
    documents: int


@dataclass(frozen=True)
class Digest:
    language: str
    terms: Counter[str]
    hashes: list[int]


class StoredCorpus:
    """Only adding and expiring write, so the rest works on a read-only database."""

    def __init__(self, database: Database, *, window: Window, clock: Clock) -> None:
        self._database = database
        self._window = window
        self._clock = clock

    def add(self, article: Article, *, keys: Iterable[str] = ()) -> bool:
        """Count an article, unless it has no words or the window holds its text or a key."""
        return self.record(digest_of(article, keys))

    def add_all(self, articles: Iterable[tuple[Article, Iterable[str]]]) -> Iterator[bool]:
        """`add` for many articles and their keys, with one commit for each batch."""
        digests = (digest_of(article, keys) for article, keys in articles)
        # A batch is digested before the lock is taken, which gives other writers their turn.
        while batch := list(islice(digests, _BATCH)):
            with self._database.transaction():
                added = [self.record(digest) for digest in batch]
            yield from added

    def expire(self) -> None:
        """Drop what has left the window, a bucket at a time so that other writers get a turn."""
        for (language,) in self._database.query("SELECT DISTINCT language FROM corpus_buckets"):
            self._expire(language, self._clock.now())

    def counts(self, language: str, terms: Sequence[str]) -> TermCounts:
        """The counts of these terms, in their order, all taken at one moment."""
        # The empty term is in no corpus. It brings the number of documents if no other is asked.
        rows = self._database.query(
            "WITH wanted (place, term) AS (SELECT key, value FROM json_each(:terms))"
            f" {_COUNTS_OF_WANTED} ORDER BY place",
            {"language": language, "terms": json.dumps(["", *terms])},
        )
        return _term_counts(rows[0]["documents"], rows[1:])

    def frequent_terms(self, language: str, *, limit: int) -> tuple[list[str], TermCounts]:
        """The terms that occur most often, the commonest first, and their counts."""
        rows = self._database.query(
            f"""WITH wanted AS (
                SELECT term FROM corpus_bucket_terms WHERE bucket = {_OPEN}
                UNION SELECT * FROM (
                    SELECT term FROM corpus_totals WHERE language = :language
                    ORDER BY f DESC, term LIMIT :limit
                )
            ) {_COUNTS_OF_WANTED} ORDER BY f DESC, wanted.term LIMIT :limit""",
            {"language": language, "limit": limit},
        )
        documents = rows[0]["documents"] if rows else 0
        return [row["term"] for row in rows], _term_counts(documents, rows)

    def sizes(self) -> dict[str, CorpusSize]:
        """By language, the largest first."""
        return {
            row["language"]: CorpusSize(
                documents=row["documents"],
                terms=row["terms"],
                oldest=_EPOCH + timedelta(days=row["oldest"]),
                newest=_EPOCH + timedelta(days=row["newest"]),
            )
            for row in self._database.query(_SIZES)
        }

    def record(self, digest: Digest) -> bool:
        if not digest.terms:
            return False
        with self._database.transaction() as connection:
            now = self._clock.now()
            self._expire_by_age(now)
            known = self._bucket_holding(digest.hashes)
            bucket = known or self._count(digest.language, digest.terms, now)
            # Also for a repeat: its text may be edited before its new link is posted again.
            connection.executemany(
                "INSERT OR IGNORE INTO corpus_stories VALUES (?, ?)",
                [(story, bucket) for story in digest.hashes],
            )
            self._expire(digest.language, now)
        return known is None

    def _bucket_holding(self, hashes: Sequence[int]) -> int | None:
        rows = self._database.query(
            "SELECT bucket FROM corpus_stories WHERE hash IN (SELECT value FROM json_each(?))",
            [json.dumps(hashes)],
        )
        return int(rows[0]["bucket"]) if rows else None

    def _count(self, language: str, terms: Counter[str], now: float) -> int:
        bucket = self._bucket_with_room(language, now)
        # `WHERE true` keeps SQLite from reading the next ON as part of a join.
        self._database.execute(
            "INSERT INTO corpus_bucket_terms SELECT ?, key, 1, value FROM json_each(?)"
            f" WHERE true ON CONFLICT (bucket, term) {_ADD_COUNTS}",
            [bucket, json.dumps(terms, sort_keys=True)],
        )
        self._database.execute(
            "UPDATE corpus_buckets SET documents = documents + 1 WHERE id = ?", [bucket]
        )
        return bucket

    def _bucket_with_room(self, language: str, now: float) -> int:
        if buckets := self._buckets(language):
            if self._window.has_room(buckets[-1], now):
                return buckets[-1].id
            self._change_totals(language, buckets[-1], sign=1)
        self._database.execute(
            "INSERT INTO corpus_buckets (language, day) VALUES (?, ?)",
            [language, self._window.day(now)],
        )
        return self._buckets(language)[-1].id

    def _buckets(self, language: str) -> list[_Bucket]:
        rows = self._database.query(
            "SELECT id, day, documents FROM corpus_buckets WHERE language = ? ORDER BY id",
            [language],
        )
        return [_Bucket(*row) for row in rows]

    def _expire_by_age(self, now: float) -> None:
        for (language,) in self._database.query(
            "SELECT DISTINCT language FROM corpus_buckets WHERE day < ?",
            [self._window.first_day(now)],
        ):
            self._expire(language, now)

    def _expire(self, language: str, now: float) -> None:
        while True:
            with self._database.transaction():
                buckets = self._buckets(language)
                if not self._window.expired(buckets, now):
                    return
                if len(buckets) > 1:
                    self._subtract(language, buckets[0])
                self._delete(buckets[0])

    def _subtract(self, language: str, bucket: _Bucket) -> None:
        self._change_totals(language, bucket, sign=-1)
        self._database.execute(
            "DELETE FROM corpus_totals WHERE language = ? AND df = 0"
            " AND term IN (SELECT term FROM corpus_bucket_terms WHERE bucket = ?)",
            [language, bucket.id],
        )

    def _change_totals(self, language: str, bucket: _Bucket, *, sign: int) -> None:
        self._database.execute(
            "INSERT INTO corpus_totals SELECT :language, term, :sign * df, :sign * f"
            " FROM corpus_bucket_terms WHERE bucket = :bucket"
            f" ON CONFLICT (language, term) {_ADD_COUNTS}",
            {"language": language, "bucket": bucket.id, "sign": sign},
        )

    def _delete(self, bucket: _Bucket) -> None:
        self._database.execute("DELETE FROM corpus_bucket_terms WHERE bucket = ?", [bucket.id])
        self._database.execute("DELETE FROM corpus_stories WHERE bucket = ?", [bucket.id])
        self._database.execute("DELETE FROM corpus_buckets WHERE id = ?", [bucket.id])


def digest_of(article: Article, keys: Iterable[str]) -> Digest:
    hashes = [_hash(name) for name in (fingerprint(article.paragraphs), *keys)]
    return Digest(article.language, count_terms(article.paragraphs, article.language), hashes)


def _hash(name: str) -> int:
    digest = hashlib.blake2b(name.encode(errors="replace"), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)


def _term_counts(documents: int, rows: Sequence[Row]) -> TermCounts:
    df = np.array([row["df"] for row in rows], dtype=np.int64)
    f = np.array([row["f"] for row in rows], dtype=np.int64)
    return TermCounts(documents, df, f)
