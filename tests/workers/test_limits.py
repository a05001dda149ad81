import os
import shutil
import signal
import subprocess
import sys
import time
import zlib

import psutil
import pytest

from tests.articles.helper import BARRIER, WAIT, has_ended, until
from tldrbot.articles.fetching.fetcher import extract_page
from tldrbot.errors import Skip
from tldrbot.workers.pool import Workers

# Adding these up takes minutes in native code, which no Python signal handler interrupts.
MANY_NUMBERS = range(10**10)
PARENT = """
import os
from tests.workers.test_limits import MANY_NUMBERS
from tldrbot.workers.pool import Workers

workers = Workers(1, seconds=600)
print(workers.submit(os.getpid).result(), flush=True)
workers.submit(sum, MANY_NUMBERS).result()
"""


@pytest.fixture(scope="module")
def workers():
    with Workers(1, seconds=2, memory_mb=250) as workers:
        yield workers


def fault_of(workers, function, *args, **kwargs):
    fault = workers.submit(function, *args, **kwargs).exception(WAIT)
    return fault.reason, fault.retry_after


def pdf_that_inflates(megabytes):
    packer = zlib.compressobj(1)
    stream = b"".join(packer.compress(b" " * 2**20) for _ in range(megabytes)) + packer.flush()
    return (
        b"%%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n"
        b"2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
        b"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R>>endobj\n"
        b"4 0 obj<</Filter/FlateDecode/Length %d>>stream\n%s\nendstream endobj\n"
        b"trailer<</Root 1 0 R>>"
    ) % (len(stream), stream)


def test_a_job_gives_its_result_or_its_error_and_the_process_lives_on(workers):
    pid = workers.submit(os.getpid).result(WAIT)
    assert workers.submit(int, "ff", base=16).result(WAIT) == 255
    assert workers.submit(print, "noise", flush=True).result(WAIT) is None
    skip = workers.submit(extract_page, b"", url="", content_type=None).exception(WAIT)
    assert isinstance(skip, Skip)
    assert fault_of(workers, int, "many") == ("internal-error", None)
    assert fault_of(workers, lambda: None) == ("internal-error", None)
    assert fault_of(workers, extract_page, 5, url="", content_type=None)[0] == "extraction-error"
    assert workers.submit(os.getpid).result(WAIT) == pid


def test_time_spent_suspended_does_not_count_and_a_cancelled_job_never_runs(workers, tmp_path):
    worker = psutil.Process(workers.submit(os.getpid).result(WAIT))
    suspended = workers.submit(signal.raise_signal, signal.SIGSTOP)
    assert workers.submit(os.mkdir, tmp_path / "cancelled").cancel()
    until(lambda: worker.status() == psutil.STATUS_STOPPED)
    with pytest.raises(TimeoutError):
        suspended.result(2.2)
    worker.resume()
    assert suspended.result(WAIT) is None
    assert workers.submit(os.listdir, tmp_path).result(WAIT) == []


def test_a_job_that_computes_too_long_fails_for_good():
    with Workers(1, seconds=0.2) as workers:
        fault = fault_of(workers, sum, MANY_NUMBERS)
    assert fault == ("extraction-timeout", None)


def test_workers_that_cannot_start_say_how_to_find_out_why(monkeypatch):
    monkeypatch.setattr(sys, "executable", shutil.which("false"))
    with Workers() as workers:
        fault = workers.submit(os.getpid).exception(WAIT)
    assert (fault.reason, "shows why" in fault.detail) == ("worker-crash", True)


@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")
def test_a_job_that_takes_too_much_memory_costs_only_itself(workers):
    page = {"url": "https://news.example/a", "content_type": None}
    assert fault_of(workers, bytearray, 2**30) == ("out-of-memory", None)
    assert fault_of(workers, extract_page, pdf_that_inflates(300), **page)[0] == "out-of-memory"
    found = workers.submit(extract_page, BARRIER.body, **page).result(WAIT)
    assert found.article.title == BARRIER.title


def test_closing_fails_running_waiting_and_later_jobs():
    with Workers(1, seconds=600) as workers:
        futures = [workers.submit(time.sleep, 600) for _ in range(2)]
        until(futures[0].running)
    futures.append(workers.submit(os.getpid))
    assert [future.exception(0).reason for future in futures] == ["stopped"] * 3


def test_a_worker_that_is_stuck_in_native_code_ends_with_a_killed_parent():
    with subprocess.Popen([sys.executable, "-c", PARENT], stdout=subprocess.PIPE) as parent:
        worker = psutil.Process(int(parent.stdout.readline()))
        started = worker.cpu_times().user
        until(lambda: worker.cpu_times().user > started + 0.1)
        parent.kill()
    until(lambda: has_ended(worker))
