"""One line of the ledger: a comment that the bot might write, and what became of it."""

import hashlib
import json
import sqlite3
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Literal, Self, TypedDict

from tldrbot.articles.urls import web_address, without_tracking
from tldrbot.domains import host_of
from tldrbot.errors import Skip
from tldrbot.forums.values import Post
from tldrbot.reasons import Reason, reason_of

CORRECTION = "(correction)"  # The `summons_id` of an entry that edits the post's summary.
OUTDATED = "outdated"  # The `source_hash` of a summary whose post has changed.


class State(StrEnum):
    WAITING = "waiting"
    READING = "reading"
    REVIEW = "review"
    READY = "ready"
    SENDING = "sending"  # The request may have reached the forum.
    REPLIED = "replied"
    CORRECTED = "corrected"
    SKIPPED = "skipped"
    FAILED = "failed"
    RETRACTED = "retracted"


UNSENT_STATES = (State.WAITING, State.READING, State.REVIEW, State.READY)
OPEN_STATES = (*UNSENT_STATES, State.SENDING)
SILENT_STATES = (State.SKIPPED, State.FAILED)

# Unsent work can start over or end in silence, and the forum can turn out to have its comment.
_FROM_UNSENT = (State.WAITING, *SILENT_STATES, State.REPLIED)
TRANSITIONS: Mapping[State, tuple[State, ...]] = {
    State.WAITING: (State.READING, State.READY, *_FROM_UNSENT),
    State.READING: (State.REVIEW, State.READY, *_FROM_UNSENT),
    State.REVIEW: (State.READY, *_FROM_UNSENT),
    State.READY: (State.REVIEW, State.SENDING, State.CORRECTED, *_FROM_UNSENT),
    State.SENDING: (State.READY, State.REPLIED),
    State.REPLIED: (State.RETRACTED,),
    State.SKIPPED: (State.WAITING, State.REPLIED),
    State.FAILED: (State.WAITING, State.REPLIED),
    State.CORRECTED: (),
    State.RETRACTED: (),
}


@dataclass(frozen=True, kw_only=True)
class Entry:
    forum: str
    post_id: str
    summons_id: str = ""  # The comment that called the bot, `CORRECTION`, or empty.
    community: str
    state: State = State.WAITING
    reason: str = ""
    by_forum: bool = False  # The forum gave the reason, not the linked site.
    created: float  # Of the post or the summons, by the forum's clock.
    seen_at: float
    updated_at: float
    due_at: float = 0
    failed_reads: int = 0
    interruptions: int = 0
    is_summary: bool = False  # A summons may also be answered with a pointer or a refusal.
    confidence: float | None = None
    draft_id: str = ""  # Given at review, so a draft that is ready and has one is approved.
    held_at: float | None = None  # When its review began, or it was approved.
    sent_at: float | None = None
    comment_id: str | None = None
    checked_at: float = 0
    score: int | None = None
    good_bot: int = 0
    bad_bot: int = 0
    site: str = ""
    source_hash: str = ""  # Of the link or text that it is about; empty if that is unknown.
    left_out: str = ""  # Hashes of the sentences that were struck out, with spaces between.
    post: Post | None = None
    asker: str = ""
    final_url: str = ""
    language: str | None = None
    body: str = ""
    detail: str = ""
    fault: str = ""  # What the forum last answered, if that kept the comment back.

    @classmethod
    def from_row(cls, row: sqlite3.Row) -> Self:
        post = Post(**json.loads(row["post"])) if row["post"] else None
        columns: dict[str, Any] = dict(row) | {
            "state": State(row["state"]),
            "is_summary": bool(row["is_summary"]),
            "by_forum": bool(row["by_forum"]),
            "post": post,
        }
        if not row["source_hash"] and post and (post.url or post.text):
            columns |= about(post)  # Format 2 stored no hash.
        return cls(**columns)

    @property
    def kind(self) -> Literal["post", "summons", "correction"]:
        if self.summons_id == CORRECTION:
            return "correction"
        return "summons" if self.summons_id else "post"

    @property
    def cause(self) -> Reason:
        return reason_of(self.reason, by_forum=self.by_forum)


class Changes(TypedDict, total=False):
    """The fields of an entry that can change, other than its state."""

    reason: str
    by_forum: bool
    due_at: float
    failed_reads: int
    interruptions: int
    is_summary: bool
    confidence: float | None
    draft_id: str
    held_at: float | None
    sent_at: float | None
    comment_id: str
    checked_at: float
    score: int
    good_bot: int
    bad_bot: int
    site: str
    source_hash: str
    left_out: str
    post: Post | None
    asker: str
    final_url: str
    language: str | None
    body: str
    detail: str
    fault: str


class Subject(TypedDict):
    post: Post
    site: str
    source_hash: str


def about(post: Post) -> Subject:
    """The fields that say what an entry summarizes."""
    site = "" if post.kind == "self" else host_of(post.url).removeprefix("www.")
    return {"post": post, "site": site[:253], "source_hash": source_hash(post)}


def source_hash(post: Post) -> str:
    return short_hash(post.text) if post.kind == "self" else link_hash(post.url)


def link_hash(url: str) -> str:
    """The same for a link with and without its tracking parameters."""
    try:
        return short_hash(without_tracking(web_address(url)).url)
    except Skip:
        return short_hash(url)


def short_hash(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=8).hexdigest()


def as_columns(fields: Mapping[str, object]) -> dict[str, object]:
    post = fields.get("post")
    return {**fields, "post": json.dumps(vars(post))} if isinstance(post, Post) else dict(fields)
