import threading
from email.utils import formatdate
from itertools import pairwise

import pytest

from tests.articles.helper import BARRIER, WAIT, fault_of, make_reader, read, redirect
from tldrbot.sandbox.server import LoopbackServer, Response

HANG = Response(delivery="hang")


def test_the_user_agent_names_the_bot_and_its_operator(clock, site):
    with make_reader(clock, contact="zoë@harwick.example\r\nX-Other: 1") as reader:
        fault_of(reader, f"{site.url}/story")
    for request in site.requests:
        assert request.headers["User-Agent"].startswith("tldrbot/")
        assert "zo%C3%AB@harwick.example" in request.headers["User-Agent"]
        assert "X-Other" not in request.headers
    assert len(site.requests) == 2


@pytest.mark.parametrize(
    ("robots", "reason"),
    [
        (Response(200, b"User-agent: *\nDisallow: /news"), "robots"),
        (
            Response(200, b"\xef\xbb\xbfUSER-AGENT: TLDRbot\r\nDisallow: /\xff\r\nDisallow: /"),
            "robots",
        ),
        (Response(200, b"User-agent: *\nDisallow: /\nAllow: /news/*"), "dead-link"),
        (Response(200, b"User-agent: otherbot\nDisallow: /"), "dead-link"),
        (Response(200, b"User-agent: *\nDisallow: /news\n" + b"# filler\n" * 70_000), "robots"),
        (Response(404), "dead-link"),
        (Response(403), "dead-link"),
        (redirect("/robots.txt"), "dead-link"),
        (Response(503), "server-error"),
        (Response(429), "rate-limited"),
        (Response(delivery="drop"), "connection"),
    ],
)
def test_robots_txt_decides_whether_the_page_is_asked_for(reader, site, robots, reason):
    site.add_response("/robots.txt", robots)
    assert fault_of(reader, f"{site.url}/news/story").reason == reason
    assert site.hits("/news/story") == (reason == "dead-link")


@pytest.mark.parametrize(
    ("text", "is_allowed"),
    [
        ("User-agent: tldrbot/1.0|Disallow: /", False),
        ("User-agent: TLDRbot/2 (summaries)|Disallow: /|User-agent: *|Allow: /", False),
        ("User-agent: otherbot, tldrbot|Disallow: /", False),
        ("useragent tldrbot*|Dissallow /news", False),
        ("User-agent: tldrbot|Crawl-delay: 5|User-agent: otherbot|Disallow: /", False),
        ("User-agent: *|Sitemap: /map||Noindex: /a|User-agent: otherbot|Disallow: /", False),
        ("User-agent: tldrbot|Allow: /a|User-agent: tldrbot/1|Disallow: /news # all", False),
        ("User-agent: tldr|Allow: /|User-agent: *|Disallow: /", False),
        ("User-agent: *|Disallow: /news|" + "# filler|" * 70_000, False),
        (
            "".join(f"User-agent: b{n}|" for n in range(9000))
            + "User-agent: *|"
            + "Disallow: /n|" * 9000,
            False,
        ),
        ("User-agent: tldrbot|Disallow:|User-agent: *|Disallow: /", True),
        ("User-agent: *|Disallow: /|User-agent: tldrbot/1.0", True),
        ("User-agent: tldrbot-news|User-agent: nottldrbot|Disallow: /", True),
        ("Disallow: /|User-agent: *", True),
    ],
    ids=lambda value: str(value)[:50],
)
@pytest.mark.parametrize("newline", ["\n", "\r"])
def test_robots_txt_groups_are_read_as_the_rfc_says(reader, site, text, newline, is_allowed):
    site.add("/robots.txt", text.replace("|", newline))
    reason = fault_of(reader, f"{site.url}/news/story").reason
    assert reason == ("dead-link" if is_allowed else "robots")


