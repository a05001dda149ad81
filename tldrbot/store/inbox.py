"""Which inbox items have been dealt with, who has opted out, and who was written to lately."""

import hashlib

from tldrbot.clock import Clock
from tldrbot.store.database import Database

SENT_SECONDS = 24 * 3600


class InboxRecords:
    def __init__(self, database: Database, forum: str, clock: Clock) -> None:
        self._database = database
        self._forum = forum
        self._clock = clock

    def is_handled(self, message_id: str) -> bool:
        sql = "SELECT 1 FROM handled_messages WHERE forum = ? AND id = ?"
        return bool(self._database.query(sql, (self._forum, message_id)))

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


def _hashed(name: str) -> bytes:
    """Recognising a name needs no list of names."""
    return hashlib.sha256(name.casefold().encode(errors="replace")).digest()
