from concurrent.futures import Future
from dataclasses import replace

import pytest

from tests.bot.rig import other_story, quotes, sample_article
from tldrbot.articles.reader import Story

URL = "https://news.example/barrier"
WIRE = "https://wire.example/2026/flood-wall"
DAY = 86400


@pytest.fixture
def rig(rig):
    rig.defaults["repeats"] = False
    return rig


@pytest.fixture
def reddit(reddit):
    reddit.defaults["repeats"] = False
    return reddit


def summarized(rig):
    post = rig.post(url=URL)
    rig.run()
    return post, rig.comments(post)[0]


def wire_copy(rig):
    original = sample_article()
    copy = replace(original, title="Town backs flood wall", paragraphs=original.paragraphs[:-1])
    rig.links.answers[WIRE] = [Story(copy, WIRE, (WIRE,))] * 3
    return rig.post(url=WIRE)


@pytest.mark.parametrize("url", [URL, "http://www.news.example/barrier/?utm_source=feed", None])
def test_the_same_article_gets_no_second_summary(reddit, url):
    summarized(reddit)
    again = reddit.post(url=url) if url else wire_copy(reddit)
    reddit.restart()
    assert (reddit.outcome(again), len(reddit.comments())) == (("skipped", "repeat"), 1)


def test_copies_in_one_poll_get_one_comment_under_the_oldest(rig):
    posts = [rig.post(url=URL, age=2), rig.post(url=URL, age=1), wire_copy(rig)]
    rig.run()
    assert [rig.outcome(post)[1] for post in posts] == ["", "repeat", "repeat"]
    assert len(rig.comments()) == 1


@pytest.mark.parametrize("case", ["other article", "other community", "a week on", "repeats: yes"])
def test_what_is_no_repeat(reddit, case):
    summarized(reddit)
    reddit.opt_in("news", case if case == "repeats: yes" else "")
    reddit.clock.sleep(8 * DAY if case == "a week on" else 0)
    reddit.links.answers[WIRE] = [other_story(WIRE)]
    community = reddit.opt_in("other") if case == "other community" else None
    again = reddit.post(community, url=WIRE if case == "other article" else URL)
    reddit.run()
    assert reddit.outcome(again) == ("replied", "")


def test_a_summons_under_a_repeat_gets_a_link_to_the_first_summary(rig):
    _, first = summarized(rig)
    again = wire_copy(rig)
    rig.summon(again)
    rig.run()
    (answer,) = rig.comments(again)
    assert first.id in answer.body
    assert not quotes(answer)


@pytest.mark.parametrize("is_early", [True, False])
def test_the_second_post_gets_the_summary_if_the_first_is_removed(rig, is_early):
    first, _ = summarized(rig)
    again = rig.post(url=URL)
    if not is_early:
        rig.run()
    first.removed = True
    rig.run()
    rig.run()
    assert rig.outcome(again) == ("replied", "")


def test_a_lost_database_does_not_bring_a_second_summary(rig):
    summarized(rig)
    rig.lose_database()
    again = rig.post(url=URL)
    rig.run()
    assert rig.outcome(again) == ("skipped", "repeat")


@pytest.mark.parametrize("settings", ["", "repeats: yes"])
@pytest.mark.parametrize(("who", "outcome"), [("moderator", "withdrawn"), ("poster", "")])
def test_a_moderators_delete_follows_the_article(reddit, settings, who, outcome):
    reddit.opt_in("news", settings)
    _, comment = summarized(reddit)
    reddit.answer(comment, who, "delete")
    reddit.run()
    again = wire_copy(reddit)
    reddit.run(after=60)
    assert reddit.outcome(again)[1] == outcome


def test_a_rejection_follows_the_article(reddit):
    reddit.opt_in("news", "review: all")
    reddit.post(url=URL)
    reddit.run()
    reddit.write("moderator", f"reject {reddit.drafts()[0]}")
    reddit.run()
    posts = reddit.post(url=URL), wire_copy(reddit)
    reddit.run()
    assert {reddit.outcome(post) for post in posts} == {("skipped", "rejected")}


