"""Counting and listing the ledger's entries, for the status page and the terminal."""

import math
from collections import Counter
from dataclasses import dataclass

from tldrbot.reasons import Reason, reason_of
from tldrbot.store.database import Database
from tldrbot.store.entries import OPEN_STATES, SILENT_STATES, Entry, State

# An outcome is an entry's state, but for these two.
ANSWERED = "answered"  # A summons got a refusal or a pointer, which is no summary.
NOT_CORRECTED = "not-corrected"  # A correction came to nothing, which is no silent post.
QUEUED = "queued"  # In a `Selection`, any state that is not final.

_IS_OPEN = f"state IN {tuple(map(str, OPEN_STATES))}"
OUTCOME = f"""CASE
    WHEN state IN ('replied', 'retracted') AND NOT is_summary THEN '{ANSWERED}'
    WHEN state IN ('skipped', 'failed') AND kind = 'correction' THEN '{NOT_CORRECTED}'
    ELSE state END"""


def outcome_of(entry: Entry) -> str:
    if entry.state in (State.REPLIED, State.RETRACTED) and not entry.is_summary:
        return ANSWERED
    if entry.state in SILENT_STATES and entry.kind == "correction":
        return NOT_CORRECTED
    return entry.state.value


@dataclass(frozen=True, kw_only=True)
class Selection:
    """The entries whose state last changed after `since`. An empty field selects all."""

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
            tests.append(_IS_OPEN if self.outcome == QUEUED else f"{OUTCOME} = :outcome")
        elif self.reason:
            tests.append(f"{OUTCOME} NOT IN {ANSWERED, NOT_CORRECTED} AND NOT {_IS_OPEN}")
        return " AND ".join(["updated_at > :since", *tests])


def queue_depths(database: Database, forum: str) -> dict[str, Counter[State]]:
    """Entries without an outcome, by community and state."""
    depths: dict[str, Counter[State]] = {}
    for community, state, count in database.query(
        f"SELECT community, state, count(*) FROM entries WHERE forum = ? AND {_IS_OPEN}"
        " GROUP BY 1, 2",
        (forum,),
    ):
        depths.setdefault(community, Counter())[State(state)] = count
    return depths


def count_sent(database: Database, forum: str, community: str, *, since: float) -> int:
    sql = "SELECT count(*) FROM entries WHERE forum = ? AND community = ? AND sent_at > ?"
    return int(database.query(sql, (forum, community, since))[0][0])


def outcome_counts(
    database: Database, selection: Selection, now: float
) -> Counter[tuple[int, str]]:
    """By whole hours before `now`, and outcome. What is dated later counts as of now."""
    rows = database.query(
        f"SELECT max(CAST((:now - updated_at) / 3600 AS INTEGER), 0), {OUTCOME}, count(*)"
        f" FROM entries WHERE {selection.condition} AND NOT {_IS_OPEN} GROUP BY 1, 2",
        vars(selection) | {"now": now},
    )
    return Counter({(hour, outcome): count for hour, outcome, count in rows})


def reason_counts(database: Database, selection: Selection) -> Counter[Reason]:
    """Of skips and failures."""
    counts: Counter[Reason] = Counter()
    for code, by_forum, count in database.query(
        "SELECT reason, by_forum, count(*) FROM entries"
        f" WHERE {selection.condition} AND {OUTCOME} IN ('skipped', 'failed') GROUP BY 1, 2",
        vars(selection),
    ):
        counts[reason_of(code, by_forum=by_forum)] += count
    return counts


def count_entries(database: Database, selection: Selection) -> int:
    sql = f"SELECT count(*) FROM entries WHERE {selection.condition}"
    return int(database.query(sql, vars(selection))[0][0])


def list_entries(
    database: Database, selection: Selection, *, limit: int, offset: int = 0
) -> list[Entry]:
    """Newest first."""
    rows = database.query(
        f"SELECT * FROM entries WHERE {selection.condition}"
        " ORDER BY updated_at DESC, rowid DESC LIMIT :limit OFFSET :offset",
        vars(selection) | {"limit": limit, "offset": offset},
    )
    return [Entry.from_row(row) for row in rows]


def entries_where(database: Database, condition: str, *parameters: object) -> list[Entry]:
    rows = database.query(f"SELECT * FROM entries WHERE {condition}", parameters)
    return [Entry.from_row(row) for row in rows]
