"""How the work on each forum is going: for other processes to see, and the next run to obey.

The table is `pulses`, the name under which it was released.
"""

import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from tldrbot.store.database import Database


@dataclass(frozen=True, kw_only=True)
class ForumRecord:
    forum: str
    account: str = ""  # The bot's name there.
    started_at: float = 0
    polled_at: float | None = None
    limited_at: float = 0
    reads_wait_until: float = 0
    writes_wait_until: float = 0
    quota_remaining: int | None = None
    login_refused: bool = False
    problem: str = ""  # Why it cannot be polled.
    failing_steps: Mapping[str, str] = field(default_factory=dict)  # Such as the inbox, and why.
    unread_messages: int = 0  # Those that the bot did not understand.
    failed_replies: int = 0  # In a row.
    first_failed_reply_at: float = 0
    last_failed_reply_at: float = 0
    reply_problem: str = ""


def load_forum_records(database: Database) -> dict[str, ForumRecord]:
    return {
        row["forum"]: ForumRecord(**dict(row) | {"failing_steps": json.loads(row["failing_steps"])})
        for row in database.query("SELECT * FROM pulses")
    }


def keep_forum_records(database: Database, forums: Collection[str]) -> None:
    """A forum that is no longer set up must not look stalled."""
    for forum in load_forum_records(database).keys() - set(forums):
        database.execute("DELETE FROM pulses WHERE forum = ?", (forum,))


def forget_failures(database: Database) -> None:
    """For a dry run's copy of the database, where the real run's faults would pass for its own."""
    for record in load_forum_records(database).values():
        save_forum_record(database, replace(record, failed_replies=0, reply_problem=""))
    database.execute("DELETE FROM model_counts")


def save_forum_record(database: Database, record: ForumRecord) -> None:
    steps = json.dumps(record.failing_steps)
    database.put("pulses", vars(record) | {"failing_steps": steps})


class ForumStatus:
    """One forum's record, for the bot that keeps it up to date."""

    def __init__(self, database: Database, forum: str) -> None:
        self._database = database
        self.record = load_forum_records(database).get(forum, ForumRecord(forum=forum))

    def note(self, **changes: Any) -> None:
        record = replace(self.record, **changes)
        if record != self.record:
            save_forum_record(self._database, record)
            self.record = record

    def note_step(self, step: str, problem: str) -> None:
        """An empty `problem` says that the step works."""
        steps = {**self.record.failing_steps, step: problem}
        self.note(failing_steps={name: why for name, why in steps.items() if why})

    def note_reply(self, problem: str, now: float) -> None:
        """An empty `problem` says that a reply went through."""
        before = self.record
        if not problem:
            self.note(failed_replies=0, reply_problem="")
            return
        self.note(
            failed_replies=before.failed_replies + 1,
            first_failed_reply_at=before.first_failed_reply_at if before.failed_replies else now,
            last_failed_reply_at=now,
            reply_problem=problem,
        )
