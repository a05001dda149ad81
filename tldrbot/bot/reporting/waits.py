"""Why a queued post waits.

This is the one account of it. `why`, the status page, the end of a single run and the outcome of
a post that grew too old all put it into their own sentences.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto

from tldrbot.bot.communities.registry import Hold, hold_on, settings_of
from tldrbot.bot.pipeline.manners import LIFETIME_SECONDS, gap_seconds
from tldrbot.settings.community import CommunitySettings
from tldrbot.settings.operator import OperatorSettings
from tldrbot.store import reports
from tldrbot.store.communities import Communities, CommunityRecord
from tldrbot.store.database import Database
from tldrbot.store.entries import Entry, State
from tldrbot.store.forum_status import ForumRecord, load_forum_records


class Cause(Enum):
    CONFIRMATION = auto()
    REVIEW = auto()
    COMMENTS = auto()
    DELAY = auto()
    HOLD = auto()
    LINK_FAULT = auto()
    FORUM_FAULT = auto()
    READING = auto()
    CAP = auto()
    RATE_LIMIT = auto()
    GAP = auto()
    TURN = auto()


@dataclass(frozen=True)
class Wait:
    cause: Cause
    what: str  # It completes "waits for".
    until: float | None = None  # When it ends, if that is known.
    fault: str = ""  # What the forum answered, for `FORUM_FAULT`.
    is_over: bool = False  # It held the entry up earlier, but no longer does.


@dataclass(frozen=True, kw_only=True)
class Obstacles:
    """All that can hold up the posts of one community, at one moment."""

    now: float
    forum: ForumRecord
    settings: CommunitySettings
    hold: Hold | None
    is_capped: bool
    gap_ends_at: float

    def main_wait(self, entry: Entry) -> Wait:
        """The weightiest of those that still last."""
        return next(wait for wait in self.waits(entry) if not wait.is_over)

    def waits(self, entry: Entry) -> Iterator[Wait]:
        """At least one, and the weightiest first."""
        if entry.state is State.SENDING:
            yield Wait(Cause.CONFIRMATION, "a look at whether the comment arrived")
            return
        yield from self._for_moderators(entry)
        if entry.state is not State.REVIEW and not entry.awaits:
            yield from self._in_the_queue(entry)

    def _for_moderators(self, entry: Entry) -> Iterator[Wait]:
        settings = self.settings
        if entry.state is State.REVIEW:
            lapses_at = (entry.held_at or self.now) + LIFETIME_SECONDS
            yield Wait(Cause.REVIEW, "a moderator's approval", until=lapses_at)
        elif entry.awaits == "comments":
            what = f"comments by others (min_comments is {settings.min_comments})"
            yield Wait(Cause.COMMENTS, what)
        elif entry.awaits == "delay":
            what = f"the community's delay (delay_minutes is {settings.delay_minutes})"
            yield Wait(Cause.DELAY, what, until=entry.created + settings.delay_minutes * 60)
        if self.hold:
            yield Wait(Cause.HOLD, f"the community ({self.hold.reason}): {self.hold.detail}")

    def _in_the_queue(self, entry: Entry) -> Iterator[Wait]:
        forum, retry_at = self.forum, entry.retry_at
        if entry.state is State.WAITING and entry.failed_reads and entry.post:
            what = f"another try at the link ({entry.reason})"
            yield Wait(Cause.LINK_FAULT, what, until=retry_at)
        if entry.fault and entry.post:
            what = f"another try at the forum ({entry.fault})"
            yield Wait(Cause.FORUM_FAULT, what, until=retry_at, fault=entry.fault)
        if entry.state is State.READING:
            yield Wait(Cause.READING, "the reading of the article")
            return
        if self.is_capped and entry.kind != "correction":
            cap = self.settings.max_comments_per_hour
            yield Wait(Cause.CAP, f"the hourly cap (max_comments_per_hour is {cap})")
        if forum.reply_problem and forum.last_failed_reply_at >= entry.seen_at and not entry.fault:
            what = f"the forum, which failed the last reply ({forum.reply_problem})"
            yield Wait(Cause.FORUM_FAULT, what, fault=forum.reply_problem)
        limit_ends_at = max(forum.reads_wait_until, forum.writes_wait_until)
        if limit_ends_at > self.now or forum.limited_at >= entry.seen_at:
            is_over = limit_ends_at <= self.now
            yield Wait(
                Cause.RATE_LIMIT, "the forum's rate limit", until=limit_ends_at, is_over=is_over
            )
        if entry.kind == "post" and self.gap_ends_at > self.now:
            gap = gap_seconds(forum.forum, self.settings)
            what = f"the gap between comments (comment_gap_seconds is {gap})"
            yield Wait(Cause.GAP, what, until=self.gap_ends_at)
        yield Wait(Cause.TURN, "a turn in the queue", until=retry_at)


def waits_of(
    entry: Entry, database: Database, operator: OperatorSettings, now: float
) -> list[Wait]:
    """For one queued entry. The database alone is asked, so any process can call it."""
    obstacles = _read_obstacles(database, operator, now, entry.forum, {entry.community})
    return list(obstacles[entry.community].waits(entry))


def count_waits(
    database: Database, operator: OperatorSettings, now: float, forum: str
) -> dict[str, Counter[Wait]]:
    """The forum's whole queue, by community and by each entry's main wait."""
    samples = reports.queue_samples(database, forum, now)
    names = {entry.community for entry, _ in samples}
    obstacles = _read_obstacles(database, operator, now, forum, names)
    counts: dict[str, Counter[Wait]] = {name: Counter() for name in sorted(names)}
    for entry, size in samples:
        wait = obstacles[entry.community].main_wait(entry)
        counts[entry.community][replace(wait, until=None)] += size
    return counts


def _read_obstacles(
    database: Database, operator: OperatorSettings, now: float, forum: str, names: set[str]
) -> dict[str, Obstacles]:
    store = Communities(database)
    records, pauses = store.of(forum), store.pauses()
    forum_record = load_forum_records(database).get(forum, ForumRecord(forum=forum))
    found = {}
    for name in names:
        record = records.get(name)
        settings = settings_of(operator, record or CommunityRecord(forum=forum, name=name))
        sent = reports.count_sent(database, forum, name, since=now - 3600)
        last_sent_at = reports.last_unasked_at(database, forum, name)
        found[name] = Obstacles(
            now=now,
            forum=forum_record,
            settings=settings,
            hold=hold_on(record, settings, pauses),
            is_capped=sent >= settings.max_comments_per_hour,
            gap_ends_at=last_sent_at + gap_seconds(forum, settings),
        )
    return found
