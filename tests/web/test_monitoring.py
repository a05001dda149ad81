from tests.web.helper import ARTICLE
from tldrbot.store.entries import State


def test_health_fails_while_polling_has_stalled(site, clock):
    site.add_pulse()
    assert site.get("healthz").status_code == 200
    clock.sleep(600)
    answer = site.get("healthz")
    assert (answer.status_code, answer.text) == (
        503,
        "failing\nreddit: polling has stalled for 600 s\n",
    )
    assert site.metrics()["tldrbot_healthy",] == 0
    site.add_pulse()
    assert site.get("healthz").status_code == 200


def test_health_fails_when_one_login_is_refused(site):
    site.add_pulse("reddit")
    site.add_pulse("lemmy", login_refused=True, problem="wrong\npassword")
    answer = site.get("healthz")
    assert answer.status_code == 503
    assert answer.text == "failing\nlemmy: the login is refused: wrong password\n"


def test_metrics_hold_outcomes_stages_queue_quota_and_corpus(site, clock):
    services = site.services
    site.add_pulse(quota_remaining=95)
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
    site.add_pulse("lemmy", polled_at=None)
    site.add_community("zoo", "lemmy", closed_reason="banned")
    assert ("tldrbot_communities", "lemmy", "banned") in site.metrics()
    site.add_community("zoo", "lemmy")
    assert not site.metrics().keys() & {
        ("tldrbot_communities", "lemmy", "banned"),
        ("tldrbot_quota_remaining", "lemmy"),
        ("tldrbot_last_poll_timestamp_seconds", "lemmy"),
    }


def test_short_rate_limits_do_not_hide_polls_that_keep_failing(site, clock):
    site.add_pulse(reads_wait_until=clock.now() + 599, problem="cannot list harwick")
    clock.sleep(600)
    assert "cannot list harwick" in site.get("healthz").text
