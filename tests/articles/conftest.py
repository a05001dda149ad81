import socket

import pytest

from tests.articles.helper import Resolver, make_reader
from tldrbot.sandbox.clock import FakeClock
from tldrbot.sandbox.news import NewsSite


@pytest.fixture(autouse=True)
def resolver(monkeypatch):
    """No test here asks the real DNS."""
    monkeypatch.setattr(socket, "getaddrinfo", stub := Resolver())
    return stub


@pytest.fixture(scope="package")
def _shared():
    clock = FakeClock()
    with make_reader(clock, workers=1, max_bytes=200_000) as reader:
        yield reader, clock


@pytest.fixture
def clock(_shared):
    return _shared[1]


@pytest.fixture
def reader(_shared, clock):
    """One reader serves most tests, as a worker is slow to start. Two days empty its caches."""
    clock.sleep(2 * 86_400)
    return _shared[0]


@pytest.fixture
def site():
    with NewsSite() as site:
        yield site


@pytest.fixture
def other_site():
    with NewsSite() as site:
        yield site
