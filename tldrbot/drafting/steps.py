"""Work that waits on futures, written once for callers that may block and one that may not.

A step is a generator that yields each future that it waits for. A command runs it with `finish`.
The daemon keeps many as `Job`s, and moves each on when its future is done.
"""

import time
from collections.abc import Callable, Generator
from concurrent.futures import Future, wait
from contextlib import closing
from typing import Any, Generic, TypeVar

T = TypeVar("T")
Steps = Generator[Future[Any], None, T]


def result_of(future: Future[T], *, cancel: Callable[[], object] | None = None) -> Steps[T]:
    """Wait for a future. If the steps are closed meanwhile, its work is cancelled."""
    try:
        if not future.done():
            yield future
    finally:
        if not future.done():
            (cancel or future.cancel)()
    return future.result()


def finish(steps: Steps[T], *, seconds: float | None = None) -> T:
    """Run the steps on this thread. After `seconds`, cancel them and raise `TimeoutError`."""
    deadline = None if seconds is None else time.monotonic() + seconds
    with closing(steps):
        while True:
            try:
                future = next(steps)
            except StopIteration as end:
                result: T = end.value
                return result
            left = None if deadline is None else max(deadline - time.monotonic(), 0)
            if wait([future], left).not_done:
                raise TimeoutError


class Job(Generic[T]):
    """Steps that run without blocking. Nothing runs before the first `advance`."""

    def __init__(self, steps: Steps[T]) -> None:
        self._steps = steps
        self.future: Future[Any] = Future()
        self.future.set_result(None)

    def advance(self) -> T | None:
        """Call it when `future` is done. It returns None until the steps end or raise."""
        try:
            self.future = next(self._steps)
        except StopIteration as end:
            result: T = end.value
            return result
        return None

    def cancel(self) -> None:
        self._steps.close()
