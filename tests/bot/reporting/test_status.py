from tldrbot.bot.reporting.status import read_status
from tldrbot.sandbox.faults import Fault


def status(rig):
    return read_status(rig.database, rig.services.settings, rig.clock.now())


def break_down(rig, operation):
    rig.world.faults.always = lambda asked: Fault("server-error") if asked == operation else None


def test_replies_that_keep_failing_are_a_warning_and_then_a_problem_until_one_works(rig):
    break_down(rig, "reply")
    for _ in range(5):
        rig.post()
    rig.run()
    assert not status(rig).problems
    assert "5 replies in a row have failed" in status(rig).warnings[0]
    rig.run()
    rig.run()
    [problem] = status(rig).problems
    assert "replies keep failing, 5 in a row" in problem
    assert "500" in problem
    assert not status(rig).warnings
    rig.world.faults.clear()
    rig.post()
    rig.run()
    assert status(rig).problems == status(rig).warnings == []


def test_a_few_failed_replies_are_no_problem_and_fade_after_an_hour(reddit):
    reddit.world.faults.inject("reply", *[Fault("forbidden")] * 4)
    for _ in range(4):
        reddit.post()
    reddit.run()
    reddit.run(after=3500)
    assert (status(reddit).problems, len(status(reddit).warnings)) == ([], 1)
    reddit.run(after=200)
    assert status(reddit).warnings == []


def test_a_failing_inbox_is_a_warning(reddit):
    break_down(reddit, "inbox")
    for _ in range(4):
        reddit.run()
    [warning] = status(reddit).warnings
    assert warning.startswith("reddit: reading the inbox fails: ")
    assert not status(reddit).problems


def test_a_reached_hourly_cap_is_a_warning_while_posts_wait(reddit):
    reddit.opt_in("news", "max_comments_per_hour: 2")
    reddit.post(), reddit.post()
    reddit.run()
    assert status(reddit).warnings == []
    reddit.post()
    reddit.run()
    assert status(reddit).warnings == [
        "reddit/news: the hourly cap on comments is reached, and holds back 1 post"
    ]
    assert not status(reddit).problems
