"""What every forum promises about comments: above all, that a write is sent at most once."""

import pytest

from tldrbot.forums.errors import (
    CommunityClosed,
    OutcomeUnknown,
    RateLimited,
    Refused,
    Unavailable,
)
from tldrbot.forums.registry import FORUMS
from tldrbot.sandbox.faults import Fault
from tldrbot.sandbox.world import BOT

SPOILT = ["server-error", "drop", "truncate", "html", "empty"]


def reply(forum, post, markup="Summary", parent_id=None):
    return forum.reply(post, markup, parent_id=parent_id, language="en")


def sent(world, operation):
    return [each for _, each in world.requests].count(operation)


def test_a_reply_is_stored_and_found_again(forum, world, post):
    markup = f"Über {forum.markdown.link('the story', post.url)} 🙂"
    comment = reply(forum, post, markup)
    [stored] = world.bot_comments()
    assert (stored.id, stored.body, stored.parent_id) == (comment.id, markup, None)
    assert (comment.post_id, comment.community, comment.body) == (post.id, post.community, markup)
    assert (comment.parent_id, comment.created) == (None, stored.created)
    assert comment.id in comment.permalink
    assert forum.own_comments(since=0) == forum.own_comments_under(post.id) == [comment]


def test_links_made_from_ids_lead_back_to_those_ids(forum, post):
    kind, account = FORUMS[forum.name], forum.log_in()
    comment = reply(forum, post)
    assert kind.post_id_in(kind.post_url(account, post.id), None) == post.id
    assert kind.comment_id_in(kind.comment_url(account, post.id, comment.id), None) == comment.id


def test_a_nested_reply_is_found_among_many_comments(backend, forum, world, post):
    top = world.add_comment(post.id, "ada", "Top")
    summons = world.add_comment(post.id, "bob", "Well?", parent_id=top.id)
    comment = reply(forum, post, parent_id=summons.id)
    for _ in range(backend.page_size + 10):
        world.add_comment(post.id, "cy", "Later")
    [found] = forum.own_comments_under(post.id)
    assert (found.id, found.parent_id, found.body) == (comment.id, summons.id, comment.body)


def test_own_comments_under_another_post_do_not_count(forum, world, news, post):
    world.add_comment(world.add_post(news.name, post.url).id, BOT, "Elsewhere")
    assert forum.own_comments_under(post.id) == []


def test_own_comments_reach_back_over_several_pages(backend, forum, world, post):
    world.add_comment(post.id, BOT, "Old")
    world.clock.sleep(1000)
    recent = [world.add_comment(post.id, BOT, "Recent") for _ in range(backend.page_size + 10)]
    found = forum.own_comments(since=recent[0].created)
    assert {comment.id for comment in found} == {comment.id for comment in recent}


@pytest.mark.parametrize("kind", SPOILT)
def test_an_outage_does_not_look_like_no_own_comment(forum, world, post, kind):
    reply(forum, post)
    world.faults.always = lambda op: Fault(kind) if op in ("history", "thread") else None
    with pytest.raises(Unavailable):
        forum.own_comments_under(post.id)
    with pytest.raises(Unavailable):
        forum.own_comments(since=0)


@pytest.mark.parametrize("stored", [True, False])
@pytest.mark.parametrize("kind", SPOILT)
def test_a_spoilt_answer_leaves_the_outcome_unknown(forum, world, post, kind, stored):
    world.faults.inject("reply", Fault(kind, stored=stored))
    with pytest.raises(OutcomeUnknown):
        reply(forum, post)
    assert sent(world, "reply") == 1
    assert len(forum.own_comments_under(post.id)) == stored


def test_a_write_that_hangs_leaves_the_outcome_unknown(backend, world, post):
    forum = backend.new_forum(timeout_seconds=0.5)
    forum.log_in()
    world.faults.inject("reply", Fault("hang", stored=True))
    with pytest.raises(OutcomeUnknown):
        reply(forum, post)
    assert len(world.bot_comments()) == 1


def test_a_limit_on_comments_lets_reading_go_on(forum, world, post):
    world.faults.inject("reply", Fault("write-limit"))
    with pytest.raises(RateLimited) as raised:
        reply(forum, post)
    assert raised.value.writes_only
    assert forum.own_comments_under(post.id) == []
    world.clock.sleep(raised.value.seconds)
    assert reply(forum, post).post_id == post.id


@pytest.mark.parametrize(("state", "reason"), [("locked", "locked"), ("blocks_bot", "blocked")])
def test_a_refusal_is_named(forum, world, post, state, reason):
    setattr(world.posts[post.id], state, True)
    with pytest.raises(Refused) as raised:
        reply(forum, post)
    assert (raised.value.reason, world.bot_comments()) == (reason, [])


