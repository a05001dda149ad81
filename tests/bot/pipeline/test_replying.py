from concurrent.futures import Future
from dataclasses import replace

import pytest

from tests.bot.rig import quotes, sample_article
from tldrbot.articles.reader import Story
from tldrbot.bot.dry_run import DryRunForum
from tldrbot.drafting.choosers import built_in
from tldrbot.errors import ReadFailed, Skip
from tldrbot.sandbox.faults import Fault
from tldrbot.store.communities import EVERYWHERE, Communities


def story(url="https://news.example/a", **changes):
    return Story(article=replace(sample_article(), **changes), url=url, keys=(url,))


def test_a_link_post_gets_one_comment_however_often_the_bot_runs(rig):
    post = rig.post()
    rig.run()
    rig.run()
    rig.restart()
    [comment] = rig.comments(post)
    assert len(quotes(comment)) == 3
    assert rig.outcome(post) == ("replied", "")
    assert rig.links.asked == [post.url]


def test_each_outcome_is_one_log_line_with_its_reason(rig, caplog):
    caplog.set_level("INFO")
    post = rig.post(nsfw=True)
    rig.run()
    rig.restart()
    lines = [line for line in caplog.messages if f"post {post.id}" in line]
    assert lines == [f"{rig.forum_name}/{rig.news} post {post.id} skipped (nsfw)"]


@pytest.mark.parametrize(
    ("settings", "details", "reason"),
    [
        ("", {"url": None, "text": "Hello."}, "self-post"),
        ("", {"url": "https://www.youtube.com/watch?v=1"}, "media"),
        ("", {"locked": True}, "locked"),
        ("", {"age": 40 * 86400}, "too-old"),
        ("trigger: mention", {}, "mention-only"),
        ("deny_domains: News.Example", {"url": "https://m.news.example/a"}, "domain-denied"),
        ("allow_domains: news.example", {"url": "https://fakenews.example/"}, "domain-not-allowed"),
        ("deny_authors: Poster", {}, "author-denied"),
        ("deny_title_words: live", {"title": "Budget: LIVE!"}, "title-word-denied"),
        ("deny_title_words: 速報", {"title": "地震速報です"}, "title-word-denied"),
        ("languages: de", {}, "language-not-allowed"),
        ("min_words: 5000", {}, "too-short"),
        ("min_reduction: 99", {}, "little-saved"),
    ],
)
def test_a_post_that_a_rule_excludes_is_skipped_by_that_name(rig, settings, details, reason):
    rig.opt_in("news", settings)
    post = rig.post(**details)
    rig.run()
    assert rig.outcome(post) == ("skipped", reason)
    assert not rig.comments()


@pytest.mark.parametrize(
    ("settings", "details"),
    [
        ("nsfw: yes", {"nsfw": True}),
        ("deny_title_words: live", {"title": "Liverpool wins"}),
        ("deny_domains: ws.example", {}),
        ("max_post_age_minutes: 3 hours", {"age": 7200}),
        ("method: tfidf", {}),
        ("self_posts: yes", {"url": None, "text": "\n\n".join(sample_article().paragraphs)}),
    ],
)
def test_a_post_that_the_settings_allow_is_answered(rig, settings, details):
    rig.opt_in("news", settings)
    post = rig.post(**details)
    rig.run()
    assert len(rig.comments(post)) == 1


def test_a_fact_check_gets_no_summary(rig):
    rig.links.answers["https://news.example/a"] = [story(is_fact_check=True)]
    post = rig.post(url="https://news.example/a")
    rig.run()
    assert rig.outcome(post) == ("skipped", "fact-check")
    assert not rig.comments()


def test_flairs_filter_and_a_flair_added_later_counts(reddit):
    reddit.opt_in("news", "allow_flairs: [World News, Meta]\ndeny_flairs: meta")
    wanted, denied, late = reddit.post(flair="WORLD news"), reddit.post(flair="Meta"), reddit.post()
    reddit.run()
    assert reddit.outcome(wanted) == ("replied", "")
    assert reddit.outcome(denied) == ("skipped", "flair-denied")
    assert reddit.outcome(late) == ("skipped", "flair-not-allowed")
    late.flair = "World News"
    reddit.run()
    assert len(reddit.comments(late)) == 1


def test_a_crosspost_is_summarized_from_its_parents_link(reddit):
    reddit.world.add_community("elsewhere")
    parent = reddit.post("elsewhere")
    post = reddit.post(url="/r/elsewhere/comments/abc/x/", crosspost_of=parent.id)
    reddit.run()
    assert parent.url in reddit.comments(post)[0].body


def test_domain_rules_apply_to_the_final_address(rig):
    rig.opt_in("news", "deny_domains: tabloid.example")
    post = rig.post()
    rig.links.answers[post.url] = [story("https://tabloid.example/a")]
    rig.run()
    assert rig.outcome(post) == ("skipped", "domain-denied")


@pytest.mark.parametrize("change", ["locked", "removed", "deleted"])
def test_a_post_is_checked_again_just_before_the_reply(rig, change):
    rig.world.communities[rig.news].moderators.append("tldrbot")
    post = rig.post()
    rig.links.on_read = lambda _: setattr(post, change, True)
    rig.run()
    assert not rig.comments()
    assert rig.outcome(post)[0] == "skipped"


def test_a_link_that_was_edited_meanwhile_is_read_again(rig):
    post = rig.post()
    rig.links.on_read = lambda _: setattr(post, "url", "https://news.example/corrected")
    rig.run()
    [comment] = rig.comments(post)
    assert "https://news.example/corrected" in comment.body


