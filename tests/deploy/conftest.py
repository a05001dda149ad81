import os
import re
import socket
import subprocess
import sys
from dataclasses import dataclass

import pytest


@dataclass
class Demo:
    process: subprocess.Popen
    url: str
    notifications: socket.socket


@pytest.fixture
def demo(tmp_path_factory):
    """The real daemon after its first outcome, with the test's socket in place of systemd's."""
    # A socket's path must be short, and `tmp_path` holds the test's name.
    address = str(tmp_path_factory.mktemp("s") / "notify")
    environment = {
        **os.environ,
        "NOTIFY_SOCKET": address,
        "TLDRBOT_WEB__LISTEN": "127.0.0.1:0",
        "TLDRBOT_WEB__TOKEN": "a-long-enough-secret",
    }
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as notifications:
        notifications.bind(address)
        notifications.settimeout(20)
        with subprocess.Popen(
            [sys.executable, "-m", "tldrbot", "demo"],
            env=environment,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
        ) as process:
            try:
                log = _log_until_first_outcome(process)
                yield Demo(process, re.search(r"page is at (\S+)", log)[1], notifications)
            finally:
                process.terminate()


def _log_until_first_outcome(process):
    log = ""
    for line in process.stderr:
        log += line
        if re.search(r" post \S+ (replied|skipped|failed)", line):
            return log
    pytest.fail(f"the demo ended early:\n{log}")
