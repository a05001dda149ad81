"""The bot's state at a glance. It comes from the database alone, so any process can ask."""

from collections import Counter
from dataclasses import dataclass

from tldrbot.bot.communities.registry import hold_on, settings_of
from tldrbot.config.operator import OperatorSettings
from tldrbot.store import reports
from tldrbot.store.communities import EVERYWHERE, Communities
from tldrbot.store.database import Database
from tldrbot.store.entries import State
from tldrbot.store.forum_status import ForumRecord, load_forum_records

REPORTED_SECONDS = 24 * 3600
_MISSED_POLLS = 3
_SLOW_POLL_SECONDS = 30


@dataclass(frozen=True, kw_only=True)
class CommunityStatus:
    name: str
    state: str  # `active`, or the reason why its posts wait.
    notes: list[str]
    queued: int


@dataclass(frozen=True, kw_only=True)
class ForumStatus:
    name: str
    polled_at: float | None
    quota_remaining: int | None
    replies_wait_until: float | None
    queued: int
    communities: list[CommunityStatus]


@dataclass(frozen=True, kw_only=True)
class Status:
    """It is healthy if there are no `problems`."""

    problems: list[str]
    paused: bool
    forums: list[ForumStatus]


@dataclass(frozen=True, kw_only=True)
class Tally:
    """The outcomes of the last `REPORTED_SECONDS`."""

    hourly: Counter[tuple[int, State, str]]
    outcomes: dict[str, int]
    skip_reasons: dict[str, int]  # Of skips and failures, the commonest first.


def health_problems(database: Database, settings: OperatorSettings, now: float) -> list[str]:
    problems = []
    for pulse in load_forum_records(database).values():
        # Sitting out a stated rate limit is not a stall, unless the polls between the waits fail.
        excused_until = 0 if pulse.problem else pulse.reads_wait_until
        quiet = now - max(pulse.polled_at or 0, pulse.started_at, excused_until)
        if pulse.login_refused:
            problems.append(f"{pulse.forum}: the login is refused: {pulse.problem}")
        elif quiet > _MISSED_POLLS * settings.poll_seconds + _SLOW_POLL_SECONDS:
            cause = f": {pulse.problem}" if pulse.problem else ""
            problems.append(f"{pulse.forum}: polling has stalled for {quiet:.0f} s{cause}")
    return problems


def read_status(database: Database, settings: OperatorSettings, now: float) -> Status:
    pulses = load_forum_records(database).values()
    return Status(
        problems=health_problems(database, settings, now),
        paused=EVERYWHERE in Communities(database).pauses(),
        forums=[_forum_status(database, settings, pulse, now) for pulse in pulses],
    )


def read_tally(database: Database, now: float) -> Tally:
    outcomes: Counter[str] = Counter()
    reasons: Counter[str] = Counter()
    hourly = reports.outcome_counts(database, since=now - REPORTED_SECONDS)
    for (_, state, reason), count in hourly.items():
        outcomes[state.value] += count
        if state in (State.SKIPPED, State.FAILED):
            reasons[reason] += count
    return Tally(
        hourly=hourly,
        outcomes=dict(outcomes.most_common()),
        skip_reasons=dict(reasons.most_common()),
    )


def _forum_status(
    database: Database, settings: OperatorSettings, pulse: ForumRecord, now: float
) -> ForumStatus:
    store = Communities(database)
    pauses = store.pauses()
    queued = reports.queue_depths(database, pulse.forum)
    communities = []
    for name, record in store.of(pulse.forum).items():
        hold = hold_on(record, settings_of(settings, record), pauses)
        notes = (hold.detail if hold else "", record.file_problem, record.page_problem)
        communities.append(
            CommunityStatus(
                name=name,
                state=hold.reason if hold else "active",
                notes=list(dict.fromkeys(filter(None, notes))),
                queued=queued[name],
            )
        )
    wait_until = max(pulse.reads_wait_until, pulse.writes_wait_until)
    return ForumStatus(
        name=pulse.forum,
        polled_at=pulse.polled_at,
        quota_remaining=pulse.quota_remaining,
        replies_wait_until=wait_until if wait_until > now else None,
        queued=queued.total(),
        communities=communities,
    )
