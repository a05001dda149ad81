from dataclasses import replace

import pytest

from tests.forums.reddit.helper import TOKEN, operations, reply, web_page
from tldrbot.forums.errors import (
    CommunityClosed,
    LoginRefused,
    OutcomeUnknown,
    RateLimited,
    Refused,
    Unavailable,
)
from tldrbot.sandbox.faults import Fault
from tldrbot.sandbox.reddit.answers import http_error, write_error
from tldrbot.sandbox.server import Response, json_response
from tldrbot.sandbox.world import BOT, Letter

COMMENT = "/api/comment"
SPOILT = ["server-error", "drop", "truncate", "html", "empty"]


def refusal(call, *arguments, **options):
    with pytest.raises(Refused) as raised:
        call(*arguments, **options)
    return raised.value.reason


def test_a_reply_is_one_request_and_is_found_again(forum, world, post):
    comment = reply(forum, post, "[Story](https://news.example)")
    assert operations(world) == ["reply"]
    assert (comment.post_id, comment.parent_id) == (post.id, None)
    assert comment.body == "[Story](https://news.example)"
    assert forum.own_comments(since=0) == forum.own_comments_under(post.id) == [comment]


def test_a_reply_to_a_comment_is_found_in_the_thread(forum, world, post):
    parent = world.add_comment(post.id, "reader", "u/tldrbot")
    comment = reply(forum, post, r"No \[link\]\(here\)", parent.id)
    assert comment.parent_id == parent.id
    assert forum.own_comments_under(post.id) == [comment]


@pytest.mark.parametrize("kind", SPOILT)
def test_a_stored_reply_with_a_spoilt_answer_is_not_sent_again(forum, world, post, kind):
    world.faults.inject("reply", Fault(kind, stored=True))
    with pytest.raises(OutcomeUnknown):
        reply(forum, post)
    assert len(world.bot_comments()) == len(world.requests) == 1


@pytest.mark.parametrize("kind", SPOILT)
def test_messages_are_not_sent_again_either(forum, world, kind):
    world.notify("private", "reader", body="opt out")
    [message] = forum.inbox(since=0)
    world.faults.inject("message", Fault(kind, stored=True), Fault(kind, stored=True))
    with pytest.raises(OutcomeUnknown):
        forum.answer(message, "Done")
    with pytest.raises(OutcomeUnknown):
        forum.tell_moderators("news", "Subject " * 20, "Broken")
    assert world.letters == [
        Letter(recipient="reader", body="Done"),
        Letter(recipient="news", body="Broken"),
    ]


@pytest.mark.parametrize(
    "answer",
    [
        *(Response(status) for status in (200, 204, 404, 408, 409, 501, 502, 520, 524)),
        Response(307, headers={"location": COMMENT}),
        Response(200, b"[" * 100_000),
        web_page(400),
        {},
        [],
        {"json": {"errors": [None]}},
        {"json": {"errors": [], "data": {"things": [{"kind": "t1", "data": {}}]}}},
    ],
)
def test_every_odd_answer_is_an_unknown_outcome(forum, script, post, answer):
    script.answer(COMMENT, answer)
    with pytest.raises(OutcomeUnknown):
        reply(forum, post)
    assert script.count(COMMENT) == 1


def test_empty_things_means_stored(forum, script, post):
    script.answer(COMMENT, {"json": {"errors": [], "data": {"things": []}}})
    assert refusal(reply, forum, post) == "posted-unseen"


def test_an_id_alone_confirms_a_reply(forum, script, post, clock):
    things = [{"kind": "t1", "data": {"name": "t1_abc"}}]
    script.answer(COMMENT, {"json": {"errors": [], "data": {"things": things}}})
    comment = reply(forum, post)
    assert (comment.id, comment.post_id, comment.created) == ("abc", post.id, clock.now())


def test_an_expired_token_is_renewed_and_the_reply_stored_once(forum, world, post, clock):
    clock.sleep(90_000)
    reply(forum, post)
    assert operations(world) == ["reply", "login", "reply"]
    assert len(world.bot_comments()) == 1


@pytest.mark.parametrize("answer", [Response(503), Response(delivery="drop"), web_page(200)])
def test_a_reply_that_got_no_token_was_surely_not_stored(connect, script, post, answer):
    script.answer(TOKEN, answer)
    with pytest.raises(Unavailable):
        reply(connect(), post)
    assert script.count(COMMENT) == 0


@pytest.mark.parametrize(
    ("state", "reason"),
    [("locked", "locked"), ("archived", "archived"), ("blocks_bot", "blocked")],
)
def test_a_post_that_takes_no_reply_says_why(forum, world, post, state, reason):
    setattr(world.posts[post.id], state, True)
    assert refusal(reply, forum, post) == reason


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (write_error("DELETED_LINK", "gone"), "deleted"),
        (write_error("COMMENT_GUIDANCE_VALIDATION_FAILED", "no"), "text-refused"),
        (write_error("NEVER_SEEN", "two\nlines"), "refused"),
        (json_response({"reason": "TOO_LONG", "fields": ["a", "b"]}, 400), "text-refused"),
        ({"json": {"errors": [["RATELIMIT", "1 minute"], ["THREAD_LOCKED"]]}}, "locked"),
        (http_error(403), "forbidden"),
        (json_response({}, 403, {"www-authenticate": "Unfamiliar"}), "forbidden"),
    ],
)
def test_refusals_have_names(forum, script, post, answer, reason):
    script.answer(COMMENT, answer)
    assert refusal(reply, forum, post) == reason


