"""The stand-in's rate limits."""

import math

from tldrbot.clock import Clock


class TokenBucket:
    """As in 0.19: it refills by whole requests, and each success discards the fraction."""

    def __init__(self, clock: Clock, count: int, seconds: int) -> None:
        self._clock, self._count, self._seconds = clock, count, seconds
        self._left, self._counted_at = count, int(clock.monotonic())

    def take(self) -> bool:
        now = int(self._clock.monotonic())
        refilled = (now - self._counted_at) * self._count // self._seconds
        if (left := min(self._count, self._left + refilled)) == 0:
            return False
        self._left, self._counted_at = left - 1, now
        return True

    def headers(self) -> dict[str, str]:
        return {}


class FixedWindow:
    """As in 1.0: the count starts again when the window ends, and headers say when."""

    def __init__(self, clock: Clock, count: int, seconds: int) -> None:
        self._clock, self._count, self._seconds = clock, count, seconds
        self._used, self._ends_at = 0, -math.inf

    def take(self) -> bool:
        if self._clock.monotonic() >= self._ends_at:
            self._used, self._ends_at = 0, self._clock.monotonic() + self._seconds
        self._used += 1
        return self._used <= self._count

    def headers(self) -> dict[str, str]:
        return {
            "x-ratelimit-limit": str(self._count),
            "x-ratelimit-remaining": str(max(0, self._count - self._used)),
            "x-ratelimit-reset": str(math.ceil(self._ends_at - self._clock.monotonic())),
        }
