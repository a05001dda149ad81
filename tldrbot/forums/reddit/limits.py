"""Reddit's two rate limits: the quota on all requests, and the throttle on writing."""

import math
import re
from collections.abc import Mapping

from tldrbot.clock import Clock
from tldrbot.forums.errors import RateLimited
from tldrbot.forums.values import Quota

# The quota's window is ten minutes, so a far longer stated wait is a garbled one.
_LONGEST_QUOTA_WAIT = 3600.0
_UNSTATED_QUOTA_WAIT = 30.0
_UNSTATED_THROTTLE_WAIT = 600.0
_LONGEST_THROTTLE_WAIT = 86_400.0
_NUMBER = re.compile(r"-?[0-9]{1,12}(\.[0-9]+)?")
_UNIT_SECONDS = {"millisecond": 0.001, "second": 1, "minute": 60, "hour": 3600}
_DURATION = re.compile(rf"([0-9]{{1,4}}(?:\.[0-9]+)?) ?({'|'.join(_UNIT_SECONDS)})")


class QuotaTracker:
    """Tracks the quota on the monotonic clock, so that setting the wall clock changes no wait."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._closed_until = self._resets_at = -math.inf
        self._remaining: int | None = None

    @property
    def quota(self) -> Quota | None:
        if self._remaining is None:
            return None
        seconds = self._resets_at - self._clock.monotonic()
        return Quota(remaining=self._remaining, resets_at=self._clock.now() + seconds)

    def raise_if_spent(self) -> None:
        if (seconds := self._closed_until - self._clock.monotonic()) > 0:
            raise RateLimited(seconds, writes_only=False)

    def note(self, headers: Mapping[str, str]) -> None:
        remaining = _number(headers.get("x-ratelimit-remaining"))
        reset = _number(headers.get("x-ratelimit-reset"))
        if remaining is None or reset is None:
            return
        self._resets_at = self._clock.monotonic() + _clamped(reset)
        self._remaining = max(int(remaining), 0)
        if not self._remaining:
            self._closed_until = self._resets_at

    def note_refusal(self, headers: Mapping[str, str], *, of_write: bool = False) -> RateLimited:
        """The error for an HTTP 429. Nothing is sent until its wait has passed.

        A write that is refused while quota remains does not stop the reading: if the limit covers
        that too, the next read is told so.
        """
        now = self._clock.monotonic()
        seconds = self._closed_until - now
        writes_only = of_write and seconds <= 0
        if (stated := _number(headers.get("retry-after"))) is not None:
            seconds = max(seconds, _clamped(stated))
        elif seconds <= 0:
            seconds = _UNSTATED_QUOTA_WAIT
        if not writes_only:
            self._closed_until = now + seconds
        return RateLimited(seconds, writes_only=writes_only)


def throttle_seconds(message: str, exact: object) -> float:
    """The wait that a RATELIMIT error asks for. Its message is rounded, and may be translated."""
    if (seconds := _number(exact)) is None:
        parts = [float(n) * _UNIT_SECONDS[unit] for n, unit in _DURATION.findall(message.lower())]
        seconds = sum(parts) if parts else _UNSTATED_THROTTLE_WAIT
    return min(max(seconds, 1.0), _LONGEST_THROTTLE_WAIT)


def _number(value: object) -> float | None:
    text = str(value).strip()
    return float(text) if _NUMBER.fullmatch(text) else None


def _clamped(seconds: float) -> float:
    return min(max(seconds, 1.0), _LONGEST_QUOTA_WAIT)
