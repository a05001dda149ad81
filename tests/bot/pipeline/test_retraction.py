import pytest

from tests.bot.rig import quotes
from tldrbot.bot.stages import Stages
from tldrbot.errors import TldrbotError
from tldrbot.sandbox.faults import Fault


def retract_now(rig, post_id):
    return Stages(rig.services, rig.backend.new_forum()).upkeep.retract_now(post_id)


def summarized(rig):
    post = rig.post()
    rig.run()
    return post, rig.comments(post)[0]


@pytest.mark.parametrize(
    ("settings", "score", "stays"),
    [("", -3, True), ("", -4, False), ("delete_below_score: off", -99, True)],
)
def test_a_comment_voted_below_the_threshold_is_deleted(rig, settings, score, stays):
    rig.opt_in("news", settings)
    post, comment = summarized(rig)
    comment.score = score
    rig.run()
    rig.restart()
    assert (len(rig.comments(post)), len(rig.standing(post))) == (1, stays)


@pytest.mark.parametrize(
    ("author", "outcome"),
    [
        ("poster", ("retracted", "asked-by-author")),
        ("moderator", ("retracted", "asked-by-moderator")),
        ("stranger", ("replied", "")),
    ],
)
def test_only_the_author_or_a_moderator_can_say_delete(rig, author, outcome):
    post, comment = summarized(rig)
    rig.world.add_comment(post.id, author, " Delete! ", parent_id=comment.id)
    rig.run()
    assert rig.outcome(post) == outcome
    assert comment.deleted == (outcome[0] == "retracted")
    assert rig.comments() == [comment]


def test_delete_works_on_a_comment_that_the_ledger_has_forgotten(rig):
    post, comment = summarized(rig)
    rig.clock.sleep(40 * 86400)
    rig.lose_database()
    rig.world.add_comment(post.id, "poster", "delete", parent_id=comment.id)
    rig.run()
    assert comment.deleted


def test_a_deleted_post_takes_the_comments_and_the_stored_text_with_it(rig):
    post, _ = summarized(rig)
    rig.summon(post)
    rig.run()
    post.deleted = True
    rig.run()
    assert (len(rig.comments(post)), rig.standing(post)) == (2, [])
    assert [(entry.post, entry.body) for entry in rig.ledger.thread(post.id)] == [(None, "")] * 2


def test_a_post_that_a_look_up_leaves_out_is_not_taken_for_deleted(reddit):
    post, comment = summarized(reddit)
    reddit.world.communities["news"].closed = "private"
    reddit.run()
    assert not comment.deleted
    assert reddit.ledger.withdrawals.reason(post.id) is None


def test_a_failed_deletion_is_tried_again(rig):
    _, comment = summarized(rig)
    comment.score = -9
    rig.world.faults.inject("delete", Fault("server-error"))
    rig.run()
    assert not comment.deleted
    rig.restart(after=61)
    assert comment.deleted


@pytest.mark.parametrize("how", ["voted down", "removed", "operator"])
def test_a_withdrawn_summary_is_never_posted_again(rig, how):
    # Reddit shows a removal only to moderators.
    rig.world.communities[rig.news].moderators.append("tldrbot")
    post, comment = summarized(rig)
    if how == "operator":
        assert retract_now(rig, post.id) == 1
    comment.score, comment.removed = -9 if how == "voted down" else 1, how == "removed"
    rig.run()
    rig.summon(post)
    rig.restart()
    _, answer = rig.comments(post)
    assert "withdrawn" in answer.body
    assert not quotes(answer)
    assert not answer.deleted


def test_retracting_a_queued_or_uncertain_post_leaves_no_comment(rig):
    uncertain, queued = rig.post(age=2), rig.post(age=1)
    rig.world.history_lag = 60
    rig.world.faults.inject("reply", Fault("drop", stored=True), Fault("write-limit"))
    rig.run()
    for post in (uncertain, queued):
        retract_now(rig, post.id)
    rig.run(after=700)
    assert (len(rig.comments()), rig.standing()) == (1, [])