@pytest.mark.parametrize("step", [-86_400, 86_400])
def test_setting_the_clock_changes_no_wait_and_no_cache(reader, site, clock, step):
    url = site.add("/story", BARRIER.body)
    read(reader, url)
    fault_of(reader, site.add_response("/busy", Response(429, headers={"Retry-After": "5"})))
    clock.step(step)
    assert fault_of(reader, f"{site.url}/other").retry_after == 5
    clock.sleep(5)
    read(reader, url)
    assert (site.hits("/story"), site.hits("/robots.txt")) == (1, 1)
    clock.sleep(3600)
    read(reader, url)
    assert site.hits("/story") == 2


def test_robots_txt_applies_on_every_hop(reader, site, other_site):
    url = site.add_response("/a", redirect(other_site.add("/private/a", BARRIER.body)))
    assert fault_of(reader, url).reason == "robots"
    assert other_site.hits("/private/a") == 0


def test_robots_txt_is_read_once_a_day(reader, site, clock):
    for future in [reader.submit(f"{site.url}/{number}") for number in range(10)]:
        assert future.exception(WAIT).reason == "dead-link"
    site.add("/robots.txt", "User-agent: *\nDisallow: /")
    assert fault_of(reader, f"{site.url}/today").reason == "dead-link"
    clock.sleep(86_400)
    assert fault_of(reader, f"{site.url}/tomorrow").reason == "robots"
    assert site.hits("/robots.txt") == 2


def test_a_ban_on_tracked_links_leaves_the_plain_one_open(reader, site):
    site.add("/robots.txt", "User-agent: *\nDisallow: /*?utm_")
    url = site.add("/story", BARRIER.body)
    assert fault_of(reader, f"{url}?utm_source=forum").reason == "robots"
    assert read(reader, url).url == url


def test_a_host_gets_one_request_at_a_time_with_the_delay_between(clock):
    times, alone = [], threading.Lock()

    def respond(_):
        if not alone.acquire(blocking=False):
            return Response(500)
        times.append(clock.now())
        server.closing.wait(0.01)
        alone.release()
        return Response(404)

    with LoopbackServer(respond) as server, make_reader(clock, per_host_delay_seconds=7) as reader:
        futures = [reader.submit(f"{server.url}/{number}") for number in range(5)]
        assert {future.exception(WAIT).reason for future in futures} == {"dead-link"}
    assert [later - earlier for earlier, later in pairwise(times)] == [7] * 5


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_holds_off_that_host_alone(reader, site, other_site, clock, as_date):
    header = formatdate(clock.now() + 100, usegmt=True) if as_date else "100"
    busy = site.add_response("/busy", Response(429, headers={"Retry-After": header}))
    url = site.add("/story", BARRIER.body)
    assert fault_of(reader, busy).retry_after == 100
    clock.sleep(40)
    held = fault_of(reader, url)
    assert (held.reason, held.retry_after, site.hits("/story")) == ("rate-limited", 60, 0)
    assert fault_of(reader, f"{other_site.url}/story").reason == "dead-link"
    clock.sleep(60)
    assert read(reader, url).url == url


def test_a_slow_host_delays_no_other_even_through_a_shared_shortener(clock, site, other_site):
    with make_reader(clock, timeout_seconds=10 * WAIT) as reader:
        slow = [reader.submit(site.add_response(f"/{number}", HANG)) for number in range(300)]
        slow += [
            reader.submit(other_site.add_response(f"/{number}", redirect(f"{site.url}/{number}")))
            for number in range(20)
        ]
        assert fault_of(reader, f"{other_site.url}/quick").reason == "dead-link"
        assert not any(future.done() for future in slow)
        assert threading.active_count() < 50


def test_robots_txt_is_parsed_and_matched_only_in_the_workers(reader, site, monkeypatch):
    # Any use of these in this process fails. The workers have their own copies.
    monkeypatch.setattr("tldrbot.articles.fetching.robot_rules.Protego", None)
    monkeypatch.setattr("tldrbot.articles.fetching.robot_rules._DIRECTIVE", None)
    site.add("/robots.txt", "User-agent: *\nDisallow: /private")
    reasons = [fault_of(reader, f"{site.url}/{path}").reason for path in ("private", "open")]
    assert reasons == ["robots", "dead-link"]
