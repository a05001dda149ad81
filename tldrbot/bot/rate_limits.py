"""When one forum may be called: its rate limits, its quota, and back-off after faults."""

import logging
from dataclasses import dataclass, replace
from typing import Any

from tldrbot.bot.services import Services
from tldrbot.forums.errors import RateLimited
from tldrbot.forums.protocol import Forum
from tldrbot.store.forum_status import ForumRecord, load_forum_records, save_forum_record

log = logging.getLogger(__name__)

_RESERVE_POLL_SECONDS = 30  # Polling quicker than this gets no more of the quota set aside.
_INBOX_REQUESTS = 3
_FREE_FAILURES = 2  # A fault or two are usually one bad request, not an outage.
_LONGEST_BACKOFF_POLLS = 10


class RateLimits:
    """`once` is a single pass: whatever is put off during it waits for the next run."""

    def __init__(self, services: Services, forum: Forum, *, once: bool) -> None:
        self.once = once
        self._services = services
        self._forum = forum
        self._clock = services.clock
        self.pulse = load_forum_records(services.database).get(
            forum.name, ForumRecord(forum=forum.name)
        )

    def note(self, **changes: Any) -> None:
        pulse = replace(self.pulse, **changes)
        if pulse != self.pulse:
            self.pulse = pulse
            save_forum_record(self._services.database, pulse)

    def due_by(self) -> float:
        return self.pulse.started_at if self.once else self._clock.now()

    def obey(self, limit: RateLimited) -> None:
        wait = "writes_wait_until" if limit.writes_only else "reads_wait_until"
        self.note(**{wait: self._clock.now() + limit.seconds})
        self.announce_waits()

    def announce_waits(self) -> None:
        waits = {
            "all requests": self.pulse.reads_wait_until,
            "replies": self.pulse.writes_wait_until,
        }
        for waiting, until in waits.items():
            if (seconds := until - self._clock.now()) > 0:
                log.warning("%s: rate limited; %s wait %.0f s", self._forum.name, waiting, seconds)

    def note_spent_quota(self) -> None:
        """So that the next run, too, makes no request before the reset."""
        quota = self._forum.quota()
        if (
            quota
            and quota.remaining <= 0
            and self.may_read()
            and quota.resets_at > self._clock.now()
        ):
            self.obey(RateLimited(quota.resets_at - self._clock.now(), writes_only=False))

    def may_read(self) -> bool:
        return self._clock.now() >= self.pulse.reads_wait_until

    def may_write(self) -> bool:
        return self._clock.now() >= self.pulse.writes_wait_until

    def has_spare_quota(self, communities: int) -> bool:
        """Whether more is left than the polling needs until the quota is reset."""
        quota = self._forum.quota()
        if quota is None or self.once:
            return True
        poll_seconds = max(self._services.settings.poll_seconds, _RESERVE_POLL_SECONDS)
        polls_left = (quota.resets_at - self._clock.now()) // poll_seconds
        listings = -(-communities // self._forum.listing_size)
        return quota.remaining > polls_left * (listings + _INBOX_REQUESTS)


@dataclass
class Backoff:
    """For one step of the work, so that a route that fails holds up no other."""

    poll_seconds: float
    failures: int = 0
    until: float = 0

    def fail(self, now: float) -> float:
        """Returns how long to wait."""
        self.failures += 1
        doublings = min(self.failures - _FREE_FAILURES, 10)
        polls = min(2**doublings / 8, _LONGEST_BACKOFF_POLLS) if doublings > 0 else 0
        self.until = now + polls * self.poll_seconds
        return self.until - now

    def forgive(self) -> None:
        self.until = 0
