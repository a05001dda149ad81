"""Running the bots' jobs on a schedule, until a signal or a fatal error."""

import logging
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from tldrbot.bot.bot import Bot
from tldrbot.bot.context import Services
from tldrbot.daemon import systemd
from tldrbot.daemon.schedule import Schedule
from tldrbot.errors import StorageError, TldrbotError
from tldrbot.forums.errors import LoginRefused
from tldrbot.store.retention import SWEEP_SECONDS

log = logging.getLogger(__name__)

# Far beyond any honest job, each of whose requests has a deadline.
STALL_SECONDS = 600
_TICK_SECONDS = 0.05
_CHECK_SECONDS = 1
_GRACE_SECONDS = 2.5  # For a request in flight. With the rest of the stop, well under 5 s.
_LAST_WRITE_SECONDS = 0.7
_STDERR = 2
_HOUSEKEEPING = "housekeeping"


class StallDetector:
    """Counts checks, not seconds, so that time spent suspended is no stall."""

    def __init__(self) -> None:
        self._unchanged: dict[str, tuple[int, int]] = {}

    def has_stalled(self, name: str, heartbeat: int) -> bool:
        last, checks = self._unchanged.get(name, (None, 0))
        checks = checks + 1 if heartbeat == last else 0
        self._unchanged[name] = (heartbeat, checks)
        return checks * _CHECK_SECONDS > STALL_SECONDS


class Supervisor:
    """Each forum has its own thread, so that none waits for another. `run` needs the main one."""

    def __init__(self, services: Services, bots: Sequence[Bot], *, once: bool) -> None:
        self._services = services
        self._clock = services.clock
        self._bots = bots
        self._once = once
        self._working = {bot.name: bot for bot in bots}
        self._schedule = Schedule([*self._working, _HOUSEKEEPING])
        self._busy: set[str] = set()
        self._failed: set[str] = set()
        # A thread's name when its work ends, with its error if it had one.
        self._endings: deque[tuple[str, Exception | None]] = deque()
        self._signals: deque[int] = deque()
        self._refusal: LoginRefused | None = None
        self._is_told_to_stop = False
        self._had_terminal = os.isatty(_STDERR)

    def run(self) -> None:
        for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            # Only noted: a handler that took a lock could interrupt that lock's holder.
            signal.signal(number, lambda received, _: self._signals.append(received))
        self._services.forget_old()
        self._add_jobs()
        self._schedule.start()
        systemd.notify("READY=1")
        try:
            self._supervise()
        finally:
            self._stop()
        if self._is_told_to_stop:
            log.info("stopped")
        elif self._refusal:
            raise self._refusal
        elif problems := [f"{bot.name}: {bot.problem}" for bot in self._bots if bot.problem]:
            raise TldrbotError("; ".join(problems))

    def _add_jobs(self) -> None:
        def add(thread: str, work: Callable[[], object], every: float | None) -> None:
            self._schedule.add(thread, partial(self._run_job, thread, work), every=every)

        for bot in self._bots:
            if self._once:
                add(bot.name, bot.run_pass, None)
            else:
                for job in bot.jobs():
                    add(bot.name, job.run, job.seconds)
        if not self._once:
            add(_HOUSEKEEPING, self._services.forget_old, SWEEP_SECONDS)

    def _run_job(self, thread: str, work: Callable[[], object]) -> None:
        self._busy.add(thread)
        try:
            if thread not in self._failed and not self._services.stopping.is_set():
                work()
            if self._once:
                self._endings.append((thread, None))
        except Exception as error:  # noqa: BLE001 - APScheduler would swallow it and carry on
            self._failed.add(thread)
            self._endings.append((thread, error))
        finally:
            self._busy.discard(thread)

    def _supervise(self) -> None:
        stalls, next_check = StallDetector(), self._clock.monotonic()
        while self._working and not self._is_told_to_stop:
            if self._signals:
                self._on_signal(self._signals.popleft())
            elif self._endings:
                self._on_ending(*self._endings.popleft())
            elif self._clock.monotonic() >= next_check:
                self._schedule.follow_clock()
                self._check_alive(stalls)
                next_check = self._clock.monotonic() + _CHECK_SECONDS
            else:
                self._clock.sleep(_TICK_SECONDS)

    def _on_signal(self, number: int) -> None:
        terminal_has_closed = self._had_terminal and not os.isatty(_STDERR)
        if number == signal.SIGHUP and not terminal_has_closed:
            log.warning(
                "SIGHUP is ignored: community files are read at every poll,"
                " and other settings need a restart"
            )
        else:
            self._is_told_to_stop = True

    def _check_alive(self, stalls: StallDetector) -> None:
        # Every write checks this too, but an idle bot should not wait for one.
        self._services.database.check_file()
        for bot in self._working.values():
            if stalls.has_stalled(bot.name, bot.heartbeat):
                raise TldrbotError(
                    f"{bot.name}: a job has stalled for {STALL_SECONDS} s; start the bot again"
                )
        systemd.notify("WATCHDOG=1")

    def _on_ending(self, name: str, error: Exception | None) -> None:
        self._working.pop(name, None)
        if isinstance(error, LoginRefused):
            self._refusal = error
            if self._working and not self._once:
                log.error("%s is given up, and the other forum goes on: %s", name, error)
        elif isinstance(error, TldrbotError | BrokenPipeError):
            # The second is a dry run whose reader has left, as `head` does.
            raise error
        elif error:
            log.error("%s: a job hit a bug", name, exc_info=error)
            raise TldrbotError("stopped by a bug; please report it with the log line above")

    def _stop(self) -> None:
        systemd.notify("STOPPING=1")
        self._services.stopping.set()
        self._schedule.stop()
        deadline = self._clock.monotonic() + _GRACE_SECONDS
        while self._busy and self._clock.monotonic() < deadline:
            self._clock.sleep(_TICK_SECONDS)
        # On a thread of its own, since another program's lock on the database must not hold it up.
        ending = threading.Thread(target=self._stop_bots, daemon=True)
        ending.start()
        ending.join(_LAST_WRITE_SECONDS)

    def _stop_bots(self) -> None:
        with suppress(StorageError):
            for bot in self._bots:
                # After a bug or a stall, what it was reading may be the cause.
                if (
                    self._is_told_to_stop
                    or self._refusal
                    or bot.name not in {*self._failed, *self._busy}
                ):
                    bot.stop()
