import gzip
import re
import socket
import ssl
import threading
from ipaddress import ip_network

import pytest
import trustme

from tests.articles.helper import (
    BARRIER,
    FERRY,
    GERMAN,
    LIBRARY,
    MOTH,
    PAYWALL,
    WAIT,
    endless_server,
    fault_of,
    make_reader,
    page,
    read,
    redirect,
)
from tldrbot.errors import ReadFailed, Skip
from tldrbot.sandbox.news import HTML, NewsSite
from tldrbot.sandbox.server import LoopbackServer, Response

OK = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n"


@pytest.mark.parametrize("sample", [BARRIER, MOTH, FERRY, LIBRARY, GERMAN], ids=lambda s: s.path)
def test_the_sample_articles_are_read(reader, site, sample):
    story = read(reader, url := site.add(sample.path, sample.body))
    assert (story.url, story.article.title) == (url, sample.title)
    assert story.article.language == ("de" if sample is GERMAN else "en")
    assert 450 <= len(" ".join(story.article.paragraphs).split()) <= 700


def test_the_sample_stub_is_skipped(reader, site):
    fault = fault_of(reader, site.add(PAYWALL.path, PAYWALL.body))
    assert isinstance(fault, Skip)
    assert fault.reason == "paywall"


def test_a_compressed_page_in_a_declared_charset_at_an_accented_address(reader, site):
    body = GERMAN.body.decode().replace('<meta charset="utf-8">', "").encode("cp1252")
    headers = {"Content-Type": "text/html; charset=windows-1252", "Content-Encoding": "gzip"}
    site.add_response("/w%C3%A4rme%20netz", Response(200, gzip.compress(body), headers))
    raw = site.add_response("/raw", redirect("/wärme netz".encode().decode("latin-1")))
    assert read(reader, raw).article.title == GERMAN.title
    assert read(reader, f"{site.url}/wärme netz?again").article.title == GERMAN.title


def test_redirects_and_meta_refresh_lead_to_the_final_address(reader, site, other_site):
    final = other_site.add("/story", BARRIER.body)
    site.add("/b", f'<html><meta http-equiv="refresh" content="0; url={final}"></html>')
    story = read(reader, site.add_response("/a", redirect("b")))
    assert story.url == final
    assert story.keys[:2] == (
        f"{site.url}/a".removeprefix("http://"),
        final.removeprefix("http://"),
    )


def test_cookies_last_for_one_chain_and_stay_with_their_host(reader, resolver, site):
    resolver.names["other.test"] = ["127.0.0.1"]
    elsewhere = f"http://other.test:{site.server_port}"
    site.add_response("/a", redirect("/b", **{"Set-Cookie": "seen=1; Path=/"}))
    site.add_response("/b", redirect(f"{elsewhere}/c"))
    fault_of(reader, f"{site.url}/a")
    fault_of(reader, f"{site.url}/d")
    cookies = {request.path: request.headers["Cookie"] for request in site.requests}
    assert cookies == {"/robots.txt": None, "/a": None, "/b": "seen=1", "/c": None, "/d": None}


def test_a_page_that_redirects_to_itself_to_set_a_cookie(reader):
    def respond(request):
        if request.headers["Cookie"]:
            return page(BARRIER)
        return redirect(request.path, **{"Set-Cookie": "seen=1"})

    with LoopbackServer(respond) as server:
        assert read(reader, f"{server.url}/story").article.title == BARRIER.title


@pytest.mark.parametrize(
    "url",
    [
        "",
        "/r/harwick/comments/abc/x/",
        "file:///notes.txt",
        "http://",
        "http://a..test/",
        "x" * 9000,
    ],
    ids=lambda url: url[:20],
)
def test_what_is_no_web_address_is_a_bad_link(reader, resolver, url):
    assert fault_of(reader, url).reason == "bad-link"
    assert resolver.asked == []


def test_media_is_skipped_without_a_fetch_even_behind_a_redirect(reader, resolver, site):
    assert fault_of(reader, "https://youtu.be/abc").reason == "media"
    assert fault_of(reader, site.add_response("/a", redirect("/clip.mp4"))).reason == "media"
    assert site.hits("/clip.mp4") == 0
    assert "youtu.be" not in resolver.asked


@pytest.mark.parametrize(
    ("response", "reason"),
    [
        (Response(402), "paywall"),
        (Response(200, b"PK", {"Content-Type": "application/zip"}), "unsupported-type"),
        (Response(200, b"x" * 200_001), "too-large"),
        (
            Response(200, gzip.compress(bytes(20_000_000)), {"Content-Encoding": "gzip"}),
            "too-large",
        ),
        (redirect("ftp://files.test/story"), "bad-link"),
    ],
)
def test_answers_that_are_skipped(reader, site, response, reason):
    fault = fault_of(reader, site.add_response("/story", response))
    assert (type(fault), fault.reason) == (Skip, reason)


