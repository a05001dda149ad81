import pytest

from tests.web.helper import HOSTILE, texts, words
from tldrbot.store.communities import EVERYWHERE, Communities
from tldrbot.store.entries import State
from tldrbot.store.ledger import Ledger


def test_the_heading_tells_health_pause_and_trouble(site, clock):
    site.add_pulse()
    assert texts(site.page(), "health") == ["Healthy"]
    Communities(site.services.database).pause(EVERYWHERE)
    assert texts(site.page(), "health") == ["Healthy, but paused"]
    clock.sleep(600)
    page = site.page()
    assert texts(page, "health") == ["Needs attention"]
    assert "polling has stalled for 600 s" in words(page)


def test_a_forum_shows_its_poll_queue_quota_and_rate_limit(site, clock):
    site.add_pulse(quota_remaining=0, writes_wait_until=clock.now() + 310)
    site.add_community()
    site.add_entry("a", state=State.WAITING)
    clock.sleep(10)
    page = site.page()
    assert "Last poll 10 s ago Queue 1 Quota left 0 Replies wait 5 min more" in words(page)
    assert texts(page, "community") == ["harwick 1 queued active"]


def test_communities_in_trouble_come_first_and_none_is_left_out(site):
    site.add_pulse()
    with site.services.database.transaction():
        for number in range(500):
            site.add_community(f"town{number}")
        site.add_community("zoo", closed_reason="banned", closed_detail="the bot is banned")
        site.add_community("yard", page_problem="line 2: no such key")
    listed = texts(site.page(), "community")
    assert listed[:2] == ["zoo banned the bot is banned", "yard active line 2: no such key"]
    assert len(listed) == 502


def test_outcomes_are_plotted_in_their_hour_and_to_scale(site):
    site.add_entry("now")
    site.add_entry("yesterday", age=25 * 3600)
    for name in "abc":
        site.add_entry(name, age=5.5 * 3600, state=State.SKIPPED, reason="paywall")
    bars = {words(bar): bar.attrib for bar in site.page().find_class("bar")}
    assert list(bars) == ["3 skipped, 5 to 6 h ago", "1 replied, 0 to 1 h ago"]
    assert [(bar["y"], bar["height"]) for bar in bars.values()] == [
        ("0.0%", "100.0%"),
        ("66.67%", "33.33%"),
    ]


def test_the_commonest_reason_leads_with_its_meaning(site):
    for name, reason in enumerate(["nsfw", "paywall", "paywall"]):
        site.add_entry(str(name), state=State.SKIPPED, reason=reason)
    [reasons] = texts(site.page(), "reasons")
    assert reasons.startswith("paywall 2 The article is behind a paywall. nsfw 1")


def test_a_recent_post_leads_to_its_comment(site):
    site.add_entry("old", title="Older", age=60)
    site.add_entry("a/b?c", title="Barrier approved", body="**TL;DR**\n\n> It passed\\.")
    newest, older = site.page().find_class("post")
    assert words(newest).startswith("Barrier approved replied")
    assert words(older).startswith("Older")
    [comment] = site.page(newest.find("a").get("href")).find_class("comment")
    assert words(comment.find("blockquote")) == "It passed."


def test_a_post_shows_its_reason_its_summonses_and_its_withdrawal(site, clock):
    site.add_entry("a", age=9, state=State.SKIPPED, reason="too-short", detail="90 words")
    site.add_entry("a", summons_id="c1", body="No summary this time")
    Ledger(site.services.database, "reddit", clock).withdraw("a", "low-score", delete=False)
    shown = words(site.page("posts/reddit/a"))
    for expected in ("skipped too-short", "90 words", "Summons c1", "never gets a summary again"):
        assert expected in shown


def test_a_post_whose_text_was_erased_keeps_its_outcome(site):
    site.add_entry("a", post=None)
    assert texts(site.page(), "post")[0].startswith("Post a replied")
    assert "Only the outcome is left" in words(site.page("posts/reddit/a"))


def test_an_unknown_post_is_not_found(site):
    assert site.get("posts/reddit/a").status_code == 404


@pytest.mark.parametrize("path", ["", "posts/reddit/a"])
def test_other_peoples_text_stays_text(site, path):
    site.add_pulse(login_refused=True, problem=HOSTILE)
    site.add_community(page_problem=f"`{HOSTILE}`")
    markup = (
        "![x](https://evil.example/x.png) [x](javascript:alert(1)) [x](/a) <mailto:a@b.example>"
    )
    site.add_entry(
        "a",
        title=f"\u202e{HOSTILE}",
        url="javascript:alert(1)",
        detail=HOSTILE,
        body=f"{HOSTILE}\n\n{markup}\n\n::: spoiler {HOSTILE}\nx\n:::",
    )
    main = site.page(path).find(".//main")
    assert HOSTILE in words(main)
    assert "\u202e" not in words(main)
    assert not main.xpath(".//script | .//img")
    assert all(
        href.startswith(("https://", "/posts/")) or href == "/" for href in main.xpath(".//@href")
    )
