import socket

import pytest

from tests.live.instance import require_loopback


def test_a_server_that_is_not_only_on_loopback_is_refused(monkeypatch):
    addresses = ["127.0.0.2", "::1"]
    monkeypatch.setattr(
        socket, "getaddrinfo", lambda *_: [(0, 0, 0, "", (a, 0)) for a in addresses]
    )
    require_loopback("http://lemmy.test")
    addresses.append("192.0.2.1")
    with pytest.raises(ValueError, match="not on loopback"):
        require_loopback("http://lemmy.test")
