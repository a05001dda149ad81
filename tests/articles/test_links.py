import pytest
from hypothesis import given
from hypothesis import strategies as st

from tldrbot.articles.canonical import trusted_canonical_key
from tldrbot.articles.urls import is_media, story_key, web_address
from tldrbot.errors import Skip

STORY = "https://news.example/2026/tidal-barrier-approved"


@pytest.mark.parametrize(
    "url",
    [
        "HTTP://WWW.News.Example.:80/2026/tidal-barrier-approved/#comments",
        f" {STORY}?utm_source=forum&FBCLID=1&\n",
        f"{STORY}/amp/",
        f"{STORY}.amp",
        f"{STORY}?amp=1",
        f"{STORY}?outputType=amp",
        "https://m.news.example/2026/tidal%2dbarrier-approved",
        "https://amp.news.example/amp/2026/tidal-barrier-approved",
        "https://www.google.com/amp/s/news.example/2026/tidal-barrier-approved/amp",
        "https://news-example.cdn.ampproject.org/c/s/news.example/2026/tidal-barrier-approved",
    ],
)
def test_editions_of_a_story_share_its_key(url):
    assert story_key(url) == story_key(STORY) == "news.example/2026/tidal-barrier-approved"


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("https://a.example/view?storyId=5", "https://a.example/view?storyId=6"),
        ("https://a.example/?p=5", "https://a.example/?p=6"),
        ("https://a.example/view?ref=5", "https://a.example/view?ref=6"),
        ("https://a.example/aB", "https://a.example/Ab"),
        ("https://a.example/a%2Fb", "https://a.example/a/b"),
        ("https://a.example/amp", "https://a.example/"),
        ("https://a.example/guitar-amp", "https://a.example/guitar"),
        ("https://a.example:8080/x", "https://a.example/x"),
        ("https://m.example/x", "https://amp.example/x"),
        ("https://evil.example/amp/s/a.example/x", "https://a.example/x"),
        ("https://google.com.evil.example/amp/s/a.example/x", "https://a.example/x"),
    ],
)
def test_different_pages_keep_different_keys(one, other):
    assert story_key(one) != story_key(other)


def test_a_link_has_one_key_typed_or_escaped():
    typed, escaped = (
        "https://bücher.example/é?b=1&a=2",
        "http://xn--bcher-kva.example/%c3%a9?a=2&b=1",
    )
    assert story_key(typed) == story_key(escaped)


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("https://m.youtube.com/watch?v=1", True),
        ("https://i.redd.it/abc", True),
        ("https://news.example/photo.JPG?width=600", True),
        ("https://notyoutube.com/story", False),
        ("https://youtube.com.news.example/story", False),
        ("https://news.example/story?image=photo.jpg", False),
        ("https://news.example/report.pdf", False),
        ("not a link", False),
    ],
)
def test_media_is_known_by_host_or_ending(url, expected):
    assert is_media(url) is expected


@given(st.sampled_from(["", "http://", "https://a.example", "http://["]), st.text())
def test_any_text_is_a_web_address_or_a_bad_link(start, rest):
    url = start + rest
    assert isinstance(story_key(url), str)
    assert is_media(url) in (True, False)
    try:
        requested = web_address(url).url
    except Skip:
        return
    assert requested.startswith(("http://", "https://"))
    assert requested.isascii()
    assert requested.isprintable()
    assert " " not in requested


@pytest.mark.parametrize(
    ("url", "canonical", "trusted"),
    [
        ("https://news.example/lite/tidal-barrier-approved.html", STORY, True),
        ("https://m.news.example/a?id=7", STORY, True),
        ("https://other.example/2026/tidal-barrier-approved", STORY, False),
        ("https://news.example/a?id=7", "https://news.example/", False),
        ("https://news.example/world/a", "https://news.example/world", False),
        ("https://news.example/a", "https://news.example/topics/tidal-barrier", False),
        ("https://news.example/a", "https://news.example/2026/lost-moth-found", False),
        ("https://news.example/show-one-story?id=7", "https://news.example/show-one-story", False),
        ("https://news.example/a", "http://[", False),
    ],
)
def test_a_canonical_link_is_trusted_only_if_it_names_this_story(url, canonical, trusted):
    key = trusted_canonical_key(canonical, url=url, title="Tidal barrier is approved")
    assert key == (story_key(canonical) if trusted else None)