@pytest.mark.parametrize(
    ("answer", "error"),
    [
        (write_error("USER_REQUIRED", "log in"), LoginRefused),
        (write_error("SUBREDDIT_NOTALLOWED", "no"), CommunityClosed),
        (web_page(403), Unavailable),
    ],
)
def test_some_refusals_concern_more_than_the_post(forum, script, post, answer, error):
    script.answer(COMMENT, answer)
    with pytest.raises(error):
        reply(forum, post)


def test_a_403_is_a_ban_only_when_reddit_confirms_it(forum, world, script, post):
    world.communities["news"].bot_banned = True
    script.answer("/r/news/about", http_error(404))
    assert refusal(reply, forum, post) == "forbidden"
    with pytest.raises(CommunityClosed) as raised:
        reply(forum, post)
    assert raised.value.reason == "banned"


@pytest.mark.parametrize(
    ("message", "seconds"),
    [
        ("Take a break for 9 minutes before trying again.", 540),
        ("try again in 1 hour 5 minutes.", 3900),
        ("try again in 3 seconds.", 3),
        ("try again in 250 milliseconds.", 1),
        ("Inténtalo de nuevo en 9 minutos.", 600),
    ],
)
def test_the_write_throttle_states_its_wait_and_spares_reads(forum, script, post, message, seconds):
    script.answer(COMMENT, write_error("RATELIMIT", message))
    with pytest.raises(RateLimited) as raised:
        reply(forum, post)
    assert (raised.value.seconds, raised.value.writes_only) == (seconds, True)
    assert script.count(COMMENT) == 1
    assert forum.posts([post.id])


def test_pinning_needs_a_moderator_and_displaces_nothing(forum, world, post):
    comment = reply(forum, post)
    assert refusal(forum.pin, comment) == "not-moderator"
    world.communities["news"].moderators.append(BOT)
    rules = world.add_comment(post.id, "moderator", "Rules")
    rules.pinned = True
    assert refusal(forum.pin, comment) == "pinned-already"
    rules.pinned = False
    forum.pin(comment)
    forum.pin(comment)
    assert world.comments[comment.id].pinned
    assert refusal(forum.pin, reply(forum, post, parent_id=rules.id)) == "refused"


def test_a_deleted_comment_leaves_the_history(forum, post):
    comment = reply(forum, post)
    forum.delete(comment.id)
    forum.delete(comment.id)
    assert forum.comments([comment.id])[comment.id].deleted
    assert forum.own_comments(since=0) == forum.own_comments_under(post.id) == []


def test_a_comment_is_answered_by_private_message(forum, world, post):
    world.add_comment(post.id, "reader", "u/tldrbot")
    [mention] = forum.inbox(since=0)
    assert refusal(forum.answer, replace(mention, author=None), "Private") == "deleted"
    forum.answer(mention, "Private")
    [letter] = world.letters
    assert (letter.recipient, letter.subject) == ("reader", "Your comment in r/news")
    assert not world.bot_comments()


def test_null_errors_mean_success_but_prove_no_comment(forum, world, post, script):
    forum.delete(reply(forum, post).id)
    assert world.bot_comments()[0].deleted
    for path in ("/api/compose", "/api/del", COMMENT):
        script.answer(path, {"json": {"errors": None}})
    forum.tell_moderators("news", "Subject", "Text")
    forum.delete("1")
    with pytest.raises(OutcomeUnknown):
        reply(forum, post)
    stored = {"things": [{"kind": "t1", "data": {"id": "abc"}}]}
    script.answer(COMMENT, {"json": {"errors": None, "data": stored}})
    assert reply(forum, post).id == "abc"


def test_only_a_moderator_sees_that_its_comment_was_removed(forum, world, post):
    own = reply(forum, post)
    world.comments[own.id].removed = True
    assert forum.comments([own.id]) == {own.id: own}
    world.communities["news"].moderators.append(BOT)
    assert forum.comments([own.id])[own.id].removed


def test_a_refused_edit_names_its_cause(forum, world, post):
    own, other = reply(forum, post), world.add_comment(post.id, "reader", "Mine")
    assert refusal(forum.edit, other.id, "New", language=None) == "forbidden"
    assert refusal(forum.edit, own.id, "x" * 10_001, language=None) == "text-refused"
    world.faults.inject("edit", Fault("forbidden"))
    assert refusal(forum.edit, own.id, "New", language=None) == "forbidden"
    forum.delete(own.id)
    assert refusal(forum.edit, own.id, "New", language=None) == "deleted"
    assert [comment.body for comment in world.comments.values()] == ["A summary", "Mine"]


def test_modmail_is_readdressed_only_if_reddit_took_the_name_for_a_user(forum, world, script):
    script.answer("/api/compose", write_error("USER_MUTED", "you are muted", "to"))
    assert refusal(forum.tell_moderators, "news", "Subject", "Text") == "blocked"
    script.answer("/api/compose", write_error("USER_DOESNT_EXIST", "no such user", "to"))
    forum.tell_moderators("news", "Subject", "Text")
    assert world.letters == [Letter(recipient="news", body="Text")]
    assert b"to=%2Fr%2Fnews" in script.requests[-1].body
