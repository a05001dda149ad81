import os
import signal
import subprocess
import sys
import threading
from functools import partial

import psutil
import pytest

from tests.articles.helper import BARRIER, WAIT, fault_of, has_ended, make_reader, read, until
from tldrbot.sandbox.server import Response

PARENT = """
import ipaddress, signal, sys
from tldrbot.articles.reader import Reader
from tldrbot.clock import SystemClock
from tldrbot.workers.pool import Workers

signal.signal(signal.SIGINT, lambda *_: None)
loopback = [ipaddress.ip_network("127.0.0.1/32")]
reader = Reader(Workers(), clock=SystemClock(), per_host_delay_seconds=0, allow_networks=loopback)
for url in sys.stdin:
    reader.submit(url).result()
    print("tldrbot.articles.extraction.page" in sys.modules, flush=True)
"""


@pytest.fixture
def new_workers():
    """Gives the worker processes that this test has started."""
    before = set(psutil.Process().children())
    return lambda: workers_of(set(psutil.Process().children()) - before)


def workers_of(fork_servers):
    return [worker for server in fork_servers for worker in server.children()]


def test_a_worker_that_hangs_or_dies_costs_one_page_at_most(clock, site, new_workers):
    urls = (site.add(f"/{number}", BARRIER.body) for number in range(9))
    with make_reader(clock, workers=1, extraction_seconds=0.4) as reader:
        assert new_workers() == []
        read(reader, next(urls))
        new_workers()[0].suspend()
        hang = fault_of(reader, next(urls))
        assert (hang.reason, hang.retry_after, new_workers()) == ("extraction-timeout", 0, [])

        crash = reader.workers.submit(os.abort).exception(WAIT)
        assert (crash.reason, crash.retry_after, new_workers()) == ("worker-crash", 0, [])
        assert read(reader, url := next(urls)).url == url


def test_a_worker_or_its_fork_server_that_died_while_idle_costs_nothing(clock, site, new_workers):
    with make_reader(clock, workers=1) as reader:
        read(reader, site.add("/before", BARRIER.body))
        for number, choose in enumerate((lambda worker: worker, psutil.Process.parent)):
            (worker,) = new_workers()
            (victim := choose(worker)).kill()
            until(partial(has_ended, victim))
            assert read(reader, site.add(f"/{number}", BARRIER.body)).article.title == BARRIER.title
            until(partial(has_ended, worker))


def test_closing_fails_what_is_unfinished_and_leaves_nothing(clock, site, other_site, new_workers):
    threads = set(threading.enumerate())
    with make_reader(clock, timeout_seconds=10 * WAIT) as reader:
        hang = Response(delivery="hang")
        futures = [reader.submit(site.add_response(f"/{number}", hang)) for number in range(5)]
        futures.append(reader.submit(other_site.add("/story", BARRIER.body)))
        until(new_workers)
        (worker := new_workers()[0]).suspend()
        server = worker.parent()
    futures.append(reader.submit(f"{site.url}/late"))
    assert {future.exception(0).reason for future in futures} == {"stopped"}
    until(lambda: has_ended(worker) and has_ended(server))
    until(lambda: not any("reader" in t.name for t in set(threading.enumerate()) - threads))


def test_workers_outlive_ctrl_c_but_not_a_killed_parent_and_get_no_secrets(site):
    with subprocess.Popen(
        [sys.executable, "-c", PARENT],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        start_new_session=True,
        env={**os.environ, "TLDRBOT_LEMMY__PASSWORD": "made up"},
    ) as parent:

        def parent_loads_the_extractor(path):
            print(site.add(path, BARRIER.body), file=parent.stdin, flush=True)
            return parent.stdout.readline() != "False\n"

        assert not parent_loads_the_extractor("/before")
        (server,) = psutil.Process(parent.pid).children()
        (worker,) = server.children()
        assert "TLDRBOT_LEMMY__PASSWORD" not in worker.environ()
        os.killpg(parent.pid, signal.SIGINT)
        assert not parent_loads_the_extractor("/after")
        assert psutil.Process(parent.pid).children(recursive=True) == [server, worker]
        parent.kill()
    until(lambda: has_ended(worker) and has_ended(server))
