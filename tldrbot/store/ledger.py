"""One forum's entries and withdrawals, as the bot works through them."""

import json
from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import Any

from tldrbot.clock import Clock
from tldrbot.store.database import Database
from tldrbot.store.entries import Entry, State, as_columns
from tldrbot.store.rows import put_row

_KEY = "forum = :forum AND post_id = :post_id AND summons_id = :summons_id"


class Ledger:
    def __init__(self, database: Database, forum: str, clock: Clock) -> None:
        self._database = database
        self._forum = forum
        self._clock = clock

    def add(self, entry: Entry) -> None:
        put_row(self._database, "entries", as_columns(vars(entry)))

    def update(self, entry: Entry, **changes: Any) -> Entry:
        """Only the named columns are written, so text that was erased meanwhile stays erased."""
        if "state" in changes:
            changes["updated_at"] = self._clock.now()
        key = {"forum": entry.forum, "post_id": entry.post_id, "summons_id": entry.summons_id}
        assignments = ", ".join(f"{name} = :{name}" for name in changes)
        self._database.execute(
            f"UPDATE entries SET {assignments} WHERE {_KEY}", as_columns(changes) | key
        )
        return replace(entry, **changes)

    def get(self, post_id: str, summons_id: str = "") -> Entry | None:
        found = self._select("post_id = ? AND summons_id = ?", post_id, summons_id)
        return found[0] if found else None

    def thread(self, post_id: str) -> list[Entry]:
        """The post's own entry and those of its summonses, oldest first."""
        return sorted(self._select("post_id = ?", post_id), key=lambda entry: entry.created)

    def reasons(self, post_ids: Iterable[str]) -> dict[str, str]:
        """The recorded reason, perhaps empty, of each of these posts that has its own entry."""
        rows = self._database.query(
            "SELECT post_id, reason FROM entries WHERE forum = ? AND summons_id = ''"
            " AND post_id IN (SELECT value FROM json_each(?))",
            (self._forum, json.dumps(list(post_ids))),
        )
        return {row["post_id"]: row["reason"] for row in rows}

    def communities_with(self, state: State) -> list[str]:
        rows = self._database.query(
            "SELECT DISTINCT community FROM entries WHERE forum = ? AND state = ?",
            (self._forum, state),
        )
        return [row["community"] for row in rows]

    def due(self, state: State, community: str, *, by: float, limit: int) -> list[Entry]:
        """Oldest first, but any that were put off come last."""
        return self._select(
            "state = ? AND community = ? AND due_at <= ? ORDER BY due_at, created LIMIT ?",
            *(state, community, by, limit),
        )

    def stale(self, state: State, community: str, *, posts: float, summonses: float) -> list[Entry]:
        """Entries from before the given times, and those whose text has been erased."""
        return self._select(
            "state = ? AND community = ?"
            " AND (created < iif(summons_id = '', ?, ?) OR post IS NULL)",
            *(state, community, posts, summonses),
        )

    def awaits_work(self, community: str, *, since: float) -> bool:
        """Whether a summons, or a post created after `since`, is queued there."""
        return bool(
            self._select(
                "state IN (?, ?) AND community = ? AND (created >= ? OR summons_id != '') LIMIT 1",
                *(State.WAITING, State.READY, community, since),
            )
        )

    def requeue_readings(self) -> None:
        """Readings live in memory, so those of an earlier run are gone."""
        self._database.execute(
            "UPDATE entries SET state = ? WHERE forum = ? AND state = ?",
            (State.WAITING, self._forum, State.READING),
        )

    def count_sent(self, community: str, *, since: float) -> int:
        return self._count("community = ? AND sent_at > ?", community, since)

    def count_summonses(self, asker: str, *, since: float) -> int:
        return self._count("asker = ? AND asker != '' AND seen_at > ?", asker, since)

    def least_checked(
        self, communities: Collection[str], *, sent_since: float, limit: int
    ) -> list[Entry]:
        """Standing comments, first those whose last check is longest ago for their age."""
        return self._select(
            "community IN (SELECT value FROM json_each(?)) AND sent_at > ? AND +state = ?"
            " AND comment_id IS NOT NULL"
            " ORDER BY (? - max(checked_at, sent_at)) / (? - sent_at + 600) DESC LIMIT ?",
            *(json.dumps(list(communities)), sent_since, State.REPLIED),
            *(self._clock.now(), self._clock.now(), limit),
        )

    def withdraw(self, post_id: str, reason: str, *, delete: bool) -> None:
        """Bar the post from ever getting a summary again."""
        self._database.execute(
            "INSERT INTO withdrawals VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE"
            " SET reason = excluded.reason, deleting_until = excluded.deleting_until"
            " WHERE excluded.deleting_until IS NOT NULL",
            (self._forum, post_id, reason, self._clock.now() if delete else None),
        )

    def withdrawal(self, post_id: str) -> str | None:
        rows = self._database.query(
            "SELECT reason FROM withdrawals WHERE forum = ? AND post_id = ?", (self._forum, post_id)
        )
        return rows[0]["reason"] if rows else None

    def to_delete(self, *, by: float) -> list[Entry]:
        # CROSS JOIN makes SQLite start from the few withdrawals.
        rows = self._database.query(
            "SELECT entries.* FROM withdrawals CROSS JOIN entries USING (forum, post_id)"
            " WHERE forum = ? AND +state = ? AND comment_id IS NOT NULL AND due_at <= ?"
            " AND deleting_until IS NOT NULL AND (is_summary OR sent_at <= deleting_until)",
            (self._forum, State.REPLIED, by),
        )
        return [Entry.from_row(row) for row in rows]

    def _select(self, clauses: str, *parameters: object) -> list[Entry]:
        sql = f"SELECT * FROM entries WHERE forum = ? AND {clauses}"
        return [
            Entry.from_row(row) for row in self._database.query(sql, (self._forum, *parameters))
        ]

    def _count(self, condition: str, *parameters: object) -> int:
        sql = f"SELECT count(*) FROM entries WHERE forum = ? AND {condition}"
        return int(self._database.query(sql, (self._forum, *parameters))[0][0])
