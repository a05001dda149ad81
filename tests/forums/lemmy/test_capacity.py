"""Many communities within Lemmy's default rate limits."""

import random
from contextlib import contextmanager
from dataclasses import replace

import pytest

from tests.bot.rig import Rig
from tests.forums.backends import open_backend
from tests.forums.lemmy.rig import NEWS, REMOTE, open_rig, reply
from tldrbot.forums.errors import CommunityClosed, RateLimited
from tldrbot.sandbox.server import Response


def poll(forum, names, known=()):
    return forum.new_posts(names, since=0, is_known=set(known).__contains__)


def add_communities(rig, count):
    return [rig.world.add_community(f"town{n}@lemmy.example").name for n in range(count)]


@contextmanager
def limited_bot(version, clock, folder, communities):
    with open_backend(f"lemmy-{version}", clock, folder, comment_limit=6) as backend:
        bot = Rig(backend, clock, folder)
        try:
            yield bot, [bot.news, *(bot.opt_in(f"town{n}") for n in range(communities - 1))]
        finally:
            bot.database.close()


def test_a_hundred_communities_with_thirty_posts_an_hour_are_all_answered(version, clock, tmp_path):
    chance = random.Random(1)
    with limited_bot(version, clock, tmp_path, 100) as (bot, names):
        bot.run()
        bot.run(after=60)
        bot.world.requests.clear()
        arrivals, posts = [chance.randrange(0, 3600, 10) for _ in range(30)], []
        for second in range(0, 4500, 10):
            posts += [bot.post(chance.choice(names)) for _ in range(arrivals.count(second))]
            for job in bot.bot.jobs():
                if second % job.seconds < 10:
                    job.run()
            clock.sleep(10)
        assert [len(bot.comments(post)) for post in posts] == [1] * 30
        assert len(bot.world.requests) / 75 < 45  # A minute, of the 180 allowed.


def test_a_first_start_reads_every_sidebar_at_once(version, clock, tmp_path):
    with limited_bot(version, clock, tmp_path, 25) as (bot, names):
        bot.run()
        assert bot.requests("list") == 1
        bot.world.requests.clear()
        bot.restart()
        assert bot.requests("community") == 1
        assert bot.backend.sandbox.instance.followed == set(names)


def test_a_dry_run_lists_many_communities_together_and_follows_none(rig):
    names = add_communities(rig, 25)
    wanted = {rig.add_post(name).id for name in names}
    rig.add_post(NEWS)
    forum = rig.new_forum(read_only=True)
    assert forum.settings_pages(names).keys() == set(names)
    assert {post.id for post in poll(forum, names)} == wanted
    assert rig.instance.followed == set()
    assert len(rig.requests) < 40


def test_another_followed_communitys_burst_hides_no_post(rig, forum):
    names = add_communities(rig, 2)
    forum.confirm_open(NEWS)
    known = [rig.add_post(names[0]).id for _ in range(12)]
    fresh = rig.add_post(names[1])
    for _ in range(60):
        rig.add_post(NEWS)
    assert fresh.id in [post.id for post in poll(forum, names, known)]


def test_a_lost_follow_and_a_deleted_community_are_noticed_within_a_minute(rig, forum, clock):
    names = add_communities(rig, 2)
    poll(forum, names)
    rig.instance.followed.clear()
    fresh = rig.add_post(names[0])
    clock.sleep(60)
    assert [post.id for post in poll(forum, names)] == [fresh.id]
    rig.world.communities[names[1]].closed = "missing"
    clock.sleep(60)
    with pytest.raises(CommunityClosed, match=names[1]):
        poll(forum, names)


def test_a_follow_that_stays_unconfirmed_is_repeated_ever_more_seldom(rig, forum, clock):
    def pending(request):
        answer = rig.sandbox.respond(request)
        body = answer.body.replace(b'"Subscribed"', b'"Pending"')
        return replace(answer, body=body.replace(b'"accepted"', b'"pending"'))

    def follows_within(minutes):
        rig.requests.clear()
        for _ in range(minutes):
            poll(forum, [REMOTE])
            clock.sleep(60)
        return len(rig.sent("POST /community/follow"))

    rig.world.add_community(REMOTE)
    rig.overrides = dict.fromkeys(["GET /community", "POST /community/follow"], pending)
    assert follows_within(20) == 6  # At once, and after 2, 3, 5, 9 and 17 minutes.
    rig.overrides = {}
    assert follows_within(60) == 0


def test_a_community_that_cannot_be_read_holds_up_no_other(rig, forum, caplog):
    rig.overrides["GET /community"] = lambda request: (
        Response(504) if request.query["name"] == REMOTE else rig.sandbox.respond(request)
    )
    fresh = rig.add_post()
    assert [post.id for post in poll(forum, [REMOTE, NEWS])] == [fresh.id]
    assert f"{REMOTE} cannot be read yet" in caplog.text


def test_a_queue_of_comments_gets_the_whole_allowance(version, clock, tmp_path):
    with open_rig(version, clock, tmp_path, comment_limit=6) as rig:
        rig.add_post()
        forum = rig.new_forum()
        [post] = poll(forum, [NEWS])
        while clock.monotonic() < 3600:
            try:
                reply(forum, post)
                clock.sleep(30)
            except RateLimited as limit:
                clock.sleep(limit.seconds)
        assert len(rig.world.bot_comments()) >= 36


@pytest.mark.parametrize("step", [-86_400, 86_400])
def test_setting_the_clock_neither_ends_nor_lengthens_a_wait(version, clock, tmp_path, step):
    with open_rig(version, clock, tmp_path, comment_limit=6) as rig:
        ids = [rig.add_post().id for _ in range(200)]
        forum = rig.new_forum()
        with pytest.raises(RateLimited) as first:
            forum.posts(ids)
        clock.step(step)
        with pytest.raises(RateLimited) as second:
            forum.posts(ids)
        assert second.value.seconds == first.value.seconds <= 60
        if quota := forum.quota():
            assert quota.resets_at == clock.now() + first.value.seconds
        clock.sleep(first.value.seconds)
        assert forum.posts(ids[:1])


def test_the_check_states_the_limits(version, clock, tmp_path):
    with open_rig(version, clock, tmp_path, comment_limit=6) as rig:
        forum = rig.new_forum()
        comments, requests = forum.check_capacity(25, poll_seconds=30)
        assert "6 comments in 600 seconds, or 36 an hour" in comments.text
        assert "allows 1000 communities" in requests.text
        assert "raise poll_seconds" in forum.check_capacity(25, poll_seconds=2)[1].text
        assert forum.check_capacity(0, poll_seconds=2)[1].level == "warning"
