"""Runs work on strangers' text in processes, which can be killed when it takes too much."""

import mmap
import os
import pickle
import select
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, ParamSpec, Self, TypeVar

from tldrbot.errors import ReadFailed, TldrbotError

P = ParamSpec("P")
T = TypeVar("T")

_MODULE = "tldrbot.articles.workers.worker"
_MEGABYTE = 2**20
_START_SECONDS = 60
_CHECK_SECONDS = 0.02
# A job's limit is in processor time. One that uses none is given this many times as long,
# and a little more.
_PATIENCE = 3
_GRACE_SECONDS = 2
# A process keeps the memory of its largest job and of its libraries' caches until it ends.
_RETIRE_AFTER_JOBS = 2000
_RETIRE_AFTER_GROWTH_MB = 60


def stopped() -> ReadFailed:
    return ReadFailed("stopped", "the reading was stopped before it was finished", 0)


class Workers:
    """Up to `size` processes, each started when it is first needed.

    A job may use `seconds` of processor time, and its process `memory_mb` of memory.
    """

    def __init__(self, size: int = 2, *, seconds: float = 10.0, memory_mb: int = 400) -> None:
        self.size = size
        self._start = partial(_Worker, seconds=seconds, memory_mb=memory_mb)
        self._threads = ThreadPoolExecutor(size, thread_name_prefix="worker")
        self._lock = threading.Lock()
        self._idle: list[_Worker] = []
        self._busy: set[_Worker] = set()
        self._is_closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def submit(self, function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        """Run a module-level function in a worker. Its arguments and result must pickle.

        The future fails with the function's own `TldrbotError`, or with `ReadFailed`:
        `extraction-timeout`, `out-of-memory`, `worker-crash`, `stopped` or `internal-error`.
        If it is cancelled before it starts, it never runs.
        """
        try:
            return self._threads.submit(self._run, partial(function, *args, **kwargs))
        except RuntimeError:  # The pool is closed.
            future: Future[T] = Future()
            future.set_exception(stopped())
            return future

    def close(self) -> None:
        """End every process at once, and fail the unfinished jobs as `stopped`."""
        with self._lock:
            self._is_closed = True
            for worker in self._busy:
                worker.kill()
            while self._idle:
                self._idle.pop().close()
        self._threads.shutdown()

    def _run(self, job: Callable[[], T]) -> T:
        worker, keep = self._take(), False
        try:
            outcome: T | TldrbotError = worker.run(job)
            keep = not worker.should_retire()
        except ReadFailed as fault:
            outcome = stopped() if self._is_closed else fault
        finally:
            with self._lock:
                self._busy.remove(worker)
                if keep and not self._is_closed:
                    self._idle.append(worker)
                else:
                    worker.close()
        if isinstance(outcome, TldrbotError):
            raise outcome
        return outcome

    def _take(self) -> "_Worker":
        with self._lock:
            if self._is_closed:
                raise stopped()
            while self._idle and not self._idle[-1].is_alive():
                self._idle.pop().close()
            worker = self._idle.pop() if self._idle else self._start()
            self._busy.add(worker)
            return worker


class _Worker:
    def __init__(self, *, seconds: float, memory_mb: int) -> None:
        self._seconds = seconds
        self._memory_mb = memory_mb
        self._jobs = 0
        self._starting_mb = 0.0
        try:
            self._socket, theirs = socket.socketpair()
            with theirs:
                self._process = subprocess.Popen(
                    [sys.executable, "-P", "-m", _MODULE, str(seconds), str(memory_mb)],
                    stdin=subprocess.PIPE,
                    stdout=theirs.fileno(),
                    stderr=subprocess.DEVNULL,
                    env=_environment(),
                    start_new_session=True,  # out of reach of the terminal's Ctrl-C
                )
        except OSError as error:
            detail = f"no worker process could be started: {error.strerror}"
            raise ReadFailed("worker-crash", detail, 0) from error
        self._socket.settimeout(_START_SECONDS)
        self._answers = self._socket.makefile("rb")

    def is_alive(self) -> bool:
        return self._process.poll() is None

    def should_retire(self) -> bool:
        growth = self._resident_mb() - self._starting_mb
        return self._jobs >= _RETIRE_AFTER_JOBS or growth > _RETIRE_AFTER_GROWTH_MB

    def run(self, job: Callable[[], object]) -> Any:
        """The job's result or error. Raises `ReadFailed` if this process cannot be used again."""
        try:
            message = pickle.dumps(job)
        except (pickle.PicklingError, TypeError, AttributeError) as error:
            return ReadFailed("internal-error", f"a job cannot be sent to a worker: {error}")
        try:
            if not self._jobs:
                self._receive(_START_SECONDS)
                self._starting_mb = self._resident_mb()
            self._jobs += 1
            self._socket.sendall(pickle.dumps(message))
            outcome = self._receive(self._seconds * _PATIENCE + _GRACE_SECONDS)
        except TimeoutError:
            # Not the text's fault, so it is worth another try.
            detail = "the worker process did not answer; it is suspended or the machine is busy"
            raise ReadFailed("extraction-timeout", detail, 0) from None
        except MemoryError:
            fix = "fetch.worker_memory_mb sets the limit"
            detail = f"working on this text took over {self._memory_mb} MB; {fix}"
            raise ReadFailed("out-of-memory", detail) from None
        except (OSError, EOFError, pickle.UnpicklingError):
            raise self._cause_of_death() from None
        return outcome

    def kill(self) -> None:
        self._process.kill()

    def close(self) -> None:
        with self._process, self._socket, self._answers:
            self.kill()

    def _receive(self, seconds: float) -> Any:
        waiting = select.poll()
        waiting.register(self._socket, select.POLLIN)
        # Checks are counted, not timed, so that time spent suspended does not count.
        for _ in range(1 + int(seconds / _CHECK_SECONDS)):
            if waiting.poll(_CHECK_SECONDS * 1000):
                answer = pickle.load(self._answers)
                if isinstance(answer, MemoryError):
                    raise answer
                return answer
            if self._resident_mb() > self._memory_mb:
                raise MemoryError
        raise TimeoutError

    def _resident_mb(self) -> float:
        """0 on systems without /proc."""
        with suppress(OSError):
            pages = Path(f"/proc/{self._process.pid}/statm").read_bytes().split()[1]
            return int(pages) * mmap.PAGESIZE / _MEGABYTE
        return 0

    def _cause_of_death(self) -> ReadFailed:
        self.kill()
        status = self._process.wait()
        if status == -signal.SIGPROF:
            fix = "fetch.extraction_seconds sets the limit"
            detail = f"working on this text took over {self._seconds:g} s; {fix}"
            return ReadFailed("extraction-timeout", detail)
        if not self._jobs:
            detail = f"the worker process did not start; `python -m {_MODULE}` shows why"
            return ReadFailed("worker-crash", detail, 0)
        return ReadFailed("worker-crash", f"the worker process ended with status {status}", 0)


def _environment() -> dict[str, str]:
    """Ours, without the operator's secrets, and with one thread for numpy."""
    kept = {
        name: value for name, value in os.environ.items() if not name.upper().startswith("TLDRBOT_")
    }
    threads = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    return {**kept, **threads, "PYTHONPATH": os.pathsep.join(sys.path)}