def test_a_post_that_is_approved_after_its_removal_is_answered(rig):
    post = rig.post()
    rig.links.on_read = lambda _: setattr(post, "removed", True)
    rig.run()
    rig.links.on_read, post.removed = lambda _: None, False
    rig.run()
    assert len(rig.comments(post)) == 1


def test_a_bad_page_or_a_bug_costs_only_its_own_post(rig, monkeypatch):
    wall, dead, poison, good = (rig.post() for _ in range(4))
    rig.links.answers = {
        wall.url: [Skip("consent-wall")],
        dead.url: [ReadFailed("dead-link", "404")],
        poison.url: [story(title="poison")],
    }
    quote = built_in.choose_summary
    monkeypatch.setattr(
        built_in, "choose_summary", lambda a, **k: 1 / 0 if a.title == "poison" else quote(a, **k)
    )
    rig.run()
    assert [rig.outcome(post) for post in (wall, dead, poison, good)] == [
        ("skipped", "consent-wall"),
        ("failed", "dead-link"),
        ("failed", "internal-error"),
        ("replied", ""),
    ]


def test_a_passing_fault_is_retried_at_spaced_times_and_then_given_up(reddit):
    mended, broken = reddit.post(), reddit.post()
    reddit.links.answers[mended.url] = [ReadFailed("server-error", "503", 100)]
    reddit.links.answers[broken.url] = [ReadFailed("timeout", "slow", 0) for _ in range(9)]
    reddit.run()
    reddit.run(after=99)
    assert reddit.links.asked.count(mended.url) == 1
    for _ in range(5):
        reddit.run(after=300)
    assert reddit.outcome(mended) == ("replied", "")
    assert reddit.outcome(broken) == ("failed", "timeout")
    assert reddit.links.asked.count(broken.url) == 4


def test_a_slow_link_delays_no_other_and_is_resumed_after_a_crash(reddit):
    slow, quick = reddit.post(), reddit.post()
    reddit.links.answers[slow.url] = [Future()]
    reddit.start()
    for job in reddit.bot.jobs():
        job.run()
    assert (reddit.outcome(slow), reddit.outcome(quick)) == (("reading", ""), ("replied", ""))
    reddit.restart()
    assert len(reddit.comments(slow)) == 1


def test_the_corpus_counts_a_story_once_and_no_self_post(reddit):
    reddit.opt_in("news", "self_posts: yes")
    for short in ("one", "two"):
        reddit.post(reddit.opt_in(short), url="https://news.example/same")
    reddit.post(url=None, text="\n\n".join(sample_article(1).paragraphs))
    reddit.run()
    assert len(reddit.comments()) == 3
    assert reddit.services.corpus.sizes()["en"].documents == 1


def test_past_the_hourly_limit_posts_wait_their_turn_until_too_old(rig):
    rig.opt_in("news", "max_comments_per_hour: 1\nmax_post_age_minutes: 90")
    first, second, third = (rig.post(age=age) for age in (3, 2, 1))
    quiet = rig.post(rig.opt_in("quiet"))
    rig.run()
    rig.restart(after=3000)
    assert {comment.post_id for comment in rig.comments()} == {first.id, quiet.id}
    rig.run(after=700)
    rig.run(after=2000)
    assert rig.outcome(second) == ("replied", "")
    assert rig.outcome(third) == ("skipped", "too-old")


@pytest.mark.parametrize("everywhere", [True, False])
def test_paused_posts_are_answered_after_resuming(rig, everywhere):
    place = EVERYWHERE if everywhere else (rig.forum_name, rig.news)
    post, other = rig.post(), rig.post(rig.opt_in("other"))
    Communities(rig.database).pause(place)
    rig.run()
    assert (len(rig.comments(post)), len(rig.comments(other))) == (0, not everywhere)
    Communities(rig.database).resume(place)
    rig.run()
    assert len(rig.comments()) == 2


def test_a_burst_of_posts_is_paged_to_its_end(rig):
    rig.opt_in("news", "trigger: mention")
    rig.post(pinned=True)
    rig.run()
    posts = [rig.post() for _ in range(260)]
    rig.run()
    assert all(rig.outcome(post) for post in posts)


@pytest.mark.parametrize("fault", [Fault("empty"), Fault("rate-limit", seconds=1)])
def test_a_backlog_is_read_although_no_poll_gets_through_it(reddit, fault):
    names = [reddit.opt_in(name, "trigger: mention") for name in ("busy", "news")]
    posts = [reddit.post(names[number % 2]) for number in range(1200)]
    reddit.world.faults.always = lambda operation: (
        fault if operation == "list" and reddit.requests("list") % 5 == 0 else None
    )
    for _ in range(12):
        reddit.run()
    assert all(reddit.outcome(post) for post in posts)


def test_a_post_approved_back_into_its_old_place_is_found(reddit):
    reddit.opt_in("news", "trigger: mention")
    late = reddit.post(removed=True)
    for _ in range(150):
        reddit.post()
    reddit.run()
    late.removed = False
    for _ in range(10):
        reddit.run()
    assert reddit.outcome(late) == ("skipped", "mention-only")


def test_a_dry_run_writes_nothing(rig):
    rig.opt_in("news", "sticky: yes")
    post = rig.post()
    rig.summon(post)
    rig.world.notify("private", "reader2", body="opt out")
    rig.world.edit_settings(rig.opt_in("broken"), "sentences: many")
    rig.wrap_forum = lambda forum: DryRunForum(forum, rig.clock)
    rig.run()
    rig.run()
    assert rig.outcome(post) == ("replied", "")
    assert (rig.comments(), rig.world.letters) == ([], [])
    assert not any(each.read for each in rig.world.inbox)
