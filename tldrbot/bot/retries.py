"""Asking a forum on behalf of a command, which can wait where the daemon must move on."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from tldrbot.clock import Clock
from tldrbot.forums.errors import RateLimited, Unavailable

T = TypeVar("T")

_MOST_WAITS = 10  # For one request.


@dataclass(frozen=True)
class Retries:
    """It sits out rate limits of up to `longest` seconds, and each of `outage_waits` once."""

    clock: Clock
    tell: Callable[[str], None]
    longest: float
    outage_waits: tuple[float, ...] = ()

    def ask(self, request: Callable[[], T]) -> T:
        """The request must be safe to repeat."""
        outage_waits, limits = list(self.outage_waits), 0
        while True:
            try:
                return request()
            except RateLimited as limit:
                limits += 1
                if limits > _MOST_WAITS or limit.seconds > self.longest:
                    raise
                seconds = max(limit.seconds, 1)
                self.tell(f"Waiting {seconds:.0f} s for the forum's rate limit.")
                self.clock.sleep(seconds)
            except Unavailable:
                if not outage_waits:
                    raise
                self.clock.sleep(outage_waits.pop(0))