def test_a_bare_refusal_is_forbidden(forum, world, post):
    world.faults.inject("reply", Fault("forbidden"))
    with pytest.raises(Refused) as raised:
        reply(forum, post)
    assert raised.value.reason == "forbidden"


def test_the_forum_takes_just_what_fits(forum, post):
    assert forum.markdown.fits("x" * 10_000)
    reply(forum, post, "x" * 10_000)
    assert not forum.markdown.fits("x" * 10_001)
    with pytest.raises(Refused) as raised:
        reply(forum, post, "x" * 10_001)
    assert raised.value.reason == "text-refused"


def test_a_ban_closes_the_community(forum, news, post):
    news.bot_banned = True
    with pytest.raises(CommunityClosed) as raised:
        reply(forum, post)
    assert raised.value.reason == "banned"


def test_the_score_is_seen_and_the_accounts_own_vote_is_not_counted(backend, forum, world, post):
    comment = reply(forum, post)
    world.comments[comment.id].score = -4
    seen = forum.comments([comment.id])[comment.id]
    votes = (None, None) if backend.name == "reddit" else (0, 5)
    assert (seen.score, (seen.upvotes, seen.downvotes)) == (-4, votes)


def test_deleting_twice_is_no_error(forum, world, post):
    comment = reply(forum, post)
    forum.delete(comment.id)
    forum.delete(comment.id)
    assert world.comments[comment.id].deleted


def test_a_failed_deletion_is_not_called_done(forum, world, post):
    comment = reply(forum, post)
    world.faults.inject("delete", Fault("server-error"))
    with pytest.raises(OutcomeUnknown):
        forum.delete(comment.id)


def test_only_a_moderator_pins(forum, world, news, post):
    comment = reply(forum, post)
    with pytest.raises(Refused) as raised:
        forum.pin(comment)
    assert raised.value.reason == "not-moderator"
    news.moderators.append(BOT)
    forum.pin(comment)
    assert world.comments[comment.id].pinned


def test_pinning_displaces_no_other_comment(forum, world, news, post):
    news.moderators.append(BOT)
    world.add_comment(post.id, "moderator", "Rules").pinned = True
    for _ in range(60):
        world.add_comment(post.id, "cy", "Later")
    comment = reply(forum, post)
    with pytest.raises(Refused) as raised:
        forum.pin(comment)
    assert (raised.value.reason, world.comments[comment.id].pinned) == ("pinned-already", False)


def test_moderators_are_told_once(forum, world, news):
    news.moderators.append("ada")
    forum.tell_moderators(news.name, "Settings", "Line 2 is wrong")
    [letter] = world.letters
    assert "Line 2 is wrong" in letter.body


@pytest.mark.parametrize("kind", SPOILT)
def test_a_message_is_not_sent_twice(forum, world, news, kind):
    world.faults.inject("message", Fault(kind, stored=True))
    with pytest.raises(OutcomeUnknown):
        forum.tell_moderators(news.name, "Settings", "Line 2 is wrong")
    assert len(world.letters) == 1


def test_an_edit_replaces_the_text_and_may_be_repeated(forum, world, post):
    comment = reply(forum, post)
    for _ in range(2):
        forum.edit(comment.id, "Corrected", language="en")
    assert [(each.id, each.body) for each in world.bot_comments()] == [(comment.id, "Corrected")]


def test_an_edit_never_brings_a_deleted_comment_back(forum, world, post):
    comment = reply(forum, post)
    forum.delete(comment.id)
    with pytest.raises(Refused) as raised:
        forum.edit(comment.id, "Corrected", language="en")
    assert (raised.value.reason, world.comments[comment.id].deleted) == ("deleted", True)


@pytest.mark.parametrize("kind", SPOILT)
def test_a_spoilt_edit_is_not_called_done(forum, world, post, kind):
    comment = reply(forum, post)
    world.faults.inject("edit", Fault(kind))
    with pytest.raises(OutcomeUnknown):
        forum.edit(comment.id, "Corrected", language="en")
    assert sent(world, "edit") == 1


def test_every_moderator_can_be_told(backend, forum, world, news):
    news.moderators.append("ada")
    told = forum.tell_moderators(news.name, "A draft", "Approve it?", everyone=True)
    assert told == (None if backend.name == "reddit" else forum.moderators(news.name))
    expected = [news.name] if backend.name == "reddit" else ["moderator", "ada"]
    assert [letter.recipient for letter in world.letters] == expected
