import logging
import socket
import threading
import traceback
from contextlib import contextmanager, suppress
from dataclasses import replace

import pytest

from tests.forums.reddit.helper import TOKEN, new_posts, operations, reply, web_page
from tldrbot.forums.errors import (
    ForumError,
    LoginRefused,
    OutcomeUnknown,
    RateLimited,
    Refused,
    Unavailable,
)
from tldrbot.forums.reddit.client import RedditForum
from tldrbot.forums.values import Quota
from tldrbot.sandbox.faults import Fault
from tldrbot.sandbox.reddit.answers import bearer_error, http_error
from tldrbot.sandbox.reddit.oauth import REFRESH_TOKEN
from tldrbot.sandbox.reddit.server import RedditSandbox
from tldrbot.sandbox.server import LoopbackServer, Response, json_response

ME = "/api/v1/me"


@contextmanager
def trickling(opening):
    """A server that sends `opening`, then a byte at a time for ever."""
    done = threading.Event()

    def serve():
        with suppress(OSError), server.accept()[0] as client:
            client.recv(65536)
            client.sendall(opening)
            while not done.wait(0.02):
                client.sendall(b"1")

    with socket.create_server(("127.0.0.1", 0)) as server:
        threading.Thread(target=serve, daemon=True).start()
        yield f"http://127.0.0.1:{server.getsockname()[1]}"
        done.set()


def test_building_a_client_makes_no_request(connect, world):
    assert connect().quota() is None
    assert not world.requests


def test_a_refresh_token_wins_over_a_password(connect):
    assert connect(password="stale", refresh_token=REFRESH_TOKEN).log_in() == "tldrbot"


def test_a_replaced_refresh_token_is_used_from_then_on(connect, script):
    grant = {"access_token": "stale", "expires_in": 60, "scope": "*"}
    script.answer(TOKEN, grant | {"refresh_token": REFRESH_TOKEN})
    assert connect(refresh_token="first").log_in() == "tldrbot"


def test_the_environment_cannot_steer_praw(connect, monkeypatch, script):
    monkeypatch.setenv("praw_refresh_token", "wrong")
    monkeypatch.setenv("praw_site", "absent")
    with LoopbackServer(lambda _: web_page(403)) as proxy:
        monkeypatch.setenv("http_proxy", proxy.url)
        assert connect().log_in() == "tldrbot"
    assert "(by /u/tldrbot)" in script.requests[-1].headers["User-Agent"]


@pytest.mark.parametrize(
    ("changes", "fix"),
    [
        ({"password": "wrong"}, "reddit.password"),
        ({"password": None}, "incomplete"),
        ({"client_secret": "wr€ng"}, "reddit.client_secret"),
        ({"refresh_token": "wrong"}, "tldrbot login"),
    ],
)
def test_wrong_credentials_name_their_fix(connect, changes, fix):
    with pytest.raises(LoginRefused, match=fix):
        connect(**changes).log_in()


def test_withdrawn_credentials_are_noticed_at_the_next_call(forum, world):
    world.login_valid = False
    with pytest.raises(LoginRefused):
        new_posts(forum)


@pytest.mark.parametrize(
    "answers",
    [[bearer_error(401, "invalid_token")] * 3, [{"name": "tldrbot", "is_suspended": True}]],
)
def test_an_account_that_gets_tokens_in_vain_is_refused(forum, script, answers):
    script.answer(ME, *answers)
    with pytest.raises(LoginRefused):
        forum.log_in()


@pytest.mark.parametrize(
    "answer",
    [
        *map(web_page, (200, 401, 403, 503)),
        http_error(500),
        Response(302, headers={"location": TOKEN}),
        {"error": "temporarily_unavailable"},
        {"access_token": "half"},
    ],
)
def test_a_failing_token_service_says_nothing_about_the_credentials(connect, script, answer):
    script.answer(TOKEN, answer, answer, answer)
    forum = connect()
    with pytest.raises(Unavailable):
        forum.log_in()
    assert forum.log_in() == "tldrbot"


def test_only_a_missing_core_scope_refuses_the_login(forum, sandbox, post):
    sandbox.authority.scopes = {"identity", "read"}
    with pytest.raises(LoginRefused, match="scope submit"):
        reply(forum, post)
    with pytest.raises(LoginRefused, match="scope history"):
        forum.own_comments(since=0)
    for call in (
        lambda: forum.settings_page("news"),
        lambda: forum.inbox(since=0),
        lambda: forum.delete("1"),
        lambda: forum.tell_moderators("news", "Subject", "Text"),
    ):
        with pytest.raises(Refused, match="lacks the scope"):
            call()


