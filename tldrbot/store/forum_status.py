"""How the work on each forum is going: for other processes to see, and the next run to obey."""

from collections.abc import Collection
from dataclasses import dataclass

from tldrbot.store.database import Database
from tldrbot.store.rows import put_row


@dataclass(frozen=True, kw_only=True)
class ForumRecord:
    forum: str
    started_at: float = 0
    polled_at: float | None = None
    reads_wait_until: float = 0
    writes_wait_until: float = 0
    quota_remaining: int | None = None
    login_refused: bool = False
    problem: str = ""


def load_forum_records(database: Database) -> dict[str, ForumRecord]:
    pulses = (ForumRecord(**row) for row in database.query("SELECT * FROM pulses"))
    return {pulse.forum: pulse for pulse in pulses}


def keep_forum_records(database: Database, forums: Collection[str]) -> None:
    """A forum that is no longer set up must not look stalled."""
    for forum in load_forum_records(database).keys() - set(forums):
        database.execute("DELETE FROM pulses WHERE forum = ?", (forum,))


def save_forum_record(database: Database, pulse: ForumRecord) -> None:
    put_row(database, "pulses", vars(pulse))
