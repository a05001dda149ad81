"""Running the bots' jobs on a schedule, until a signal or a fatal error."""

import logging
import queue
import signal
import time
from collections.abc import Callable, Sequence
from datetime import UTC, datetime, timedelta

from apscheduler.executors.pool import ThreadPoolExecutor
from apscheduler.schedulers.background import BackgroundScheduler

from tldrbot.bot.bot import Bot
from tldrbot.bot.housekeeping import tidy
from tldrbot.bot.services import Services
from tldrbot.daemon import systemd
from tldrbot.daemon.stalls import STALL_SECONDS, StallDetector
from tldrbot.errors import TldrbotError
from tldrbot.forums.errors import LoginRefused
from tldrbot.store.retention import SWEEP_SECONDS

log = logging.getLogger(__name__)

_TICK_SECONDS = 0.05
_WATCHDOG_SECONDS = 1
_GRACE_SECONDS = 2.5  # For a request in flight. With the rest of the stop, well under 5 s.
_HOUSEKEEPING = "housekeeping"


class Supervisor:
    """Each forum has its own thread, so that none waits for another. `run` needs the main one."""

    def __init__(self, services: Services, bots: Sequence[Bot], *, once: bool) -> None:
        self._services = services
        self._bots = bots
        self._once = once
        self._working = {bot.name: bot for bot in bots}
        self._busy: set[str] = set()
        # Each item ends one lane's work: with an error, or with None when its single pass is done.
        self._endings: queue.SimpleQueue[tuple[str, Exception | None]] = queue.SimpleQueue()
        self._ended: set[str] = set()
        self._refusal: LoginRefused | None = None
        self._is_signalled = False
        self._scheduler = BackgroundScheduler(
            timezone="UTC",
            executors={lane: ThreadPoolExecutor(1) for lane in (*self._working, _HOUSEKEEPING)},
            # By default a run that has to wait a second for its thread is dropped.
            job_defaults={"misfire_grace_time": None, "coalesce": True},
        )

    def run(self) -> None:
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, self._on_signal)
        tidy(self._services)
        self._schedule()
        self._scheduler.start()
        systemd.notify("READY=1")
        try:
            self._supervise()
        finally:
            self._stop()
        if self._is_signalled:
            log.info("stopped")
        elif self._refusal:
            raise self._refusal
        elif problems := [f"{bot.name}: {bot.problem}" for bot in self._bots if bot.problem]:
            raise TldrbotError("; ".join(problems))

    def _on_signal(self, *_: object) -> None:
        # Only a flag: a handler that took a lock could interrupt that lock's holder.
        self._is_signalled = True

    def _schedule(self) -> None:
        if self._once:
            for bot in self._bots:
                self._scheduler.add_job(
                    self._run_job, args=(bot.name, bot.run_pass), executor=bot.name
                )
            return
        start = datetime.now(UTC)
        for bot in self._bots:
            for order, job in enumerate(bot.jobs()):
                self._repeat(bot.name, job.run, job.seconds, start + timedelta(microseconds=order))
        first_sweep = start + timedelta(seconds=SWEEP_SECONDS)
        self._repeat(_HOUSEKEEPING, lambda: tidy(self._services), SWEEP_SECONDS, first_sweep)

    def _repeat(
        self, lane: str, work: Callable[[], object], seconds: float, first: datetime
    ) -> None:
        self._scheduler.add_job(
            self._run_job,
            "interval",
            args=(lane, work),
            executor=lane,
            seconds=seconds,
            next_run_time=first,
        )

    def _run_job(self, lane: str, work: Callable[[], object]) -> None:
        self._busy.add(lane)
        try:
            if lane not in self._ended and not self._services.stopping.is_set():
                work()
            if self._once:
                self._endings.put((lane, None))
        except Exception as error:  # noqa: BLE001 - APScheduler would swallow it and carry on
            self._ended.add(lane)
            self._endings.put((lane, error))
        finally:
            self._busy.discard(lane)

    def _supervise(self) -> None:
        stalls, next_check = StallDetector(), 0.0
        while self._working and not self._is_signalled:
            try:
                self._end_lane(*self._endings.get(timeout=_TICK_SECONDS))
            except queue.Empty:
                # Monotonic, so that a corrected clock or a suspended machine is no stall.
                if (now := time.monotonic()) >= next_check:
                    next_check = now + _WATCHDOG_SECONDS
                    self._check_alive(stalls, now)

    def _check_alive(self, stalls: StallDetector, now: float) -> None:
        for bot in self._working.values():
            if stalls.has_stalled(bot.name, bot.heartbeat, now):
                raise TldrbotError(
                    f"{bot.name}: a job has stalled for {STALL_SECONDS} s; start the bot again"
                )
        systemd.notify("WATCHDOG=1")

    def _end_lane(self, lane: str, error: Exception | None) -> None:
        self._working.pop(lane, None)
        if isinstance(error, LoginRefused):
            self._refusal = error
            if self._working and not self._once:
                log.error("%s is given up, and the other forum goes on: %s", lane, error)
        elif isinstance(error, TldrbotError | BrokenPipeError):
            # The second is a dry run whose reader has left, as `head` does.
            raise error
        elif error:
            log.error("%s: a job hit a bug", lane, exc_info=error)
            raise TldrbotError("stopped by a bug; please report it with the log line above")

    def _stop(self) -> None:
        systemd.notify("STOPPING=1")
        self._services.stopping.set()
        self._scheduler.shutdown(wait=False)
        deadline = time.monotonic() + _GRACE_SECONDS
        while self._busy and time.monotonic() < deadline:
            time.sleep(_TICK_SECONDS)
