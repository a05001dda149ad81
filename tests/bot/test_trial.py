from dataclasses import replace
from functools import cache

import pytest
from lxml import html

from tests.bot.rig import open_rig, sample_article
from tests.forums.backends import BACKENDS
from tldrbot import Article, extract
from tldrbot.articles.reader import Story
from tldrbot.articles.urls import story_key
from tldrbot.bot.dry_run import DryRunForum
from tldrbot.bot.trial.replay import run_trial
from tldrbot.daemon.running import scratch_copy
from tldrbot.drafting.choosers.model.chooser import open_model
from tldrbot.errors import ReadFailed, SettingsError, Skip
from tldrbot.forums.errors import CommunityClosed, Unavailable
from tldrbot.forums.lemmy.sidebar import settings_in
from tldrbot.forums.values import Listing
from tldrbot.sandbox.faults import Fault
from tldrbot.sandbox.model import ModelStandIn
from tldrbot.sandbox.news import earlier_news, related_page
from tldrbot.sandbox.server import Response
from tldrbot.settings.community import effective_settings
from tldrbot.settings.overrides import parse_overrides
from tldrbot.store.corpus import StoredCorpus
from tldrbot.store.database import Database
from tldrbot.summarizer.corpus import Window
from tldrbot.web.trial_page import trial_page

HOUR, DAY = 3600, 86400


@cache
def related_article():
    return extract(related_page().body)


class Progress:
    def __init__(self):
        self.news = []
        self.tell = self.news.append

    def show(self, *_):
        pass


@pytest.fixture
def rig(request, clock, tmp_path):
    with open_rig(getattr(request, "param", "reddit"), clock, tmp_path) as rig:
        rig.start()
        rig.progress = Progress()
        rig.client = DryRunForum(rig.backend.new_forum(), clock)
        yield rig


def try_out(rig, proposed=None, community=None, *, compare=False):
    """On a copy of the database, as the command does."""
    with scratch_copy(rig.database.path) as path, Database(path) as copy:
        corpus = StoredCorpus(copy, window=Window(30, 1000), clock=rig.clock)
        with open_model(rig.services.settings, rig.workers, rig.clock, copy) as model:
            return run_trial(
                replace(rig.services, database=copy, corpus=corpus, model=model),
                rig.client,
                community or rig.news,
                days=7,
                proposed=proposed,
                progress=rig.progress,
                compare=compare,
            )


def post_article(rig, article, **details):
    post = rig.post(title=article.title, **details)
    rig.links.answers[post.url] = [Story(article, post.url, (story_key(post.url),))] * 9
    return post


def read_earlier_news(rig):
    for text in earlier_news():
        rig.services.corpus.add(Article(title="", language="en", paragraphs=[text]))


@pytest.fixture
def model(rig):
    with ModelStandIn() as server:
        rig.operator["model"] = {"url": server.base, "name": "stand-in"}
        rig.start()
        yield server


def outcomes(trial):
    """Oldest first."""
    return [each.reason.code if each.reason else each.outcome for each in trial.verdicts[::-1]]


@pytest.mark.parametrize("rig", BACKENDS, indirect=True)
def test_every_post_of_the_period_is_judged_across_pages_and_rate_limits(rig):
    rig.post(age=30 * DAY, pinned=True)
    rig.post(age=8 * DAY)
    posts = [rig.post(url=None, age=6 * DAY - number) for number in range(130)]
    posts.append(rig.post(age=5 * DAY))
    rig.world.faults.inject("list", Fault("rate-limit", seconds=90), Fault("server-error"))
    trial = try_out(rig)
    assert [each.post.id for each in trial.verdicts] == [post.id for post in posts[::-1]]
    assert outcomes(trial) == ["self-post"] * 130 + ["replied"]
    assert not trial.gap
    assert "rate limit" in rig.progress.news[0]


def test_the_comment_is_the_bots_own_and_opt_outs_count(rig):
    rig.world.notify("private", "shy", body="opt out")
    rig.post(author="shy", age=5)
    rig.run()
    post = rig.post()
    trial = try_out(rig)
    assert outcomes(trial) == ["opted-out", "replied"]
    rig.run()
    assert rig.comments(post)[0].body == trial.verdicts[0].draft.body


def test_todays_settings_are_the_file_and_the_page_and_a_proposal_replaces_both(rig):
    rig.opt_in("news", "deny_title_words: rumour\nenabled: no")
    rig.world.edit_settings("news", "review: all")
    rig.post(title="A rumour", age=2 * DAY)
    rig.post(age=DAY, archived=True)
    today = try_out(rig)
    assert outcomes(today) == ["title-word-denied", "review"]
    assert "switch the bot off" in today.notes[0]
    assert outcomes(try_out(rig, {})) == ["replied", "replied"]
    rig.world.edit_settings("news", "reveiw: all")
    assert "did you mean review?" in try_out(rig).notes[0]
    rig.opt_in("news", "nsfw: maybe")
    with pytest.raises(SettingsError, match=r"news\.yaml"):
        try_out(rig)


