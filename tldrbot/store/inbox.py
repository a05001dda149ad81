"""What is remembered of the inbox: handled messages, opt-outs, answers and readers' replies."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from tldrbot.clock import Clock
from tldrbot.store.database import Database

SENT_SECONDS = 24 * 3600

Verdict = Literal["", "good", "bad"]


@dataclass(frozen=True, kw_only=True)
class ReaderReply:
    """A reply to the bot's comment `parent_id`. `verdict` is its "good bot" or "bad bot"."""

    forum: str
    comment_id: str
    community: str
    post_id: str
    parent_id: str
    created: float
    verdict: Verdict
    permalink: str


def reader_replies(
    database: Database, *, since: float, forum: str | None = None, community: str | None = None
) -> list[ReaderReply]:
    """The replies that were written since then, oldest first."""
    rows = database.query(
        "SELECT * FROM reader_replies WHERE created >= :since"
        " AND ifnull(:forum, '') IN ('', forum) AND ifnull(:community, '') IN ('', community)"
        " ORDER BY created",
        {"since": since, "forum": forum, "community": community},
    )
    return [ReaderReply(**row) for row in rows]


def forget_old_messages(database: Database, *, before: float) -> None:
    database.execute("DELETE FROM handled_messages WHERE handled_at < ?", (before,))
    database.execute("DELETE FROM reader_replies WHERE created < ?", (before,))
    database.execute("DELETE FROM shown_drafts WHERE shown_at < ?", (before,))


class InboxRecords:
    def __init__(self, database: Database, forum: str, clock: Clock) -> None:
        self._database = database
        self._forum = forum
        self._clock = clock

    def is_handled(self, message_id: str) -> bool:
        sql = "SELECT 1 FROM handled_messages WHERE forum = ? AND id = ?"
        return bool(self._database.query(sql, (self._forum, message_id)))

    def has_handled_any(self) -> bool:
        sql = "SELECT 1 FROM handled_messages WHERE forum = ? LIMIT 1"
        return bool(self._database.query(sql, (self._forum,)))

    def is_left_unread(self, message_id: str) -> bool:
        sql = "SELECT 1 FROM handled_messages WHERE forum = ? AND id = ? AND left_unread"
        return bool(self._database.query(sql, (self._forum, message_id)))

    def mark_handled(self, message_id: str, *, left_unread: bool = False) -> None:
        sql = "INSERT OR IGNORE INTO handled_messages VALUES (?, ?, ?, ?)"
        self._database.execute(sql, (self._forum, message_id, self._clock.now(), left_unread))

    def has_opted_out(self, user: str | None) -> bool:
        sql = "SELECT 1 FROM opt_outs WHERE forum = ? AND name_hash = ?"
        return user is not None and bool(self._database.query(sql, (self._forum, _hashed(user))))

    def set_opted_out(self, user: str, opted_out: bool) -> bool:
        """Returns whether that changed anything."""
        sql = (
            "INSERT OR IGNORE INTO opt_outs VALUES (?, ?)"
            if opted_out
            else "DELETE FROM opt_outs WHERE forum = ? AND name_hash = ?"
        )
        return self._database.execute(sql, (self._forum, _hashed(user))) > 0

    def switched_at(self, switch: str) -> float | None:
        """When the message was written that last set this pause or opt-out."""
        sql = "SELECT written_at FROM switch_times WHERE forum = ? AND key_hash = ?"
        rows = self._database.query(sql, (self._forum, _hashed(switch)))
        return rows[0]["written_at"] if rows else None

    def note_switch(self, switch: str, *, written_at: float) -> None:
        columns = {"forum": self._forum, "key_hash": _hashed(switch), "written_at": written_at}
        self._database.put("switch_times", columns)

    def note_shown(self, draft_ids: Iterable[str], *, to: str) -> None:
        """`to` is a moderator, or `team_of` a community whose moderators share an inbox."""
        with self._database.transaction():
            for draft_id in draft_ids:
                self._database.execute(
                    "INSERT OR IGNORE INTO shown_drafts VALUES (?, ?, ?, ?)",
                    # Reddit dates a message to the whole second.
                    (self._forum, _hashed(to), draft_id, int(self._clock.now())),
                )

    def shown(self, *, to: str, by: float) -> set[str]:
        """The ids of the drafts that this reader had been sent by that time."""
        rows = self._database.query(
            "SELECT draft_id FROM shown_drafts WHERE forum = ? AND reader_hash = ?"
            " AND shown_at <= ?",
            (self._forum, _hashed(to), by),
        )
        return {row["draft_id"] for row in rows}

    def add_reply(self, reply: ReaderReply) -> bool:
        """Returns whether it is new."""
        names = ", ".join(vars(reply))
        values = ", ".join(f":{name}" for name in vars(reply))
        sql = f"INSERT OR IGNORE INTO reader_replies ({names}) VALUES ({values})"
        return self._database.execute(sql, vars(reply)) > 0

    def sent(self, kind: str, recipient: str) -> list[float]:
        """How many seconds ago each such message of the last day went out."""
        rows = self._database.query(
            "SELECT abs(? - sent_at) FROM sent_messages WHERE forum = ? AND key_hash = ?",
            (self._clock.now(), *self._key(kind, recipient)),
        )
        return [age for (age,) in rows if age < SENT_SECONDS]

    def note_sent(self, kind: str, recipient: str) -> None:
        values = (*self._key(kind, recipient), self._clock.now())
        self._database.execute("INSERT INTO sent_messages VALUES (?, ?, ?)", values)

    def forget_sent(self, kind: str, recipient: str, *, only_last: bool = False) -> None:
        self._database.execute(
            "DELETE FROM sent_messages WHERE rowid IN (SELECT rowid FROM sent_messages"
            " WHERE forum = ? AND key_hash = ? ORDER BY rowid DESC LIMIT ?)",
            (*self._key(kind, recipient), 1 if only_last else -1),
        )

    def _key(self, kind: str, recipient: str) -> tuple[str, bytes]:
        return self._forum, _hashed(f"{kind} {recipient}")


def team_of(community: str) -> str:
    """A name for a community's moderators together, which no account can have."""
    return f"moderators of {community}"


def _hashed(name: str) -> bytes:
    """Only hashes are stored, so that the database holds no list of names."""
    return hashlib.sha256(name.casefold().encode(errors="replace")).digest()
