"""The bot's state at a glance. It comes from the database alone, so any process can ask."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from tldrbot.bot.communities.registry import hold_on, settings_of
from tldrbot.settings.operator import OperatorSettings
from tldrbot.store import reports
from tldrbot.store.communities import EVERYWHERE, Communities
from tldrbot.store.database import Database
from tldrbot.store.entries import State
from tldrbot.store.forum_status import ForumRecord, load_forum_records

_MISSED_POLLS = 3
_SLOW_POLL_SECONDS = 30
_FAILED_REPLIES = 5
_HOUR = 3600
_STEP_NAMES = {
    "inbox": "reading the inbox",
    "invitations": "following invitations",
    "settings": "reading the communities' settings",
    "scores": "checking the comments' scores",
    "recovery": "looking for unconfirmed comments",
    "deleting": "deleting retracted comments",
    "correcting": "correcting comments",
    "notices": "sending drafts to the moderators",
}


@dataclass(frozen=True, kw_only=True)
class CommunityStatus:
    name: str
    state: str  # `active`, or the reason why its posts wait.
    notes: list[str]
    queued: int
    in_review: int  # Of the queued.
    held_by_cap: int  # Of the queued, those that wait because the hourly cap is reached.
    listing_problem: str


@dataclass(frozen=True, kw_only=True)
class ForumStatus:
    name: str
    polled_at: float | None
    quota_remaining: int | None
    replies_wait_until: float | None
    queued: int
    failed_replies: int  # In a row, unless the last is over an hour ago.
    unread_messages: int
    communities: list[CommunityStatus]


@dataclass(frozen=True, kw_only=True)
class Status:
    """It is healthy if there are no `problems`, whatever the `warnings`."""

    problems: list[str]
    warnings: list[str]
    paused: bool
    forums: list[ForumStatus]


def health_problems(database: Database, settings: OperatorSettings, now: float) -> list[str]:
    return [
        f"{record.forum}: {problem}"
        for record in load_forum_records(database).values()
        for problem in _problems(record, settings, now)
    ]


def read_status(database: Database, settings: OperatorSettings, now: float) -> Status:
    records = load_forum_records(database).values()
    forums = [_forum_status(database, settings, record, now) for record in records]
    return Status(
        problems=health_problems(database, settings, now),
        warnings=[
            warning
            for record, forum in zip(records, forums, strict=True)
            for warning in _warnings(record, forum, settings, now)
        ],
        paused=EVERYWHERE in Communities(database).pauses(),
        forums=forums,
    )


def counted(count: int, one: str, many: str) -> str:
    return f"{count:,} {one if count == 1 else many}"


def _problems(record: ForumRecord, settings: OperatorSettings, now: float) -> Iterator[str]:
    # Sitting out a stated rate limit is not a stall, unless the polls between the waits fail.
    excused_until = 0 if record.problem else record.reads_wait_until
    quiet = now - max(record.polled_at or 0, record.started_at, excused_until)
    if record.login_refused:
        yield f"the login is refused: {record.problem}"
    elif quiet > _MISSED_POLLS * settings.poll_seconds + _SLOW_POLL_SECONDS:
        cause = f": {record.problem}" if record.problem else ""
        yield f"polling has stalled for {quiet:.0f} s{cause}"
    if _replies_keep_failing(record, settings, now):
        yield f"replies keep failing, {record.failed_replies:,} in a row: {record.reply_problem}"


def _recent_failures(record: ForumRecord, now: float) -> int:
    return record.failed_replies if abs(now - record.last_failed_reply_at) < _HOUR else 0


def _replies_keep_failing(record: ForumRecord, settings: OperatorSettings, now: float) -> bool:
    """Three polls are two intervals apart."""
    has_lasted = abs(now - record.first_failed_reply_at) >= 2 * settings.poll_seconds
    return has_lasted and _recent_failures(record, now) >= _FAILED_REPLIES


def _warnings(
    record: ForumRecord, forum: ForumStatus, settings: OperatorSettings, now: float
) -> Iterator[str]:
    if forum.failed_replies and not _replies_keep_failing(record, settings, now):
        failed = counted(forum.failed_replies, "reply has", "replies in a row have")
        yield f"{forum.name}: {failed} failed: {record.reply_problem}"
    for step, problem in record.failing_steps.items():
        yield f"{forum.name}: {_STEP_NAMES.get(step, step)} fails: {problem}"
    if forum.unread_messages:
        messages = counted(forum.unread_messages, "message", "messages")
        yield f"{forum.name}: the inbox has {messages} that the bot did not understand, left unread"
    for community in forum.communities:
        place = f"{forum.name}/{community.name}"
        if community.listing_problem:
            yield f"{place}: its new posts cannot be listed: {community.listing_problem}"
        if community.held_by_cap:
            posts = counted(community.held_by_cap, "post", "posts")
            yield f"{place}: the hourly cap on comments is reached, and holds back {posts}"


def _forum_status(
    database: Database, settings: OperatorSettings, record: ForumRecord, now: float
) -> ForumStatus:
    depths = reports.queue_depths(database, record.forum)
    wait_until = max(record.reads_wait_until, record.writes_wait_until)
    return ForumStatus(
        name=record.forum,
        polled_at=record.polled_at,
        quota_remaining=record.quota_remaining,
        replies_wait_until=wait_until if wait_until > now else None,
        queued=sum(queue.total() for queue in depths.values()),
        failed_replies=_recent_failures(record, now),
        unread_messages=record.unread_messages,
        communities=list(_communities(database, settings, record.forum, depths, now)),
    )


def _communities(
    database: Database,
    operator: OperatorSettings,
    forum: str,
    depths: dict[str, Counter[State]],
    now: float,
) -> Iterator[CommunityStatus]:
    store = Communities(database)
    pauses = store.pauses()
    for name, record in store.of(forum).items():
        settings, queue = settings_of(operator, record), depths.get(name, Counter())
        hold = hold_on(record, settings, pauses)
        notes = (hold.detail if hold else "", record.file_problem, record.page_problem)
        waiting = 0 if hold else queue.total() - queue[State.REVIEW] - queue[State.SENDING]
        sent = waiting and reports.count_sent(database, forum, name, since=now - _HOUR)
        yield CommunityStatus(
            name=name,
            state=hold.reason if hold else "active",
            notes=list(dict.fromkeys(filter(None, notes))),
            queued=queue.total(),
            in_review=queue[State.REVIEW],
            held_by_cap=waiting if sent >= settings.max_comments_per_hour else 0,
            listing_problem="" if record.closed_reason else record.listing_problem,
        )
