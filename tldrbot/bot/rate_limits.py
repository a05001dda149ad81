"""When one forum may be called: its rate limits, its quota, and back-off after faults."""

import logging
from collections.abc import Sized
from dataclasses import dataclass

from tldrbot.clock import Clock
from tldrbot.forums.errors import RateLimited
from tldrbot.forums.protocol import Forum
from tldrbot.store.clock_steps import LONGEST_WAIT_SECONDS
from tldrbot.store.forum_status import ForumStatus

log = logging.getLogger(__name__)

_RESERVE_POLL_SECONDS = 30  # Polling quicker than this gets no more of the quota set aside.
_INBOX_REQUESTS = 3
_FREE_FAILURES = 2  # A fault or two are usually one bad request, not an outage.
_LONGEST_BACKOFF_POLLS = 10


@dataclass(frozen=True)
class RateLimits:
    """`once` is a single pass: whatever is put off during it waits for the next run."""

    forum: Forum
    status: ForumStatus
    communities: Sized
    clock: Clock
    poll_seconds: float
    once: bool

    def due_by(self) -> float:
        return self.status.record.started_at if self.once else self.clock.now()

    def obey(self, limit: RateLimited) -> float:
        """Returns how long the wait is."""
        wait = "writes_wait_until" if limit.writes_only else "reads_wait_until"
        now, seconds = self.clock.now(), min(limit.seconds, LONGEST_WAIT_SECONDS)
        self.status.note(limited_at=now, **{wait: now + seconds})
        self.announce_waits()
        return seconds

    def follow_clock_step(self, seconds: float) -> None:
        """Keep the stored waits as long as they were, but never past the longest."""
        record, now = self.status.record, self.clock.now()
        latest = now + LONGEST_WAIT_SECONDS
        self.status.note(
            started_at=now,
            polled_at=record.polled_at and min(record.polled_at + seconds, now),
            limited_at=min(record.limited_at + seconds, now),
            reads_wait_until=min(record.reads_wait_until + seconds, latest),
            writes_wait_until=min(record.writes_wait_until + seconds, latest),
        )

    def announce_waits(self) -> None:
        record = self.status.record
        waits = {"all requests": record.reads_wait_until, "replies": record.writes_wait_until}
        for waiting, until in waits.items():
            if (seconds := until - self.clock.now()) > 0:
                log.warning("%s: rate limited; %s wait %.0f s", self.forum.name, waiting, seconds)

    def note_spent_quota(self) -> None:
        """So that the next run, too, makes no request before the reset."""
        quota, now = self.forum.quota(), self.clock.now()
        if quota and quota.remaining <= 0 and self.may_read() and quota.resets_at > now:
            self.obey(RateLimited(quota.resets_at - now, writes_only=False))

    def may_read(self) -> bool:
        return self.clock.now() >= self.status.record.reads_wait_until

    def may_write(self) -> bool:
        return self.clock.now() >= self.status.record.writes_wait_until

    def has_spare_quota(self) -> bool:
        """Whether more is left than the polling needs until the quota is reset."""
        quota = self.forum.quota()
        if quota is None or self.once:
            return True
        poll_seconds = max(self.poll_seconds, _RESERVE_POLL_SECONDS)
        polls_left = (quota.resets_at - self.clock.now()) // poll_seconds
        listings = -(-len(self.communities) // self.forum.listing_size)
        return quota.remaining > polls_left * (listings + _INBOX_REQUESTS)


@dataclass
class Backoff:
    """For one step of the work, so that a route that fails holds up no other."""

    poll_seconds: float
    failures: int = 0
    until: float = 0  # Monotonic.

    def fail(self, now: float) -> float:
        """Returns how long to wait."""
        self.failures += 1
        doublings = min(self.failures - _FREE_FAILURES, 10)
        polls = min(2**doublings / 8, _LONGEST_BACKOFF_POLLS) if doublings > 0 else 0
        self.until = now + polls * self.poll_seconds
        return self.until - now

    def forgive(self) -> None:
        self.until = 0
