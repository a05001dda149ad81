import queue
import threading
from datetime import datetime, timedelta
from functools import partial

import pytest

from tests.daemon.stage import PATIENCE
from tldrbot.daemon.schedule import Schedule
from tldrbot.daemon.supervisor import STALL_SECONDS, StallDetector


@pytest.fixture
def schedule():
    schedule = Schedule(["forum"])
    yield schedule
    schedule.stop()


@pytest.fixture
def time_of_day(monkeypatch):
    """What APScheduler takes for the time. Setting its `offset` steps it."""

    class Stepped(datetime):
        offset = timedelta()

        @classmethod
        def now(cls, tz=None):
            return datetime.now(tz) + cls.offset

    for module in ("apscheduler.schedulers.base", "tldrbot.daemon.schedule"):
        monkeypatch.setattr(f"{module}.datetime", Stepped)
    return Stepped


def test_jobs_first_run_in_the_order_given(schedule):
    runs = queue.SimpleQueue()
    for number in range(12):
        schedule.add("forum", partial(runs.put, number), every=3600 - number)
    schedule.start()
    assert [runs.get(timeout=PATIENCE) for _ in range(12)] == list(range(12))


@pytest.mark.parametrize("step", [-300, -86_400, 50 * 365 * 86_400])
def test_jobs_go_on_when_the_clock_is_set(schedule, time_of_day, step):
    ran = threading.Event()
    schedule.add("forum", ran.set, every=0.01)
    schedule.start()
    assert ran.wait(PATIENCE)
    time_of_day.offset = timedelta(seconds=step)
    for _ in range(5):
        ran.clear()
        assert any(schedule.follow_clock() or ran.wait(0.05) for _ in range(PATIENCE * 20))


def test_a_heartbeat_that_stands_still_is_a_stall():
    detector = StallDetector()
    for heartbeat in (1, 2):
        assert not any(detector.has_stalled("reddit", heartbeat) for _ in range(STALL_SECONDS + 1))
    assert not detector.has_stalled("lemmy", 2)
    assert detector.has_stalled("reddit", 2)
