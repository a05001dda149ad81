"""The bot's end of the process that loads the libraries once and forks the workers.

Forked workers share over 100 MB, and one that is killed is replaced in milliseconds.
`multiprocessing` has such a server too, but it would pass on the operator's secrets.
"""

import os
import select
import signal
import socket
import subprocess
import sys
import threading
from contextlib import suppress

from tldrbot.errors import ReadFailed

MODULE = "tldrbot.workers.worker"
_START_SECONDS = 60
_REAP_SECONDS = 10
_CLOSE_SECONDS = 0.3


def is_readable(channel: socket.socket, seconds: float = 0) -> bool:
    """Also true once the other end has closed."""
    waiting = select.poll()
    waiting.register(channel, select.POLLIN)
    return bool(waiting.poll(seconds * 1000))


class ForkServer:
    """If it fails, it is closed, and so are its workers."""

    def __init__(self, *, seconds: float, memory_mb: int) -> None:
        self._asking = threading.Lock()
        self._closing = threading.Lock()
        self._is_closed = False
        self._control, theirs = socket.socketpair()
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", MODULE, str(seconds), str(memory_mb)],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env=_environment(),
                start_new_session=True,  # out of reach of the terminal's Ctrl-C
            )

    def is_alive(self) -> bool:
        return not self._is_closed and self._process.poll() is None

    def fork(self) -> tuple[int, socket.socket]:
        """A new worker's process id, and the socket on which it takes jobs."""
        ours, theirs = socket.socketpair()
        with theirs:
            pid = self._ask(0, [theirs.fileno()], _START_SECONDS)
        if pid is None:
            ours.close()
            detail = f"the worker process did not start; `python -m {MODULE}` shows why"
            raise ReadFailed("worker-crash", detail, 0)
        return pid, ours

    def end(self, pid: int) -> int:
        """Kill a worker if it still runs, and return its exit status."""
        status = self._ask(pid, [], _REAP_SECONDS)
        return -signal.SIGKILL if status is None else status

    def close(self) -> None:
        with self._closing:
            if self._is_closed:
                return
            self._is_closed = True
            with suppress(OSError, subprocess.TimeoutExpired):
                self._control.shutdown(socket.SHUT_RDWR)
                self._process.wait(_CLOSE_SECONDS)
            if self._process.returncode != 0:
                with suppress(OSError):
                    os.killpg(self._process.pid, signal.SIGKILL)
                self._process.wait()
            self._control.close()

    def _ask(self, pid: int, descriptors: list[int], seconds: float) -> int | None:
        with self._asking:
            try:
                self._control.settimeout(seconds)
                socket.send_fds(self._control, [b"%d" % pid], descriptors)
                return int(self._control.recv(32))
            except (OSError, ValueError):
                self.close()
                return None


def _environment() -> dict[str, str]:
    """Ours, without the operator's secrets, and with one thread for numpy."""
    kept = {
        name: value for name, value in os.environ.items() if not name.upper().startswith("TLDRBOT_")
    }
    threads = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    return {**kept, **threads, "PYTHONPATH": os.pathsep.join(sys.path)}
