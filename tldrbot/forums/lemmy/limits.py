"""Lemmy's rate limits: how long to wait, and which requests must wait."""

from collections.abc import Mapping

from tldrbot.clock import Clock
from tldrbot.forums.errors import RateLimited
from tldrbot.forums.lemmy.dialects import Bucket
from tldrbot.forums.values import Quota

# Requests and seconds, as Lemmy is shipped.
_DEFAULTS: dict[Bucket, tuple[int, int]] = {
    "message": (180, 60),
    "comment": (6, 600),
    "register": (10, 3600),
    "search": (60, 600),
}
# A bucket refills evenly, and a look-up of 20 ids must fit into what the wait has refilled.
_GENERAL_REFILL = 24
_LONGEST_WAIT = 86_400


class Limits:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._blocked_until: dict[Bucket, float] = {}
        self.rates = dict(_DEFAULTS)
        self.quota: Quota | None = None

    def learn(self, live: Mapping[str, object]) -> None:
        """Take the instance's own limits, under either API's names."""
        for bucket in self.rates:
            count = live.get(bucket, live.get(f"{bucket}_max_requests"))
            seconds = live.get(f"{bucket}_per_second", live.get(f"{bucket}_interval_seconds"))
            if isinstance(count, int) and isinstance(seconds, int) and min(count, seconds) > 0:
                self.rates[bucket] = count, seconds

    def admit(self, bucket: Bucket) -> None:
        for each in ("message", bucket):
            if (wait := self._blocked_until.get(each, 0) - self._clock.now()) > 0:
                raise RateLimited(wait, writes_only=False)

    def note(self, headers: Mapping[str, str]) -> None:
        """Keep what an answer says of the general limit. 0.19 says nothing."""
        remaining = _number(headers, "X-RateLimit-Remaining")
        reset = _number(headers, "X-RateLimit-Reset")
        if remaining is not None and reset is not None and reset <= _LONGEST_WAIT:
            self.quota = Quota(remaining=remaining, resets_at=self._clock.now() + reset)

    def refusal(self, bucket: Bucket, headers: Mapping[str, str]) -> RateLimited:
        stated = _number(headers, "Retry-After") or _number(headers, "X-RateLimit-Reset")
        seconds = stated if stated and stated <= _LONGEST_WAIT else self._refill_time(bucket)
        if bucket != "comment":  # The bot queues its comments itself.
            self._blocked_until[bucket] = self._clock.now() + seconds
        return RateLimited(seconds, writes_only=bucket == "comment")

    def _refill_time(self, bucket: Bucket) -> float:
        count, seconds = self.rates[bucket]
        needed = min(count, _GENERAL_REFILL) if bucket == "message" else 1
        return max(1, seconds * needed / count)


def _number(headers: Mapping[str, str], name: str) -> int | None:
    value = headers.get(name, "").strip()
    return int(value) if value.isdecimal() and len(value) < 12 else None
