import pytest

from tests.web.helper import HOSTILE, texts, words
from tldrbot.reasons import all_reasons
from tldrbot.store.communities import EVERYWHERE, Communities
from tldrbot.store.entries import State


def test_the_heading_tells_health_pause_and_trouble(site, clock):
    site.add_forum()
    assert texts(site.page(), "health") == ["Healthy"]
    Communities(site.services.database).pause(EVERYWHERE)
    assert texts(site.page(), "health") == ["Healthy, but paused"]
    clock.sleep(600)
    page = site.page()
    assert texts(page, "health") == ["Needs attention"]
    assert "polling has stalled for 600 s" in words(page)


def test_a_forum_shows_its_poll_queue_quota_and_rate_limit(site, clock):
    site.add_forum(quota_remaining=0, writes_wait_until=clock.now() + 310)
    site.add_community()
    site.add_entry("a", state=State.WAITING)
    clock.sleep(10)
    page = site.page()
    assert "Last poll 10 s ago Queue 1 Quota left 0 Replies wait 5 min more" in words(page)
    assert texts(page, "community") == [
        "harwick active 1 queued : 1 waits for the forum's rate limit"
    ]


def test_communities_in_trouble_come_first_and_none_is_left_out(site):
    site.add_forum()
    with site.services.database.transaction():
        for number in range(500):
            site.add_community(f"town{number}")
        site.add_community("zoo", closed_reason="banned", closed_detail="the bot is banned")
        site.add_community("yard", page_problem="line 2: no such key")
    listed = texts(site.page(), "community")
    assert listed[:2] == [
        "zoo banned the bot is banned",
        "yard active, with 1 warning line 2: no such key",
    ]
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


def test_every_reason_can_be_reached(site):
    codes = [reason.code for reason in all_reasons()[:11]]
    for code in codes:
        site.add_entry(code, state=State.SKIPPED, reason=code)
    page = site.page()
    assert "3 more reasons" in words(page)
    assert sorted(name.split()[0] for name in texts(page, "name")) == sorted(codes)


def test_warnings_show_on_the_page_and_leave_the_health_check_alone(site, clock):
    site.add_forum(failing_steps={"inbox": "HTTP 500"}, unread_messages=2)
    site.add_community(settings={"max_comments_per_hour": 1})
    site.add_community("zoo", listing_problem="HTTP 502")
    site.add_entry("sent", sent_at=clock.now())
    site.add_entry("next", state=State.WAITING)
    site.add_entry("draft", state=State.REVIEW)
    page = site.page()
    assert texts(page, "health") == ["Running, with 4 warnings"]
    assert texts(page, "warning") == [
        "reddit: reading the inbox fails: HTTP 500",
        "reddit: the inbox has 2 messages that the bot did not understand, left unread",
        "reddit/harwick: the hourly cap on comments is reached, and holds back 1 post",
        "reddit/zoo: its new posts cannot be listed: HTTP 502",
    ]
    assert site.get("healthz").text == "ok\n"
    assert texts(site.page("communities/reddit/zoo"), "notice") == texts(page, "warning")[-1:]


def test_a_dry_run_says_so_and_counts_only_its_own_work(serve, clock):
    site = serve(dry_run=True)
    site.add_entry("real", age=60)
    clock.sleep(5)
    site.add_entry("dry")
    for path in ("", "posts", "posts/reddit/dry", "report"):
        shown = words(site.page(path)).lower()
        assert "dry run: nothing is posted" in shown
        assert "would reply" in shown
        assert "replied" not in shown
    assert "Would reply 1 " in words(site.page())
    assert len(site.page("posts").find_class("post")) == 1
    assert texts(site.page("posts/reddit/real"), "badge") == ["replied"]
    assert site.metrics()["tldrbot_dry_run",] == 1


def test_a_community_has_a_page_with_its_readers_response(site):
    site.add_forum()
    site.add_community()
    site.add_entry("a", confidence=0.91, score=7, good_bot=3)
    site.add_entry("b", confidence=0.42, score=-4, bad_bot=2, state=State.RETRACTED)
    site.add_entry("c", url="https://wall.example/", state=State.SKIPPED, reason="paywall")
    site.add_entry("old", age=8 * 86400, score=30)
    site.add_entry("elsewhere", community="zoo", score=100)
    [link] = site.page().find_class("community")[0].find_class("name")
    page = site.page(link.get("href"))
    assert texts(page, "response") == [
        "Readers’ response to 2 summaries"
        " Mean score 1.5 “Good bot” 3 “Bad bot” 2"
        " A score includes the bot’s own vote. Reddit does not give the votes up and down."
    ]
    assert [words(row) for row in page.xpath("//tbody/tr")] == [
        "40-49% 1 1 1 -4.0 0 2",
        "90-100% 1 1 0 7.0 3 0",
        "news.example 2 2 1 1.5 3 2",
        "wall.example 1 × The article is behind a paywall. 1 0 0 – 0 0",
    ]
    assert "Mean score 11.0" in words(site.page(link.get("href") + "?days=30"))
    assert "reddit/zoo 1 1 0 100.0" in words(site.page("report"))
    assert "opted out" in words(site.page("communities/reddit/zoo"))
    assert site.get("communities/reddit/nowhere").status_code == 404


def test_every_page_takes_a_trailing_slash(site):
    site.add_entry("a")
    pages = ("posts", "posts/reddit/a", "report", "communities/reddit/harwick", "preview", "corpus")
    for path in (*pages, "healthz", "metrics"):
        assert site.get(f"{path}/").status_code == 200, path


@pytest.mark.parametrize("path", ["", "posts", "posts/reddit/a", "communities/reddit/harwick"])
def test_other_peoples_text_stays_text(site, path):
    site.add_forum(login_refused=True, problem=HOSTILE)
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
    own = ("https://", "/posts", "/communities/", "?days=")
    assert all(href.startswith(own) or href == "/" for href in main.xpath(".//@href"))


def test_the_heading_is_not_green_while_the_bot_is_kept_out(site):
    site.add_forum()
    site.add_community(closed_reason="banned", closed_detail="the bot is banned")
    site.add_community("zoo")
    assert texts(site.page(), "health") == ["Running, with 1 warning"]
    site.add_community("zoo", paused_by_moderators=True)
    assert texts(site.page(), "health") == ["Cannot comment anywhere"]
    assert site.get("healthz").status_code == 200
    site.add_community(settings={"enabled": False})
    assert texts(site.page(), "health") == ["Healthy, but paused"]
