"""Blocking calls for the reader's event loop."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

T = TypeVar("T")


async def in_thread(call: Callable[[], T]) -> T:
    """Like `asyncio.to_thread`, but a call that is stuck holds up neither others nor the exit."""
    outcome: Future[T] = Future()
    outcome.set_running_or_notify_cancel()

    def run() -> None:
        try:
            outcome.set_result(call())
        except Exception as error:  # noqa: BLE001 - raised again in the task that waits
            outcome.set_exception(error)

    threading.Thread(target=run, name="reader-call", daemon=True).start()
    return await asyncio.wrap_future(outcome)
