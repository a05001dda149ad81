"""One forum's entries and withdrawals, as the bot works through them."""

import json
from collections.abc import Collection, Iterable
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import Unpack

from tldrbot.clock import Clock
from tldrbot.store.database import Database
from tldrbot.store.entries import (
    CORRECTION,
    TRANSITIONS,
    UNSENT_STATES,
    Changes,
    Entry,
    State,
    as_columns,
)
from tldrbot.store.reports import count_sent

SCREENED = 1  # A `due_at` long past: the entry has passed the rules, and waits to be read.
LONGEST_WAIT_SECONDS = 3600  # For a stated rate limit, and for any wait after a step of the clock.

_IN = "IN (SELECT value FROM json_each(?))"
_TO_DELETE = (
    f"+state = '{State.REPLIED}' AND comment_id IS NOT NULL AND deleting_until IS NOT NULL"
    " AND (is_summary OR sent_at <= deleting_until)"
)


class Ledger:
    """With `only_post`, no other post's work is ever due."""

    def __init__(
        self, database: Database, forum: str, clock: Clock, *, only_post: str = ""
    ) -> None:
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
        state: State = State.WAITING,
        **fields: Unpack[Changes],
    ) -> Entry:
        now = self._clock.now()
        entry = Entry(
            forum=self._forum,
            post_id=post_id,
            summons_id=summons_id,
            community=community,
            state=state,
            created=created,
            seen_at=now,
            updated_at=now,
            **fields,
        )
        self._database.put("entries", as_columns(vars(entry)))
        return entry

    def move(
        self, entry: Entry, expected: State, state: State, **changes: Unpack[Changes]
    ) -> Entry | None:
        """Change an entry, unless another writer has changed its state or its draft meanwhile.

        Only the named columns are written, so text that was erased meanwhile stays erased.
        """
        if state is not expected and state not in TRANSITIONS[expected]:
            raise ValueError(f"an entry cannot go from {expected} to {state}")
        is_news = state is not expected or "reason" in changes
        updated_at = self._clock.now() if is_news else entry.updated_at
        columns = as_columns({**changes, "state": state, "updated_at": updated_at})
        changed = self._database.execute(
            f"UPDATE entries SET {', '.join(f'{name} = ?' for name in columns)}"
            " WHERE forum = ? AND post_id = ? AND summons_id = ? AND state = ? AND draft_id = ?",
            (
                *columns.values(),
                self._forum,
                entry.post_id,
                entry.summons_id,
                expected,
                entry.draft_id,
            ),
        )
        return replace(entry, state=state, updated_at=updated_at, **changes) if changed else None

    def note(self, entry: Entry, **changes: Unpack[Changes]) -> Entry | None:
        """`move`, to the state that the entry is in."""
        return self.move(entry, entry.state, entry.state, **changes)

    def get(self, post_id: str, summons_id: str = "") -> Entry | None:
        return next(iter(self._select("post_id = ? AND summons_id = ?", post_id, summons_id)), None)

    def thread(self, post_id: str) -> list[Entry]:
        """All the entries of a post, oldest first."""
        return sorted(self._select("post_id = ?", post_id), key=lambda entry: entry.created)

    def summary(self, post_id: str) -> Entry | None:
        """The entry whose comment is the post's standing summary."""
        found = self._select("post_id = ? AND is_summary AND +state = ?", post_id, State.REPLIED)
        return next(iter(found), None)

    def draft(self, draft_id: str) -> Entry | None:
        return next(iter(self._select("draft_id = ? AND draft_id != ''", draft_id)), None)

    def of_posts(self, post_ids: Iterable[str]) -> dict[str, Entry]:
        """The posts' own entries, by id."""
        found = self._select(f"summons_id = '' AND post_id {_IN}", json.dumps(list(post_ids)))
        return {entry.post_id: entry for entry in found}

    def communities_with(self, state: State) -> list[str]:
        rows = self._database.query(
            "SELECT DISTINCT community FROM entries WHERE forum = ? AND state = ?",
            (self._forum, state),
        )
        return [row["community"] for row in rows]

    def due(
        self,
        state: State,
        community: str,
        *,
        by: float,
        limit: int,
        except_sites: Collection[str] = (),
    ) -> list[Entry]:
        """Oldest first, but any that were put off come last."""
        return self._select(
            f"state = ? AND community = ? AND due_at <= ? AND site NOT {_IN}"
            " AND ? IN ('', post_id) ORDER BY due_at, created LIMIT ?",
            *(state, community, by, json.dumps(list(except_sites)), self._only_post, limit),
        )

    def in_state(self, state: State) -> list[Entry]:
        return self._select("state = ?", state)

    def open_corrections(self) -> list[Entry]:
        return self._select(
            f"summons_id = '{CORRECTION}' AND state {_IN} AND ? IN ('', post_id)",
            *(json.dumps(UNSENT_STATES), self._only_post),
        )

    def stale(self, state: State, community: str, *, posts: float, others: float) -> list[Entry]:
        """Entries from before the given times, and those whose text has been erased."""
        return self._select(
            f"state = ? AND community = ? AND (post IS NULL AND summons_id != '{CORRECTION}'"
            " OR ifnull(held_at, created) < iif(summons_id = '' AND held_at IS NULL, ?, ?))",
            *(state, community, posts, others),
        )

    def awaits_work(self, community: str, *, since: float) -> bool:
        """Whether anything is queued there, other than posts from before `since`."""
        return bool(
            self._select(
                f"state {_IN} AND community = ?"
                " AND (created >= ? OR summons_id != '' OR held_at IS NOT NULL) LIMIT 1",
                *(json.dumps(UNSENT_STATES), community, since),
            )
        )

    def count(self, state: State, community: str) -> int:
        return self._count("state = ? AND community = ?", state, community)

    def count_sent(self, community: str, *, since: float) -> int:
        return count_sent(self._database, self._forum, community, since=since)

    def last_sent_at(self, community: str) -> float:
        found = self._select(
            "community = ? AND sent_at > 0 ORDER BY sent_at DESC LIMIT 1", community
        )
        return found[0].sent_at or 0 if found else 0

    def count_summonses(self, asker: str, *, since: float) -> int:
        return self._count("asker = ? AND asker != '' AND seen_at > ?", asker, since)

    def least_checked(
        self, communities: Collection[str], *, sent_since: float, limit: int
    ) -> list[Entry]:
        """Standing comments, first those whose last check is longest ago for their age."""
        return self._select(
            f"community {_IN} AND sent_at > ? AND +state = ? AND comment_id IS NOT NULL"
            " ORDER BY abs(? - max(checked_at, sent_at)) / (abs(? - sent_at) + 600) DESC LIMIT ?",
            *(json.dumps(list(communities)), sent_since, State.REPLIED),
            *(self._clock.now(), self._clock.now(), limit),
        )

    def follow_clock_step(self, seconds: float) -> None:
        """Keep waits as long as they were, and undo what a clock that ran fast made expire."""
        values = {"forum": self._forum, "step": seconds, "now": self._clock.now()}
        early = (
            "forum = :forum AND updated_at > :now AND comment_id IS NULL"
            " AND reason IN ('too-old', 'forum-error', 'lapsed')"
        )
        with self.transaction():
            self._database.execute(
                # The wait before a second try starts anew, since too short a one doubles a comment.
                f"UPDATE entries SET due_at = CASE WHEN state = '{State.SENDING}' THEN :now"
                f" WHEN due_at <= {SCREENED} THEN due_at"
                f" WHEN state = '{State.REVIEW}' THEN due_at + :step"
                f" ELSE min(due_at + :step, :now + {LONGEST_WAIT_SECONDS}) END,"
                " held_at = min(held_at + :step, :now),"
                " sent_at = iif(sent_at > :now - :step - 3600, min(sent_at + :step, :now), sent_at)"
                f" WHERE forum = :forum AND (due_at > {SCREENED} OR held_at OR sent_at)",
                values,
            )
            # A listing brings a post back whose text was erased, if it is still fresh.
            self._database.execute(f"DELETE FROM entries WHERE {early} AND post IS NULL", values)
            for row in self._database.query(f"SELECT * FROM entries WHERE {early}", values):
                self.start_over(Entry.from_row(row), held_at=None)

    def start_over(self, entry: Entry, **changes: Unpack[Changes]) -> Entry | None:
        """Send an entry back to the start of the queue, without its draft."""
        blank: Changes = {
            "reason": "",
            "by_forum": False,
            "detail": "",
            "fault": "",
            "body": "",
            "final_url": "",
            "draft_id": "",
            "is_summary": False,
            "confidence": None,
            "failed_reads": 0,
            "due_at": 0,
        }
        return self.move(entry, entry.state, State.WAITING, **blank | changes)

    def withdraw(self, post_id: str, reason: str, *, delete: bool) -> None:
        """Bar the post from ever getting a summary again."""
        self._database.execute(
            "INSERT INTO withdrawals VALUES (?, ?, ?, ?, 0) ON CONFLICT DO UPDATE"
            " SET reason = excluded.reason, deleting_until = excluded.deleting_until, settled = 0"
            " WHERE excluded.deleting_until IS NOT NULL",
            (self._forum, post_id, reason, self._clock.now() if delete else None),
        )

    def withdrawal(self, post_id: str) -> str | None:
        rows = self._database.query(
            "SELECT reason FROM withdrawals WHERE forum = ? AND post_id = ?", (self._forum, post_id)
        )
        return rows[0]["reason"] if rows else None

    def to_delete(self, *, by: float) -> list[Entry]:
        """Withdrawn comments that still stand. Withdrawals without any are not looked at again."""
        unsettled = "withdrawals INDEXED BY withdrawals_unsettled"
        is_done = (
            "forum = ? AND settled = 0 AND NOT EXISTS (SELECT 1 FROM entries WHERE"
            f" forum = withdrawals.forum AND post_id = withdrawals.post_id AND {_TO_DELETE})"
        )
        if self._database.query(
            f"SELECT 1 FROM {unsettled} WHERE {is_done} LIMIT 1", [self._forum]
        ):
            self._database.execute(
                f"UPDATE {unsettled} SET settled = 1 WHERE {is_done}", [self._forum]
            )
        rows = self._database.query(
            f"SELECT entries.* FROM {unsettled} CROSS JOIN entries USING (forum, post_id)"
            f" WHERE forum = ? AND settled = 0 AND due_at <= ? AND {_TO_DELETE}",
            (self._forum, by),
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
