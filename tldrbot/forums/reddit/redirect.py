"""Catching the browser when Reddit's consent page sends it back to this machine."""

import time
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import urlsplit

from tldrbot.forums.errors import LoginRefused

_PATIENCE_MINUTES = 10


class Catcher(HTTPServer):
    timeout = 1

    def __init__(self, port: int, is_awaited: Callable[[str], bool]) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.is_awaited = is_awaited
        self.caught: str | None = None

    def wait(self) -> str:
        """The address that the browser came back with."""
        deadline = time.monotonic() + _PATIENCE_MINUTES * 60
        while self.caught is None:
            if time.monotonic() > deadline:
                raise LoginRefused(
                    f"no browser came back in {_PATIENCE_MINUTES} minutes; "
                    "if it runs on another machine, use `tldrbot login --paste`"
                )
            self.handle_request()
        return self.caught


def catcher_for(redirect_uri: str, is_awaited: Callable[[str], bool]) -> Catcher | None:
    """None if the address leads elsewhere, or its port is taken."""
    try:
        target = urlsplit(redirect_uri)
        if target.scheme == "http" and target.hostname in ("localhost", "127.0.0.1"):
            return Catcher(target.port or 80, is_awaited)
    except (OSError, ValueError):
        pass
    return None


class _Handler(BaseHTTPRequestHandler):
    server: Catcher
    timeout = 2  # Browsers open spare connections and say nothing on them.

    def do_GET(self) -> None:
        awaited = self.server.is_awaited(self.path)
        if awaited:
            self.server.caught = self.path
        self.send_response(200 if awaited else 400)
        self.send_header("Content-Type", "text/plain")
        self.end_headers()
        self.wfile.write(b"Go back to the terminal." if awaited else b"Not this login's answer.")

    def log_message(self, *_: object) -> None:
        """Stay quiet: the address holds the login code."""