@pytest.mark.parametrize(
    ("response", "reason", "retry_after"),
    [
        (Response(404), "dead-link", None),
        (Response(410), "dead-link", None),
        (Response(403), "forbidden", None),
        (Response(204), "bad-response", None),
        (Response(302), "bad-response", None),
        (redirect("http://[broken"), "bad-response", None),
        (Response(200, b"not gzip", {"Content-Encoding": "gzip"}), "bad-response", None),
        (redirect("/story"), "too-many-redirects", None),
        (Response(500), "server-error", 0),
        (Response(429, headers={"Retry-After": "soon"}), "rate-limited", 0),
        (Response(429, headers={"Retry-After": "-5"}), "rate-limited", 0),
        (Response(429, headers={"Retry-After": "9" * 400}), "rate-limited", 86_400),
        (Response(503, headers={"Retry-After": "120"}), "server-error", 120),
        (Response(delivery="drop"), "connection", 0),
        (Response(200, BARRIER.body, {"Content-Type": HTML}, "truncate"), "connection", 0),
    ],
)
def test_answers_that_fail(reader, site, response, reason, retry_after):
    fault = fault_of(reader, site.add_response("/story", response))
    assert (type(fault), fault.reason, fault.retry_after) == (ReadFailed, reason, retry_after)
    assert not re.search(r"Error|Errno|[(_]", fault.detail)


def test_a_server_that_speaks_something_else_is_described_in_plain_words(reader, site):
    no_tls = fault_of(reader, site.url.replace("http:", "https:"))
    assert no_tls.reason == "tls"
    assert no_tls.detail.endswith("offers no secure connection that the bot can use")
    with endless_server(b"220 mail ready\r\n", b"", pause=1) as (url, _):
        assert fault_of(reader, url).detail.endswith("did not answer as a web server does")


@pytest.mark.parametrize(
    ("opening", "reason"),
    [(OK.replace(b"text/html", b"audio/mpeg"), "media"), (OK, "too-large")],
)
def test_an_endless_body_is_cut_off(reader, opening, reason):
    with endless_server(opening + b"\r\n", b"x" * 10_000) as (url, hung_up):
        assert fault_of(reader, url).reason == reason
        assert hung_up.wait(WAIT)


@pytest.mark.parametrize("opening", [OK + b"X-Slow: ", OK + b"\r\n"], ids=["headers", "body"])
def test_the_deadline_ends_a_trickle(clock, opening):
    with (
        endless_server(opening, b"x", pause=0.02) as (url, hung_up),
        make_reader(clock, timeout_seconds=0.5) as reader,
    ):
        fault = fault_of(reader, url)
        assert (fault.reason, fault.retry_after) == ("timeout", 0)
        assert hung_up.wait(WAIT)


def test_the_deadline_is_for_all_hops_together(clock):
    def respond(request):
        if request.path == "/robots.txt":
            return Response(404)
        server.closing.wait(0.15)
        return redirect(f"{request.path}x")

    with LoopbackServer(respond) as server, make_reader(clock, timeout_seconds=0.4) as reader:
        assert fault_of(reader, f"{server.url}/x").reason == "timeout"


def test_the_deadline_covers_the_look_up(clock, resolver):
    answered = threading.Event()
    resolver.names["slow.test"] = lambda: answered.wait() and []
    with make_reader(clock, timeout_seconds=0.1) as reader:
        assert fault_of(reader, "http://slow.test/story").reason == "timeout"
    answered.set()


def test_an_unknown_name_lasts_and_a_resolver_outage_passes(reader, resolver):
    def outage():
        raise socket.gaierror(socket.EAI_AGAIN, "Temporary failure in name resolution")

    resolver.names["outage.test"] = outage
    faults = [fault_of(reader, f"http://{name}.test/story") for name in ("unknown", "outage")]
    assert [(fault.reason, fault.retry_after) for fault in faults] == [("dns", None), ("dns", 0)]


def test_the_next_address_is_tried_when_one_refuses(clock, resolver, site):
    try:
        # Bound but not listening: ours, and sure to refuse.
        refusing = socket.socket()
        refusing.bind(("127.0.0.2", site.server_port))
    except OSError:
        pytest.skip("this system has only one loopback address")
    resolver.names.update({"two.test": ["127.0.0.2", "127.0.0.1"], "one.test": ["127.0.0.2"]})
    with refusing, make_reader(clock, allow_networks=[ip_network("127.0.0.0/8")]) as reader:
        assert fault_of(reader, f"http://two.test:{site.server_port}/a").reason == "dead-link"
        fault = fault_of(reader, f"http://one.test:{site.server_port}/a")
    assert (fault.reason, fault.retry_after) == ("connection", 0)


def test_https_checks_the_certificate_against_the_name(reader, clock, resolver, monkeypatch):
    authority = trustme.CA()
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("news.test").configure_cert(context)
    site = NewsSite()
    site.socket = context.wrap_socket(site.socket, server_side=True)
    site.add("/story", BARRIER.body)
    resolver.names.update({"news.test": ["127.0.0.1"], "wrong.test": ["127.0.0.1"]})
    url = f"https://news.test:{site.server_port}/story"
    with site, authority.cert_pem.tempfile() as trusted:
        untrusted = fault_of(reader, url)
        monkeypatch.setenv("SSL_CERT_FILE", trusted)
        with make_reader(clock) as trusting:
            misnamed = fault_of(trusting, url.replace("news.", "wrong."))
            assert site.requests == []
            assert read(trusting, url).article.title == BARRIER.title
    assert [(f.reason, f.retry_after) for f in (untrusted, misnamed)] == [("tls", None)] * 2
    assert untrusted.detail.endswith("it is not from a trusted authority")
    assert misnamed.detail.endswith("it is for another site")
    assert site.requests[-1].headers["Host"] == f"news.test:{site.server_port}"
