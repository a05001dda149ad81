"""What a run that has ended left for the next one, and why."""

from tldrbot.bot.reporting.waits import Cause, count_waits
from tldrbot.clock import Clock
from tldrbot.settings.operator import OperatorSettings
from tldrbot.store.communities import Communities, CommunityRecord
from tldrbot.store.database import Database
from tldrbot.store.forum_status import ForumRecord, load_forum_records

_NAMED_COMMUNITIES = 3


def work_left(database: Database, settings: OperatorSettings, clock: Clock) -> list[str]:
    """One line for each forum, community and cause."""
    lines, now = [], clock.now()
    for name, forum in load_forum_records(database).items():
        lines += [
            f"{name}: {line}" for line in _not_read(forum, Communities(database).of(name), now)
        ]
        for community, waits in count_waits(database, settings, now, name).items():
            for wait, count in waits.most_common():
                what = "the next run" if wait.cause is Cause.TURN else wait.what
                lines.append(f"{name}/{community}: {count} post(s) wait for {what}")
    return lines


def _not_read(forum: ForumRecord, records: dict[str, CommunityRecord], now: float) -> list[str]:
    lines = [f"{step} failed: {problem}" for step, problem in forum.failing_steps.items()]
    if forum.reads_wait_until > max(forum.started_at, forum.polled_at or 0):
        seconds = max(forum.reads_wait_until - now, 0)
        lines.append(f"the rate limit may have kept posts unseen; it lifts in {seconds:.0f} s")
    unread = sorted(name for name, record in records.items() if not record.checked_at)
    if unread:
        more = " and others" if len(unread) > _NAMED_COMMUNITIES else ""
        names = ", ".join(unread[:_NAMED_COMMUNITIES])
        lines.append(f"{len(unread)} settings page(s) are still to be read ({names}{more})")
    for name, record in records.items():
        if problem := record.closed_detail or record.listing_problem:
            lines.append(f"{name} was not read: {problem}")
    return lines
