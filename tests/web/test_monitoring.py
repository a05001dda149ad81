import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from tests.web.helper import ARTICLE, texts
from tldrbot.store.communities import EVERYWHERE, Communities
from tldrbot.store.entries import State


def test_health_fails_while_polling_has_stalled(site, clock):
    site.add_forum()
    assert site.get("healthz").status_code == 200
    clock.sleep(600)
    answer = site.get("healthz")
    assert (answer.status_code, answer.text) == (
        503,
        "failing\nreddit: polling has stalled for 600 s\n",
    )
    assert site.metrics()["tldrbot_healthy",] == 0
    site.add_forum()
    assert site.get("healthz").status_code == 200


def test_health_fails_when_one_login_is_refused(site):
    site.add_forum("reddit")
    site.add_forum("lemmy", login_refused=True, problem="wrong\npassword")
    answer = site.get("healthz")
    assert answer.status_code == 503
    assert answer.text == "failing\nlemmy: the login is refused: wrong password\n"


def test_metrics_hold_outcomes_stages_queue_quota_and_corpus(site, clock):
    services = site.services
    site.add_forum(quota_remaining=95)
    site.add_community()
    site.add_community("zoo", closed_reason="banned")
    site.add_entry("a", state=State.READY)
    services.telemetry.record(site.add_entry("b", state=State.SKIPPED, reason="paywall"))
    services.telemetry.stage_seconds.labels("read").observe(2)
    services.corpus.add(ARTICLE)
    expected = {
        ("tldrbot_outcomes_total", "reddit", "skipped", "paywall"): 1,
        ("tldrbot_stage_seconds_sum", "read"): 2,
        ("tldrbot_queue_depth", "reddit"): 1,
        ("tldrbot_quota_remaining", "reddit"): 95,
        ("tldrbot_rate_limited", "reddit"): 0,
        ("tldrbot_last_poll_timestamp_seconds", "reddit"): clock.now(),
        ("tldrbot_communities", "reddit", "active"): 1,
        ("tldrbot_communities", "reddit", "banned"): 1,
        ("tldrbot_corpus_documents", "en"): 1,
        ("tldrbot_healthy",): 1,
        ("tldrbot_paused",): 0,
    }
    metrics = site.metrics()
    assert {key: metrics.get(key) for key in expected} == expected
    assert all(name.startswith("tldrbot_") for name, *_ in metrics)


def test_what_is_unknown_or_over_has_no_series(site):
    site.add_forum("lemmy", polled_at=None)
    site.add_community("zoo", "lemmy", closed_reason="banned")
    assert ("tldrbot_communities", "lemmy", "banned") in site.metrics()
    site.add_community("zoo", "lemmy")
    assert not site.metrics().keys() & {
        ("tldrbot_communities", "lemmy", "banned"),
        ("tldrbot_quota_remaining", "lemmy"),
        ("tldrbot_last_poll_timestamp_seconds", "lemmy"),
    }


def test_short_rate_limits_do_not_hide_polls_that_keep_failing(site, clock):
    site.add_forum(reads_wait_until=clock.now() + 599, problem="cannot list harwick")
    clock.sleep(600)
    assert "cannot list harwick" in site.get("healthz").text


def test_health_fails_while_replies_keep_failing(site, clock):
    site.add_forum(
        failed_replies=5,
        first_failed_reply_at=clock.now() - 90,
        last_failed_reply_at=clock.now(),
        reply_problem="HTTP 500",
    )
    answer = site.get("healthz")
    assert answer.status_code == 503
    assert answer.text == "failing\nreddit: replies keep failing, 5 in a row: HTTP 500\n"
    assert texts(site.page(), "health") == ["Needs attention"]
    assert site.metrics()["tldrbot_failed_replies", "reddit"] == 5


def test_the_pages_answer_while_the_bot_waits_for_an_outside_write_lock(site):
    site.add_forum()
    site.services.corpus.add(ARTICLE)
    database = site.services.database
    with ThreadPoolExecutor() as pool, closing(sqlite3.connect(database.path)) as outsider:
        outsider.execute("BEGIN IMMEDIATE")
        write = pool.submit(Communities(database).pause, EVERYWHERE)
        for path in ("", "metrics", "corpus", "preview", "healthz"):
            assert site.get(path).status_code == 200
        assert not write.done()


def test_metrics_hold_the_weeks_response_for_a_bounded_number_of_sites(site):
    site.add_forum(unread_messages=1)
    site.add_community()
    with site.services.database.transaction():
        for number in range(60):
            site.add_entry(str(number), url=f"https://site{number}.example/")
    site.add_entry("a", confidence=0.75, score=4, good_bot=2)
    site.add_entry("b", confidence=0.7, score=-2, bad_bot=1, state=State.RETRACTED)
    site.add_entry("c", state=State.REVIEW)
    expected = {
        ("tldrbot_week_summaries", "all", "all"): 62,
        ("tldrbot_week_good_bot", "community", "reddit/harwick"): 2,
        ("tldrbot_week_bad_bot", "site", "news.example"): 1,
        ("tldrbot_week_retracted", "confidence", "70-79%"): 1,
        ("tldrbot_week_mean_score", "confidence", "70-79%"): 1,
        ("tldrbot_drafts_in_review", "reddit"): 1,
        ("tldrbot_unread_messages", "reddit"): 1,
        ("tldrbot_warnings",): 1,
    }
    metrics = site.metrics()
    assert {key: metrics.get(key) for key in expected} == expected
    assert sum(key[:2] == ("tldrbot_week_posts", "site") for key in metrics) == 20
