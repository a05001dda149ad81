"""APScheduler, made to survive a clock that is set forward or back."""

from collections.abc import Callable, Iterable
from datetime import UTC, datetime, timedelta

from apscheduler.executors.pool import ThreadPoolExecutor
from apscheduler.schedulers.background import BackgroundScheduler
from apscheduler.triggers.interval import IntervalTrigger


class _Every(IntervalTrigger):  # type: ignore[misc]
    """Counts from now. The base class lists every missed run: millions, after a step forward."""

    def get_next_fire_time(self, _previous: datetime | None, now: datetime) -> datetime:
        return now + timedelta(seconds=self.interval_length)


class Schedule:
    """Each named thread runs its jobs one at a time, at first in the order they were added."""

    def __init__(self, threads: Iterable[str]) -> None:
        self._scheduler = BackgroundScheduler(
            timezone="UTC",
            executors={name: ThreadPoolExecutor(1) for name in threads},
            # By default a run that has to wait a second for its thread is dropped.
            job_defaults={"misfire_grace_time": None, "coalesce": True},
        )

    def add(self, thread: str, work: Callable[[], object], *, every: float | None) -> None:
        """Run `work` at the start, and then `every` so many seconds, if given."""
        # Jobs that are due at the same time run in the order of their ids.
        self._scheduler.add_job(
            work,
            _Every(seconds=every, timezone=UTC) if every else "date",
            id=f"{len(self._scheduler.get_jobs()):04}",
            executor=thread,
            next_run_time=datetime.fromtimestamp(0, UTC),
        )

    def start(self) -> None:
        self._scheduler.start()

    def follow_clock(self) -> None:
        """Call often. A job that is more than its interval away shows a clock that was set back."""
        for job in self._scheduler.get_jobs():
            if isinstance(job.trigger, _Every):
                due, now = job.next_run_time, datetime.now(UTC)
                if due > now + job.trigger.interval:
                    job.modify(next_run_time=now)
        # It may have gone to sleep for long while the clock was wrong.
        self._scheduler.wakeup()

    def stop(self) -> None:
        """Does not wait for the jobs that are running."""
        self._scheduler.shutdown(wait=False)
