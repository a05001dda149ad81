"""Our own server on 127.0.0.2 plays the private host. Other addresses are only values here."""

from ipaddress import ip_network

import pytest

from tests.articles.helper import BARRIER, fault_of, make_reader, read, redirect
from tldrbot.articles.fetching.address_guard import check_address
from tldrbot.errors import Skip
from tldrbot.sandbox.news import NewsSite

SPECIAL = """
    0.0.0.0 10.0.0.1 100.64.0.1 127.0.0.1 168.63.129.16 169.254.169.254 172.16.0.1 192.0.0.100
    192.0.2.1 192.88.99.1 192.168.1.1 198.18.0.1 224.0.0.1 240.0.0.1 255.255.255.255
    :: ::1 ::10.0.0.1 ::ffff:10.0.0.1 ::ffff:100.64.0.1 64:ff9b::a00:1 2001::1 2001:db8::1
    2002:a00:1::1 3fff::1 fc00::1 fe80::1%1 fec0::1 ff02::1
"""


@pytest.fixture
def private():
    try:
        site = NewsSite("127.0.0.2")
    except OSError:
        pytest.skip("this system has only one loopback address")
    with site:
        site.add("/secret", BARRIER.body)
        yield site
    assert site.requests == []


@pytest.mark.parametrize("ip", SPECIAL.split())
def test_special_addresses_are_refused(ip):
    with pytest.raises(Skip, match=r"private-address.*fetch\.allow_networks"):
        check_address("host.example", ip, 443, allow_networks=[])


@pytest.mark.parametrize("ip", ["93.184.216.34", "2606:2800:220:1::1"])
def test_public_addresses_pass_on_the_web_ports_only(ip):
    check_address("host.example", ip, 80, allow_networks=[])
    check_address("host.example", ip, 443, allow_networks=[])
    check_address("host.example", ip, 25, allow_networks=[ip_network(ip)])
    with pytest.raises(Skip, match="port 25"):
        check_address("host.example", ip, 25, allow_networks=[])


def test_loopback_is_refused_unless_allowed(clock, site):
    with make_reader(clock, allow_networks=[]) as reader:
        assert fault_of(reader, site.add("/a", BARRIER.body)).reason == "private-address"
    assert site.requests == []


def test_every_kind_of_hop_is_guarded(reader, site, other_site, private):
    secret = f"{private.url}/secret"
    other_site.add_response("/robots.txt", redirect(secret))
    for url in (
        site.add_response("/redirect", redirect(secret)),
        site.add("/refresh", f'<html><meta http-equiv="refresh" content="0; url={secret}"></html>'),
        other_site.add("/story", BARRIER.body),
    ):
        assert fault_of(reader, url).reason == "private-address"


def test_one_private_answer_among_others_refuses_the_name(reader, resolver, private):
    resolver.names["mixed.test"] = ["127.0.0.1", "127.0.0.2"]
    url = f"http://mixed.test:{private.server_port}/secret"
    assert fault_of(reader, url).reason == "private-address"


def test_a_name_that_changes_its_answer_is_checked_again(reader, resolver, site):
    resolver.names["shifty.test"] = iter([["127.0.0.1"], ["127.0.0.2"]]).__next__
    url = f"http://shifty.test:{site.server_port}/story"
    assert fault_of(reader, url).reason == "private-address"
    assert [request.path for request in site.requests] == ["/robots.txt"]
    assert resolver.asked == ["shifty.test"] * 2


def test_credentials_and_proxies_are_not_used(reader, site, other_site, monkeypatch):
    monkeypatch.setenv("http_proxy", other_site.url)
    url = site.add("/story", BARRIER.body)
    assert read(reader, url.replace("//", "//user:secret@")).url == url
    assert "Authorization" not in site.requests[-1].headers
    assert other_site.requests == []
