from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from tests.bot.rig import InlineWorkers, open_rig
from tests.web.helper import ARTICLE, HOSTILE, SAMPLE, TEXT, StuckReader, parsed, texts, words
from tldrbot.articles.reader import Reader, Story
from tldrbot.bot.pipeline.corrections import redo
from tldrbot.drafting.request import Request, Venue
from tldrbot.drafting.steps import finish
from tldrbot.errors import ReadFailed, Skip
from tldrbot.forums.reddit.markdown import RedditMarkdown
from tldrbot.settings.community import CommunitySettings
from tldrbot.summarizer import summary
from tldrbot.web.app import create_app
from tldrbot.web.preview import PREVIEWS_AT_ONCE

LINK = "https://news.example/a"


def result(answer):
    assert answer.status_code == 200, answer.text
    return parsed(answer).get_element_by_id("result")


def test_a_link_gets_the_bots_own_comment_by_each_method(reading_site, news, markdowns):
    url, corpus = news.add(SAMPLE.path, SAMPLE.body), reading_site.services.corpus
    shown = result(reading_site.preview(url=url)).xpath(".//pre/text()")
    for markup, method in zip(shown, ("ranked", "tfidf", "ridf"), strict=True):
        venue = Venue(settings=CommunitySettings(method=method), markdown=markdowns["reddit"])
        request = Request(venue=venue, now=reading_site.services.clock.now(), url=url)
        assert markup == finish(reading_site.services.drafter.write(request, ARTICLE)).body
    assert corpus.sizes() == {}


def test_the_article_is_shown_whole_with_each_methods_choice_and_scores(site):
    shown = result(site.preview(text=TEXT.replace("\n", "\r\n")))
    rows = shown.xpath(".//tbody/tr")
    assert " ".join(words(row[0][0]) for row in rows).split() == TEXT.split()
    for column, comment in enumerate(shown.find_class("comment"), start=1):
        chosen = [row[0][0] for row in rows if "chosen" in words(row[column])]
        quoted = [words(each) for each in comment.findall("blockquote")]
        assert len(chosen) == len(quoted) > 0
        for cell, sentence in zip(chosen, quoted, strict=True):
            assert max(sentence.split(), key=len) in words(cell)
        assert len({float(words(row[column]).split()[0]) for row in rows}) > 3


def test_the_communitys_settings_and_its_forums_markup_apply(site):
    settings = {"method": "ridf", "sentences": 1, "spoiler": True}
    site.add_community("news@lemmy.example", "lemmy", settings=settings)
    answer = site.preview(text=TEXT, community="lemmy/news@lemmy.example")
    assert "The method is ridf" in texts(result(answer), "own")[0]
    [spoiler] = result(answer).find_class("comment")[0].findall("details")
    assert [child.tag for child in spoiler] == ["summary", "blockquote"]
    assert parsed(answer).forms[0].fields["community"] == "lemmy/news@lemmy.example"


def test_the_one_comment_leads_and_only_its_sentences_are_marked(site):
    shown = result(site.preview(text=TEXT))
    own, comparison, _ = shown
    assert words(own).startswith("The comment that the bot would post")
    assert len(shown.xpath(".//mark")) == len(own.xpath(".//blockquote"))
    assert comparison.get("open") is None
    assert "tfidf Takes the sentences whose words are frequent" in words(comparison)
    assert "in English" in words(shown)


@pytest.mark.parametrize(
    ("settings", "opening"),
    [
        ({}, "The comment that the bot would post reddit/harwick Confidence 61%"),
        ({"min_confidence": 70}, "No comment reddit/harwick The bot would stay silent: unsure"),
        ({"min_confidence": 70, "review": "unsure"}, "The draft that the moderators would review"),
        ({"review": "all"}, "The draft that the moderators would review"),
    ],
)
def test_the_confidence_decides_as_it_would_for_the_bot(site, monkeypatch, settings, opening):
    def choose_summary(*args, **options):
        real = summary.choose_summary(*args, **options)
        return replace(real, summary=replace(real.summary, confidence=0.618))

    monkeypatch.setattr("tldrbot.drafting.choosers.built_in.choose_summary", choose_summary)
    site.add_community(settings=settings)
    shown = result(site.preview(text=TEXT, community="reddit/harwick"))
    assert words(shown).startswith(opening)
    assert bool(shown.xpath(".//mark")) != ("unsure" in opening)


