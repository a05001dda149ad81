"""Which inbox items have been dealt with, and who has opted out."""

import hashlib

from tldrbot.store.database import Database


class InboxRecords:
    def __init__(self, database: Database, forum: str) -> None:
        self._database = database
        self._forum = forum

    def is_handled(self, message_id: str) -> bool:
        sql = "SELECT 1 FROM handled_messages WHERE forum = ? AND id = ?"
        return bool(self._database.query(sql, (self._forum, message_id)))

    def mark_handled(self, message_id: str, now: float) -> None:
        sql = "INSERT OR IGNORE INTO handled_messages VALUES (?, ?, ?)"
        self._database.execute(sql, (self._forum, message_id, now))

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


def _hashed(user: str) -> bytes:
    """Opt-outs are kept for good, and recognising a name needs no list of names."""
    return hashlib.sha256(user.casefold().encode(errors="replace")).digest()
