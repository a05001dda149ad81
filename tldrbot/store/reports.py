"""Selecting and listing the ledger's entries, for the status page and the terminal."""

import json
import math
from dataclasses import dataclass

from tldrbot.store.database import Database
from tldrbot.store.entries import OPEN_STATES, SILENT_STATES, Entry, State

# An entry's outcome is its state, apart from these two and a removed summary. That one counts as
# `retracted`, since readers no longer see it.
ANSWERED = "answered"  # A summons got a refusal or a pointer, which is no summary.
NOT_CORRECTED = "not-corrected"  # A correction came to nothing, which is no silent post.

# A `Selection` also takes these two as outcomes.
QUEUED = "queued"  # Any state that is not final.
REMOVED = "removed"  # Those of the retracted that a moderator removed.

_IS_OPEN = f"state IN {tuple(map(str, OPEN_STATES))}"
IS_REMOVED = "state = 'replied' AND is_summary AND is_removed"
OUTCOME = f"""CASE
    WHEN state IN ('replied', 'retracted') AND NOT is_summary THEN '{ANSWERED}'
    WHEN state IN ('skipped', 'failed') AND kind = 'correction' THEN '{NOT_CORRECTED}'
    WHEN {IS_REMOVED} THEN 'retracted'
    ELSE state END"""
DATE = "ifnull(sent_at, updated_at)"  # The index `entries_by_date` has the same expression.
_IS_FINAL_FOR_A_POST = f"{OUTCOME} NOT IN {ANSWERED, NOT_CORRECTED} AND NOT {_IS_OPEN}"


def outcome_of(entry: Entry) -> str:
    """What the entry is counted as. It agrees with `OUTCOME`."""
    if entry.state in (State.REPLIED, State.RETRACTED) and not entry.is_summary:
        return ANSWERED
    if entry.state in SILENT_STATES and entry.kind == "correction":
        return NOT_CORRECTED
    if entry.state is State.REPLIED and entry.is_removed:
        return State.RETRACTED.value
    return entry.state.value


def shown_outcome(entry: Entry) -> str:
    """What a single entry is called, which tells a removed comment from a retracted one."""
    return REMOVED if entry.state is State.REPLIED and entry.is_removed else outcome_of(entry)


def date_of(entry: Entry) -> float:
    """A comment is dated by its sending, whatever became of it later. It agrees with `DATE`."""
    return entry.updated_at if entry.sent_at is None else entry.sent_at


@dataclass(frozen=True, kw_only=True)
class Selection:
    """The entries that are dated after `since`. An empty field selects all."""

    since: float = -math.inf
    forum: str = ""
    community: str = ""
    site: str = ""
    outcome: str = ""
    reason: str = ""  # Without an outcome, it matches no `ANSWERED` or `NOT_CORRECTED`.
    by_forum: bool | None = None

    @property
    def condition(self) -> str:
        """SQL, whose parameters are the fields."""
        exact = ("forum", "community", "site", "reason", "by_forum")
        tests = [f"{name} = :{name}" for name in exact if getattr(self, name) not in ("", None)]
        if self.outcome:
            special = {QUEUED: _IS_OPEN, REMOVED: IS_REMOVED}
            tests.append(special.get(self.outcome, f"{OUTCOME} = :outcome"))
        elif self.reason:
            tests.append(_IS_FINAL_FOR_A_POST)
        return " AND ".join([f"{DATE} > :since", *tests])


def count_entries(database: Database, selection: Selection) -> int:
    sql = f"SELECT count(*) FROM entries WHERE {selection.condition}"
    return int(database.query(sql, vars(selection))[0][0])


def list_entries(
    database: Database, selection: Selection, *, limit: int, offset: int = 0
) -> list[Entry]:
    """Newest first."""
    rows = database.query(
        f"SELECT * FROM entries WHERE {selection.condition}"
        f" ORDER BY {DATE} DESC, id DESC LIMIT :limit OFFSET :offset",
        vars(selection) | {"limit": limit, "offset": offset},
    )
    return [Entry.from_row(row) for row in rows]


def reasons_within(database: Database, selection: Selection) -> list[tuple[str, bool, int]]:
    """Each code that would narrow the selection, whether the forum gave it, and its count."""
    final = "" if selection.outcome else f" AND {_IS_FINAL_FOR_A_POST}"
    rows = database.query(
        "SELECT reason, by_forum, count(*) FROM entries"
        f" WHERE {selection.condition} AND reason != ''{final} GROUP BY 1, 2",
        vars(selection),
    )
    return [(code, bool(by_forum), count) for code, by_forum, count in rows]


def worst_received(database: Database, selection: Selection, *, limit: int) -> list[Entry]:
    """The summaries that a reader voted down or called bad, by approval less disapproval."""
    # Where the forum gives only a score, that includes the account's own vote.
    balance = "coalesce(upvotes - downvotes, score - 1, 0)"
    rows = database.query(
        f"SELECT * FROM entries WHERE {selection.condition}"
        " AND is_summary AND state IN ('replied', 'retracted')"
        f" AND (downvotes OR bad_bot OR {balance} < 0)"
        f" ORDER BY {balance} + good_bot - bad_bot, downvotes DESC, id DESC LIMIT :limit",
        vars(selection) | {"limit": limit},
    )
    return [Entry.from_row(row) for row in rows]


def queue_samples(database: Database, forum: str, now: float) -> list[tuple[Entry, int]]:
    """The queue in groups that wait alike: the newest entry of each group, and its size."""
    rows = database.query(
        f"SELECT max(id), count(*) FROM entries WHERE forum = ? AND {_IS_OPEN} GROUP BY community,"
        " state, kind, awaits, reason, fault, failed_reads > 0, post IS NULL, retry_at > ?",
        (forum, now),
    )
    sizes: dict[int, int] = dict(map(tuple, rows))
    is_listed = "id IN (SELECT value FROM json_each(?))"
    samples = entries_where(database, is_listed, json.dumps(list(sizes)))
    return [(entry, sizes[entry.id]) for entry in samples]


def count_sent(database: Database, forum: str, community: str, *, since: float) -> int:
    sql = "SELECT count(*) FROM entries WHERE forum = ? AND community = ? AND sent_at > ?"
    return int(database.query(sql, (forum, community, since))[0][0])


def last_unasked_at(database: Database, forum: str, community: str) -> float:
    """When the community last got a comment that nobody asked for, or 0."""
    rows = database.query(
        "SELECT sent_at FROM entries WHERE forum = ? AND community = ? AND sent_at > 0"
        " AND kind = 'post' ORDER BY sent_at DESC LIMIT 1",
        (forum, community),
    )
    return rows[0][0] if rows else 0


def entries_where(database: Database, condition: str, *parameters: object) -> list[Entry]:
    rows = database.query(f"SELECT * FROM entries WHERE {condition}", parameters)
    return [Entry.from_row(row) for row in rows]
