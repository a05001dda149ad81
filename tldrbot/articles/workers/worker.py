"""The program of a worker process. Its arguments are its limits: seconds and megabytes.

Standard output is a socket, on which jobs come in and outcomes go out. Standard input is a pipe
that carries nothing, and closes when the parent ends.
"""

import fcntl
import os
import pickle
import resource
import signal
import socket
import sys
import traceback
from contextlib import suppress

from tldrbot.articles.extraction.extract import read_page
from tldrbot.errors import ReadFailed, Skip, TldrbotError
from tldrbot.language import detect_language

# The parent enforces the memory limit, because a library that is refused memory crashes or
# returns half a text. The kernel's limit is this many times higher, in case the parent is late.
_HARD_MEMORY_FACTOR = 3


def serve(*, seconds: float, memory_mb: int) -> None:
    _end_with_parent()
    with suppress(ValueError):  # A lower limit is already in force.
        resource.setrlimit(resource.RLIMIT_DATA, (memory_mb * 2**20 * _HARD_MEMORY_FACTOR,) * 2)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    channel = socket.socket(fileno=os.dup(sys.stdout.fileno()))
    # Whatever a library prints must not land among the outcomes.
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    jobs = channel.makefile("rb")
    channel.sendall(pickle.dumps("ready"))
    while jobs.peek():
        channel.sendall(_run(pickle.load(jobs), seconds))


def _end_with_parent() -> None:
    """Linux sends SIGIO when the pipe closes, which ends even a job that is in native code."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGIO, signal.SIG_DFL)
    with suppress(OSError):  # Elsewhere the process ends after its job.
        fcntl.fcntl(sys.stdin, fcntl.F_SETOWN, os.getpid())
        fcntl.fcntl(sys.stdin, fcntl.F_SETFL, os.O_ASYNC)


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
    """Before the first job, so that no job is charged for it."""
    text = "This sentence makes the libraries load their data."
    detect_language([text])
    with suppress(Skip):
        read_page(f"<html><p>{text}</p></html>".encode(), url=None, content_type="text/html")


if __name__ == "__main__":
    _load_libraries()
    # Without arguments it only shows whether a worker can start.
    if sys.argv[1:]:
        serve(seconds=float(sys.argv[1]), memory_mb=int(sys.argv[2]))
