"""Runs work on strangers' text in processes, which can be killed when it takes too much."""

import mmap
import pickle
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, ParamSpec, Self, TypeVar

from tldrbot.errors import ReadFailed, TldrbotError, stopped
from tldrbot.workers.forking import ForkServer, is_readable

P = ParamSpec("P")
T = TypeVar("T")

_MEGABYTE = 2**20
_CHECK_SECONDS = 0.02
# A job's limit is in processor time. One that uses none is given this many times as long,
# and a little more.
_PATIENCE = 3
_GRACE_SECONDS = 2
# A process keeps the memory of its largest job and of its libraries' caches until it ends.
_RETIRE_AFTER_JOBS = 2000
_RETIRE_AFTER_GROWTH_MB = 40


class Workers:
    """Up to `size` processes, each started when it is first needed.

    A job may use `seconds` of processor time, and its process `memory_mb` of memory.
    """

    def __init__(self, size: int = 2, *, seconds: float = 10.0, memory_mb: int = 400) -> None:
        self.size = size
        self._seconds = seconds
        self._memory_mb = memory_mb
        self._threads = ThreadPoolExecutor(size, thread_name_prefix="worker")
        self._lock = threading.Lock()
        self._idle: list[_Worker] = []
        self._server: ForkServer | None = None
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
        if self._server:
            self._server.close()
        self._threads.shutdown()
        while self._idle:
            self._idle.pop().close()

    def _run(self, job: Callable[[], T]) -> T:
        try:
            with self._worker() as worker:
                outcome: T | TldrbotError = worker.run(job)
        except ReadFailed:
            if not self._is_closed:
                raise
            outcome = stopped()
        if isinstance(outcome, TldrbotError):
            raise outcome
        return outcome

    @contextmanager
    def _worker(self) -> Iterator["_Worker"]:
        """An idle one or a new one. It is kept unless the block fails or it has grown old."""
        worker = self._take()
        try:
            yield worker
        except BaseException:
            worker.close()
            raise
        if worker.should_retire():
            worker.close()
        else:
            self._idle.append(worker)

    def _take(self) -> "_Worker":
        with suppress(IndexError):
            while not (worker := self._idle.pop()).is_alive():
                worker.close()
            return worker
        try:
            return _Worker(self._live_server(), seconds=self._seconds, memory_mb=self._memory_mb)
        except OSError as error:
            detail = f"no worker process could be started: {error.strerror}"
            raise ReadFailed("worker-crash", detail, 0) from error

    def _live_server(self) -> ForkServer:
        with self._lock:
            if self._is_closed:
                raise stopped()
            if self._server and self._server.is_alive():
                return self._server
            if self._server:
                self._server.close()
            self._server = ForkServer(seconds=self._seconds, memory_mb=self._memory_mb)
            return self._server


class _Worker:
    def __init__(self, server: ForkServer, *, seconds: float, memory_mb: int) -> None:
        self._server = server
        self._seconds = seconds
        self._patience = seconds * _PATIENCE + _GRACE_SECONDS
        self._memory_mb = memory_mb
        self._jobs = 0
        self._status: int | None = None
        self._pid, self._socket = server.fork()
        self._socket.settimeout(self._patience)
        self._answers = self._socket.makefile("rb")
        self._starting_mb = self._used_mb()

    def is_alive(self) -> bool:
        """An idle worker sends nothing, so its socket is readable only once it has ended."""
        return self._server.is_alive() and not is_readable(self._socket)

    def should_retire(self) -> bool:
        growth = self._used_mb() - self._starting_mb
        return self._jobs >= _RETIRE_AFTER_JOBS or growth > _RETIRE_AFTER_GROWTH_MB

    def run(self, job: Callable[[], object]) -> Any:
        """The job's result or error. Raises `ReadFailed` if this process cannot be used again."""
        try:
            message = pickle.dumps(job)
        except (pickle.PicklingError, TypeError, AttributeError) as error:
            return ReadFailed("internal-error", f"a job cannot be sent to a worker: {error}")
        try:
            self._jobs += 1
            self._socket.sendall(pickle.dumps(message))
            return self._receive()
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

    def close(self) -> int:
        """End the process, and return its exit status."""
        if self._status is None:
            with self._socket, self._answers:
                self._status = self._server.end(self._pid)
        return self._status

    def _receive(self) -> Any:
        # Checks are counted, not timed, so that time spent suspended does not count.
        for _ in range(int(self._patience / _CHECK_SECONDS)):
            if is_readable(self._socket, _CHECK_SECONDS):
                answer = pickle.load(self._answers)
                if isinstance(answer, MemoryError):
                    raise answer
                return answer
            if self._used_mb() > self._memory_mb:
                raise MemoryError
        raise TimeoutError

    def _used_mb(self) -> float:
        """Resident memory that is not a mapped file. 0 on systems without /proc."""
        with suppress(OSError):
            _, resident, files, *_ = Path(f"/proc/{self._pid}/statm").read_bytes().split()
            return (int(resident) - int(files)) * mmap.PAGESIZE / _MEGABYTE
        return 0

    def _cause_of_death(self) -> ReadFailed:
        if (status := self.close()) == -signal.SIGPROF:
            fix = "fetch.extraction_seconds sets the limit"
            detail = f"working on this text took over {self._seconds:g} s; {fix}"
            return ReadFailed("extraction-timeout", detail)
        return ReadFailed("worker-crash", f"the worker process ended with status {status}", 0)
