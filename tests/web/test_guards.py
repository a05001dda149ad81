import socket
from urllib.parse import urlsplit

import pytest
import requests

from tests.web.helper import TEXT, parsed
from tldrbot.web.app import create_app

TOKEN = "s3cret=töken:1"
BEARER = {"Authorization": f"Bearer {TOKEN}".encode()}
GUARDED = [
    *("", "preview", "corpus", "metrics", "posts", "posts/reddit/a", "find?q=a", "report"),
    *("communities/reddit/harwick", "static/base.css", "nowhere"),
]


@pytest.mark.parametrize(
    ("listen", "own", "foreign"),
    [
        (
            "127.0.0.1:8080",
            ["127.0.0.1:8080", "LOCALHOST:9000", "[::1]:8080", "Bot.Example", "bot.example.:443"],
            ["evil.example", "127.0.0.1.evil.example", "a.bot.example", "10.0.0.5", "a@localhost"],
        ),
        (
            "0.0.0.0:8080",
            ["10.0.0.5:8080", "[fd00::5]", "localhost", "bot.example"],
            ["evil.example"],
        ),
        ("box.example:8080", ["box.example:8080"], ["evil.example:8080"]),
    ],
)
def test_the_page_answers_only_to_its_own_names(make_services, markdowns, listen, own, foreign):
    web = {"listen": listen, "token": TOKEN * 2, "allowed_hosts": ["bot.example"]}
    client = create_app(make_services(web=web), markdowns).test_client()
    for host in own + foreign:
        answer = client.get("/healthz", environ_overrides={"HTTP_HOST": host})
        assert answer.status_code == (200 if host in own else 400), host


def test_a_health_check_that_names_no_host_is_answered(site):
    with socket.create_connection(("127.0.0.1", urlsplit(site.url).port), timeout=10) as channel:
        channel.sendall(b"GET /healthz HTTP/1.0\r\n\r\n")
        assert channel.recv(100).startswith(b"HTTP/1.0 200")


def test_a_refused_name_is_told_the_setting(site):
    answer = site.get(headers={"Host": "evil.example"})
    assert answer.status_code == 400
    assert "web.allowed_hosts" in answer.text


def test_a_token_that_is_set_guards_everything_even_on_loopback(serve):
    site = serve(web={"token": TOKEN})
    for path in GUARDED:
        answer = site.get(path)
        assert answer.status_code == 401, path
        assert answer.headers["WWW-Authenticate"].startswith("Basic")
    assert requests.post(site.url + "preview", {"text": TEXT}, timeout=10).status_code == 401


def test_only_the_whole_token_in_the_header_will_do(serve):
    site = serve(web={"token": TOKEN})
    assert site.get(headers=BEARER).status_code == 200
    assert site.get(auth=("anyone", TOKEN.encode())).status_code == 200
    for header in ("Bearer", "Bearer s3cret", "Basic", "Basic !!!", "Basic /w==", "Digest a=b"):
        assert site.get(headers={"Authorization": header}).status_code == 401, header
    assert site.get(auth=("anyone", "")).status_code == 401
    assert site.get(params={"token": TOKEN}).status_code == 401


def test_the_token_is_shown_nowhere(serve, caplog):
    site = serve(web={"token": TOKEN})
    caplog.set_level("DEBUG")
    answers = [site.get(path, headers=BEARER) for path in GUARDED]
    shown = [site.url, caplog.text, *(f"{each.headers}{each.text}" for each in answers)]
    assert not any("s3cret" in text for text in shown)


def test_health_gives_strangers_one_word(serve):
    site = serve(web={"token": TOKEN})
    assert site.get("healthz").text == "ok\n"
    site.add_forum(login_refused=True, problem="wrong password")
    answer = site.get("healthz")
    assert (answer.status_code, answer.text) == (503, "failing\n")
    assert "wrong password" in site.get("healthz", headers=BEARER).text


def test_a_form_from_another_site_is_refused_even_with_the_form_token(site):
    for headers in (
        {"Origin": "https://evil.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ):
        assert site.preview(url="https://news.example/a", headers=headers).status_code == 403
    assert site.services.reader.submitted.empty()


def test_the_pages_own_form_is_accepted_directly_and_through_a_proxy(serve):
    site = serve(web={"allowed_hosts": ["bot.example"]})
    for origin in (site.url.rstrip("/"), "https://bot.example"):
        headers = {"Origin": origin, "Sec-Fetch-Site": "same-origin"}
        assert site.preview(text=TEXT, headers=headers).status_code == 200


@pytest.mark.parametrize("stale", ["", "öld"])
def test_a_form_without_its_token_is_refused_but_not_lost(site, stale):
    answer = site.preview(text="My text.", form_token=stale)
    assert answer.status_code == 403
    assert parsed(answer).forms[0].fields["text"] == "My text."


def test_a_link_to_the_preview_only_fills_the_form(site):
    page = site.page(f"preview?url=https://news.example/a&form_token={site.form_token()}")
    assert page.forms[0].fields["url"] == "https://news.example/a"
    assert site.services.reader.submitted.empty()


def test_every_answer_forbids_scripts_and_frames(site):
    for answer in (site.get(), site.get("nowhere"), site.get(headers={"Host": "evil.example"})):
        policy = answer.headers["Content-Security-Policy"]
        assert "default-src 'none'" in policy
        assert "frame-ancestors 'none'" in policy
        assert "unsafe" not in policy
        assert answer.headers["Cache-Control"] == "no-store"
