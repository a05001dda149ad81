import gzip
import socket
import threading
from contextlib import contextmanager, suppress

import pytest

from tldrbot.forums.http import MAX_ANSWER_BYTES, BoundedSession, CallFailed
from tldrbot.sandbox.server import LoopbackServer, Response


@contextmanager
def trickling(opening):
    """A server that sends `opening`, and then a byte now and then for as long as it is heard."""
    done = threading.Event()

    def serve():
        with suppress(OSError), listener.accept()[0] as connection:
            connection.sendall(opening)
            while not done.wait(0.02):
                connection.sendall(b"x")

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=serve, daemon=True).start()
        yield f"127.0.0.1:{listener.getsockname()[1]}"
        done.set()


def failure_of(url, seconds=5):
    with BoundedSession(seconds) as session, pytest.raises(CallFailed) as raised:
        session.post(url, json={"password": "secret"})
    assert raised.value.__context__ is None
    return raised.value


@pytest.mark.parametrize(
    "opening",
    [
        b"HTTP/1.1 200 OK\r\nX-Slow: ",
        b"HTTP/1.1 200 OK\r\nContent-Length: 99999\r\n\r\n",
        b"HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n",
    ],
)
def test_a_trickled_answer_ends_at_the_deadline(opening):
    with trickling(opening) as address:
        failure = failure_of(f"http://{address}", 0.3)
    assert (failure.sent, failure.timed_out) == (True, True)


def test_a_trickled_handshake_ends_with_nothing_sent():
    with trickling(b"\x16\x03\x03\x3f\xff") as address:
        failure = failure_of(f"https://{address}", 0.4)
    assert (failure.sent, failure.timed_out) == (False, True)


def test_a_refused_connection_sent_nothing():
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        failure = failure_of(f"http://127.0.0.1:{unheard.getsockname()[1]}")
    assert (failure.sent, failure.timed_out, str(failure)) == (False, False, "Connection refused")


@pytest.mark.parametrize("delivery", ["drop", "truncate"])
def test_a_broken_connection_may_have_sent_it(delivery):
    with LoopbackServer(lambda _: Response(body=b"0123456789", delivery=delivery)) as server:
        failure = failure_of(server.url)
    assert (failure.sent, failure.timed_out) == (True, False)


def test_the_size_limit_counts_decompressed_bytes():
    body = gzip.compress(bytes(MAX_ANSWER_BYTES + 1), 1)
    with LoopbackServer(lambda _: Response(200, body, {"Content-Encoding": "gzip"})) as server:
        assert "over 16 MB" in str(failure_of(server.url))


def test_a_redirect_is_not_followed():
    paths = []

    def respond(request):
        paths.append(request.path)
        return Response(307, headers={"Location": "/again"})

    with LoopbackServer(respond) as server, BoundedSession(5) as session:
        assert session.post(f"{server.url}/once").status_code == 307
    assert paths == ["/once"]
