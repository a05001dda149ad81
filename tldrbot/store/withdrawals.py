"""Decisions that outlast an entry: summaries that were withdrawn, and drafts that were rejected."""

from tldrbot.clock import Clock
from tldrbot.store.database import Database
from tldrbot.store.entries import Entry, State

# These hold for the article in any post. A poster's `delete` is about their own post alone.
FOLLOW_THE_ARTICLE = (
    "asked-by-moderator",
    "asked-by-operator",
    "removed-by-moderator",
    "deleted-elsewhere",
    "low-score",
)
_UNSETTLED = "withdrawals INDEXED BY withdrawals_unsettled"
_TO_DELETE = (
    f"+state = '{State.REPLIED}' AND comment_id IS NOT NULL AND deleting_until IS NOT NULL"
    " AND (is_summary OR sent_at <= deleting_until)"
)


class Withdrawals:
    def __init__(self, database: Database, forum: str, clock: Clock) -> None:
        self._database = database
        self._forum = forum
        self._clock = clock

    def add(self, post_id: str, reason: str, *, delete: bool) -> None:
        """Bar the post from ever getting a summary again."""
        self._database.execute(
            "INSERT INTO withdrawals VALUES (?, ?, ?, ?, 0) ON CONFLICT (forum, post_id) DO UPDATE"
            " SET deleting_until = excluded.deleting_until, settled = 0,"
            # Nothing that the poster does later may cover up a moderator's decision.
            f" reason = CASE WHEN excluded.reason IN {FOLLOW_THE_ARTICLE} OR reason = 'unconfirmed'"
            " THEN excluded.reason ELSE reason END"
            " WHERE excluded.deleting_until IS NOT NULL",
            (self._forum, post_id, reason, self._clock.now() if delete else None),
        )

    def reason(self, post_id: str) -> str | None:
        rows = self._database.query(
            "SELECT reason FROM withdrawals WHERE forum = ? AND post_id = ?", (self._forum, post_id)
        )
        return rows[0]["reason"] if rows else None

    def to_delete(self, *, by: float) -> list[Entry]:
        """Withdrawn comments that still stand. Withdrawals without any are not looked at again."""
        is_done = (
            "forum = ? AND settled = 0 AND NOT EXISTS (SELECT 1 FROM entries WHERE"
            f" forum = withdrawals.forum AND post_id = withdrawals.post_id AND {_TO_DELETE})"
        )
        forum = [self._forum]
        if self._database.query(f"SELECT 1 FROM {_UNSETTLED} WHERE {is_done} LIMIT 1", forum):
            self._database.execute(f"UPDATE {_UNSETTLED} SET settled = 1 WHERE {is_done}", forum)
        rows = self._database.query(
            f"SELECT entries.* FROM {_UNSETTLED} CROSS JOIN entries USING (forum, post_id)"
            f" WHERE forum = ? AND settled = 0 AND retry_at <= ? AND {_TO_DELETE}",
            (self._forum, by),
        )
        return [Entry.from_row(row) for row in rows]

    def reject(self, draft: Entry) -> None:
        """Bar the draft's link or text in its community."""
        self._database.execute(
            "INSERT OR REPLACE INTO rejections VALUES (?, ?, ?, ?)",
            (self._forum, draft.community, draft.source_hash, self._clock.now()),
        )

    def is_rejected(self, entry: Entry) -> bool:
        sql = "SELECT 1 FROM rejections WHERE forum = ? AND community = ? AND source_hash = ?"
        return bool(self._database.query(sql, (self._forum, entry.community, entry.source_hash)))
