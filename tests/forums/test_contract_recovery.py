"""What every forum promises when the bot asks whether a comment or a post still exists."""

import pytest

from tldrbot.forums.errors import OutcomeUnknown, Unavailable
from tldrbot.sandbox.faults import Fault
from tldrbot.sandbox.world import BOT


def lose_answer(forum, world, post, *, stored):
    """Reply without learning the outcome, and return the function that looks for the reply."""
    before = forum.posts([post.id])[post.id].comment_count
    sent_at = world.clock.now()
    world.faults.inject("reply", Fault("server-error", stored=stored))
    with pytest.raises(OutcomeUnknown):
        forum.reply(post, "Summary", parent_id=None, language="en")
    return lambda: forum.find_reply(
        post.id, parent_id=None, sent_at=sent_at, comments_before=before
    )


@pytest.mark.parametrize("stored", [True, False])
def test_a_reply_is_found_or_known_to_be_absent(forum, world, post, stored):
    summons = world.add_comment(post.id, "ada", "Well?")
    world.add_comment(post.id, BOT, "An answer elsewhere in the thread", parent_id=summons.id)
    world.add_comment(post.id, "bob", "Regretted").deleted = True
    found = lose_answer(forum, world, post, stored=stored)()
    assert (found and found.body) == ("Summary" if stored else None)


def test_a_lagging_listing_proves_nothing(stand_in, forum, world, post):
    world.history_lag = 200
    find = lose_answer(forum, world, post, stored=True)
    world.clock.sleep(120)
    with pytest.raises(Unavailable):
        find()
    world.clock.sleep(80)
    assert find().body == "Summary"


def test_a_deletion_does_not_conceal_a_lagging_reply(stand_in, forum, world, post):
    earlier = world.add_comment(post.id, "ada", "First")
    world.clock.sleep(200)
    world.history_lag = 200
    find = lose_answer(forum, world, post, stored=True)
    earlier.deleted = True
    with pytest.raises(Unavailable):
        find()


def test_a_count_that_has_not_grown_proves_absence_despite_a_lag(stand_in, forum, world, post):
    world.history_lag = 200
    world.add_comment(post.id, "ada", "Counted, but not listed")
    assert lose_answer(forum, world, post, stored=False)() is None


def test_a_reply_is_found_after_its_post_is_marked_nsfw(forum, world, post):
    find = lose_answer(forum, world, post, stored=True)
    world.posts[post.id].nsfw = True
    assert forum.own_comments_under(post.id) == [find()]
    assert find() in forum.own_comments(since=post.created - 1)


def test_a_purged_post_proves_nothing_and_shows_no_cause(forum, world, post):
    find = lose_answer(forum, world, post, stored=True)
    world.purge(post.id)
    assert forum.posts([post.id]).get(post.id) is None
    with pytest.raises(Unavailable):
        find()


@pytest.mark.parametrize("fate", ["removed", "deleted"])
def test_removal_and_deletion_are_told_apart_under_a_summary(forum, world, post, fate):
    forum.reply(post, "Summary", parent_id=None, language="en")
    setattr(world.posts[post.id], fate, True)
    now = forum.posts([post.id])[post.id]
    assert (now.removed, now.deleted) == (fate == "removed", fate == "deleted")


def test_a_deleted_community_does_not_look_like_a_deleted_post(backend, forum, news, post):
    comment = forum.reply(post, "Summary", parent_id=None, language="en")
    news.deleted = True
    found = [(each.removed, each.deleted) for each in forum.posts([post.id]).values()]
    assert found == ([] if backend.name == "reddit" else [(True, False)])
    news.deleted = False
    assert not forum.posts([post.id])[post.id].removed
    assert forum.own_comments_under(post.id) == [comment]
