"""One HTTP exchange, with a total deadline, a size cap, and a record of whether it was sent."""

import json
import socket
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import requests
from requests.adapters import HTTPAdapter
from urllib3.exceptions import HTTPError

from tldrbot.domains import host_of

# The largest answers are whole threads: 2,048 comments of about 3 kB each.
_MAX_BYTES = 16 * 2**20


class Broken(Exception):
    """No whole answer came. Unless `sent`, no byte of the request left this machine."""

    def __init__(self, detail: str, *, sent: bool, worth_retrying: bool = True) -> None:
        super().__init__(detail)
        self.sent = sent
        self.worth_retrying = worth_retrying


@dataclass(frozen=True)
class Answer:
    status: int
    headers: Mapping[str, str] = field(repr=False)
    body: bytes = field(repr=False)

    @cached_property
    def json(self) -> Any:
        """None if the body is not JSON."""
        try:
            return json.loads(self.body)
        except (ValueError, RecursionError):
            return None

    @property
    def is_web_page(self) -> bool:
        labelled = "html" in self.headers.get("content-type", "")
        return self.json is None and (labelled or self.body.lstrip().startswith(b"<"))


class Wire:
    """Ignores proxy variables and .netrc, and follows no redirect: credentials go to one host."""

    def __init__(self) -> None:
        self._adapter = _WatchedAdapter()
        self.session = _Session()
        self.session.trust_env = False
        self.session.mount("http://", self._adapter)
        self.session.mount("https://", self._adapter)

    def exchange(self, method: str, url: str, *, deadline: float, **options: Any) -> Answer:
        """`deadline` is by `time.monotonic`, since sockets know no other clock."""
        watch = self._adapter.watch = _Watch(deadline)
        cause = None
        try:
            answer = self._send(method, url, watch.seconds_left(), options)
        except (OSError, HTTPError, ValueError) as error:
            # Only the name is kept: these exceptions hold the request, credentials included.
            cause = type(error).__name__
        finally:
            watch.stop()
        if time.monotonic() >= deadline:
            detail = f"{host_of(url)} did not answer in time"
            raise Broken(detail, sent=watch.sent, worth_retrying=False)
        if cause:
            event = "broke off its answer" if watch.sent else "cannot be reached"
            raise Broken(f"{host_of(url)} {event} ({cause})", sent=watch.sent)
        return answer

    def _send(self, method: str, url: str, timeout: float, options: dict[str, Any]) -> Answer:
        with self.session.request(method, url, stream=True, timeout=timeout, **options) as response:
            body = bytearray()
            for chunk in response.iter_content(2**16):
                body += chunk
                if len(body) > _MAX_BYTES:
                    detail = f"{host_of(url)} sent more than {_MAX_BYTES // 2**20} MiB"
                    raise Broken(detail, sent=True, worth_retrying=False)
            return Answer(response.status_code, response.headers, bytes(body))


class _Session(requests.Session):
    def get_redirect_target(self, resp: requests.Response) -> None:
        """Even with `allow_redirects=False`, requests would read a redirect's body uncapped."""


class _Watch:
    """Shuts the socket at the deadline. A socket's own timeout starts afresh with every byte."""

    def __init__(self, deadline: float) -> None:
        self._deadline = deadline
        self._timer: threading.Timer | None = None

    @property
    def sent(self) -> bool:
        return self._timer is not None

    def seconds_left(self) -> float:
        if (seconds := self._deadline - time.monotonic()) <= 0:
            raise TimeoutError
        return seconds

    def start(self, connected: socket.socket) -> None:
        self._timer = threading.Timer(self.seconds_left(), _shut, [connected])
        self._timer.daemon = True
        self._timer.start()

    def stop(self) -> None:
        if self._timer:
            self._timer.cancel()


def _shut(connected: socket.socket) -> None:
    with suppress(OSError):
        # Not the TLS socket's own method, which would drop its state under the reading thread.
        socket.socket.shutdown(connected, socket.SHUT_RDWR)


class _WatchedAdapter(HTTPAdapter):
    """Starts `watch` between connecting and sending."""

    watch: _Watch

    def get_connection_with_tls_context(self, *args: Any, **kwargs: Any) -> Any:
        pool: Any = super().get_connection_with_tls_context(*args, **kwargs)
        if "ConnectionCls" not in vars(pool):
            pool.ConnectionCls = self._watched(pool.ConnectionCls)
        return pool

    def _watched(self, plain: Any) -> type:
        def request(connection: Any, *args: Any, **kwargs: Any) -> None:
            if connection.sock is None:
                connection.connect()
            self.watch.start(connection.sock)
            plain.request(connection, *args, **kwargs)

        return type(plain.__name__, (plain,), {"request": request})