@pytest.mark.parametrize(
    ("settings", "reason"),
    [({"min_words": 5000}, "too-short"), ({"min_reduction": 99}, "little-saved")],
)
def test_a_text_that_gets_no_comment_shows_no_chosen_sentences(site, settings, reason):
    site.add_community(settings=settings)
    shown = result(site.preview(text=TEXT, community="reddit/harwick"))
    assert all(f"stay silent: {reason}" in notice for notice in texts(shown, "notice"))
    assert texts(shown, "notice")
    assert not shown.xpath(".//mark | .//b[@class='score'] | .//blockquote")


def test_pasted_html_is_read_as_a_page(site):
    shown = result(site.preview(text=SAMPLE.body.decode()))
    assert f"TL;DR of {ARTICLE.title}" in words(shown)
    assert "<p" not in words(shown)


def test_a_result_stays_at_its_address_for_an_hour(site, clock):
    answer = site.preview(text=TEXT)
    assert [each.status_code for each in answer.history] == [303]
    path = answer.url.removeprefix(site.url)
    assert site.get(path).text == answer.text
    clock.sleep(3601)
    gone = site.get(path)
    assert gone.status_code == 410
    assert "Paste the text again" in texts(parsed(gone), "notice")[0]


def test_pasted_text_waits_for_a_worker_and_leaves_room_for_the_health_check(serve):
    site = serve(workers=StuckReader())
    with ThreadPoolExecutor() as pool:
        answer = pool.submit(site.preview, text="a" + "\u0301" * 49_000 + "\u0316" * 49_000)
        job = site.services.workers.submitted.get(timeout=10)
        assert site.get("healthz").status_code == 200
        job.set_exception(ReadFailed("extraction-timeout", ""))
        shown = words(result(answer.result()))
    assert shown.startswith("The bot would stay silent: extraction-timeout")


def test_a_tls_failure_is_told_in_plain_words(reading_site, news):
    url = news.add(SAMPLE.path, SAMPLE.body).replace("http:", "https:")
    shown = words(result(reading_site.preview(url=url)))
    assert "No secure connection" in shown
    assert "_ssl" not in shown


@pytest.mark.parametrize("text", ["…", "\x00", "a" * 5000, "好" * 99_000], ids=lambda text: text[0])
def test_a_text_without_sentences_is_met_with_a_reason(site, text):
    assert "The bot would stay silent" in words(result(site.preview(text=text)))


def test_a_very_long_article_is_cut_but_keeps_its_chosen_sentences(site):
    filler = "\n\n".join(f"The council met on day {day} of the inquiry." for day in range(400))
    shown = result(site.preview(text=f"{filler}\n\n{TEXT}"))
    assert "none of them chosen, are not shown" in words(shown)
    chosen = [words(row) for row in shown.xpath(".//tr[.//b[@class='score']]")]
    assert len(chosen) >= 3
    assert not any("of the inquiry" in row for row in chosen)


def test_the_articles_text_stays_text(site):
    answer = site.preview(
        text=f"{TEXT}\n\n</textarea>{HOSTILE} is what the mayor wrote.", title=HOSTILE
    )
    assert HOSTILE in words(result(answer))
    assert not parsed(answer).xpath("//script | //main//img")


def test_denied_sites_and_media_are_not_fetched(site):
    site.add_community(settings={"deny_domains": ["news.example"]})
    for fields, reason in (
        ({"url": LINK}, "domain-denied"),
        ({"url": " news.example/a "}, "domain-denied"),
        ({"text": LINK}, "domain-denied"),
        ({"url": "https://photos.example/cat.jpg"}, "media"),
    ):
        assert reason in words(result(site.preview(community="reddit/harwick", **fields)))
    assert site.services.reader.submitted.empty()


def test_a_redirect_to_a_denied_site_is_not_summarized(serve):
    site = serve(ceilings={"deny_domains": ["denied.example"]})
    with ThreadPoolExecutor() as pool:
        answer = pool.submit(site.preview, url=LINK)
        story = Story(ARTICLE, "https://denied.example/a", ())
        site.services.reader.submitted.get(timeout=10).set_result(story)
        assert "domain-denied" in words(result(answer.result()))


def test_the_address_guard_holds_for_previews(serve, news, clock):
    with Reader(InlineWorkers(), clock=clock) as reader:
        site = serve(reader=reader)
        url = news.add(SAMPLE.path, SAMPLE.body)
        assert "stay silent: private-address" in words(result(site.preview(url=url)))
    assert news.requests == []


