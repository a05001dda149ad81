"""One line of the ledger: a comment that the bot might write, and what became of it."""

import json
import sqlite3
from dataclasses import dataclass
from enum import StrEnum
from typing import Self

from tldrbot.forums.values import Post


class State(StrEnum):
    WAITING = "waiting"
    READING = "reading"
    READY = "ready"
    SENDING = "sending"  # The request may have reached the forum.
    REPLIED = "replied"
    SKIPPED = "skipped"
    FAILED = "failed"
    RETRACTED = "retracted"


OPEN_STATES = (State.WAITING, State.READING, State.READY, State.SENDING)


@dataclass(frozen=True, kw_only=True)
class Entry:
    forum: str
    post_id: str
    summons_id: str = ""  # The comment that called the bot; empty for the post's own summary.
    community: str
    state: State = State.WAITING
    reason: str = ""
    created: float  # Of the post or the summons, by the forum's clock.
    seen_at: float
    updated_at: float
    due_at: float = 0
    failed_reads: int = 0
    is_summary: bool = False  # A summons may also be answered with a pointer or a refusal.
    sent_at: float | None = None
    comment_id: str | None = None
    checked_at: float = 0
    post: Post | None = None
    asker: str = ""
    final_url: str = ""
    language: str | None = None
    body: str = ""
    detail: str = ""

    @classmethod
    def from_row(cls, row: sqlite3.Row) -> Self:
        columns = dict(row)
        columns["state"] = State(row["state"])
        columns["is_summary"] = bool(row["is_summary"])
        columns["post"] = Post(**json.loads(row["post"])) if row["post"] else None
        return cls(**columns)


def as_columns(fields: dict[str, object]) -> dict[str, object]:
    post = fields.get("post")
    return {**fields, "post": json.dumps(vars(post))} if isinstance(post, Post) else fields
