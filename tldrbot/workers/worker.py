"""The program of the fork server and its workers. Its arguments are their limits: seconds and MB.

Standard input is a socket to the bot. A request with a socket attached forks a worker that takes
jobs on it, and is answered with its process id. A request that is a process id ends that worker,
and is answered with its exit status.
"""

import gc
import os
import pickle
import resource
import signal
import socket
import sys
import traceback
from contextlib import suppress
from typing import NoReturn

from tldrbot.errors import ReadFailed, Skip, TldrbotError

# The bot enforces the memory limit, because a library that is refused memory crashes or returns
# half a text. The kernel's limit is this many times higher, in case the bot is late.
_HARD_MEMORY_FACTOR = 3


def serve(*, seconds: float, memory_mb: int) -> None:
    """Until the socket closes, as it does however the bot ends. Then the workers are killed."""
    with suppress(ValueError):  # A lower limit is already in force.
        resource.setrlimit(resource.RLIMIT_DATA, (memory_mb * 2**20 * _HARD_MEMORY_FACTOR,) * 2)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # The numeric libraries of macOS do not survive a fork.
    if sys.platform == "linux":
        _load_libraries()
    gc.freeze()  # Or the collector would write to every shared page.
    control = socket.socket(fileno=os.dup(sys.stdin.fileno()))
    os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())
    workers: set[int] = set()
    try:
        while (request := socket.recv_fds(control, 32, 1))[0]:
            if descriptors := request[1]:
                with socket.socket(fileno=descriptors[0]) as channel:
                    if (answer := os.fork()) == 0:
                        control.close()
                        _work(channel, seconds)
                workers.add(answer)
            else:
                workers.remove(pid := int(request[0]))
                answer = _end(pid)
            control.sendall(b"%d" % answer)
    finally:
        for pid in workers:
            _end(pid)


def _end(pid: int) -> int:
    os.kill(pid, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def _work(channel: socket.socket, seconds: float) -> NoReturn:
    try:
        jobs = channel.makefile("rb")
        while True:
            channel.sendall(_run(pickle.load(jobs), seconds))
    finally:
        os._exit(1)  # Never back into the server's loop.


def _run(message: bytes, seconds: float) -> bytes:
    try:
        job = pickle.loads(message)
        # SIGPROF has no handler, so the kernel ends the process when the time is used up.
        signal.setitimer(signal.ITIMER_PROF, seconds)
        return pickle.dumps(job())
    except TldrbotError as error:
        return pickle.dumps(error)
    except MemoryError:
        return pickle.dumps(MemoryError())
    except Exception as error:  # noqa: BLE001 - a bug costs one job
        place = traceback.extract_tb(error.__traceback__)[-1]
        detail = f"unexpected {type(error).__name__} in {place.name}:{place.lineno}"
        return pickle.dumps(ReadFailed("internal-error", f"{detail}; please report it"))
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def _load_libraries() -> None:
    """Once for all workers, so that they share the memory and no job is charged for it."""
    from tldrbot.articles.extraction.extract import read_page
    from tldrbot.language import detect_language

    text = "This sentence makes the libraries load their data."
    detect_language([text])
    with suppress(Skip):
        read_page(f"<html><p>{text}</p></html>".encode(), url=None, content_type="text/html")


if __name__ == "__main__":
    if sys.argv[1:]:
        serve(seconds=float(sys.argv[1]), memory_mb=int(sys.argv[2]))
        os._exit(0)  # Tearing down the libraries would hold up the bot's stop.
    _load_libraries()  # Without arguments it only shows whether a worker can start.
