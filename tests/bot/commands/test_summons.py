import pytest

from tests.bot.rig import quotes
from tldrbot.errors import Skip
from tldrbot.sandbox.faults import Fault
from tldrbot.sandbox.world import BOT


def answers(rig, summons):
    return [comment for comment in rig.comments() if comment.parent_id == summons.id]


def test_a_summons_under_an_old_post_gets_the_summary_once(rig):
    summons = rig.summon(rig.post(age=40 * 86400))
    rig.run()
    for notice in rig.world.inbox:
        notice.read = False
    rig.restart()
    assert rig.comments() == answers(rig, summons)
    assert [len(quotes(comment)) for comment in rig.comments()] == [3]


def test_a_summons_that_the_forum_marked_read_is_still_answered(rig):
    summons = rig.summon(rig.post(age=86400))
    rig.world.inbox[0].read = True
    rig.run()
    assert len(answers(rig, summons)) == 1


@pytest.mark.parametrize("trigger", ["all", "mention"])
def test_a_thread_gets_one_summary_and_later_callers_a_link_to_it(rig, trigger):
    rig.opt_in("news", f"trigger: {trigger}")
    post = rig.post()
    summonses = [rig.summon(post, author) for author in ("ann", "bob")]
    rig.run()
    [summary] = [comment for comment in rig.comments() if quotes(comment)]
    assert (summary.parent_id is None) == (trigger == "all")
    for summons in summonses:
        [answer] = answers(rig, summons)
        assert answer is summary or summary.id in answer.body


def test_a_summary_that_may_exist_is_not_written_again_for_a_summons(rig):
    post = rig.post()
    rig.world.faults.inject("reply", Fault("drop", stored=True))
    rig.run()
    summons = rig.summon(post)
    rig.run()
    assert not answers(rig, summons)
    rig.run(after=120)
    assert [bool(quotes(comment)) for comment in rig.comments()] == [True, False]


def test_a_summary_older_than_the_ledger_is_linked_and_not_repeated(rig):
    post = rig.post()
    rig.run()
    rig.clock.sleep(40 * 86400)
    rig.lose_database()
    rig.summon(post)
    rig.run()
    assert [bool(quotes(comment)) for comment in rig.comments()] == [True, False]


def test_a_summons_that_cannot_be_met_gets_a_short_reason(rig):
    rig.opt_in("news", "deny_domains: tabloid.example")
    filtered, walled = rig.post(url="https://tabloid.example/a"), rig.post(age=86400)
    rig.links.answers[walled.url] = [Skip("paywall", "internal detail")]
    rig.summon(filtered), rig.summon(walled)
    rig.run()
    assert "settings" in rig.comments(filtered)[0].body
    [refusal] = rig.comments(walled)
    assert "paywall" in refusal.body
    assert "internal" not in refusal.body


@pytest.mark.parametrize("case", ["stranger", "disabled", "locked", "own", "opted-out", "stale"])
def test_some_summonses_get_no_answer(rig, case):
    rig.opt_in("news", "enabled: no" if case == "disabled" else "trigger: mention")
    rig.world.communities[rig.news].moderators.append(BOT)
    stranger = rig.world.add_community(rig.backend.community("stranger")).name
    post = rig.post(stranger if case == "stranger" else None, locked=case == "locked")
    if case == "opted-out":
        rig.world.notify("private", "reader", body="opt out")
    summons = rig.summon(post, BOT if case == "own" else "reader")
    rig.run(after=2 * 86400 if case == "stale" else 30)
    assert not answers(rig, summons)


def test_a_marked_bot_is_not_answered(reddit):
    reddit.summon(reddit.post(age=86400), "AutoModerator")
    reddit.run()
    assert not reddit.comments()


def test_an_unmarked_bot_that_echoes_every_comment_gets_nowhere(rig):
    post = rig.post(age=86400)
    rig.summon(post, "echo")
    for _ in range(8):
        rig.run(after=3600)
        rig.summon(post, "echo")
        last = rig.comments()[-1]
        rig.world.add_comment(post.id, "echo", rig.backend.mention, parent_id=last.id)
    assert len(rig.comments()) == 3


def test_one_user_is_limited_across_threads_for_an_hour(rig):
    rig.operator = {"summons": {"per_user_per_hour": 2}}
    for _ in range(4):
        rig.summon(rig.post(age=86400))
    rig.run()
    assert len(rig.comments()) == 2
    rig.summon(rig.post(age=86400))
    rig.run(after=3601)
    assert len(rig.comments()) == 3


def test_a_summons_that_is_deleted_while_it_waits_gets_no_answer(rig):
    summons = rig.summon(rig.post(age=86400))
    rig.links.on_read = lambda _: setattr(summons, "deleted", True)
    rig.run()
    assert not rig.comments()


@pytest.mark.parametrize(
    "words", ["résume", "resume esto", "resuma isso", "tl;dr, I can't remove the adverts"]
)
def test_a_summons_is_not_mistaken_for_a_command(reddit, words):
    post = reddit.post(age=86400)
    summons = reddit.world.add_comment(post.id, "moderator", f"u/{BOT} {words}")
    reddit.run()
    assert (len(answers(reddit, summons)), reddit.world.letters) == (1, [])
