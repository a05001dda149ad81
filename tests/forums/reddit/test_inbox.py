import pytest

from tests.forums.reddit.helper import operations, reply
from tldrbot.sandbox.reddit.answers import http_error
from tldrbot.sandbox.reddit.shapes import listing, message_thing
from tldrbot.sandbox.world import BOT

UNREAD = "/message/unread"


def letter(message_id="1", author="reader", body="Hello", **fields):
    thing = message_thing(message_id, author, body, created=int(message_id))
    thing["data"] |= fields
    return thing


def test_each_kind_says_where_it_stands_oldest_first(forum, world, post):
    own = reply(forum, post)
    mention = world.add_comment(post.id, "Reader", "u/tldrbot")
    world.add_comment(post.id, "poster", "u/tldrbot delete", parent_id=own.id)
    world.notify("private", "reader", body="opt out")
    world.invite_bot("news")
    world.requests.clear()
    messages = forum.inbox(since=0)
    assert [(m.kind, m.community, m.post_id, m.parent_id) for m in messages] == [
        ("mention", "news", post.id, None),
        ("reply", "news", post.id, own.id),
        ("private", "", "", None),
        ("invitation", "news", "", None),
    ]
    first = messages[0]
    assert (first.id, first.comment_id, first.author) == (f"t1_{mention.id}", mention.id, "Reader")
    assert operations(world) == ["inbox"] * 3


def test_a_mention_that_was_read_elsewhere_still_shows(forum, world, post, clock):
    world.add_comment(post.id, "reader", "u/tldrbot")
    forum.mark_read(forum.inbox(since=0))
    assert [message.unread for message in forum.inbox(since=0)] == [False]
    assert forum.inbox(since=clock.now() + 1) == []


def test_a_full_inbox_is_paged_and_marked_in_batches(forum, world):
    for _ in range(230):
        world.notify("private", "reader")
    messages = forum.inbox(since=0)
    assert len(messages) == 230
    forum.mark_read(messages)
    assert all(notice.read for notice in world.inbox)
    assert len(world.requests) == 3 + 2 + 10


def test_failing_mentions_lose_nothing_unread(forum, world, script):
    world.notify("private", "reader")
    script.answer("/message/mentions", http_error(404))
    assert len(forum.inbox(since=0)) == 1


def test_chats_are_flattened_without_the_bots_own_words(forum, script):
    later = listing([letter("2", BOT.upper()), letter("3", new=True)])
    script.answer(UNREAD, listing([None, {"kind": "t1"}, letter("1", new=False, replies=later)]))
    assert [message.id for message in forum.inbox(since=1)] == ["t4_3"]


@pytest.mark.parametrize(
    ("fields", "kind"),
    [
        ({"subreddit": "News", "subject": "You are banned"}, "other"),
        ({"author": None}, "other"),
        ({"distinguished": "admin"}, "other"),
        ({"subject": "invitation to moderate /r/News"}, "invitation"),
        ({"body": "**you are invited to become a moderator** of [/r/News: News]"}, "invitation"),
    ],
)
def test_notices_are_not_private_messages(forum, script, fields, kind):
    script.answer(UNREAD, listing([letter(**fields)]))
    [message] = forum.inbox(since=0)
    assert message.kind == kind
    assert kind == "other" or message.community == "news"


def test_only_reddits_own_bot_is_known_as_one(forum, world):
    for name in ("AutoModerator", "RemindMeBot", "Not_A_Bot"):
        world.notify("private", name)
    assert [message.from_bot for message in forum.inbox(since=0)] == [True, False, False]


@pytest.mark.parametrize("author", ["", "moderator"])
def test_modmail_is_heard_and_answered_in_its_conversation(forum, world, script, author):
    notice = world.notify("private", author, body="approve", subject="re: Draft", community="news")
    [message] = forum.inbox(since=0)
    assert (message.kind, message.community, message.from_moderators) == ("private", "news", True)
    assert (message.author, message.subject) == (author or None, "re: Draft")
    forum.answer(message, "Posted")
    assert f"thing_id=t4_{notice.id}".encode() in script.requests[-1].body
    assert [sent.recipient for sent in world.letters] == ["news"]


@pytest.mark.parametrize(
    "fields",
    [
        {"subject": "re: Draft", "body": "approve\n\nThe moderators of r/news"},
        {"distinguished": "moderator"},
        {"subreddit": "news", "dest": "#news"},
        {"subreddit": "news", "author": None},
        {"subreddit": "news", "distinguished": "admin"},
    ],
)
def test_only_reddit_can_say_that_the_moderators_wrote(forum, script, fields):
    script.answer(UNREAD, listing([letter(**fields)]))
    assert [message.from_moderators for message in forum.inbox(since=0)] == [False]


@pytest.mark.parametrize(
    ("fields", "subject"),
    [
        ({}, ""),
        ({"subject": "re: [direct chat room]"}, ""),
        ({"subject": " opt out\n"}, "opt out"),
        ({"subject": "opt out", "parent_id": "t4_0"}, "re: opt out"),
        ({"subject": "opt out", "first_message_name": "t4_0"}, "re: opt out"),
        ({"subject": "Re: opt out", "parent_id": "t4_0"}, "Re: opt out"),
    ],
)
def test_a_subject_is_kept_and_marked_where_it_is_only_repeated(forum, script, fields, subject):
    script.answer(UNREAD, listing([letter(**fields)]))
    assert [message.subject for message in forum.inbox(since=0)] == [subject]


def test_items_left_unread_cost_one_page(forum, world):
    left = {f"t4_{world.notify('private', 'reader').id}" for _ in range(350)}
    forum.inbox(since=0, is_known=left.__contains__)
    assert len(world.requests) == 1 + 2
    fresh = {f"t4_{world.notify('private', 'reader').id}" for _ in range(120)}
    assert fresh <= {message.id for message in forum.inbox(since=0, is_known=left.__contains__)}
    assert len(world.requests) == 3 + 3 + 2
