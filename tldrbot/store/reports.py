"""Questions about the ledger as a whole, for the status page and the terminal."""

from collections import Counter

from tldrbot.store.database import Database
from tldrbot.store.entries import OPEN_STATES, Entry, State

_OPEN = ", ".join(f"'{state}'" for state in OPEN_STATES)


def queue_depths(database: Database, forum: str) -> Counter[str]:
    """Entries without an outcome, by community."""
    rows = database.query(
        f"SELECT community, count(*) FROM entries WHERE forum = ? AND state IN ({_OPEN})"
        " GROUP BY community",
        (forum,),
    )
    return Counter(dict(map(tuple, rows)))


def outcome_counts(database: Database, *, since: float) -> Counter[tuple[int, State, str]]:
    """Outcomes by whole hours after `since`, state and reason."""
    rows = database.query(
        "SELECT CAST((updated_at - :since) / 3600 AS INTEGER), state, reason, count(*) FROM entries"
        f" WHERE updated_at >= :since AND state NOT IN ({_OPEN}) GROUP BY 1, 2, 3",
        {"since": since},
    )
    return Counter({(hour, State(state), reason): count for hour, state, reason, count in rows})


def recent_entries(database: Database, *, limit: int) -> list[Entry]:
    rows = database.query("SELECT * FROM entries ORDER BY updated_at DESC LIMIT ?", (limit,))
    return [Entry.from_row(row) for row in rows]
