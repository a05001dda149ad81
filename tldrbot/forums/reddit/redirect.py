"""A local server that receives the browser's redirect from Reddit's consent page."""

import time
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import urlsplit

from tldrbot.forums.errors import LoginRefused

_WAIT_MINUTES = 10


class RedirectListener(HTTPServer):
    timeout = 1

    def __init__(self, port: int, is_expected: Callable[[str], bool]) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.is_expected = is_expected
        self.address: str | None = None

    def wait(self) -> str:
        """The address that the browser came back with."""
        deadline = time.monotonic() + _WAIT_MINUTES * 60
        while self.address is None:
            if time.monotonic() > deadline:
                raise LoginRefused(
                    f"no browser came back in {_WAIT_MINUTES} minutes; "
                    "if it runs on another machine, use `tldrbot login --paste`"
                )
            self.handle_request()
        return self.address


def listener_for(redirect_uri: str, is_expected: Callable[[str], bool]) -> RedirectListener | None:
    """None if the address leads elsewhere, or its port is taken."""
    try:
        target = urlsplit(redirect_uri)
        if target.scheme == "http" and target.hostname in ("localhost", "127.0.0.1"):
            return RedirectListener(target.port or 80, is_expected)
    except (OSError, ValueError):
        pass
    return None


class _Handler(BaseHTTPRequestHandler):
    server: RedirectListener
    timeout = 2  # Browsers open spare connections and send nothing on them.

    def do_GET(self) -> None:
        expected = self.server.is_expected(self.path)
        if expected:
            self.server.address = self.path
        self.send_response(200 if expected else 400)
        self.send_header("Content-Type", "text/plain")
        self.end_headers()
        self.wfile.write(b"Go back to the terminal." if expected else b"Not this login's answer.")

    def log_message(self, *_: object) -> None:
        """Log nothing: the address holds the login code."""