def test_retracting_an_unknown_post_is_an_error(rig):
    rig.run()
    with pytest.raises(TldrbotError, match="no record"):
        retract_now(rig, rig.post().id)


def test_users_opt_out_and_back_in_and_hear_so(rig):
    for _ in range(2):
        rig.world.notify("private", "poster", body="Please opt me out, thanks")
    first = rig.post()
    rig.run()
    assert (rig.outcome(first), len(rig.world.letters)) == (("skipped", "opted-out"), 2)
    rig.world.notify("private", "poster", body="OPT-IN")
    second = rig.post()
    rig.restart()
    assert (rig.outcome(second), len(rig.world.letters)) == (("replied", ""), 3)


def test_commands_that_were_marked_read_in_a_browser_still_count(rig):
    post, comment = summarized(rig)
    rig.world.add_comment(post.id, "poster", "delete", parent_id=comment.id)
    rig.world.notify("private", "shy", body="opt out")
    for notice in rig.world.inbox:
        notice.read = True
    shy = rig.post(author="shy")
    rig.run()
    assert (comment.deleted, rig.outcome(shy)) == (True, ("skipped", "opted-out"))


def test_an_authors_delete_outlasts_a_look_up_that_leaves_the_post_out(reddit):
    post, comment = summarized(reddit)
    reddit.world.add_comment(post.id, "poster", "delete", parent_id=comment.id)

    def blind(forum):
        forum.posts = lambda ids: {}
        return forum

    reddit.wrap_forum, restore = blind, reddit.wrap_forum
    reddit.restart()
    reddit.wrap_forum = restore
    reddit.restart()
    assert comment.deleted


@pytest.mark.parametrize("hidden", ["post", "community"])
def test_a_summary_outlasts_a_post_or_community_that_is_gone_for_a_while(rig, hidden):
    post, comment = summarized(rig)
    thing, flag = (
        (post, "removed") if hidden == "post" else (rig.world.communities[rig.news], "deleted")
    )
    setattr(thing, flag, True)
    for _ in range(3):
        rig.run(after=1200)
    setattr(thing, flag, False)
    for _ in range(3):
        rig.run(after=1200)
    assert (rig.standing(post), rig.outcome(post)) == ([comment], ("replied", ""))


def test_a_post_that_is_not_found_loses_its_summary_only_after_a_day(reddit):
    _, comment = summarized(reddit)

    def without_posts(forum):
        forum.posts = dict.fromkeys
        return forum

    reddit.wrap_forum = without_posts
    reddit.restart()
    reddit.run(after=80_000)
    assert not comment.deleted
    reddit.run(after=7000)
    assert comment.deleted


def test_one_not_found_is_not_final_for_a_post_that_has_long_been_removed(reddit):
    post = reddit.post()
    reddit.run()
    post.removed = True
    reddit.run()
    reddit.run(after=2 * 86400)
    forum = reddit.backend.new_forum(clock=reddit.bot_clock)
    forum.posts = dict.fromkeys
    reddit.wrap_forum = lambda _: forum
    reddit.restart()
    assert reddit.standing(post)


def test_a_restored_summary_goes_when_its_posts_link_changes(rig):
    post = rig.post()
    rig.run()
    rig.ledger.withdrawals.add(post.id, "removed-by-moderator", delete=False)
    post.url += "-edited"
    rig.run()
    assert rig.standing(post) == []


def test_a_correction_outlasts_a_post_that_is_removed_for_a_while(rig):
    post, comment = summarized(rig)
    struck = quotes(comment)[1]
    rig.answer(comment, "moderator", "redo without 2")
    rig.links.on_read = lambda _: setattr(post, "removed", True)
    rig.run()
    rig.links.on_read = lambda _: None
    rig.run(after=120)
    post.removed = False
    rig.run(after=400)
    assert rig.standing(post) == [comment]
    assert quotes(comment)
    assert struck not in quotes(comment)
