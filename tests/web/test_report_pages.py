import json

import lxml.html
import pytest
from typer.testing import CliRunner

from tests.web.helper import HOSTILE, texts, words
from tldrbot.cli.app import app
from tldrbot.clock import SystemClock
from tldrbot.store.entries import State
from tldrbot.store.inbox import InboxRecords, ReaderReply
from tldrbot.store.model_usage import ModelRecords

HOUR = 3600
NEWS = {"forum": "lemmy", "community": "news@lemmy.example"}
KEY = "sk-never-shown"
MODEL = {"url": "http://127.0.0.1:1/v1", "key": KEY}  # It is never called.


@pytest.fixture
def clock(clock):
    """The commands go by the real time."""
    clock.sleep(SystemClock().now() - clock.now())
    return clock


@pytest.fixture
def run(tmp_path):
    def invoke(*arguments):
        config = tmp_path / "tldrbot.yaml"
        config.write_text("database: tldrbot.db")
        done = CliRunner().invoke(app, [*map(str, arguments), "--config", str(config)])
        if done.exception:
            raise done.exception
        return done.stdout

    return invoke


@pytest.fixture
def lemmy(site, clock):
    site.add_forum("lemmy", account="tldrbot@lemmy.example")
    site.add_community(NEWS["community"], "lemmy")
    for post_id, up, down in (("1", 4, 3), ("2", 9, 0), ("3", 0, 2)):
        votes = {"upvotes": up, "downvotes": down, "score": 1 + up - down}
        site.add_entry(post_id, title=HOSTILE, comment_id=f"10{post_id}", **votes, **NEWS)
    InboxRecords(site.services.database, "lemmy", clock).add_reply(
        ReaderReply(
            comment_id="7",
            post_id="3",
            parent_id="103",
            created=clock.now(),
            verdict="bad",
            permalink="https://lemmy.example/comment/7",
            **NEWS,
        )
    )
    return site


def test_every_view_counts_a_summary_on_the_day_that_it_was_sent(site, clock, run):
    old, new = clock.now() - 30 * HOUR, clock.now() - HOUR
    removed = {"is_removed": True, "reason": "removed-by-moderator"}
    site.add_entry("a", sent_at=new)
    site.add_entry("b", sent_at=new)
    site.add_entry("c", sent_at=new, **removed)
    site.add_entry("d", sent_at=new, state=State.RETRACTED, reason="low-score")
    site.add_entry("e", sent_at=old, **removed)
    site.add_entry("f", sent_at=old, state=State.RETRACTED, reason="low-score")
    for path in ("", "report?days=1"):
        shown = words(site.page(path))
        assert "Replied 2 Skipped 0 Failed 0 Retracted or removed 2" in shown
        assert "1 removed by a moderator" in shown
    report = json.loads(run("report", "--days", 1, "--json"))
    status = json.loads(run("status", "--json"))
    assert report["outcomes"] == status["outcomes"] == {"replied": 2, "retracted": 2}
    assert (report["total"]["retracted"], report["total"]["removed"]) == (2, 1)
    assert "Retracted or removed 4" in words(site.page("report"))
    assert "4 retracted or removed" in run("report")
    assert site.metrics()["tldrbot_week_retracted", "all", "all"] == 4
    assert texts(site.page("posts?outcome=removed"), "post") == [
        f"A title removed reddit/harwick · {age} ago · The comment was removed, and is never"
        " posted again."
        for age in ("1 h", "1 d")
    ]
    assert "removed (removed-by-moderator)" in run("why", "e")