def test_the_hourly_cap_falls_as_it_would_have(rig):
    for minutes in (0, 1, 2, 40, 45, 50, 200):
        rig.post(age=DAY - minutes * 60)
    trial = try_out(rig, {"max_comments_per_hour": 2, "max_post_age_minutes": 30})
    held = [place for place, outcome in enumerate(outcomes(trial)) if outcome == "hourly-cap"]
    assert held == [2, 5]
    assert "The setting <code>max_comments_per_hour</code>" in trial_page(trial)


def test_a_passing_fault_is_tried_again_and_failing_sites_are_ranked(rig):
    answers = {
        "https://slow.example/a": ReadFailed("timeout", "", 5),
        "https://dead.example/a": ReadFailed("dead-link", ""),
        "https://paid.example/a": Skip("paywall"),
        "https://www.paid.example/b": Skip("paywall"),
    }
    for url, answer in answers.items():
        rig.links.answers[rig.post(url=url).url] = [answer]
    trial = try_out(rig)
    assert outcomes(trial) == ["replied", "dead-link", "paywall", "paywall"]
    sites = [(each.site, each.unread) for each in trial.failing_sites]
    assert sites == [("paid.example", 2), ("dead.example", 1)]


@pytest.mark.parametrize(
    ("ending", "gap"),
    [
        (Listing(posts=[], after=None, is_cut=True), "lists no older posts"),
        (Listing(posts=[], after="more"), "repeats itself"),
        (Unavailable("HTTP 503"), "HTTP 503"),
    ],
)
def test_a_listing_that_ends_early_is_called_incomplete(rig, ending, gap):
    rig.post(url=None)
    first = rig.client.listing("news", after=None).posts

    def listing(_community, *, after):
        if after and isinstance(ending, Exception):
            raise ending
        return ending if after else Listing(posts=first, after="more")

    rig.client.listing = listing
    trial = try_out(rig)
    assert (len(trial.verdicts), gap in trial.gap) == (1, True)
    assert "incomplete" in html.fromstring(trial_page(trial)).find(".//header").text_content()


def test_a_missing_community_is_an_error(rig):
    with pytest.raises(CommunityClosed):
        try_out(rig, community="nwes")


def test_a_forum_that_may_lack_posts_of_any_age_is_called_incomplete(rig):
    rig.client.listing = lambda *_, **__: Listing(posts=[], after=None, gap="nobody follows it")
    trial = try_out(rig)
    assert trial.gap == "nobody follows it"
    assert "incomplete: nobody follows it" in html.fromstring(trial_page(trial)).text_content()


def test_settings_that_the_forum_cannot_confirm_are_noted_and_left_out(rig):
    def settings_page(_community):
        raise Unavailable("its own server does not answer")

    rig.client.settings_page = settings_page
    rig.post()
    trial = try_out(rig)
    assert (outcomes(trial), "does not answer" in trial.notes[0]) == (["replied"], True)


@pytest.mark.parametrize("rig", BACKENDS, indirect=True)
def test_repeats_related_threads_and_quoted_posts_are_as_the_bot_has_them(rig):
    rig.opt_in("news", "repeats: no\nmin_confidence: 0\ndeny_title_words: secret")
    read_earlier_news(rig)
    quoted = sample_article(1)
    first = post_article(rig, sample_article())
    posts = [first]
    for add in (
        lambda: rig.post(url=f"{first.url}?utm_source=feed"),
        lambda: post_article(rig, replace(sample_article(), title="A wire copy")),
        lambda: post_article(rig, replace(related_article(), title="A secret barrier")),
        lambda: post_article(rig, related_article(), url="https://post.example/barrier"),
        lambda: post_article(rig, quoted, text="\n\n".join(quoted.paragraphs)),
    ):
        rig.clock.sleep(60)
        posts.append(add())
    trial = try_out(rig)
    expected = ["replied", "repeat", "repeat", "title-word-denied", "replied", "already-quoted"]
    assert outcomes(trial) == expected
    verdicts = trial.verdicts[::-1]
    assert [thread.id for thread in verdicts[4].related] == [first.id]
    assert verdicts[2].repeat_of is verdicts[0]
    assert verdicts[0].post.link_for_readers in verdicts[4].draft.body

    rig.run()
    rig.run()
    assert [rig.outcome(post)[1] or "replied" for post in posts] == expected
    assert verdicts[0].post.link_for_readers in rig.comments(posts[4])[0].body
    assert outcomes(try_out(rig)) == expected


