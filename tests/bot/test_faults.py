"""One fault costs one thing: a post, a community's settings, or a moment."""

from concurrent.futures import Future
from itertools import count

import pytest
from markdown_it import MarkdownIt

from tests.bot.rig import open_rig
from tldrbot.errors import StorageError
from tldrbot.sandbox.faults import Fault
from tldrbot.store.communities import Communities
from tldrbot.store.forum_status import load_forum_records

DAY = 86400


def run_jobs(rig, after=30):
    """Unlike `run`, this does not wait for the readings."""
    rig.clock.sleep(after)
    for job in rig.bot.jobs():
        job.run()


def test_a_link_whose_reading_ends_three_runs_is_given_up(reddit):
    post = reddit.post()
    reddit.links.answers[post.url] = [Future() for _ in range(9)]
    for _ in range(5):
        reddit.start()
        run_jobs(reddit)
    assert (reddit.outcome(post), len(reddit.links.asked)) == (("failed", "interrupted"), 3)


@pytest.mark.parametrize(("is_clean", "failures"), [(True, 0), (False, 1)])
def test_restarts_count_only_against_the_post_that_a_crash_cut_off(reddit, is_clean, failures):
    posts = [reddit.post() for _ in range(10)]
    story_at, reddit.links.story_at = reddit.links.story_at, lambda _: Future()
    for _ in range(3):
        reddit.start()
        run_jobs(reddit)
        if is_clean:
            reddit.bot.stop()
    reddit.links.story_at = story_at
    reddit.restart()
    states = sorted(reddit.outcome(post)[0] for post in posts)
    assert states == ["failed"] * failures + ["replied"] * (10 - failures)


def test_a_text_post_is_parsed_only_if_it_is_to_be_summarized(rig, monkeypatch):
    parse = MarkdownIt.parse
    monkeypatch.setattr(
        MarkdownIt, "parse", lambda *a: pytest.fail("parsed") if "|a|" in a[1] else parse(*a)
    )
    post = rig.post(url=None, text="|a|b|\n|-|-|\n" + "|1|2|\n" * 1000)
    rig.run()
    assert rig.outcome(post) == ("skipped", "self-post")


@pytest.mark.parametrize("stored", ['{"sentences": 99}', '{"gone_key": 1}', "{broken", "[1]"])
def test_invalid_stored_settings_hold_only_their_community_until_a_good_page(reddit, stored):
    other = reddit.opt_in("other")
    reddit.run()
    reddit.database.execute(
        "UPDATE communities SET page_settings = ? WHERE name = 'news'", [stored]
    )
    reddit.world.edit_settings("news", "sentences: many")
    held, elsewhere = reddit.post(), reddit.post(other)
    reddit.restart()
    assert [len(reddit.comments(post)) for post in (held, elsewhere)] == [0, 1]
    reddit.world.edit_settings("news", "sentences: 2")
    reddit.run(after=241)
    assert len(reddit.comments(held)) == 1


def test_an_entry_that_grows_when_folded_is_refused_like_any_mistake(rig):
    rig.world.edit_settings(rig.news, "deny_title_words: " + "Straße " * 40)
    elsewhere = rig.post(rig.opt_in("other"))
    rig.run()
    assert len(rig.comments(elsewhere)) == 1
    assert "too long" in rig.world.letters[0].body


def test_two_files_for_one_community_keep_its_last_good_settings(reddit):
    reddit.accept_invitations = True
    reddit.world.communities["news"].moderators.append("tldrbot")
    reddit.opt_in("news", "enabled: no")
    reddit.run()
    reddit.file("news").with_suffix(".yml").write_text("enabled: no")
    reddit.post()
    reddit.run()
    reddit.restart()
    assert not reddit.comments()
    assert "keep only one" in Communities(reddit.database).of("reddit")["news"].file_problem


def test_a_database_deleted_under_the_bot_stops_it_before_the_next_comment(reddit):
    reddit.post()
    reddit.links.on_read = lambda _: [path.unlink() for path in reddit.folder.glob("tldrbot.db*")]
    with pytest.raises(StorageError):
        reddit.run()
    assert not reddit.comments()