def test_the_wait_for_a_page_is_bounded(serve):
    site = serve(fetch={"timeout_seconds": 0.01, "extraction_seconds": 0.01})
    assert "stay silent: timeout" in words(result(site.preview(url=LINK)))
    assert site.services.reader.cancelled == [LINK]


def test_slow_previews_leave_room_for_the_health_check(site):
    with ThreadPoolExecutor() as pool:
        slow = [pool.submit(site.preview, url=LINK) for _ in range(PREVIEWS_AT_ONCE)]
        readings = [site.services.reader.submitted.get(timeout=10) for _ in slow]
        assert {site.preview(url=LINK).status_code for _ in range(8)} == {429}
        assert site.get("healthz").status_code == 200
        for reading in readings:
            reading.set_exception(Skip("paywall"))
        assert all("paywall" in words(result(each.result())) for each in slow)
    assert site.preview(text=TEXT).status_code == 200


def test_previews_are_limited_by_the_minute(site, clock):
    assert {site.preview(text="Short.").status_code for _ in range(20)} == {200}
    clock.sleep(45)
    answer = site.preview(text="Short.")
    assert (answer.status_code, answer.headers["Retry-After"]) == (429, "15")
    assert parsed(answer).forms[0].fields["text"] == "Short."
    clock.sleep(15)
    assert site.preview(text="Short.").status_code == 200


@pytest.mark.parametrize(
    ("fields", "status", "field", "advice"),
    [
        ({"text": " "}, 400, "url", "Give a link, or paste a text"),
        ({"url": LINK, "text": "Words."}, 400, "url", "not both"),
        ({"text": "Words.", "community": "reddit/nowhere"}, 400, "community", "has not opted in"),
        ({"text": "a" * 100_001}, 413, "text", "has 100,001 characters. The limit is 100,000"),
        ({"text": "a" * 2_000_000}, 413, "text", "100,000 characters"),
        *(
            ({"url": typed}, 400, "url", "That is not a web address")
            for typed in ("not a link", "word", "ftp://a.example/", "http://[", "me@a.example")
        ),
    ],
)
def test_a_wrong_form_is_told_the_fix_at_its_field(site, fields, status, field, advice):
    answer = site.preview(**fields)
    assert answer.status_code == status
    [notice] = texts(parsed(answer), "notice")
    assert advice in notice
    assert parsed(answer).xpath("//*[@autofocus][@aria-invalid]/@name") == [field]
    assert site.services.reader.submitted.empty()


def test_the_size_limit_is_stated_beforehand(site):
    assert "up to 100,000 characters" in words(site.page("preview").forms[0])


def test_the_preview_shows_the_comment_that_the_daemon_posts(clock, tmp_path):
    with open_rig("reddit", clock, tmp_path) as rig:
        rig.run()
        post = rig.post(title="The barrier will cost more than planned")
        markdowns = {"reddit": RedditMarkdown()}
        client = create_app(rig.services, markdowns).test_client()
        form = {"url": post.url, "title": post.title, "community": "reddit/news"}
        form["form_token"] = parsed(client.get("/preview")).forms[0].fields["form_token"]

        def previewed():
            page = parsed(client.post("/preview", data=form, follow_redirects=True))
            return page.xpath("//pre/text()")[0]

        first = previewed()
        rig.run()
        assert rig.comments(post)[0].body == first
        struck = rig.ledger.get(post.id).quoted.split()[-1:]
        redo(rig.ledger, clock, post.id, asked_by="moderator", without=struck)
        second = previewed()
        rig.run()
        assert rig.comments(post)[0].body == second != first


def test_a_denied_title_is_met_with_silence_but_rules_that_need_a_thread_are_not(site):
    settings = {"deny_title_words": ["rumour"], "allow_flairs": ["News"], "trigger": "mention"}
    site.add_community(settings=settings)
    answer = site.preview(url=LINK, title="A rumour", community="reddit/harwick")
    assert "stay silent: title-word-denied" in words(result(answer))


def test_a_link_that_was_dead_is_read_again(reading_site, news):
    url = f"{news.url}{SAMPLE.path}"
    assert "dead-link" in words(result(reading_site.preview(url=url)))
    news.add(SAMPLE.path, SAMPLE.body)
    assert result(reading_site.preview(url=url)).xpath(".//blockquote")