def test_a_struck_sentence_does_not_come_back_with_a_repost(reddit):
    reddit.opt_in("news", "repeats: yes\nmin_confidence: 0")
    _, comment = summarized(reddit)
    struck = quotes(comment)[1]
    reddit.answer(comment, "moderator", "redo without 2")
    reddit.run()
    again = wire_copy(reddit)
    reddit.run()
    assert struck not in quotes(reddit.comments(again)[0])


def edit_link(rig, post, url):
    rig.links.answers[url] = [other_story(url)] * 3
    post.url = url


@pytest.mark.parametrize("first_summary", ["stands", "deleted"])
def test_editing_a_link_brings_no_second_summary_and_no_deleted_one(reddit, first_summary):
    _, comment = summarized(reddit)
    if first_summary == "deleted":
        reddit.answer(comment, "moderator", "delete")
    reddit.links.answers[WIRE] = [other_story(WIRE)]
    other = reddit.post(url=WIRE)
    reddit.run()
    assert reddit.standing(other)
    other.url = URL
    reddit.run()
    assert reddit.standing(other) == []


def test_an_article_is_no_repeat_of_a_post_that_now_links_elsewhere(reddit):
    first, _ = summarized(reddit)
    reddit.summon(first)
    reddit.run()
    edit_link(reddit, first, WIRE)
    reddit.run()
    again = reddit.post(url=URL)
    reddit.run()
    assert reddit.outcome(again) == ("replied", "")


def test_a_repeat_gets_the_summary_once_the_first_post_links_elsewhere(reddit):
    first, _ = summarized(reddit)
    again = reddit.post(url=URL)
    reddit.run()
    edit_link(reddit, first, WIRE)
    reddit.world.communities[reddit.news].post_ids.reverse()  # The repeat is now listed first.
    reddit.run()
    reddit.run()
    assert reddit.outcome(again) == ("replied", "")


def test_a_post_that_was_removed_and_restored_still_has_the_only_summary(rig):
    first, _ = summarized(rig)
    first.removed = True
    rig.run()
    first.removed = False
    again = rig.post(url=URL)
    jobs = {job.name: job for job in rig.bot.jobs()}
    jobs["posts"].run()  # The comments are watched less often than this.
    jobs["replies"].run()
    assert rig.outcome(again) == ("skipped", "repeat")


def test_a_posters_delete_does_not_undo_a_moderators(reddit):
    _, comment = summarized(reddit)
    reddit.answer(comment, "moderator", "delete")
    reddit.answer(comment, "poster", "delete")
    reddit.run()
    again = reddit.post(url=URL)
    reddit.run()
    assert reddit.outcome(again) == ("skipped", "withdrawn")


def test_two_posts_edited_to_one_link_keep_one_summary(reddit):
    posts = [reddit.post(url=URL), reddit.post(url=WIRE)]
    reddit.links.answers[WIRE] = [other_story(WIRE)]
    reddit.run()
    for post in posts:
        post.url = "https://news.example/third"
    reddit.run()
    assert len(reddit.standing()) == 1


def test_respelling_the_first_posts_link_moves_no_summary(reddit):
    first, comment = summarized(reddit)
    reddit.post(url=URL)
    reddit.run()
    first.url = f"{URL}/amp"
    reddit.run()
    reddit.run()
    assert reddit.standing() == [comment]


def test_a_summary_from_a_database_of_format_2_is_not_repeated(reddit):
    summarized(reddit)
    reddit.database.execute("UPDATE entries SET source_hash = '', site = ''")
    reddit.database.execute("DELETE FROM stories")
    again = reddit.post(url=URL)
    reddit.restart()
    assert reddit.outcome(again) == ("skipped", "repeat")


def test_the_older_copy_gets_the_summary_though_it_is_read_more_slowly(reddit):
    older, newer = reddit.post(url=URL, age=9), reddit.post(url=f"{URL}?utm_source=feed")
    reddit.links.answers[URL] = [slow := Future()]
    reddit.start()
    for job in reddit.bot.jobs():
        job.run()
    assert not reddit.comments()
    slow.set_result(reddit.links.story_at(URL))
    reddit.run()
    assert (reddit.outcome(older), reddit.outcome(newer)) == (
        ("replied", ""),
        ("skipped", "repeat"),
    )
