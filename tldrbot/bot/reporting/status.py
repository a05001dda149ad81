"""The bot's state at a glance. It comes from the database alone, so any process can ask."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from tldrbot.bot.communities.registry import Hold, hold_on, settings_of
from tldrbot.bot.reporting.waits import Cause, Wait, count_waits
from tldrbot.settings.model import NO_SERVER
from tldrbot.settings.operator import OperatorSettings
from tldrbot.store.communities import EVERYWHERE, Communities, CommunityRecord
from tldrbot.store.database import Database
from tldrbot.store.forum_status import ForumRecord, load_forum_records
from tldrbot.store.model_usage import model_usage

_MISSED_POLLS = 3
_SLOW_POLL_SECONDS = 30
_FAILED_REPLIES = 5
_HOUR = 3600
_FAILED_MODEL_ARTICLES = 5
_MODEL_FAULTS = ("resting", "busy", "timeout", "error", "senseless")
# Someone chose these states, so they are no cause for a warning.
_INTENDED_STATES = ("active", "paused", "disabled")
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
    waiting_for: dict[str, int]  # The queued, by what they wait for.
    warnings: list[str]

    @property
    def waits_in_words(self) -> list[str]:
        """Empty while the community is held, since its notes then say why."""
        waits = self.waiting_for if self.state == "active" else {}
        return [f"{counted(count, 'waits', 'wait')} for {what}" for what, count in waits.items()]

    @property
    def is_blocked(self) -> bool:
        """Whether a fault keeps the bot from commenting here."""
        return self.state not in _INTENDED_STATES and bool(self.warnings)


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

    @property
    def is_blocked(self) -> bool:
        """Whether the bot can comment nowhere, and not only because it was told to pause."""
        return self.is_idle and any(each.is_blocked for each in self._communities)

    @property
    def is_idle(self) -> bool:
        """Whether there are communities, but each is paused, disabled or blocked."""
        return bool(self._communities) and all(
            each.is_blocked or each.state in ("paused", "disabled") for each in self._communities
        )

    @property
    def _communities(self) -> list[CommunityStatus]:
        return [community for forum in self.forums for community in forum.communities]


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
        ]
        + list(_model_warnings(database, settings, now)),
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
    """It takes three polls, the first and last of which are two intervals apart."""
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
        for warning in community.warnings:
            yield f"{forum.name}/{community.name}: {warning}"


def _model_warnings(database: Database, settings: OperatorSettings, now: float) -> Iterator[str]:
    today = model_usage(database, since=now)
    limit = settings.model.max_requests_per_day
    if "daily-limit" in today.fallbacks and today.requests >= limit:
        yield (
            f"the language model has had today's {limit:,} requests"
            " (`model.max_requests_per_day`), so the built-in method chooses until midnight UTC"
        )
    failed = sum(today.fallbacks.get(cause, 0) for cause in _MODEL_FAULTS)
    if failed >= max(_FAILED_MODEL_ARTICLES, today.requests / 2):
        yield (
            f"the language model has failed on {failed:,} articles today, and the built-in method"
            " chose for them; `tldrbot check` tries the connection"
        )


def _forum_status(
    database: Database, settings: OperatorSettings, record: ForumRecord, now: float
) -> ForumStatus:
    queues = count_waits(database, settings, now, record.forum)
    wait_until = max(record.reads_wait_until, record.writes_wait_until)
    return ForumStatus(
        name=record.forum,
        polled_at=record.polled_at,
        quota_remaining=record.quota_remaining,
        replies_wait_until=wait_until if wait_until > now else None,
        queued=sum(queue.total() for queue in queues.values()),
        failed_replies=_recent_failures(record, now),
        unread_messages=record.unread_messages,
        communities=list(_communities(database, settings, record.forum, queues)),
    )


def _communities(
    database: Database, operator: OperatorSettings, forum: str, queues: dict[str, Counter[Wait]]
) -> Iterator[CommunityStatus]:
    store = Communities(database)
    pauses = store.pauses()
    for name, record in store.of(forum).items():
        settings, queue = settings_of(operator, record), queues.get(name, Counter())
        hold = hold_on(record, settings, pauses)
        causes = Counter[Cause]()
        for wait, count in queue.items():
            causes[wait.cause] += count
        listing_problem = "" if record.closed_reason else record.listing_problem
        warnings = list(_standing_warnings(record, hold))
        if listing_problem:
            warnings.append(f"its new posts cannot be listed: {listing_problem}")
        if causes[Cause.CAP]:
            posts = counted(causes[Cause.CAP], "post", "posts")
            warnings.append(f"the hourly cap on comments is reached, and holds back {posts}")
        if settings.method == "model" and not operator.model.url:
            warnings.append(NO_SERVER)
        notes = (hold.detail if hold else "", record.file_problem, record.page_problem)
        yield CommunityStatus(
            name=name,
            state=hold.reason if hold else "active",
            notes=list(dict.fromkeys(filter(None, notes))),
            queued=queue.total(),
            in_review=causes[Cause.REVIEW],
            held_by_cap=causes[Cause.CAP],
            listing_problem=listing_problem,
            waiting_for={wait.what: count for wait, count in queue.most_common()},
            warnings=warnings,
        )


def _standing_warnings(record: CommunityRecord, hold: Hold | None) -> Iterator[str]:
    """Whether the forum keeps the bot out, and what is wrong with the community's settings."""
    problems = [each for each in (record.file_problem, record.page_problem) if each]
    # A settings page that is only waiting for its first reading is no fault.
    is_unread = not record.closed_reason and record.page_settings is None and not problems
    if hold and hold.reason not in _INTENDED_STATES and not is_unread:
        yield f"the bot cannot comment here ({hold.reason}): {hold.detail}"
        problems = [each for each in problems if each != hold.detail]
    for problem in problems:
        yield f"its settings need a look: {problem}"
