"""A loopback HTTP server that can also misbehave: drop a connection, cut a body, or hang."""

import json
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Literal, Self
from urllib.parse import parse_qsl, urlsplit


@dataclass(frozen=True, kw_only=True)
class Request:
    method: str
    path: str
    query: dict[str, str]
    headers: Message
    body: bytes


@dataclass(frozen=True)
class Response:
    status: int = 200
    body: bytes = b""
    headers: Mapping[str, str] = field(default_factory=dict)
    delivery: Literal["whole", "drop", "truncate", "hang"] = "whole"


def json_response(
    value: object, status: int = 200, headers: Mapping[str, str] | None = None
) -> Response:
    content_type = {"Content-Type": "application/json; charset=UTF-8"}
    return Response(status, json.dumps(value).encode(), {**content_type, **(headers or {})})


class LoopbackServer(ThreadingHTTPServer):
    """Answers each request with `respond`, on a free port, for the length of a `with` block."""

    request_queue_size = 128

    def __init__(self, respond: Callable[[Request], Response], host: str = "127.0.0.1") -> None:
        super().__init__((host, 0), _Handler)
        self.respond = respond
        self.closing = threading.Event()
        self.url = f"http://{host}:{self.server_port}"

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.closing.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    server: LoopbackServer
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self) -> None:
        # Clients give up or are killed on purpose here.
        with suppress(ConnectionError):
            super().handle()

    def do_GET(self) -> None:
        length = int(self.headers.get("Content-Length", 0))
        body = self.rfile.read(length)
        if len(body) < length or self.server.closing.is_set():
            self.close_connection = True
            return
        target = urlsplit(self.path)
        query = dict(parse_qsl(target.query, keep_blank_values=True))
        request = Request(
            method=self.command, path=target.path, query=query, headers=self.headers, body=body
        )
        self._deliver(self.server.respond(request))

    do_POST = do_PUT = do_DELETE = do_GET  # noqa: N815 - names that http.server looks for

    def _deliver(self, response: Response) -> None:
        if response.delivery != "whole":
            self.close_connection = True
        if response.delivery == "hang":
            self.server.closing.wait()
        if response.delivery in ("drop", "hang"):
            return
        self.send_response(response.status)
        for name, value in response.headers.items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(response.body)))
        if self.close_connection:
            self.send_header("Connection", "close")
        self.end_headers()
        whole = response.delivery == "whole"
        self.wfile.write(response.body if whole else response.body[: len(response.body) // 2])

    def log_message(self, *_: object) -> None:
        """Log nothing: the stand-ins keep their own record of requests."""
