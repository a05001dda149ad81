"""Serves the pages from the daemon's process, in threads that do not delay its stop."""

import errno
import socket
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from waitress import wasyncore
from waitress.server import create_server

from tldrbot.bot.context import Services
from tldrbot.errors import TldrbotError
from tldrbot.forums.protocol import Markdown
from tldrbot.settings.sections import WebSettings
from tldrbot.web.app import create_app
from tldrbot.web.preview import PREVIEWS_AT_ONCE
from tldrbot.web.preview_form import MAX_FORM_BYTES

# Previews cannot take the other four, so /healthz still answers.
_THREADS = PREVIEWS_AT_ONCE + 4
_TICK_SECONDS = 0.1
_BIND_PROBLEMS = {
    errno.EADDRINUSE: "the port is in use; stop the program that has it, or choose another port",
    errno.EACCES: "this user may not open the port; choose one above 1023",
}
_BAD_ADDRESS = "it is not an address of this machine; write one like 127.0.0.1:8080"
_WILDCARDS = {"0.0.0.0": "127.0.0.1", "::": "::1"}


@contextmanager
def serving(services: Services, markdowns: Mapping[str, Markdown]) -> Iterator[str]:
    """Yields the page's URL. `markdowns` has an item for each forum that is set up."""
    app = create_app(services, markdowns)
    channels: dict[int, Any] = {}
    stop = threading.Event()
    with _listening(services.settings.web) as listener:
        server = create_server(
            app,
            map=channels,
            sockets=[listener],
            threads=_THREADS,
            ident="tldrbot",
            channel_timeout=30,
            # `X-Forwarded-For` tells guessers of the token apart, and is trusted no further.
            clear_untrusted_proxy_headers=False,
            max_request_header_size=32_768,
            # Twice the form's limit, so that a text somewhat too long still gets a helpful page.
            max_request_body_size=2 * MAX_FORM_BYTES,
        )
        loop = threading.Thread(target=_serve, args=(channels, stop), name="web", daemon=True)
        loop.start()
        try:
            yield _url_of(listener)
        finally:
            stop.set()
            server.task_dispatcher.shutdown(timeout=0)
            loop.join(3 * _TICK_SECONDS)


def _serve(channels: dict[int, Any], stop: threading.Event) -> None:
    """In place of waitress's own loop, which only a signal can end."""
    while not stop.is_set():
        wasyncore.loop(timeout=_TICK_SECONDS, use_poll=True, map=channels, count=1)
    wasyncore.close_all(channels)


def _listening(web: WebSettings) -> socket.socket:
    family = socket.AF_INET6 if ":" in web.host else socket.AF_INET
    try:
        return socket.create_server((web.host, web.port), family=family)
    except OSError as error:
        problem = _BIND_PROBLEMS.get(error.errno or 0, _BAD_ADDRESS)
        raise TldrbotError(
            f"cannot serve the page on {web.listen}: {problem} (`web.listen`, which may be `off`)"
        ) from None


def _url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = _WILDCARDS.get(host, host)
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"
