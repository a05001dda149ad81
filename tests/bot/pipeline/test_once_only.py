import shutil

import pytest

from tldrbot.sandbox.faults import Fault
from tldrbot.store.database import Database

UNCLEAR = ["server-error", "drop", "truncate", "html", "empty"]


@pytest.mark.parametrize("stored", [True, False])
@pytest.mark.parametrize("kind", UNCLEAR)
def test_an_unclear_answer_ends_in_exactly_one_comment(rig, kind, stored):
    post = rig.post()
    rig.world.faults.inject("reply", Fault(kind, stored=stored))
    rig.run()
    rig.run(after=119)
    assert rig.requests("reply") == 1
    rig.run(after=2)
    assert len(rig.comments(post)) == 1
    assert rig.outcome(post)[0] == "replied"


def test_an_unknown_outcome_holds_back_only_its_own_post(rig):
    first, second = rig.post(age=2), rig.post(age=1)
    rig.world.faults.inject("reply", Fault("server-error"))
    rig.run()
    assert (rig.outcome(first), rig.outcome(second)) == (("sending", ""), ("replied", ""))


@pytest.mark.parametrize("blind", ["history", "thread"])
def test_nothing_is_sent_again_while_the_bot_cannot_look(rig, blind):
    post = rig.post()
    rig.world.faults.inject("reply", Fault("drop"))
    rig.run()
    rig.world.faults.always = lambda asked: Fault("server-error") if asked == blind else None
    for _ in range(3):
        rig.run(after=200)
    assert rig.requests("reply") == 1
    rig.world.faults.clear()
    rig.run(after=600)
    assert len(rig.comments(post)) == 1


def test_a_single_pass_leaves_the_second_try_to_the_next_run(rig):
    rig.operator = {"resend_after_seconds": 0}
    post = rig.post()
    rig.world.faults.inject("reply", Fault("server-error"))
    rig.start(once=True)
    rig.links.on_read = lambda _: rig.clock.sleep(1)
    rig.run(after=1)
    assert rig.requests("reply") == 1
    rig.start(once=True)
    rig.run(after=1)
    assert len(rig.comments(post)) == 1


def test_a_lost_database_repeats_neither_summary_nor_answer(rig):
    post = rig.post()
    rig.summon(post)
    rig.run()
    rig.lose_database()
    rig.run()
    assert len(rig.comments(post)) == 2
    assert rig.outcome(post) == ("replied", "recovered")


def test_a_lost_database_repeats_nothing_that_the_history_leaves_out(rig):
    post = rig.post()
    rig.run()
    rig.lose_database()

    def forgetful(forum):
        forum.own_comments = lambda since: []
        return forum

    rig.wrap_forum = forgetful
    rig.run()
    assert len(rig.comments(post)) == 1


def test_nothing_is_posted_until_the_history_has_been_read(rig):
    rig.post()
    rig.world.faults.always = lambda asked: Fault("server-error") if asked == "history" else None
    rig.run()
    assert not rig.comments()
    assert rig.bot.problem


def test_a_restored_backup_repeats_nothing_and_keeps_its_opt_outs(rig):
    rig.world.notify("private", "shy", body="opt out")
    queued = rig.post()
    rig.world.faults.inject("reply", Fault("write-limit"))
    rig.run()
    rig.database.copy_to(rig.folder / "backup")
    later = rig.post()
    rig.run(after=700)
    rig.world.inbox.clear()
    rig.database.close()
    shutil.copy(rig.folder / "backup", rig.folder / "tldrbot.db")
    rig.database = Database(rig.folder / "tldrbot.db")
    shy = rig.post(author="shy")
    rig.restart()
    assert [len(rig.comments(post)) for post in (queued, later, shy)] == [1, 1, 0]


def test_an_unclear_answer_under_an_nsfw_post_ends_in_one_comment(rig):
    rig.opt_in("news", "nsfw: yes")
    post = rig.post(nsfw=True)
    rig.world.faults.inject("reply", Fault("server-error", stored=True))
    rig.run()
    rig.restart(after=200)
    rig.lose_database()
    rig.run()
    assert len(rig.comments(post)) == 1


@pytest.mark.parametrize("stored", [True, False])
def test_listings_that_lag_past_the_wait_double_nothing(rig, stored):
    rig.world.history_lag = 900
    post = rig.post()
    rig.world.faults.inject("reply", Fault("server-error", stored=stored))
    for _ in range(8):
        rig.run(after=200)
    assert (len(rig.comments(post)), rig.outcome(post)[0]) == (1, "replied")


@pytest.mark.parametrize("settings", ["", "nsfw: yes"])
def test_a_post_that_turns_nsfw_after_an_unclear_reply_keeps_one_summary(rig, settings):
    rig.opt_in("news", settings)
    post = rig.post()
    rig.world.faults.inject("reply", Fault("server-error", stored=True))
    rig.run()
    post.nsfw = True
    rig.summon(post)
    for _ in range(3):
        rig.run(after=200)
    summary, _answer = rig.comments(post)
    rig.answer(summary, "moderator", "delete")
    rig.run()
    assert summary.deleted


def test_a_comment_that_can_never_be_looked_for_is_never_sent_again(rig):
    post = rig.post()
    rig.world.faults.inject("reply", Fault("drop"))
    rig.run()
    rig.world.faults.always = lambda asked: Fault("server-error") if asked == "thread" else None
    rig.run(after=90_000)
    assert (rig.outcome(post), rig.requests("reply")) == (("failed", "unconfirmed"), 1)


def test_a_sentence_can_be_struck_from_a_draft_of_an_older_format(reddit):
    reddit.opt_in("news", "review: all")
    post = reddit.post()
    reddit.run()
    reddit.database.execute("UPDATE entries SET quoted = '', chosen_by = ''")
    reddit.write("moderator", f"redo {reddit.drafts()[0]} without 3")
    reddit.restart()
    assert reddit.ledger.get(post.id).left_out
