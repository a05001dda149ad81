"""HTTP for forum clients: one attempt, one deadline, and a size limit on the answer."""

import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import requests
from requests.adapters import HTTPAdapter
from urllib3.exceptions import HTTPError

from tldrbot.errors import Skip

MAX_ANSWER_BYTES = 16 * 2**20

# Takes a host, an address that it resolved to and a port, and raises `Skip` to forbid them.
Guard = Callable[[str, str, int], None]


class CallFailed(Exception):
    """No usable answer came. Unless `sent`, the forum cannot have carried out the request."""

    def __init__(self, detail: str, *, sent: bool, timed_out: bool = False) -> None:
        super().__init__(detail)
        self.sent = sent
        self.timed_out = timed_out


class BoundedSession(requests.Session):
    """Raises only `CallFailed`, never retries and follows no redirect. For one thread."""

    def __init__(self, timeout_seconds: float, *, guard: Guard | None = None) -> None:
        super().__init__()
        self.trust_env = guard is None  # A proxy would connect where the guard cannot look.
        adapter = _BoundedAdapter(timeout_seconds, guard)
        self.mount("http://", adapter)
        self.mount("https://", adapter)

    def get_redirect_target(self, resp: requests.Response) -> None:
        """Follow no redirect: it would repeat a write, perhaps to another host."""


class _Watchdog:
    """Cuts the socket at the deadline: a socket's own timeout restarts with every byte."""

    def __init__(self) -> None:
        self.expired = False
        self.socket: socket.socket | None = None
        self._lock = threading.Lock()

    def watch(self, connected: socket.socket) -> None:
        with self._lock:
            if self.expired:
                raise TimeoutError
            self.socket = connected

    def expire(self) -> None:
        with self._lock, suppress(OSError):
            self.expired = True
            if self.socket:
                # Through a copy, which leaves alone the TLS state that the reader is using.
                with socket.fromfd(self.socket.fileno(), socket.AF_INET, socket.SOCK_STREAM) as raw:
                    raw.shutdown(socket.SHUT_RDWR)


class _BoundedAdapter(HTTPAdapter):
    def __init__(self, seconds: float, guard: Guard | None) -> None:
        super().__init__()
        self._seconds = seconds
        self._guard = guard
        self._watchdog = _Watchdog()

    def get_connection_with_tls_context(self, *args: Any, **kwargs: Any) -> Any:
        pool: Any = super().get_connection_with_tls_context(*args, **kwargs)
        if "ConnectionCls" not in vars(pool):
            pool.ConnectionCls = self._watched(pool.ConnectionCls)
        return pool

    def _watched(self, base: Any) -> type:
        """Subclass the pool's connection class so that the watchdog learns of each socket."""

        def request(connection: Any, *args: Any, **kwargs: Any) -> None:
            if connection.sock is None:
                connection.connect()
            self._watchdog.watch(connection.sock)
            base.request(connection, *args, **kwargs)

        def open_socket(connection: Any) -> Any:
            if self._guard is None:
                return base._new_conn(connection)
            return _connect_guarded(
                connection.host, connection.port, self._guard, self._seconds / 2
            )

        return type(base.__name__, (base,), {"request": request, "_new_conn": open_socket})

    def send(self, request: requests.PreparedRequest, *_: Any, **options: Any) -> requests.Response:
        watchdog = self._watchdog = _Watchdog()
        timer = threading.Timer(self._seconds, watchdog.expire)
        timer.daemon = True
        timer.start()
        # Connecting and the TLS handshake each get a half, as there is no socket to cut yet.
        options["timeout"] = (self._seconds / 2, self._seconds)
        try:
            response = super().send(request, **options)
            if _load(response) and not watchdog.expired:
                return response
            detail, timed_out = f"the answer is over {MAX_ANSWER_BYTES // 2**20} MB", False
        except Skip as forbidden:
            detail, timed_out = forbidden.detail, False
        except (OSError, HTTPError) as error:
            detail, timed_out = _describe(error), isinstance(error, requests.Timeout)
        finally:
            timer.cancel()
            timer.join()
        timed_out = timed_out or watchdog.expired
        # Raised out here so that the library's error, which holds the request, is not chained.
        raise CallFailed(
            f"no answer within {self._seconds:g} s" if timed_out else detail,
            sent=watchdog.socket is not None,
            timed_out=timed_out,
        )


def _connect_guarded(host: str, port: int, guard: Guard, seconds: float) -> socket.socket:
    """The name is resolved once, so it cannot change between the check and the connection."""
    answers = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    addresses = [str(answer[4][0]) for answer in answers]
    for address in addresses:
        guard(host, address, port)
    for address in addresses[:-1]:
        with suppress(OSError):
            return socket.create_connection((address, port), seconds / len(addresses))
    return socket.create_connection((addresses[-1], port), seconds)


def _load(response: requests.Response) -> bool:
    """Read the body into the response, unless it is too large once decompressed."""
    body = bytearray()
    with response:
        for chunk in response.iter_content(2**16):
            body += chunk
            if len(body) > MAX_ANSWER_BYTES:
                return False
    response._content = bytes(body)
    return True


def _describe(error: BaseException) -> str:
    """The system's message for the root cause. Unlike the library's, it holds no request data."""
    while cause := error.__cause__ or error.__context__:
        error = cause
    return getattr(error, "strerror", None) or "the connection broke"
