import pytest

from tldrbot.bot.reporting.explanations import explain_entry
from tldrbot.bot.reporting.status import read_status
from tldrbot.daemon.undone import work_left
from tldrbot.errors import ReadFailed
from tldrbot.sandbox.faults import Fault


def accounts(rig, post):
    """What `why`, the status page and the end of a run say."""
    database, settings = rig.database, rig.services.settings
    lines = explain_entry(
        rig.ledger.get(post.id), database=database, settings=settings, clock=rig.clock
    )
    [community] = read_status(database, settings, rig.clock.now()).forums[0].communities
    return [
        " ".join(each)
        for each in (lines, community.waiting_for, work_left(database, settings, rig.clock))
    ]


@pytest.mark.parametrize(
    ("settings", "phrase"),
    [
        ("delay_minutes: 10", "delay_minutes is 10"),
        ("min_comments: 3", "min_comments is 3"),
        ("comment_gap_seconds: 300", "comment_gap_seconds is 300"),
        ("max_comments_per_hour: 1", "max_comments_per_hour is 1"),
        ("enabled: no", "enabled: false"),
        ("review: all", "approval"),
    ],
)
def test_every_account_names_the_moderators_setting(reddit, settings, phrase):
    reddit.opt_in("news", settings)
    reddit.post(age=5)
    second = reddit.post()
    reddit.run()
    assert [phrase in account for account in accounts(reddit, second)] == [True] * 3


def test_a_link_that_failed_is_named_while_it_waits_and_once_it_is_too_old(reddit):
    reddit.opt_in("news", "max_post_age_minutes: 5")
    post = reddit.post()
    reddit.links.answers[post.url] = [ReadFailed("rate-limited", "HTTP 429", retry_after=900)]
    reddit.run()
    assert all("another try at the link (rate-limited)" in each for each in accounts(reddit, post))
    assert "It waits 900 s more" in accounts(reddit, post)[0]
    reddit.run(after=400)
    assert reddit.outcome(post) == ("failed", "rate-limited")


def test_a_rate_limit_that_is_over_is_still_blamed_for_a_post_that_grew_too_old(reddit):
    reddit.opt_in("news", "max_post_age_minutes: 5")
    post = reddit.post()
    reddit.world.faults.inject("reply", Fault("write-limit", seconds=540))
    reddit.run()
    assert all("the forum's rate limit" in each for each in accounts(reddit, post))
    reddit.run(after=700)
    assert reddit.ledger.get(post.id).detail.endswith("it waited for the forum's rate limit")
