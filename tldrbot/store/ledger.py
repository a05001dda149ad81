"""One forum's entries, as the bot works through them."""

import json
from collections.abc import Collection, Iterable
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import Unpack

from tldrbot.clock import Clock
from tldrbot.store.database import Database
from tldrbot.store.entries import (
    TRANSITIONS,
    UNSENT_STATES,
    Changes,
    Entry,
    EntryKind,
    State,
    as_columns,
)
from tldrbot.store.reports import count_sent
from tldrbot.store.retention import ERASED_TEXT
from tldrbot.store.withdrawals import Withdrawals

_IN = "IN (SELECT value FROM json_each(?))"
_UNSENT = f"state IN {tuple(map(str, UNSENT_STATES))}"
_NO_DRAFT: Changes = {
    "reason": "",
    "by_forum": False,
    "repeat_of": "",
    "detail": "",
    "fault": "",
    "body": "",
    "related": "",
    "related_line": "",
    "final_url": "",
    "draft_id": "",
    "approved_at": None,
    "is_summary": False,
    "confidence": None,
    "chosen_by": "",
    "quoted": "",
    "failed_reads": 0,
    "is_screened": False,
    "retry_at": 0,
}


class Ledger:
    """With `only_post`, no other post's work is ever due."""

    def __init__(
        self, database: Database, forum: str, clock: Clock, *, only_post: str = ""
    ) -> None:
        self.withdrawals = Withdrawals(database, forum, clock)
        self._database = database
        self._forum = forum
        self._clock = clock
        self._only_post = only_post

    def transaction(self) -> AbstractContextManager[object]:
        return self._database.transaction()

    def add(
        self,
        post_id: str,
        summons_id: str = "",
        *,
        community: str,
        created: float,
        kind: EntryKind | None = None,
        state: State = State.WAITING,
        **fields: Unpack[Changes],
    ) -> Entry:
        """A new entry. A second one for the same post or summons is an error."""
        now = self._clock.now()
        entry = Entry(
            id=0,
            forum=self._forum,
            community=community,
            post_id=post_id,
            kind=kind or ("summons" if summons_id else "post"),
            summons_id=summons_id,
            state=state,
            created=created,
            seen_at=now,
            updated_at=now,
            **fields,
        )
        columns = as_columns({**vars(entry), "id": None})
        names, values = ", ".join(columns), ", ".join(f":{name}" for name in columns)
        with self._database.transaction() as connection:
            row = connection.execute(f"INSERT INTO entries ({names}) VALUES ({values})", columns)
        return replace(entry, id=row.lastrowid or 0)

    def move(
        self, entry: Entry, expected: State, state: State, **changes: Unpack[Changes]
    ) -> Entry | None:
        """Change an entry, unless another writer has changed its state or its draft meanwhile.

        Only the named columns are written. Text from the forum is stored only beside a post, since
        only such rows are swept, so an entry that was erased meanwhile gets no new text.
        """
        if state is not expected and state not in TRANSITIONS[expected]:
            raise ValueError(f"an entry cannot go from {expected} to {state}")
        updated_at = entry.updated_at if state is expected else self._clock.now()
        if state is State.REPLIED and state is not expected:
            # A reply is dated by its sending, however much later the bot learns that it arrived.
            updated_at = min(changes.get("sent_at", entry.sent_at) or updated_at, updated_at)
        columns = as_columns({**changes, "state": state, "updated_at": updated_at})
        assignments = (
            f"{name} = CASE WHEN post IS NULL THEN '' ELSE :{name} END"
            if name in ERASED_TEXT and not changes.get("post") and name != "post"
            else f"{name} = :{name}"
            for name in columns
        )
        changed = self._database.execute(
            f"UPDATE entries SET {', '.join(assignments)}"
            " WHERE id = :id AND state = :expected AND draft_id = :expected_draft",
            {**columns, "id": entry.id, "expected": expected, "expected_draft": entry.draft_id},
        )
        return replace(entry, state=state, updated_at=updated_at, **changes) if changed else None

    def note(self, entry: Entry, **changes: Unpack[Changes]) -> Entry | None:
        """`move`, to the state that the entry is in."""
        return self.move(entry, entry.state, entry.state, **changes)

    def start_over(self, entry: Entry, **changes: Unpack[Changes]) -> Entry | None:
        """Send an entry back to the start of the queue, without its draft."""
        return self.move(entry, entry.state, State.WAITING, **_NO_DRAFT | changes)

    def current(self, entry: Entry) -> Entry | None:
        return self._first("id = ?", entry.id)

    def get(self, post_id: str, summons_id: str = "") -> Entry | None:
        """The entry of the post itself, or of a summons under it."""
        condition = "post_id = ? AND summons_id = ? AND kind != 'correction'"
        return self._first(condition, post_id, summons_id)

    def thread(self, post_id: str) -> list[Entry]:
        """All the entries of a post, oldest first."""
        entries = self._select("post_id = ?", post_id)
        return sorted(entries, key=lambda entry: (entry.created, entry.id))

    def summary(self, post_id: str) -> Entry | None:
        """The entry whose comment is the post's standing summary."""
        return self._first("post_id = ? AND is_summary AND +state = 'replied'", post_id)

    def open_correction(self, post_id: str) -> Entry | None:
        return self._first(f"post_id = ? AND +kind = 'correction' AND +{_UNSENT}", post_id)

    def draft(self, draft_id: str) -> Entry | None:
        return self._first("draft_id = ? AND draft_id != ''", draft_id)

    def of_posts(self, post_ids: Iterable[str]) -> dict[str, Entry]:
        """The posts' own entries, by id."""
        found = self._select(f"kind = 'post' AND post_id {_IN}", json.dumps(list(post_ids)))
        return {entry.post_id: entry for entry in found}

    def with_same_source(self, entry: Entry) -> list[Entry]:
        """The community's entries for the same link or text, this one included."""
        condition = "source_hash = ? AND source_hash != '' AND +community = ?"
        return self._select(condition, entry.source_hash, entry.community)

    def unhashed(self) -> list[Entry]:
        """Entries of format 2, whose `source_hash` is worked out on reading but is not stored."""
        return self._select("source_hash = '' AND +post IS NOT NULL")

    def communities_with(self, state: State) -> list[str]:
        rows = self._database.query(
            "SELECT DISTINCT community FROM entries WHERE forum = ? AND state = ?",
            (self._forum, state),
        )
        return [row["community"] for row in rows]

    def in_state(self, state: State) -> list[Entry]:
        return self._select("state = ?", state)

    def due(
        self,
        state: State,
        community: str,
        *,
        by: float,
        limit: int,
        except_sites: Collection[str] = (),
        except_kinds: Collection[EntryKind],
    ) -> list[Entry]:
        """Oldest first, but any that were put off come last."""
        return self._queued(
            f"state = ? AND community = ? AND retry_at <= ? AND site NOT {_IN} AND kind NOT {_IN}",
            [state, community, by, json.dumps(list(except_sites)), json.dumps(list(except_kinds))],
            order="retry_at, created",
            limit=limit,
        )

    def unscreened(self, community: str, *, by: float, limit: int) -> list[Entry]:
        return self._queued(
            "state = 'waiting' AND community = ? AND retry_at <= ? AND NOT is_screened"
            " AND kind != 'correction'",
            [community, by],
            order="retry_at, created",
            limit=limit,
        )

    def untold(self, community: str, *, by: float, limit: int) -> list[Entry]:
        """The drafts under review of which the moderators are due to be told."""
        condition = "state = 'review' AND community = ? AND tell_at <= ?"
        return self._queued(condition, [community, by], order="tell_at, created", limit=limit)

    def unclear(self, *, since_before: float, by: float, limit: int) -> list[Entry]:
        condition = "state = 'sending' AND unclear_since <= ? AND retry_at <= ?"
        return self._queued(condition, [since_before, by], order="retry_at, created", limit=limit)

    def awaiting(self) -> list[Entry]:
        """The posts that wait because the moderators' settings say so."""
        return self._select("state = 'waiting' AND awaits != ''")

    def open_corrections(self) -> list[Entry]:
        return self._queued(f"kind = 'correction' AND {_UNSENT}", [], order="created", limit=-1)

    def unsent_before(self, community: str, *, posts: float, others: float) -> list[Entry]:
        """Unsent entries that may be too old by these times, and those whose text is erased."""
        return self._select(
            f"{_UNSENT} AND community = ? AND (post IS NULL AND kind != 'correction'"
            " OR coalesce(approved_at, held_at, released_at, created) < CASE"
            " WHEN kind = 'post' AND held_at IS NULL AND awaits = '' THEN ? ELSE ? END)",
            community,
            posts,
            others,
        )

    def awaits_work(self, community: str, *, since: float) -> bool:
        """Whether anything is queued there, other than posts from before `since`."""
        is_fresh = "ifnull(released_at, created) >= ? OR kind != 'post' OR held_at IS NOT NULL"
        return bool(self._first(f"{_UNSENT} AND community = ? AND ({is_fresh})", community, since))

    def count(self, state: State, community: str) -> int:
        return self._count("state = ? AND community = ?", state, community)

    def count_sent(self, community: str, *, since: float) -> int:
        return count_sent(self._database, self._forum, community, since=since)

    def count_summonses(self, asker: str, *, since: float) -> int:
        return self._count("asker = ? AND asker != '' AND seen_at > ?", asker, since)

    def last_sent_at(self, community: str) -> float:
        last = self._first("community = ? AND sent_at > 0 ORDER BY sent_at DESC", community)
        return (last and last.sent_at) or 0

    def unasked_sent_at(self, community: str, *, since: float) -> list[float]:
        """When the comments that nobody asked for went out, in order."""
        rows = self._database.query(
            "SELECT sent_at FROM entries WHERE forum = ? AND community = ? AND sent_at > ?"
            " AND kind = 'post' ORDER BY sent_at",
            (self._forum, community, since),
        )
        return [row["sent_at"] for row in rows]

    def least_checked(
        self, communities: Collection[str], *, sent_since: float, limit: int
    ) -> list[Entry]:
        """Standing comments, first those whose last check is longest ago for their age."""
        now = self._clock.now()
        return self._select(
            f"community {_IN} AND sent_at > ? AND +state = 'replied' AND comment_id IS NOT NULL"
            " ORDER BY abs(? - max(checked_at, sent_at)) / (abs(? - sent_at) + 600) DESC LIMIT ?",
            json.dumps(list(communities)),
            sent_since,
            now,
            now,
            limit,
        )

    def _queued(
        self, condition: str, parameters: list[object], *, order: str, limit: int
    ) -> list[Entry]:
        clauses = f"{condition} AND awaits = '' AND ? IN ('', post_id) ORDER BY {order} LIMIT ?"
        return self._select(clauses, *parameters, self._only_post, limit)

    def _first(self, clauses: str, *parameters: object) -> Entry | None:
        return next(iter(self._select(f"{clauses} LIMIT 1", *parameters)), None)

    def _select(self, clauses: str, *parameters: object) -> list[Entry]:
        sql = f"SELECT * FROM entries WHERE forum = ? AND {clauses}"
        return [
            Entry.from_row(row) for row in self._database.query(sql, (self._forum, *parameters))
        ]

    def _count(self, condition: str, *parameters: object) -> int:
        sql = f"SELECT count(*) FROM entries WHERE forum = ? AND {condition}"
        return int(self._database.query(sql, (self._forum, *parameters))[0][0])