def test_the_corpus_fills_during_the_trial_and_the_page_says_so(rig):
    post_article(rig, sample_article(), age=99)
    for text in earlier_news():
        post_article(rig, Article(title="In brief", language="en", paragraphs=[text]), age=50)
    first = post_article(rig, sample_article(), age=20)
    post_article(rig, related_article(), age=10)
    trial = try_out(rig, {"min_confidence": 0})
    assert [thread.id for thread in trial.verdicts[0].related] == [first.id]
    assert "only after it has read 20 articles" in trial.notes[0]
    assert not try_out(rig, {"min_confidence": 0, "related": False}).verdicts[0].related


def test_a_repost_gets_the_comment_that_the_first_post_lost(rig):
    post_article(rig, sample_article(1), age=7 * DAY - 10)
    for age in (7 * DAY - 20, 6 * DAY, 5 * DAY):
        rig.post(url="https://news.example/again", age=age)
    settings = {"repeats": False, "max_comments_per_hour": 1, "max_post_age_minutes": 10}
    trial = try_out(rig, settings | {"min_confidence": 0})
    assert outcomes(trial) == ["replied", "hourly-cap", "replied", "repeat"]


def test_waits_delay_comments_and_do_not_age_their_posts(rig):
    posts = [rig.post(age=DAY - number) for number in range(4)]
    for post in posts[:3]:
        rig.world.add_comment(post.id, "reader", "Well.")
    waits = {"delay_minutes": 90, "comment_gap_seconds": 600, "min_comments": 1}
    trial = try_out(rig, waits | {"max_post_age_minutes": 5})
    assert outcomes(trial) == ["replied"] * 3 + ["few-comments"]
    times = [each.comment_at - posts[0].created for each in trial.verdicts[:0:-1]]
    assert times == pytest.approx([5400, 6000, 6600], abs=1)


def test_the_page_sorts_by_confidence_and_counts_what_each_threshold_keeps(rig):
    for index in (0, 1, 2, 3, 4, 0):
        post_article(rig, sample_article(index), age=100 - len(rig.links.answers))
    trial = try_out(rig, {"min_confidence": 0, "repeats": False})
    sure = {each.post.permalink: each.confidence for each in trial.verdicts if each.draft}
    listed = html.fromstring(trial_page(trial)).xpath("//h3/a/@href")
    assert listed == sorted(sure, key=sure.get, reverse=True)
    assert (trial.comments_kept[0], len(set(trial.comments_kept.values())) > 2) == (5, True)
    least = min(key for key, count in trial.comments_kept.items() if count < 5)
    stricter = try_out(rig, {"min_confidence": least, "repeats": False})
    assert stricter.totals["replied"] == trial.comments_kept[least]
    assert stricter.comments_kept == trial.comments_kept
    assert html.fromstring(trial_page(stricter)).xpath("//li/details//blockquote")
    assert try_out(rig, {"method": "tfidf"}).comments_kept == {}


def test_the_page_ends_with_a_block_that_gives_the_same_settings_on_both_forums(rig):
    typed = """
        enabled: no
        header: 'Kurz: {title} <b> "x" # ü'
        footer: off
        deny_flairs: [Meta, "No"]
        deny_urls: example.com/opinion/*
        delete_below_score: off
        comment_gap_seconds: default
        languages: no, en
    """
    trial = try_out(rig, parse_overrides(typed))
    last = html.fromstring(trial_page(trial)).xpath("//main//*")[-1].text_content()
    for text in (last, settings_in(f"Be kind.\n\n{last}").text):
        pasted = effective_settings(rig.services.settings, parse_overrides(text))
        assert dict(pasted) == dict(trial.settings) | {"enabled": True}


def test_the_model_is_asked_only_on_request_and_then_shown_beside_the_built_in(rig, model):
    rig.post(age=9)
    rig.post(title="The same again")
    assert (try_out(rig).verdicts[0].other, model.chats) == (None, [])
    for proposed, compare, methods in (
        ({}, True, ("ranked", "model")),
        ({"method": "model"}, False, ("model", "ranked")),
    ):
        model.chats.clear()
        trial = try_out(rig, proposed | {"repeats": False}, compare=compare)
        repeat, first = trial.verdicts
        assert (first.draft.chosen.by, first.other.draft.chosen.by) == methods
        assert repeat.other is None
        assert not any("The same again" in chat.texts[0] for chat in model.chats)
        assert len(html.fromstring(trial_page(trial)).xpath("//article//*[@class='comment']")) == 2


def test_a_model_that_fails_is_not_credited_and_a_missing_one_is_an_error(rig, model):
    rig.post()
    model.usual = Response(500, b"")
    trial = try_out(rig, {"method": "model"})
    assert "For 1 draft(s) the language model gave no usable answer" in trial.notes[-1]
    assert "No answer, so the built-in method chose" in trial_page(trial)
    del rig.operator["model"]
    rig.start()
    with pytest.raises(SettingsError, match=r"set model\.url"):
        try_out(rig, {"method": "model"})
