import pytest

from tests.web.helper import HOSTILE, parsed, texts, words
from tldrbot.reasons import reason_of
from tldrbot.store.entries import State
from tldrbot.store.ledger import Ledger


def listed(site, path):
    """The links to the posts of a list, through all of its pages."""
    page = site.page(path)
    links = [post.find("a").get("href") for post in page.find_class("post")]
    return links + [
        each for href in page.xpath("//a[@rel='next']/@href") for each in listed(site, href)
    ]


def test_paging_reaches_every_post_once_and_keeps_the_filter(site):
    with site.services.database.transaction():
        for number in range(240):
            site.add_entry(f"p{number}", community=("harwick", "zoo")[number % 2])
    assert "The newest 15 of 240" in words(site.page())
    assert len(listed(site, "posts")) == len(set(listed(site, "posts"))) == 240
    zoo = listed(site, "posts?community=reddit/Zoo")
    assert zoo == [f"/posts/reddit/p{number}" for number in range(239, 0, -2)]
    assert "201 to 240 of 240" in words(site.page("posts?page=99"))


@pytest.mark.parametrize("path", ["", "report", "communities/reddit/harwick"])
def test_each_count_links_to_just_its_posts(site, path):
    site.add_entry("summary")
    site.add_entry("summary", kind="correction", state=State.SKIPPED, reason="paywall")
    site.add_entry("gone", state=State.RETRACTED, reason="low-score")
    site.add_entry("wall", state=State.SKIPPED, reason="paywall")
    site.add_entry("wall", summons_id="c1", is_summary=False, reason="paywall")
    site.add_entry("old", age=8 * 86400, state=State.SKIPPED, reason="paywall")
    site.add_entry("by-site", state=State.FAILED, reason="forbidden")
    site.add_entry("by-forum", state=State.FAILED, reason="forbidden", by_forum=True)
    links = site.page(path).xpath("//a[contains(@href, 'outcome=') or contains(@href, 'reason=')]")
    assert len(links) == 9
    for link in links:
        [count] = filter(str.isdigit, words(link).split())
        assert len(listed(site, link.get("href"))) == int(count) > 0, words(link)
    assert listed(site, "posts?reason=forum/forbidden") == ["/posts/reddit/by-forum"]
    assert len(listed(site, "posts?reason=forbidden")) == 2
    assert listed(site, "posts?reason=low-score") == ["/posts/reddit/gone"]


def test_a_wrong_filter_finds_nothing_or_is_named(site):
    site.add_entry("a")
    for name in ("community", "outcome", "reason", "site"):
        page = parsed(site.get("posts", params={name: f"' OR 1 --{HOSTILE}"}))
        assert "No post matches" in words(page)
        assert not page.xpath("//script")
    for query in ("posts?page=0", "posts?days=week", f"report?days={'9' * 400}"):
        answer = site.get(query)
        assert (answer.status_code, "must be a whole number" in answer.text) == (400, True)


def test_the_look_up_leads_to_one_post_or_lists_several(site):
    site.add_entry("a1", title="First")
    site.add_entry("a2", title="Second")
    assert site.get("find", params={"q": "https://redd.it/a1"}).url.endswith("/posts/reddit/a1")
    assert sorted(listed(site, "find?q=news.example/a")) == ["/posts/reddit/a1", "/posts/reddit/a2"]
    answer = site.get("find?q=nothing here")
    assert answer.status_code == 404
    assert parsed(answer).forms[0].fields["q"] == "nothing here"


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
    site.add_entry("a", summons_id="c1", body="No summary this time", is_summary=False)
    Ledger(site.services.database, "reddit", clock).withdrawals.add("a", "low-score", delete=False)
    page = site.page("posts/reddit/a")
    for expected in ("skipped too-short", "90 words", "Summons c1", "never gets a summary again"):
        assert expected in words(page)
    assert texts(page, "badge") == ["skipped", "answered, no summary"]


def test_a_reasons_sentence_stands_once(site, clock):
    sentence = reason_of("low-score").sentence
    site.add_entry("a", state=State.RETRACTED, reason="low-score", detail=sentence.lower())
    Ledger(site.services.database, "reddit", clock).withdrawals.add("a", "low-score", delete=True)
    assert words(site.page("posts/reddit/a")).lower().count(sentence.lower()) == 1


@pytest.mark.parametrize(
    ("final_url", "shown"),
    [
        ("https://amp.news.example/a?utm_source=another-post", []),
        ("https://paper.example/story?utm_source=feed", ["https://paper.example/story"]),
    ],
)
def test_only_a_link_that_led_to_another_page_says_so(site, final_url, shown):
    site.add_entry("a", final_url=final_url)
    assert site.page("posts/reddit/a").xpath("//dt[.='Led to']/following::a[1]/text()") == shown


def test_an_edited_post_does_not_show_where_its_old_link_led(site):
    site.add_entry("a", age=60, final_url="https://paper.example/old")
    site.add_entry("a", url="https://news.example/new", kind="correction", state=State.WAITING)
    shown = words(site.page("posts/reddit/a"))
    assert "https://news.example/new" in shown
    assert "paper.example" not in shown


def test_drafts_corrections_and_pauses_are_explained_with_values(site, clock):
    site.add_community(paused_by_moderators=True)
    site.add_entry("a", state=State.REVIEW, draft_id="kp1234", held_at=clock.now() - 4 * 3600)
    site.add_entry("b", age=9)
    site.add_entry("b", kind="correction", state=State.CORRECTED)
    site.add_entry("c", state=State.SENDING, fault="HTTP 500")
    for post_id, phrases in {
        "a": ("Draft kp1234 waits for approval", "within 20 h", "a moderator paused"),
        "b": ("Correction", "The summary was edited in place."),
        "c": ("After 120 s the bot looks", "The last attempt failed: HTTP 500"),
    }.items():
        shown = words(site.page(f"posts/reddit/{post_id}"))
        assert all(phrase in shown for phrase in phrases), shown


def test_a_post_whose_text_was_erased_keeps_its_outcome(site):
    site.add_entry("a", post=None)
    assert texts(site.page(), "post")[0].startswith("Post a replied")
    assert "Only the outcome is left" in words(site.page("posts/reddit/a"))


def test_an_unknown_post_is_not_found(serve):
    answer = serve(keep_outcomes_days=45).get("posts/reddit/a")
    assert answer.status_code == 404
    assert "kept for 45 days" in answer.text


def test_the_filter_offers_only_reasons_that_have_posts(site):
    for name in "ab":
        site.add_entry(name, state=State.SKIPPED, reason="paywall")
    site.add_entry("c", state=State.FAILED, reason="forbidden", by_forum=True, community="zoo")

    def offered(query):
        return site.page(f"posts?{query}").xpath("//select[@name='reason']/option/text()")[1:]

    assert offered("reason=extraction/paywall") == ["paywall (2)", "forbidden, by the forum (1)"]
    assert offered("community=reddit/harwick") == ["paywall (2)"]


def test_the_way_back_never_leaves_the_page(site):
    site.add_entry("a")
    for referrer in ("https://evil.example/", "https://evil.example//posts", "http://["):
        page = parsed(site.get("posts/reddit/a", headers={"Referer": referrer}))
        assert page.find_class("back")[0].get("href") == "/posts"
