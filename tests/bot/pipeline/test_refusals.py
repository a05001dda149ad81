import pytest

from tldrbot.bot.reporting.status import health_problems, read_status
from tldrbot.errors import StorageError
from tldrbot.forums.errors import LoginRefused
from tldrbot.sandbox.faults import Fault


def states(rig):
    [forum] = read_status(rig.database, rig.services.settings, rig.clock.now()).forums
    return {community.name: community.state for community in forum.communities}


def health(rig):
    return health_problems(rig.database, rig.services.settings, rig.clock.now())


def test_a_refused_reply_is_given_up_and_the_next_is_posted(reddit):
    forbidden, blocked, good = (
        reddit.post(age=3),
        reddit.post(age=2, blocks_bot=True),
        reddit.post(),
    )
    reddit.world.faults.inject("reply", Fault("forbidden"))
    reddit.run()
    reddit.restart(after=600)
    assert reddit.requests("reply") == 3
    assert reddit.outcome(forbidden) == ("failed", "forbidden")
    assert reddit.outcome(blocked) == ("skipped", "blocked")
    assert reddit.outcome(good) == ("replied", "")


@pytest.mark.parametrize("kind", ["write-limit", "rate-limit"])
def test_a_rate_limit_queues_the_reply_across_restarts_while_polling_goes_on(reddit, kind):
    first = reddit.post()
    reddit.world.faults.inject("reply", Fault(kind, seconds=540))
    reddit.run()
    second = reddit.post()
    reddit.run()
    assert reddit.outcome(second) == ("ready", "")
    reddit.restart(after=480)
    assert reddit.requests("reply") == 1
    reddit.run(after=90)
    assert [len(reddit.comments(post)) for post in (first, second)] == [1, 1]


def test_a_post_that_outlasts_its_age_behind_a_rate_limit_is_too_old(rig):
    rig.opt_in("news", "max_post_age_minutes: 5")
    post = rig.post()
    rig.world.faults.inject("reply", Fault("write-limit", seconds=540))
    rig.run()
    rig.run(after=700)
    assert rig.outcome(post) == ("skipped", "too-old")


def test_a_limit_on_reading_is_sat_out_in_silence_and_good_health(reddit):
    post = reddit.post()
    reddit.world.faults.inject("list", Fault("rate-limit", seconds=400))
    reddit.run()
    requests = len(reddit.world.requests)
    reddit.restart(after=390)
    assert (len(reddit.world.requests), health(reddit)) == (requests, [])
    reddit.run()
    assert len(reddit.comments(post)) == 1


@pytest.mark.parametrize(
    ("field", "value", "state"),
    [
        ("bot_banned", True, "banned"),
        ("closed", "private", "private"),
        ("closed", "missing", "missing"),
    ],
)
def test_a_closed_community_is_paused_alone_and_checked_again(rig, field, value, state):
    other = rig.opt_in("other")
    rig.run()
    shut, also_shut, elsewhere = rig.post(), rig.post(), rig.post(other)
    setattr(rig.world.communities[rig.news], field, value)
    rig.run(after=240)
    rig.run()
    assert [comment.post_id for comment in rig.comments()] == [elsewhere.id]
    assert rig.requests("reply") <= 2
    # Lemmy 0.19 has no private communities: it hides them.
    assert states(rig)[rig.news] in (
        state,
        "missing" if rig.backend.name == "lemmy-0.19" else state,
    )
    setattr(rig.world.communities[rig.news], field, None)
    rig.run(after=1000)
    assert [len(rig.comments(post)) for post in (shut, also_shut)] == [1, 1]


def test_an_outage_is_met_with_fewer_requests_and_ends_in_recovery(rig):
    rig.run()
    rig.world.faults.always = lambda _: Fault("server-error")
    post = rig.post()
    for _ in range(60):
        rig.run()
    assert rig.requests("list") < 3 * 20
    assert "stalled" in health(rig)[0]
    rig.world.faults.clear()
    rig.run(after=300)
    assert (len(rig.comments(post)), health(rig), rig.bot.problem) == (1, [], "")


def test_a_failing_inbox_does_not_stop_the_replies(rig):
    rig.world.faults.always = lambda asked: Fault("server-error") if asked == "inbox" else None
    rig.post()
    rig.run()
    assert len(rig.comments()) == 1


def test_withdrawn_credentials_end_the_work(rig):
    rig.run()
    rig.world.login_valid = False
    with pytest.raises(LoginRefused):
        rig.run()
    assert "login is refused" in health(rig)[0]


def test_a_full_disk_stops_the_posting(reddit):
    reddit.run()
    pages = reddit.database.query("PRAGMA page_count")[0][0]
    reddit.database.execute(f"PRAGMA max_page_count = {pages}")
    for _ in range(50):
        reddit.post()
    with pytest.raises(StorageError, match="disk is full"):
        reddit.run()
    assert not reddit.comments()


def test_a_thread_that_always_fails_delays_no_other_reply(rig):
    rig.summon(rig.post(age=86400))
    rig.world.faults.always = lambda asked: Fault("server-error") if asked == "thread" else None
    for _ in range(12):
        post = rig.post()
        rig.run()
        assert len(rig.comments(post)) == 1
    assert rig.requests("thread") < 3 * 12


def test_a_failing_invitation_holds_up_no_opt_out(reddit):
    reddit.accept_invitations = True
    reddit.run()
    reddit.world.add_community("inviting")
    reddit.world.invite_bot("inviting")
    reddit.world.notify("private", "poster", body="opt out")
    reddit.world.faults.always = lambda asked: Fault("drop") if asked == "community" else None
    post = reddit.post()
    reddit.run()
    assert reddit.outcome(post) == ("skipped", "opted-out")
