import ipaddress
import os
import socket
from pathlib import Path

import pytest
from hypothesis import settings

from tldrbot.sandbox.clock import FakeClock

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


# Real processes, a browser, or many runs of the bot. Tests on public data are slow too.
SLOW_PATHS = (
    "tests/daemon/",
    "tests/deploy/",
    "tests/live/",
    "tests/workers/",
    "tests/bot/",
    "tests/store/test_corpus.py",
    "tests/summarizer/test_corpus.py",
    "tests/web/test_preview.py",
    "tests/drafting/model/test_check.py",
    "tests/drafting/model/test_daemon.py",
    "tests/forums/lemmy/test_capacity.py",
    "tests/web/test_browser.py",
)
# These run the whole bot, and are quick enough on one forum.
QUICK_ON_REDDIT = ("tests/bot/pipeline/test_replying.py", "tests/bot/commands/test_messages.py")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Mark what `make quick` leaves out."""
    for item in items:
        if item.nodeid.startswith(QUICK_ON_REDDIT) and "lemmy" not in item.name:
            continue
        if item.nodeid.startswith(SLOW_PATHS) or "data" in item.fixturenames:
            item.add_marker(pytest.mark.slow)


@pytest.fixture(autouse=True)
def loopback_only(monkeypatch):
    """Fail a test that would connect to anything but this machine."""
    connect = socket.socket.connect

    def guarded(self, address):
        if self.family != socket.AF_UNIX and not ipaddress.ip_address(address[0]).is_loopback:
            pytest.fail(f"a test tried to connect to {address}")
        return connect(self, address)

    monkeypatch.setattr(socket.socket, "connect", guarded)


@pytest.fixture
def clock():
    return FakeClock()


@pytest.fixture(scope="session")
def data():
    """The folder of public data sets, which is not part of the repository."""
    folder = os.environ.get("TLDRBOT_DATA")
    if not folder or not Path(folder).is_dir():
        # In CI a skip would switch off every floor on quality, and nobody would notice.
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            "TLDRBOT_DATA does not name the folder of public data sets"
        )
    return Path(folder)
