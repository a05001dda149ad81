"""Lemmy's rate limits. A refusal states no wait, so the wait is worked out here."""

import math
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
# Wait until this many general requests are allowed again, so that a look-up of 20 ids fits.
_GENERAL_REFILL = 24
_LONGEST_WAIT = 86_400


class Limits:
    """All times are monotonic."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self.rates = dict(_DEFAULTS)
        self._fixed_windows = False
        self._blocked_until: dict[Bucket, float] = {}
        self._remaining: int | None = None
        self._resets_at = 0.0
        self._comment_times: list[float] = []  # Since the present window began.

    @property
    def quota(self) -> Quota | None:
        if self._remaining is None:
            return None
        seconds = self._resets_at - self._clock.monotonic()
        return Quota(remaining=self._remaining, resets_at=self._clock.now() + seconds)

    def learn(self, live: Mapping[str, object], *, fixed_windows: bool) -> None:
        """Take the instance's own limits, under either API's names."""
        self._fixed_windows = fixed_windows
        for bucket in self.rates:
            count = live.get(bucket, live.get(f"{bucket}_max_requests"))
            seconds = live.get(f"{bucket}_per_second", live.get(f"{bucket}_interval_seconds"))
            if isinstance(count, int) and isinstance(seconds, int) and min(count, seconds) > 0:
                self.rates[bucket] = count, seconds

    def admit(self, bucket: Bucket) -> None:
        """Raise `RateLimited` while an earlier refusal's wait lasts."""
        now = self._clock.monotonic()
        for each in ("message", bucket):
            if (wait := self._blocked_until.get(each, now) - now) > 0:
                raise RateLimited(wait, writes_only=False)

    def note(self, bucket: Bucket, headers: Mapping[str, str]) -> None:
        """Count a request that was let through. Only 1.0 sends headers, for the general limit."""
        now = self._clock.monotonic()
        if bucket == "comment":
            if self._comment_times and now >= self._comment_times[0] + self.rates[bucket][1]:
                self._comment_times.clear()
            self._comment_times.append(now)
        remaining = _number(headers, "X-RateLimit-Remaining")
        reset = _number(headers, "X-RateLimit-Reset")
        if bucket == "message" and remaining is not None and reset is not None:
            self._remaining, self._resets_at = remaining, now + min(reset, _LONGEST_WAIT)

    def refusal(self, bucket: Bucket, headers: Mapping[str, str]) -> RateLimited:
        now = self._clock.monotonic()
        if self._remaining == 0 and now < self._resets_at:
            bucket, seconds = "message", self._resets_at - now
        else:
            seconds = self._comment_wait(now) if bucket == "comment" else self._refill_time(bucket)
        stated = _number(headers, "Retry-After")  # Only a proxy sends this header.
        seconds = stated if stated and stated <= _LONGEST_WAIT else min(seconds, _LONGEST_WAIT)
        if bucket != "comment":  # The bot queues its comments itself.
            self._blocked_until[bucket] = now + seconds
        return RateLimited(seconds, writes_only=bucket == "comment")

    def _comment_wait(self, now: float) -> float:
        """The shortest wait that is enough, because a longer one earns no extra comments."""
        count, seconds = self.rates["comment"]
        times, refill = self._comment_times, self._refill_time("comment")
        if self._fixed_windows and len(times) >= count and times[0] + seconds > now:
            return times[0] + seconds - now
        if not self._fixed_windows and times and times[-1] + refill > now:
            return times[-1] + refill - now
        # An earlier run, or someone else at this address, has used the allowance.
        times.clear()
        return refill

    def _refill_time(self, bucket: Bucket) -> float:
        count, seconds = self.rates[bucket]
        needed = min(count, _GENERAL_REFILL) if bucket == "message" else 1
        return math.ceil(seconds * needed / count)


def _number(headers: Mapping[str, str], name: str) -> int | None:
    value = headers.get(name, "").strip()
    return int(value) if value.isdecimal() and len(value) < 12 else None