@pytest.mark.parametrize("restart", [True, False])
def test_a_wait_met_while_the_clock_was_fast_stays_short(rig, restart):
    rig.opt_in("news", "max_post_age_minutes: 7 days\nmax_comments_per_hour: 2")
    rig.bot_clock.error = DAY
    first, second, third = (rig.post(age=age) for age in (3, 2, 1))
    rig.world.faults.always = lambda asked: (
        Fault("rate-limit", seconds=5) if asked == "reply" and rig.comments() else None
    )
    rig.run()
    rig.world.faults.clear()
    rig.bot_clock.error = 0
    (rig.restart if restart else rig.run)(after=1)
    rig.run(after=700)
    assert [len(rig.comments(post)) for post in (first, second, third)] == [1, 1, 0]
    rig.run(after=3600)
    assert len(rig.comments(third)) == 1


@pytest.mark.parametrize("error", [2 * 3600, 40 * DAY])
def test_a_clock_that_jumps_ahead_and_back_neither_loses_nor_doubles(rig, error):
    answered = rig.post()
    rig.run()
    missed = rig.post()
    rig.bot_clock.error = error
    rig.run()
    rig.services.forget_old()
    rig.bot_clock.error = 0
    rig.run()
    assert [len(rig.comments(post)) for post in (answered, missed)] == [1, 1]


def test_a_jump_ahead_does_not_cut_the_wait_for_a_comment_that_may_exist(rig):
    rig.world.history_lag = 100
    post = rig.post()
    rig.world.faults.inject("reply", Fault("drop", stored=True))
    rig.run()
    rig.bot_clock.error = 300
    rig.run(after=1)
    rig.run(after=200)
    assert (len(rig.comments(post)), rig.outcome(post)[0]) == (1, "replied")


def test_the_bot_reads_only_as_far_ahead_as_it_can_post(reddit):
    reddit.opt_in("news", "max_comments_per_hour: 1000")
    posts = [reddit.post() for _ in range(90)]
    excluded = reddit.post(nsfw=True)
    reddit.world.faults.inject("reply", Fault("write-limit", seconds=500))
    reddit.run()
    assert len(reddit.links.asked) < 60
    assert reddit.outcome(excluded) == ("skipped", "nsfw")
    reddit.run(after=600)
    assert all(reddit.comments(post) for post in posts)


def test_a_slow_site_leaves_room_for_others_and_its_expired_readings_are_cancelled(reddit):
    slow = [reddit.post(url=f"https://slow.example/{number}") for number in range(120)]
    reddit.links.answers = {post.url: [Future()] for post in slow}
    quick = reddit.post()
    reddit.start()
    run_jobs(reddit)
    assert len(reddit.comments(quick)) == 1
    run_jobs(reddit, after=3600)
    assert {reddit.outcome(post) for post in slow} == {("skipped", "too-old")}
    assert sorted(reddit.links.cancelled) == sorted(set(reddit.links.asked) - {quick.url})


def test_scarce_comments_are_shared_among_the_communities(clock, tmp_path):
    with open_rig("lemmy-0.19", clock, tmp_path) as rig:
        quiet = [rig.opt_in(f"quiet{number}") for number in range(4)]
        for name in [rig.news] * 10 + quiet:
            rig.post(name)
            clock.sleep(1)
        replies = count()
        rig.world.faults.always = lambda asked: (
            Fault("write-limit") if asked == "reply" and next(replies) % 2 else None
        )
        for _ in range(5):
            rig.run(after=601)
        served = [rig.world.posts[comment.post_id].community for comment in rig.comments()]
        assert sorted(served) == [rig.news, *quiet]


def test_a_post_that_expires_while_replies_fail_keeps_that_cause(rig):
    post = rig.post()
    rig.world.faults.always = lambda asked: Fault("server-error") if asked == "reply" else None
    for _ in range(7):
        rig.run(after=600)
    assert rig.outcome(post) == ("failed", "forum-error")
    assert "500" in rig.ledger.get(post.id).detail
    assert load_forum_records(rig.database)[rig.forum_name].failed_replies >= 5
