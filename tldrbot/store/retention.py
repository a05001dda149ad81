"""Forgetting: text from the forum soon, and outcomes later."""

from tldrbot.store.database import Database
from tldrbot.store.entries import Changes, State
from tldrbot.store.inbox import SENT_SECONDS, forget_old_messages
from tldrbot.store.model_usage import forget_old_answers
from tldrbot.store.stories import forget_old_stories

SWEEP_SECONDS = 600
# Reddit's terms advise 48 hours. One sweep earlier keeps within that.
TEXT_SECONDS = 48 * 3600 - SWEEP_SECONDS

ERASED_TEXT: Changes = {
    "post": None,
    "asker": "",
    "final_url": "",
    "body": "",
    "related_line": "",
    "detail": "",
    "fault": "",
}


def forget_old(database: Database, *, now: float, keep_outcomes_days: float) -> None:
    assignments = ", ".join(f"{name} = :{name}" for name in ERASED_TEXT)
    outcomes_cutoff = now - keep_outcomes_days * 86400
    with database.transaction():
        database.execute(
            f"UPDATE entries SET {assignments} WHERE post IS NOT NULL AND seen_at < :cutoff",
            {**ERASED_TEXT, "cutoff": now - TEXT_SECONDS},
        )
        # An unknown outcome stays until it has been looked into, and a post that is dated in the
        # future until it can no longer pass for a new one.
        database.execute(
            "DELETE FROM entries WHERE updated_at < :cutoff AND created < :cutoff"
            " AND state != :sending",
            {"cutoff": outcomes_cutoff, "sending": State.SENDING},
        )
        database.execute("DELETE FROM rejections WHERE rejected_at < ?", (outcomes_cutoff,))
        forget_old_answers(database, now=now)
        forget_old_messages(database, before=outcomes_cutoff)
        database.execute("DELETE FROM sent_messages WHERE sent_at < ?", (now - SENT_SECONDS,))
    forget_old_stories(database, outcomes_cutoff)
    # At every sweep, since an outside reader may have kept the last one from emptying the log.
    database.flush_log()
