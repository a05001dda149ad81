"""Moving the entries' stored times when the system clock is set."""

from tldrbot.clock import Clock
from tldrbot.store.database import Database
from tldrbot.store.entries import Awaited, Entry
from tldrbot.store.ledger import Ledger

LONGEST_WAIT_SECONDS = 3600  # For a stated rate limit, and for any wait after a step of the clock.


def follow_clock_step(database: Database, forum: str, clock: Clock, seconds: float) -> None:
    """Keep waits as long as they were, and undo what a clock that ran fast made expire."""
    values = {"forum": forum, "step": seconds, "now": clock.now()}
    early = (
        "forum = :forum AND updated_at > :now AND comment_id IS NULL"
        " AND reason IN ('too-old', 'forum-error', 'lapsed', 'few-comments')"
    )
    shifted = ", ".join(
        f"{name} = min({name} + :step, :now)"
        for name in ("held_at", "approved_at", "released_at", "post_missing_since")
    )
    with database.transaction():
        database.execute(
            f"UPDATE entries SET {shifted},"
            # The wait before a second try starts anew, since too short a one doubles a comment.
            " unclear_since = CASE WHEN state = 'sending' THEN :now END,"
            " retry_at = CASE WHEN retry_at"
            f" THEN min(retry_at + :step, :now + {LONGEST_WAIT_SECONDS}) ELSE 0 END,"
            " tell_at = CASE WHEN tell_at THEN tell_at + :step ELSE 0 END,"
            " sent_at = CASE WHEN sent_at > :now - :step - 3600"
            " THEN min(sent_at + :step, :now) ELSE sent_at END"
            " WHERE forum = :forum AND (retry_at OR held_at OR released_at OR sent_at)",
            values,
        )
        # A listing brings a post back whose text was erased, if it is still fresh.
        database.execute(f"DELETE FROM entries WHERE {early} AND post IS NULL", values)
        for row in database.query(f"SELECT * FROM entries WHERE {early}", values):
            entry = Entry.from_row(row)
            awaits: Awaited = "comments" if entry.reason == "few-comments" else ""
            Ledger(database, forum, clock).start_over(entry, held_at=None, awaits=awaits)
