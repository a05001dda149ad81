"""The signatures of a forum's posts, and the search for those with the same article or story.

Each signature is indexed under a few keys. A search compares only the posts that share most
keys, so neither its time nor its memory depends on how many posts are remembered.
"""

import heapq
import json
import math
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from sqlite3 import Row

from tldrbot.store.database import Database
from tldrbot.store.signatures import Signature, is_same_article, long_hash, story_likeness

__all__ = ["STORY_SECONDS", "Signature", "StoryRecords", "forget_old_stories"]

STORY_SECONDS = 3 * 86_400
_INDEXED_TERMS = 16
# A phrase or term that more posts have says little, so only the newest of them are looked at.
_POSTS_PER_KEY = 60
_COMPARED = 8
_FORGOTTEN_AT_ONCE = 200


@dataclass(frozen=True, kw_only=True)
class _Record:
    id: int
    forum: str
    post_id: str
    community: str
    created: float
    signature: Signature

    @classmethod
    def of(cls, row: Row) -> "_Record":
        columns = dict(row)
        return cls(signature=Signature.from_bytes(columns.pop("signature")), **columns)

    def exact_keys(self) -> list[int]:
        hashes = [self.signature.text, *self.signature.addresses]
        return _keys(self.forum, self.community, hashes)

    def phrase_keys(self) -> list[int]:
        return _keys(self.forum, self.community, self.signature.early_phrases)

    def term_keys(self) -> list[int]:
        return _keys(self.forum, self.community, list(self.signature.terms)[:_INDEXED_TERMS])

    def index_rows(self) -> list[tuple[int, float, int]]:
        keys = {*self.exact_keys(), *self.phrase_keys(), *self.term_keys()}
        return [(key, self.created, self.id) for key in keys]


class StoryRecords:
    """A search never leaves the post's community, and finds nothing for an unknown post."""

    def __init__(self, database: Database, forum: str) -> None:
        self._database = database
        self._forum = forum

    def remember(
        self, post_id: str, *, community: str, created: float, signature: Signature
    ) -> None:
        """Keep the post's signature, in place of any earlier one."""
        with self._database.transaction() as connection:
            self.forget(post_id)
            connection.execute(
                "INSERT INTO stories (forum, post_id, community, created, signature)"
                " VALUES (?, ?, ?, ?, ?)",
                [self._forum, post_id, community, created, signature.to_bytes()],
            )
            (row,) = connection.execute("SELECT * FROM stories WHERE id = last_insert_rowid()")
            connection.executemany(
                "INSERT INTO story_keys VALUES (?, ?, ?)", _Record.of(row).index_rows()
            )

    def forget(self, post_id: str) -> None:
        with self._database.transaction():
            if record := self._record(post_id):
                _delete(self._database, record)

    def at_address(self, community: str, keys: Collection[str]) -> list[str]:
        """The posts whose article has one of these story keys, the oldest first."""
        found = self._with_any(_keys(self._forum, community, map(long_hash, keys)))
        return [row["post_id"] for row in found]

    def same_article(self, post_id: str) -> list[str]:
        """The other posts with the same address, text or a light edit of it, the oldest first."""
        record = self._record(post_id)
        if record is None:
            return []
        found = {(row["created"], row["post_id"]) for row in self._with_any(record.exact_keys())}
        found |= {
            (other.created, other.post_id)
            for other in self._sharing_most(record.phrase_keys(), near=record, seconds=math.inf)
            if is_same_article(record.signature, other.signature)
        }
        return [other for _, other in sorted(found) if other != post_id]

    def same_story(self, post_id: str) -> list[str]:
        """The posts within three days with another article on this story, the surest first."""
        record = self._record(post_id)
        if record is None:
            return []
        scored = [
            (-likeness, other.created, other.post_id)
            for other in self._sharing_most(record.term_keys(), near=record, seconds=STORY_SECONDS)
            if (likeness := story_likeness(record.signature, other.signature))
            and not is_same_article(record.signature, other.signature)
        ]
        return [other for _, _, other in sorted(scored)]

    def _record(self, post_id: str) -> _Record | None:
        rows = self._database.query(
            "SELECT * FROM stories WHERE forum = ? AND post_id = ?", [self._forum, post_id]
        )
        return _Record.of(rows[0]) if rows else None

    def _with_any(self, keys: list[int]) -> list[Row]:
        return self._database.query(
            """SELECT post_id, created FROM stories WHERE id IN (
                SELECT story FROM story_keys WHERE key IN (SELECT value FROM json_each(?))
            ) ORDER BY created, post_id""",
            [json.dumps(keys)],
        )

    def _sharing_most(self, keys: list[int], *, near: _Record, seconds: float) -> list[_Record]:
        """The posts that share most of these keys, and at least two. A rare key counts more."""
        votes: defaultdict[int, float] = defaultdict(float)
        for key in keys:
            ((found,),) = self._database.query(
                """SELECT json_group_array(story) FROM (
                    SELECT story FROM story_keys WHERE key = ? AND created BETWEEN ? AND ?
                    AND story != ? ORDER BY created DESC LIMIT ?
                )""",
                [key, near.created - seconds, near.created + seconds, near.id, _POSTS_PER_KEY],
            )
            stories = json.loads(found)
            for story in stories:
                votes[story] += 1 + 1 / len(stories)
        # One key gives at most 2.
        best = heapq.nlargest(_COMPARED, (s for s in votes if votes[s] > 2), key=votes.__getitem__)
        rows = self._database.query(
            "SELECT * FROM stories WHERE id IN (SELECT value FROM json_each(?))", [json.dumps(best)]
        )
        return [_Record.of(row) for row in rows]


def forget_old_stories(database: Database, before: float) -> None:
    """Forget the posts published before that time, in batches so that other writers get a turn."""
    query = f"SELECT * FROM stories WHERE created < ? LIMIT {_FORGOTTEN_AT_ONCE}"
    while database.query(query, [before]):
        with database.transaction():
            for row in database.query(query, [before]):
                _delete(database, _Record.of(row))


def _delete(database: Database, record: _Record) -> None:
    with database.transaction() as connection:
        connection.executemany(
            "DELETE FROM story_keys WHERE key = ? AND created = ? AND story = ?",
            record.index_rows(),
        )
        connection.execute("DELETE FROM stories WHERE id = ?", [record.id])


def _keys(forum: str, community: str, hashes: Iterable[int]) -> list[int]:
    scope = long_hash(f"{forum} {community}")
    return [scope ^ each for each in hashes]