def test_the_page_the_terminal_and_the_file_show_votes_the_worst_and_replies(lemmy, run, tmp_path):
    links = [f"https://lemmy.example/comment/{number}" for number in (103, 101, 7)]
    said = run("report", NEWS["community"], "--html", tmp_path / "out" / "week.html")
    file = lxml.html.parse(tmp_path / "out" / "week.html").getroot()
    for page in (lemmy.page("report"), file):
        assert "Votes up 13 Votes down 5" in words(page)
        assert "0 up, 2 down" in texts(page, "worst")[0]
        assert page.xpath("//a[@rel='noreferrer']/@href") == links
    assert file.xpath("//@href") == links
    assert not file.xpath("//script | //link | //img")
    assert "alert" not in words(file)
    assert [word for word in said.split() if word.startswith("https:")] == links
    assert lemmy.metrics()["tldrbot_week_downvotes", "all", "all"] == 5
    assert lemmy.page("posts/lemmy/3").xpath("//*[@class='card replies']//@href") == links[2:]


def test_the_file_never_replaces_one_of_another_kind(site, run):
    path = site.services.database.path
    with pytest.raises(Exception, match=r"not named \.html"):
        run("report", "--html", path)
    assert path.read_bytes().startswith(b"SQLite")


def test_the_links_outlive_the_posts_text_and_a_repeat_leads_to_the_first_post(site, run):
    site.add_entry("a1", post=None, comment_id="c9", chosen_by="model")
    site.add_entry("a2", state=State.SKIPPED, reason="repeat", repeat_of="a1")
    [first] = site.page("posts/reddit/a2").xpath("//a[contains(., 'first post')]/@href")
    page, comment = site.page(first), "https://www.reddit.com/comments/a1/_/c9/"
    assert comment in page.xpath("//@href")
    said = run("why", run("why", "a2").partition("`tldrbot why ")[2].partition("`")[0])
    assert comment in said
    assert all("The language model chose" in each for each in (said, words(page)))


def test_a_cut_table_of_sites_keeps_the_worst(site, run):
    with site.services.database.transaction():
        for number in range(120):
            site.add_entry(str(number), url=f"https://a{number // 2}.example/")
    site.add_entry("x", url="https://x.example/", state=State.SKIPPED, reason="paywall")
    site.add_entry("y", url="https://y.example/", state=State.SKIPPED, reason="media")
    site.add_entry("z", url="https://z.example/", score=-3)
    names = site.page("report").xpath("//*[@class='card sites']//th/a/text()")
    assert (names[:3], len(names)) == (["z.example", "x.example", "a0.example"], 50)
    said = run("report")
    assert ("z.example" in said, "x.example" in said, "y.example" in said) == (True, True, False)


def test_the_models_use_shows_everywhere_and_its_key_nowhere(serve, clock, run):
    site = serve(model=MODEL)
    records = ModelRecords(site.services.database, clock)
    for _ in range(3):
        records.count_request(most_per_day=10)
    records.count_tokens(2500, 30)
    records.count_fallback("timeout")
    for path in ("", "report"):
        [shown] = texts(site.page(path), "usage")
        assert "Requests 3 " in shown
        assert "Tokens sent 2,500 Received 30 1 fallback" in shown
        assert "The server took too long" in shown
    metrics = site.metrics()
    assert metrics["tldrbot_model_requests_total",] == 3
    assert metrics["tldrbot_model_tokens_total", "prompt"] == 2500
    assert metrics["tldrbot_model_fallbacks_total", "timeout"] == 1
    for command in ("report", "status"):
        assert "3 request(s), 2,500 tokens sent, 30 received" in run(command)
        assert json.loads(run(command, "--json"))["model"]["fallbacks"] == {"timeout": 1}
    assert not any(KEY in site.get(path).text for path in ("", "report", "preview", "metrics"))


def test_a_missing_or_failing_model_is_a_warning(serve, clock):
    without, with_server = serve(), serve(model=MODEL)
    without.add_forum()
    without.add_community(settings={"method": "model"})
    assert "needs a language model's server" in texts(without.page(), "warning")[0]
    assert texts(with_server.page(), "health") == ["Healthy"]
    for _ in range(5):
        ModelRecords(with_server.services.database, clock).count_fallback("error")
    assert "has failed on 5 articles today" in texts(with_server.page(), "warning")[0]
