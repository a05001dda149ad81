"""Extraction in processes, which can be killed: parsers have no timeout, and some can crash."""

import asyncio
import os
import pickle
import subprocess
import sys
from contextlib import suppress
from typing import IO, cast

from tldrbot.articles.fetching.threads import in_thread
from tldrbot.articles.values import Found, Moved
from tldrbot.articles.workers.jobs import Job, Outcome
from tldrbot.errors import ReadFailed, TldrbotError

_MODULE = "tldrbot.articles.workers.worker"
_START_SECONDS = 60
_PIPE_FAULTS = (OSError, EOFError, ValueError, pickle.UnpicklingError)
# A process keeps the memory of its largest page and of its libraries' caches until it ends.
_RETIRE_AFTER_PAGES = 2000
_RETIRE_AFTER_PAGE_OF_BYTES = 2_500_000


class Pool:
    """Up to `size` processes, each started when it is first needed."""

    def __init__(self, size: int) -> None:
        self._places = asyncio.Semaphore(size)
        self._idle: list[_Worker] = []

    async def extract(self, job: Job) -> Found | Moved:
        async with self._places:
            worker = self._idle_worker() or _Worker()
            keep = False
            try:
                outcome = await worker.run(job)
                is_worn = worker.pages >= _RETIRE_AFTER_PAGES
                keep = not is_worn and len(job.body) < _RETIRE_AFTER_PAGE_OF_BYTES
            finally:
                if keep:
                    self._idle.append(worker)
                else:
                    worker.kill()
        if isinstance(outcome, TldrbotError):
            raise outcome
        return outcome

    def close(self) -> None:
        """End the idle processes. A busy one ends when its task is cancelled."""
        while self._idle:
            self._idle.pop().kill()

    def _idle_worker(self) -> "_Worker | None":
        while self._idle:
            worker = self._idle.pop()
            if worker.is_alive():
                return worker
            worker.kill()
        return None


class _Worker:
    def __init__(self) -> None:
        self.pages = 0
        try:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", _MODULE],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env=_environment(),
                start_new_session=True,  # out of reach of the terminal's Ctrl-C
            )
        except OSError as error:
            detail = f"no extraction process could be started: {error.strerror}"
            raise ReadFailed("worker-crash", detail, 0) from error
        self._jobs = cast(IO[bytes], self._process.stdin)
        self._outcomes = cast(IO[bytes], self._process.stdout)

    def is_alive(self) -> bool:
        return self._process.poll() is None

    async def run(self, job: Job) -> Outcome:
        if not self.pages:
            await self._until_ready()
        self.pages += 1
        try:
            async with asyncio.timeout(job.seconds):
                return await in_thread(lambda: self._exchange(job))
        except TimeoutError:
            fix = "fetch.extraction_seconds sets the limit"
            detail = f"finding the page's text took over {job.seconds:g} s; {fix}"
            raise ReadFailed("extraction-timeout", detail) from None
        except _PIPE_FAULTS:
            detail = f"the extraction process ended with status {self.kill()} on this page"
            raise ReadFailed("worker-crash", detail, 0) from None

    def kill(self) -> int:
        self._process.kill()
        status = self._process.wait()
        for pipe in (self._jobs, self._outcomes):
            with suppress(OSError):
                pipe.close()
        return status

    async def _until_ready(self) -> None:
        try:
            async with asyncio.timeout(_START_SECONDS):
                await in_thread(lambda: pickle.load(self._outcomes))
        except _PIPE_FAULTS:
            detail = f"the extraction process did not start; `python -m {_MODULE}` shows why"
            raise ReadFailed("worker-crash", detail, 0) from None

    def _exchange(self, job: Job) -> Outcome:
        pickle.dump(job, self._jobs)
        self._jobs.flush()
        return cast(Outcome, pickle.load(self._outcomes))


def _environment() -> dict[str, str]:
    """Ours, without the operator's secrets, and with one thread for numpy."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("TLDRBOT_")}
    threads = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    return {**kept, **threads, "PYTHONPATH": os.pathsep.join(sys.path)}
