from itertools import pairwise

import pytest

from tests.bot.rig import open_rig, quotes, sample_article
from tldrbot.bot.pipeline.manners import seconds_in_gaps


def chat(rig, post, count):
    for _ in range(count):
        rig.world.add_comment(post.id, "reader", "Well, well.")


@pytest.mark.parametrize("prefix", ["", "> "])
def test_a_post_that_holds_the_article_gets_a_summary_only_on_a_summons(rig, prefix):
    text = "\n\n".join(prefix + each for each in sample_article().paragraphs)
    post = rig.post(text=text.replace("Harwick council", "[Harwick council](https://a.example)"))
    rig.run()
    assert rig.outcome(post) == ("skipped", "already-quoted")
    rig.summon(post)
    rig.run()
    assert quotes(rig.comments(post)[0])


def test_a_post_that_quotes_only_the_opening_gets_its_summary(reddit):
    post = reddit.post(text=sample_article().paragraphs[0])
    reddit.run()
    assert reddit.outcome(post) == ("replied", "")


def test_a_delay_does_not_count_towards_the_posts_age(rig):
    rig.opt_in("news", "delay_minutes: 90\nmax_post_age_minutes: 10")
    post, stale = rig.post(), rig.post(age=101 * 60)
    rig.run()
    rig.restart(after=88 * 60)
    assert (rig.comments(), rig.links.asked) == ([], [])
    rig.run(after=120)
    assert (rig.outcome(post), rig.comments(stale)) == (("replied", ""), [])


def test_a_post_waits_for_comments_past_its_age_limit_and_behind_newer_posts(rig):
    rig.opt_in("news", "min_comments: 2\nmax_post_age_minutes: 10")
    post, lonely = rig.post(), rig.post()
    chat(rig, post, 1)
    rig.run()
    rig.clock.sleep(3 * 3600)
    for _ in range(110):
        rig.post(url=None, age=3600)
    rig.run()
    assert not rig.comments()
    chat(rig, post, 1)
    for _ in range(10):
        rig.run()
    assert rig.outcome(post) == ("replied", "")
    rig.run(after=86400)
    assert rig.outcome(lonely) == ("skipped", "few-comments")


def test_waiting_costs_no_request_for_each_post(rig):
    rig.opt_in("news", "min_comments: 2")
    for _ in range(20):
        rig.post()
    for _ in range(5):
        rig.run()
    assert rig.requests("lookup") + rig.requests("thread") == 0
    assert rig.requests("list") <= 10


@pytest.mark.parametrize(
    "settings", ["delay_minutes: 30", "min_comments: 9", "comment_gap_seconds: 900"]
)
def test_a_summons_does_not_wait(reddit, settings):
    reddit.post()
    reddit.run()
    reddit.opt_in("news", settings)
    post = reddit.post()
    reddit.run()
    summons = reddit.summon(post)
    reddit.run()
    chat(reddit, post, 9)
    reddit.run(after=1800)
    (comment,) = reddit.comments(post)
    assert (comment.parent_id, bool(quotes(comment))) == (summons.id, True)


@pytest.mark.parametrize(("backend", "gap"), [("reddit", 0), ("lemmy-0.19", 60)])
def test_the_default_gap_depends_on_the_forum(clock, tmp_path, backend, gap):
    with open_rig(backend, clock, tmp_path) as rig:
        del rig.defaults["comment_gap_seconds"]
        rig.opt_in("news", "max_post_age_minutes: 1")
        for _ in range(4):
            rig.post()
        for _ in range(13):
            rig.restart(after=15)
        times = [comment.created for comment in rig.comments()]
    assert [later - earlier for earlier, later in pairwise(times)] == [gap] * 3


def test_the_gap_holds_back_no_other_community_and_no_single_pass(reddit):
    for short in ("news", "other"):
        name = reddit.opt_in(short, "comment_gap_seconds: 600")
        for _ in range(2):
            reddit.post(name)
    reddit.run()
    assert len(reddit.comments()) == 2
    reddit.start(once=True)
    reddit.run(after=1)
    assert len(reddit.comments()) == 4


def test_overlapping_gaps_count_once_and_only_within_the_wait():
    assert seconds_in_gaps([0, 30, 200, 290], 60, start=10, end=300) == 80 + 60 + 10


def test_a_post_whose_link_is_edited_goes_on_waiting_for_comments(reddit):
    reddit.opt_in("news", "min_comments: 1")
    post = reddit.post()
    reddit.run()
    post.url += "-edited"
    reddit.restart(after=2 * 3600)
    chat(reddit, post, 1)
    reddit.restart()
    assert reddit.outcome(post) == ("replied", "")


def test_a_post_whose_link_is_edited_keeps_its_place_behind_the_gap(reddit):
    reddit.opt_in("news", "comment_gap_seconds: 600\nmax_post_age_minutes: 5")
    _, post = reddit.post(age=1), reddit.post()
    reddit.run()
    post.url += "-edited"
    reddit.restart(after=400)
    reddit.run(after=200)
    assert reddit.outcome(post) == ("replied", "")


def test_shortening_the_delay_loses_no_post_that_waited(reddit):
    reddit.opt_in("news", "delay_minutes: 180")
    post = reddit.post()
    reddit.run()
    reddit.run(after=2 * 3600)
    reddit.opt_in("news", "delay_minutes: 0")
    reddit.run()
    assert reddit.outcome(post) == ("replied", "")


def test_a_post_and_its_summons_in_a_gap_make_one_draft(reddit):
    reddit.opt_in("news", "comment_gap_seconds: 600")
    reddit.post()
    reddit.run()
    reddit.opt_in("news", "comment_gap_seconds: 600\nreview: all")
    post = reddit.post()
    reddit.summon(post)
    reddit.run()
    (draft,) = reddit.drafts()
    reddit.write("moderator", f"approve {draft}")
    reddit.run(after=600)
    reddit.run(after=600)
    assert sum(bool(quotes(each)) for each in reddit.comments(post)) == 1
