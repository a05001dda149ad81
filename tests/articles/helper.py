import socket
import socketserver
import threading
from contextlib import contextmanager, suppress
from ipaddress import ip_network

import psutil
import pytest

from tldrbot.articles.reader import Reader
from tldrbot.sandbox.news import HTML, sample_pages
from tldrbot.sandbox.server import Response
from tldrbot.workers.pool import Workers

BARRIER, MOTH, FERRY, LIBRARY, GERMAN, PAYWALL = sample_pages()
WAIT = 60


class ReaderWithWorkers(Reader):
    def __init__(self, *, workers=2, extraction_seconds=10.0, worker_memory_mb=400, **options):
        self.workers = Workers(workers, seconds=extraction_seconds, memory_mb=worker_memory_mb)
        super().__init__(self.workers, **options)

    def close(self):
        super().close()
        self.workers.close()


def make_reader(clock, **options):
    """A reader that may reach 127.0.0.1 and nothing else on this machine."""
    defaults = {"per_host_delay_seconds": 0, "allow_networks": [ip_network("127.0.0.1/32")]}
    return ReaderWithWorkers(clock=clock, **{**defaults, **options})


def read(reader, url):
    return reader.submit(url).result(WAIT)


def fault_of(reader, url):
    return reader.submit(url).exception(WAIT)


def until(condition):
    for _ in range(WAIT * 100):
        if condition():
            return
        threading.Event().wait(0.01)
    pytest.fail("waited in vain")


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def page(sample):
    return Response(200, sample.body, {"Content-Type": HTML})


def redirect(url, **headers):
    return Response(302, b"", {"Location": url, **headers})


def with_canonical(sample, canonical):
    return sample.body.replace(f'href="{sample.path}"'.encode(), f'href="{canonical}"'.encode())


class Resolver:
    """Stands in for DNS. A name's answer is a list of addresses, or a function that gives one."""

    def __init__(self):
        self.names = {"127.0.0.1": ["127.0.0.1"], "127.0.0.2": ["127.0.0.2"]}
        self.asked = []

    def __call__(self, host, port, **_):
        self.asked.append(host)
        if host not in self.names:
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        answer = self.names[host]
        addresses = answer() if callable(answer) else answer
        return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", (ip, port)) for ip in addresses]


@contextmanager
def endless_server(opening, chunk, *, pause=0.0):
    """Answers with `opening` and then `chunk` for ever. Gives its address and a hang-up event."""
    stop, hung_up = threading.Event(), threading.Event()

    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            if b"/robots.txt" in self.request.recv(65536):
                self.request.sendall(b"HTTP/1.1 404 Not Found\r\n\r\n")
                return
            with suppress(OSError):
                self.request.sendall(opening)
                while not stop.wait(pause):
                    self.request.sendall(chunk)
            hung_up.set()

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_address[1]}/story", hung_up
        finally:
            stop.set()
            server.shutdown()
