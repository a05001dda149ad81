"""On a real Lemmy, nothing is doubled and no summary is lost to a passing state."""

import pytest

from tests.daemon.stage import trap
from tldrbot.sandbox.faults import Fault
from tldrbot.sandbox.world import BOT, MODERATOR


def watched(stage, rounds=2):
    """Wait until the bot has looked at its one comment and its post that many times."""

    def lookups():
        return sum(request.path.endswith("/post") for request, _ in stage.world.exchanges)

    before = lookups()
    stage.until(lambda: lookups() >= before + rounds)


@pytest.mark.parametrize("stored", [True, False])
def test_an_unclear_reply_under_a_post_that_turns_nsfw_stands_once(stage, stored):
    world = stage.world
    world.home.call(world.home.person(BOT), "PUT /user/save_user_settings", show_nsfw=False)
    stage.settings["resend_after_seconds"] = 15
    stage.opt_in(world, stage.news.name, "nsfw: yes")
    sending = trap(world, "reply", Fault("server-error", stored=stored))
    stage.run_daemon()
    post = stage.post()
    stage.until(sending.is_set)
    post.nsfw = True
    summary = stage.summary(post)
    world.add_comment(post.id, MODERATOR, "delete", parent_id=summary.id)
    stage.until(lambda: summary.deleted)
    stage.polls(6)
    assert [each.id for each in world.bot_comments()] == [summary.id]


def test_a_summary_outlasts_a_removal_but_not_a_deletion(stage):
    stage.run_daemon()
    post = stage.post()
    summary = stage.summary(post)
    post.removed = True
    watched(stage)
    post.removed = False
    watched(stage, rounds=1)
    assert not summary.deleted
    post.deleted = True
    stage.until(lambda: summary.deleted)


def test_a_summary_outlasts_its_communitys_deletion(stage):
    stage.move_to("restored")
    stage.run_daemon()
    summary = stage.summary(stage.post(0))
    stage.news.deleted = True
    stage.logs("is deleted")
    stage.news.deleted = False
    stage.summary(stage.post(1))
    watched(stage)
    assert not summary.deleted
