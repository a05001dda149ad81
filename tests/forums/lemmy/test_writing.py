import socket

import pytest

from tests.forums.lemmy.rig import NEWS, listed, open_rig, reply
from tldrbot.forums.errors import OutcomeUnknown, RateLimited, Refused, Unavailable
from tldrbot.sandbox.lemmy.instance import LANGUAGES
from tldrbot.sandbox.server import Response, json_response
from tldrbot.sandbox.world import BOT


@pytest.mark.parametrize(
    "response",
    [
        json_response({"error": "unknown", "message": "Pool timed out"}, 400),
        json_response({"error": "couldnt_create_comment"}, 400),
        json_response({"error": "couldnt_like_comment"}, 400),
        json_response({"error": "locked"}, 502),
        json_response({"comment_view": {"comment": {}}}),
        json_response([]),
        Response(401, b"<h1>Who are you?</h1>"),
        Response(307, headers={"Location": "/api/v3/comment"}),
    ],
)
def test_an_odd_answer_leaves_the_outcome_unknown(rig, forum, post, response):
    rig.answer("POST /comment", response)
    with pytest.raises(OutcomeUnknown):
        reply(forum, post)
    assert len(rig.sent("POST /comment")) == 1


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("deleted", "deleted"),
        ("couldnt_find_post", "deleted"),
        ("blocked_url", "text-refused"),
        ("max_comment_depth_reached", "refused"),
    ],
)
def test_a_named_objection_is_a_refusal(rig, forum, post, code, reason):
    rig.answer("POST /comment", json_response({"error": code}, 400))
    with pytest.raises(Refused, match=code) as raised:
        reply(forum, post)
    assert raised.value.reason == reason


def test_a_write_that_never_connected_was_surely_not_stored(rig, post, monkeypatch):
    def refuse(*_):
        raise ConnectionRefusedError

    forum = rig.new_forum()
    forum.log_in()
    rig.answer("GET /post", Response(404, headers={"Connection": "close"}))
    with pytest.raises(Unavailable):
        forum.posts([post.id])
    monkeypatch.setattr(socket.socket, "connect", refuse)
    with pytest.raises(Unavailable, match="cannot reach"):
        reply(forum, post, language=None)


def test_a_moderating_bot_respects_a_lock(rig, forum):
    rig.news.moderators.append(BOT)
    rig.add_post(locked=True)
    with pytest.raises(Refused, match="locked"):
        reply(forum, listed(forum)[0])
    assert rig.world.bot_comments() == []


@pytest.mark.parametrize(
    ("allowed", "language", "stored"),
    [
        ([], "de", "de"),
        (["und", "de"], "de", "de"),
        (["en"], "de", "und"),
        ([], "tlh", "und"),
        (["en"], None, "und"),
    ],
)
def test_a_language_is_sent_only_where_allowed(rig, forum, post, allowed, language, stored):
    rig.instance.community_languages[NEWS] = allowed
    comment = reply(forum, post, language)
    assert rig.instance.comment_languages.get(comment.id, 0) == LANGUAGES[stored]


def test_a_language_withdrawn_meanwhile_costs_one_try(rig, forum, post):
    listed(forum)
    rig.instance.community_languages[NEWS] = ["de"]
    with pytest.raises(Unavailable):
        reply(forum, post)
    reply(forum, post)
    assert len(rig.world.bot_comments()) == 1


def test_the_seventh_comment_waits_just_long_enough(version, clock, tmp_path):
    with open_rig(version, clock, tmp_path, comment_limit=6) as rig:
        rig.add_post()
        forum = rig.new_forum()
        [post] = listed(forum)
        for _ in range(6):
            reply(forum, post)
        with pytest.raises(RateLimited) as raised:
            reply(forum, post)
        wait = {"0.19": 100, "1.0": 600}[version]
        assert (raised.value.seconds, raised.value.writes_only) == (wait, True)
        assert listed(forum)
        clock.sleep(wait)
        reply(forum, post)
        assert len(rig.world.bot_comments()) == 7


def test_an_unstated_wait_comes_from_the_sites_own_limits(version, clock, tmp_path):
    with open_rig(version, clock, tmp_path, comment_limit=20) as rig:
        rig.add_post()
        rig.answer("POST /comment", json_response({"error": "too_many_requests"}, 429))
        forum = rig.new_forum()
        with pytest.raises(RateLimited) as raised:
            reply(forum, listed(forum)[0])
        assert raised.value.seconds == 30


def test_after_the_general_limits_wait_a_whole_look_up_fits(version, clock, tmp_path):
    with open_rig(version, clock, tmp_path, comment_limit=6) as rig:
        ids = [rig.add_post().id for _ in range(200)]
        forum = rig.new_forum()
        with pytest.raises(RateLimited) as raised:
            forum.posts(ids)
        if version == "1.0":
            assert forum.quota().remaining == 0
        clock.sleep(raised.value.seconds)
        assert all(forum.posts(ids[:20]).values())


def test_a_proxys_limit_stops_reading_too(rig, forum, post):
    rig.answer("POST /comment", Response(429, b"Slow down", {"Retry-After": "42"}))
    with pytest.raises(RateLimited) as raised:
        reply(forum, post)
    assert (raised.value.seconds, raised.value.writes_only) == (42, False)


def test_the_first_moderator_who_is_not_the_bot_is_told(rig, forum):
    rig.news.moderators = [BOT, "ada", "bob"]
    forum.tell_moderators(NEWS, "Settings", "Line 2 is wrong")
    assert [letter.recipient for letter in rig.world.letters] == ["ada"]
    rig.news.moderators = [BOT]
    with pytest.raises(Refused, match="no moderator"):
        forum.tell_moderators(NEWS, "Settings", "Line 2 is wrong")
