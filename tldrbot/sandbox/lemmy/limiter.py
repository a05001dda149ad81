"""The stand-in's rate limits."""

import math

from tldrbot.clock import Clock


class TokenBucket:
    """As in 0.19: it refills evenly and says nothing about itself."""

    def __init__(self, clock: Clock, count: int, seconds: int) -> None:
        self._clock, self._count, self._seconds = clock, count, seconds
        self._left, self._counted_at = float(count), clock.now()

    def take(self) -> bool:
        now = self._clock.now()
        refilled = (now - self._counted_at) * self._count / self._seconds
        self._left, self._counted_at = min(self._count, self._left + refilled), now
        if self._left < 1 - 1e-6:
            return False
        self._left -= 1
        return True

    def headers(self) -> dict[str, str]:
        return {}


class FixedWindow:
    """As in 1.0: the count starts again when the window ends, and headers say when."""

    def __init__(self, clock: Clock, count: int, seconds: int) -> None:
        self._clock, self._count, self._seconds = clock, count, seconds
        self._used, self._ends_at = 0, -math.inf

    def take(self) -> bool:
        if self._clock.now() >= self._ends_at:
            self._used, self._ends_at = 0, self._clock.now() + self._seconds
        self._used += 1
        return self._used <= self._count

    def headers(self) -> dict[str, str]:
        return {
            "x-ratelimit-limit": str(self._count),
            "x-ratelimit-remaining": str(max(0, self._count - self._used)),
            "x-ratelimit-reset": str(math.ceil(self._ends_at - self._clock.now())),
        }