@pytest.mark.parametrize("kind", ["server-error", "drop", "truncate", "html"])
def test_a_read_is_tried_three_times(forum, world, clock, kind):
    started = clock.now()
    world.faults.inject("list", *[Fault(kind)] * 5)
    with pytest.raises(Unavailable):
        new_posts(forum)
    assert len(world.requests) == 3
    assert clock.now() - started < 1.5
    assert new_posts(forum) == []


def test_a_read_that_timed_out_is_not_tried_again(connect, world):
    world.faults.inject("list", Fault("hang"))
    with pytest.raises(Unavailable, match="no answer within"):
        new_posts(connect(timeout_seconds=0.5))
    assert operations(world).count("list") == 1


@pytest.mark.parametrize(
    "opening",
    [
        b"HTTP/1.1 200 OK\r\nEndless: ",
        b"HTTP/1.1 200 OK\r\n\r\n",
        b"HTTP/1.1 302 Found\r\nLocation: /\r\nContent-Length: 999999\r\n\r\n",
    ],
)
def test_a_trickled_answer_meets_the_deadline(connect, post, opening):
    with trickling(opening) as url, pytest.raises(OutcomeUnknown, match="no answer within"):
        reply(connect(oauth_url=url, timeout_seconds=0.5), post)


def test_an_oversized_answer_is_cut_off(forum, script):
    script.answer(ME, *[Response(200, b" " * 17 * 2**20)] * 3)
    with pytest.raises(Unavailable, match="over 16 MB"):
        forum.log_in()


def test_a_reply_that_could_not_connect_was_surely_not_stored(connect, post):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(Unavailable, match="refused"):
            reply(connect(oauth_url=f"http://127.0.0.1:{deaf.getsockname()[1]}"), post)


def test_a_spent_quota_stops_requests_until_it_resets(world, clock):
    with RedditSandbox(world, quota=2) as sandbox:
        forum = RedditForum(clock=clock, **sandbox.settings)
        clock.sleep(100)
        forum.log_in()
        assert forum.quota() == Quota(remaining=1, resets_at=clock.now() + 500)
        new_posts(forum)
        world.requests.clear()
        with pytest.raises(RateLimited) as raised:
            new_posts(forum)
        assert (raised.value.seconds, raised.value.writes_only) == (500, False)
        assert not world.requests
        with pytest.raises(RateLimited):
            RedditForum(clock=clock, **sandbox.settings).log_in()
        clock.sleep(500)
        assert new_posts(forum) == []


@pytest.mark.parametrize("path", [TOKEN, ME])
@pytest.mark.parametrize(("stated", "seconds"), [("4", 4), ("soon", 30), ("999999", 3600)])
def test_a_429_is_waited_out_without_requests(connect, script, clock, path, stated, seconds):
    script.answer(path, replace(web_page(429), headers={"retry-after": stated}))
    forum = connect()
    for _ in range(2):
        with pytest.raises(RateLimited) as raised:
            forum.log_in()
        assert raised.value.seconds == seconds
    assert script.count(path) == 1
    clock.sleep(seconds)
    assert forum.log_in() == "tldrbot"


def test_garbled_quota_headers_are_passed_over(connect, script):
    headers = {"x-ratelimit-remaining": "nan", "x-ratelimit-reset": "1"}
    script.answer(ME, json_response({"name": "TldrBot"}, headers=headers))
    forum = connect()
    assert (forum.log_in(), forum.quota()) == ("TldrBot", None)


@pytest.mark.parametrize(
    "answer",
    [
        Response(delivery="drop"),
        {"error": "invalid_grant", "error_description": "sandbox-password"},
        {"access_token": "sandbox-access\ntoken", "expires_in": 60, "scope": "*"},
    ],
)
def test_no_secret_reaches_an_error_or_a_log(connect, sandbox, script, caplog, answer):
    caplog.set_level(logging.DEBUG)
    script.answer(TOKEN, answer, answer, answer)
    with pytest.raises(ForumError) as raised:
        connect().log_in()
    told, error = caplog.text + "".join(traceback.format_exception(raised.value)), raised.value
    while error:
        told += repr(error) + repr(vars(error))
        error = error.__context__
    for secret in (sandbox.settings["password"], sandbox.settings["client_secret"], "-access"):
        assert secret not in told


@pytest.mark.parametrize("step", [-86_400, 86_400])
def test_setting_the_clock_changes_no_wait_and_costs_no_token(forum, world, clock, step):
    world.faults.inject("list", Fault("rate-limit", seconds=5))
    with pytest.raises(RateLimited):
        new_posts(forum)
    clock.step(step)
    assert forum.quota().resets_at == clock.now() + 600
    with pytest.raises(RateLimited) as raised:
        new_posts(forum)
    assert raised.value.seconds == 5
    clock.sleep(5)
    assert new_posts(forum) == []
    assert operations(world) == ["list", "list"]
