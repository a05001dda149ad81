"""The client and the sandbox against real answers from the test suites of PRAW and its kin."""

import json
from urllib.parse import urlsplit

import pytest

from tests.forums.reddit.helper import TOKEN, new_posts, reply
from tldrbot.forums.errors import CommunityClosed, LoginRefused, RateLimited, Refused
from tldrbot.sandbox.reddit import answers, reads, shapes
from tldrbot.sandbox.server import Response
from tldrbot.sandbox.world import BOT


@pytest.fixture
def recorded(data):
    folder = data.parent / "reddit" / "recorded"
    if not folder.is_dir():
        pytest.skip("there are no recordings of Reddit beside the data sets")
    return lambda name: json.loads((folder / f"{name}.json").read_text())


@pytest.fixture
def replay(recorded, script):
    def replay(path, name):
        recording = recorded(name)
        body = json.dumps(recording["json"]) if "json" in recording else recording["text"]
        script.answer(path, Response(recording["status"], body.encode(), recording["headers"]))

    return replay


def paths_in(value, path=""):
    """Every place that holds something, with the type that it holds."""
    if isinstance(value, dict):
        return {found for key, each in value.items() for found in paths_in(each, f"{path}.{key}")}
    if isinstance(value, list):
        return {found for each in value for found in paths_in(each, f"{path}[]")}
    kind = "number" if type(value) in (int, float) else type(value).__name__
    return set() if value is None else {(path, kind)}


def test_the_sandbox_says_nothing_that_reddit_does_not(recorded, world):
    community = world.add_community("news", moderators=[BOT], settings="a: 1")
    post = world.add_post("news", "https://news.example")
    world.add_post("news", None, crosspost_of=post.id, flair="World")
    world.add_comment(post.id, BOT, "A summary").pinned = True
    world.add_comment(post.id, "reader", "u/tldrbot")
    world.notify("private", "reader")
    world.invite_bot("news")
    served = [
        (reads.new_posts(world, {}, "news"), "hot_popular_2026 crossposts_2026"),
        (reads.history(world, {}, BOT), "user_comments info_comment"),
        (reads.unread(world, {}), "inbox_mentions inbox_moderator_invite"),
        (reads.me(world, {}), "me"),
        (shapes.subreddit_thing(community), "subreddit_about"),
        (shapes.moderator_list(community), "moderators_2020"),
        (shapes.wiki_page(community), "wiki_page_2020"),
        (reads.wiki_settings(world, {}, "news"), "wiki_settings"),
        (json.loads(answers.throttled(60).body), "submit_error_ratelimit"),
        (json.loads(answers.http_error(403, "private").body), "subreddit_403_quarantined"),
    ]
    for ours, names in served:
        real = set().union(*(paths_in(recorded(name)["json"]) for name in names.split()))
        assert paths_in(ours) - real == set(), names


@pytest.mark.parametrize(
    "name",
    ["hot_popular_2026", "crossposts_2026", "new_all_2016", "new_all_2021", "top_2020_links"],
)
def test_every_recorded_post_is_read(forum, recorded, replay, name):
    replay("/r/news/new", name)
    posts = new_posts(forum, since=float("inf"))
    assert len(posts) == len(recorded(name)["json"]["data"]["children"])
    hosts = [urlsplit(post.url).hostname for post in posts if post.kind == "link"]
    assert not [host for host in hosts if host.endswith((".reddit.com", ".redd.it"))]


@pytest.mark.parametrize(
    ("name", "kinds"),
    [
        ("inbox_mentions", {"mention"}),
        ("inbox_moderator_invite", {"invitation"}),
        ("inbox_message_after_chat_move", {"private"}),
        ("inbox_message", {"other"}),
        ("inbox_unread_post_replies", {"other"}),
    ],
)
def test_recorded_inbox_items_are_sorted_into_kinds(forum, replay, name, kinds):
    replay("/message/unread", name)
    messages = forum.inbox(since=0)
    assert {message.kind for message in messages} == kinds
    assert all(message.post_id for message in messages if message.id.startswith("t1_"))


@pytest.mark.parametrize("name", ["comment_ok_2016", "comment_ok_2020"])
def test_a_recorded_reply_succeeds(forum, post, recorded, replay, name):
    replay("/api/comment", name)
    stored = recorded(name)["json"]["json"]["data"]["things"][0]["data"]
    assert reply(forum, post).id == stored["id"]


@pytest.mark.parametrize(
    ("path", "name", "error", "words"),
    [
        ("/api/comment", "comment_empty_things", Refused, "stored"),
        ("/api/comment", "comment_error_deleted_link", Refused, "DELETED_LINK"),
        ("/api/comment", "error_400_too_long", Refused, "TOO_LONG"),
        ("/api/comment", "submit_error_ratelimit", RateLimited, "76 s"),
        ("/api/comment", "http_429_retry_after", RateLimited, "4 s"),
        ("/api/comment", "http_403_insufficient_scope", LoginRefused, "scope"),
        ("/api/comment", "subreddit_403_quarantined", CommunityClosed, "quarantined"),
        ("/api/comment", "subreddit_302_missing", CommunityClosed, "does not exist"),
        (TOKEN, "token_200_invalid_grant", LoginRefused, "refused"),
        (TOKEN, "token_400_bad_refresh_token", LoginRefused, "refused"),
        (TOKEN, "token_429", RateLimited, "30 s"),
    ],
)
def test_recorded_refusals_are_understood(connect, post, replay, path, name, error, words):
    replay(path, name)
    with pytest.raises(error, match=words):
        reply(connect(), post)


def test_recorded_edits_answers_and_deletions_succeed(forum, world, replay, script):
    world.notify("private", "reader")
    [message] = forum.inbox(since=0)
    replay("/api/editusertext", "comment_edit")
    replay("/api/comment", "message_reply_ok")
    replay("/api/del", "comment_delete")
    forum.edit("d1616q2", "New text", language=None)
    forum.answer(message, "Done")
    forum.delete("d1616q2")
    assert [script.count(f"/api/{path}") for path in ("editusertext", "comment", "del")] == [1] * 3


def test_recorded_wiki_pages_are_read(forum, world, replay):
    world.communities["news"].moderators = ["example_mod"]
    for name in ("wiki_page_2020", "wiki_page_author_deleted", "wiki_404_page_not_created"):
        replay("/r/news/wiki/tldrbot", name)
    trusted, orphaned, absent = (forum.settings_page("news") for _ in range(3))
    assert (trusted.trusted, orphaned.trusted, absent) == (True, False, None)
    assert orphaned.revision
