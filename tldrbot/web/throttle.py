"""Limits on how often visitors may do something. They refuse at once and hold no thread."""

import hashlib
import logging
import math
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from cachetools import TTLCache
from werkzeug.exceptions import TooManyRequests

from tldrbot.clock import Clock

log = logging.getLogger(__name__)

_MINUTE = 60
_GUESSES_PER_MINUTE = 5
_GUESSES_THROUGH_A_PROXY = 60
_REMEMBERED_VISITORS = 10_000
_REMEMBERED_SECONDS = 3600


class _Allowance:
    """So many events in any minute."""

    def __init__(self, per_minute: int) -> None:
        self.times: deque[float] = deque(maxlen=per_minute)

    def seconds_to_wait(self, now: float) -> int:
        is_full = len(self.times) == self.times.maxlen
        return max(math.ceil(self.times[0] + _MINUTE - now), 0) if is_full else 0


class PreviewThrottle:
    """One for all visitors, since they share the bot's fetcher and its workers."""

    def __init__(self, clock: Clock, *, per_minute: int, at_once: int) -> None:
        self._clock = clock
        self._per_minute = per_minute
        self._starts = _Allowance(per_minute)
        self._lock = threading.Lock()
        self._places = threading.Semaphore(at_once)

    @contextmanager
    def turn(self) -> Iterator[None]:
        if not self._places.acquire(blocking=False):
            raise TooManyRequests("Other previews are running; try again shortly.", retry_after=5)
        try:
            self._count()
            yield
        finally:
            self._places.release()

    def _count(self) -> None:
        with self._lock:
            now = self._clock.monotonic()
            if wait := self._starts.seconds_to_wait(now):
                advice = (
                    f"The limit is {self._per_minute} previews a minute; try again in {wait} s."
                )
                raise TooManyRequests(advice, retry_after=wait)
            self._starts.times.append(now)


@dataclass(frozen=True, kw_only=True)
class Visitor:
    """Each visitor has an allowance of their own, so that a guesser locks nobody else out."""

    address: str
    forwarded_for: str = ""  # The address that a proxy says it speaks for. Anyone can claim one.
    is_known: bool = False  # A browser that has given the right token before.

    def __str__(self) -> str:
        return f"{self.forwarded_for} via {self.address}" if self.forwarded_for else self.address


class GuessThrottle:
    """Slows down guesses at the token."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._lock = threading.Lock()
        self._allowances = TTLCache[Visitor | str, _Allowance](
            _REMEMBERED_VISITORS, _MINUTE, clock.monotonic
        )
        self._last_guesses = TTLCache[Visitor, bytes](
            _REMEMBERED_VISITORS, _REMEMBERED_SECONDS, clock.monotonic
        )

    def try_token(self, visitor: Visitor, token: bytes, is_right: Callable[[bytes], bool]) -> bool:
        """Past the limit it raises without a look at the token, or guessing would be no slower."""
        with self._lock:
            now, allowances = self._clock.monotonic(), self._allowances_of(visitor)
            if wait := max(each.seconds_to_wait(now) for each in allowances.values()):
                advice = f"Too many wrong tokens came from your address. Try again in {wait} s."
                raise TooManyRequests(advice, retry_after=wait)
            if is_right(token):
                return True
            # A monitor that keeps sending an old token is not guessing.
            guess = hashlib.sha256(token).digest()
            if self._last_guesses.get(visitor) == guess:
                return False
            self._last_guesses[visitor] = guess
            for key, allowance in allowances.items():
                allowance.times.append(now)
                self._allowances[key] = allowance
            wait = max(each.seconds_to_wait(now) for each in allowances.values())
        pause = f"; its next tries are refused for {wait} s" if wait else ""
        log.warning("the status page got a wrong token from %s%s", visitor, pause)
        return False

    def _allowances_of(self, visitor: Visitor) -> dict[Visitor | str, _Allowance]:
        limits: dict[Visitor | str, int] = {visitor: _GUESSES_PER_MINUTE}
        if visitor.forwarded_for and not visitor.is_known:
            # A guesser who makes up addresses must not get a new allowance with each.
            limits[visitor.address] = _GUESSES_THROUGH_A_PROXY
        return {key: self._allowances.get(key) or _Allowance(most) for key, most in limits.items()}
