"""One line of the ledger: a comment that the bot might write, and what became of it."""

import hashlib
import json
import sqlite3
from collections.abc import Mapping
from dataclasses import dataclass, fields
from enum import StrEnum
from typing import Any, Literal, Self, TypedDict

from tldrbot.articles.urls import web_address, without_tracking
from tldrbot.domains import host_of
from tldrbot.errors import Skip
from tldrbot.forums.values import Post
from tldrbot.reasons import Reason, reason_of

EntryKind = Literal["post", "summons", "correction"]
Role = Literal["", "author", "moderator", "operator"]
Awaited = Literal["", "delay", "comments"]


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
    State.SENDING: (State.READY, State.REPLIED, State.FAILED),
    State.REPLIED: (State.RETRACTED,),
    State.SKIPPED: (State.WAITING, State.REPLIED),
    State.FAILED: (State.WAITING, State.REPLIED),
    State.CORRECTED: (),
    State.RETRACTED: (),
}


@dataclass(frozen=True, kw_only=True)
class Entry:
    id: int
    forum: str
    community: str
    post_id: str
    kind: EntryKind = "post"
    summons_id: str = ""  # The comment that a summons is.
    asked_by: Role = ""  # Who asked for a correction; empty if the post's change did.
    state: State = State.WAITING
    reason: str = ""
    by_forum: bool = False  # The forum gave the reason, not the linked site.
    repeat_of: str = ""  # The post whose summary made this one a `repeat`.
    created: float  # Of the post or the summons, by the forum's clock.
    seen_at: float
    updated_at: float  # When its state last changed.

    # Its wait in the queue.
    awaits: Awaited = ""  # What the moderators' settings make it wait for.
    released_at: float | None = None  # When that wait ended.
    is_screened: bool = False  # It has passed the rules that need no article.
    retry_at: float = 0  # After a fault, the next try is not before this time.
    failed_reads: int = 0
    interruptions: int = 0  # Crashes of the bot while it was being read.

    # Its draft. Lists of hashes and of ids have spaces between them.
    site: str = ""
    source_hash: str = ""  # Of the link or text that it is about; empty if that is unknown.
    is_summary: bool = False  # A summons may also be answered with a pointer or a refusal.
    language: str | None = None
    confidence: float | None = None
    chosen_by: str = ""
    is_disputed: bool = False  # A model stood by its choice against an objection.
    quoted: str = ""  # Hashes of its sentences, in order; empty if they are unknown.
    left_out: str = ""  # Hashes of the sentences that were struck out.
    related: str = ""  # Ids of the posts that `related_line` links to.

    # Its review.
    draft_id: str = ""
    held_at: float | None = None  # When its review began.
    tell_at: float = 0  # When the moderators are next to be told of it.
    approved_at: float | None = None

    # Its comment.
    sent_at: float | None = None
    unclear_since: float | None = None  # Since when the forum may or may not have the comment.
    comment_id: str | None = None
    checked_at: float = 0
    is_outdated: bool = False  # The post's link or text has changed since.
    is_blanked: bool = False  # Its quotes are down until it is corrected.
    is_removed: bool = False  # By a moderator or an administrator.
    is_post_hidden: bool = False  # The post was removed or not found at the last look.
    post_missing_since: float | None = None  # Since when no look-up has found the post.
    score: int | None = None
    upvotes: int | None = None
    downvotes: int | None = None
    good_bot: int = 0
    bad_bot: int = 0

    # Text from the forum, which is erased early.
    post: Post | None = None
    asker: str = ""
    final_url: str = ""
    body: str = ""
    related_line: str = ""  # The part of `body` that links to related threads.
    detail: str = ""
    fault: str = ""  # What the forum last answered, if that kept the comment back.

    @classmethod
    def from_row(cls, row: sqlite3.Row) -> Self:
        post = Post(**json.loads(row["post"])) if row["post"] else None
        columns: dict[str, Any] = dict(row) | {"state": State(row["state"]), "post": post}
        columns |= {each.name: bool(row[each.name]) for each in fields(cls) if each.type is bool}
        is_unhashed = not row["source_hash"] and not row["is_outdated"]
        if is_unhashed and post and (post.url or post.text):
            columns |= about(post)  # Format 2 stored no hash.
        return cls(**columns)

    @property
    def cause(self) -> Reason:
        return reason_of(self.reason, by_forum=self.by_forum)


class Changes(TypedDict, total=False):
    """The fields of an entry that can change, other than its state."""

    asked_by: Role
    reason: str
    by_forum: bool
    repeat_of: str
    awaits: Awaited
    released_at: float | None
    is_screened: bool
    retry_at: float
    failed_reads: int
    interruptions: int
    site: str
    source_hash: str
    is_summary: bool
    language: str | None
    confidence: float | None
    chosen_by: str
    is_disputed: bool
    quoted: str
    left_out: str
    related: str
    draft_id: str
    held_at: float | None
    tell_at: float
    approved_at: float | None
    sent_at: float | None
    unclear_since: float | None
    comment_id: str | None
    checked_at: float
    is_outdated: bool
    is_blanked: bool
    is_removed: bool
    is_post_hidden: bool
    post_missing_since: float | None
    score: int | None
    upvotes: int | None
    downvotes: int | None
    good_bot: int
    bad_bot: int
    post: Post | None
    asker: str
    final_url: str
    body: str
    related_line: str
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


def as_columns(values: Mapping[str, object]) -> dict[str, object]:
    post = values.get("post")
    return {**values, "post": json.dumps(vars(post))} if isinstance(post, Post) else dict(values)
