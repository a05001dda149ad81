"""The publisher, the date, and the original of an archive's copy."""

import json
from datetime import date

import pytest

from tests.articles.extraction.helper import HEADLINE, STORY, read
from tldrbot.articles.extraction.origin.archives import original_address

ORIGINAL = "https://www.post.example/news/bridge?id=7"
MAY = date(2026, 5, 3)


def page(head="", url=None):
    return read(f"{head}<article><h1>{HEADLINE}</h1>{STORY}</article>", url=url)


def meta(name, content):
    return f'<meta property="{name}" content="{content}">'


def declared(**facts):
    story = json.dumps({"@type": "NewsArticle", **facts})
    return f'<script type="application/ld+json">{story}</script>'


@pytest.mark.parametrize(
    ("head", "path", "day"),
    [
        (meta("article:published_time", "2026-05-03T23:30:00-05:00"), "a", MAY),
        (declared(datePublished="2026-05-03", dateModified="2026-09-01"), "a", MAY),
        (meta("pubdate", "Sun, 03 May 2026 10:00:00 GMT"), "a", MAY),
        ('<time itemprop="datePublished" datetime="2026-05-03">3 May</time>', "a", MAY),
        ("", "2026/05/03/bridge", MAY),
        (meta("article:modified_time", "2026-05-03"), "a", None),
        (meta("pubdate", "03/05/2026"), "a", None),
        (meta("pubdate", "2026-13-45"), "a", None),
        (declared(datePublished="1970-01-01T00:00:00Z"), "a", None),
        (declared(datePublished="2026-05-03") + meta("pubdate", "2019-01-01"), "a", None),
        (declared(datePublished="2026-05-03"), "2019/11/bridge", None),
        (declared(datePublished="2026-05-03", dateModified="2020-01-01"), "a", None),
    ],
)
def test_the_date_is_the_first_publication_or_none(head, path, day):
    assert page(head, f"https://post.example/{path}").published == day


@pytest.mark.parametrize(
    "head", [meta("og:site_name", "Harwick Post"), declared(publisher={"name": "Harwick Post"})]
)
def test_the_site_is_the_publisher_s_name(head):
    article = page(head, ORIGINAL)
    assert (article.site, article.original_url) == ("Harwick Post", "")


@pytest.mark.parametrize(
    "start",
    [
        "https://web.archive.org/web/20260503101500/",
        "http://web.archive.org/web/20260503101500id_/",
        "https://archive.ph/2026.05.03-101500/",
        "https://archive.today/newest/",
        "https://archive.is/",
        "https://archive.md/o/AbC12/",
        "https://archive.li/?run=1&url=",
        "https://web.archive.org/web/2026/https://archive.ph/newest/",
    ],
)
def test_an_archive_s_link_gives_the_original(start):
    assert original_address(start + ORIGINAL) == ORIGINAL
    article = page(url=start + ORIGINAL)
    assert (article.site, article.original_url) == ("post.example", ORIGINAL)


@pytest.mark.parametrize(
    "url", ["https://archive.ph/AbC12", f"https://other.example/web/2026/{ORIGINAL}", "http://["]
)
def test_other_links_give_none(url):
    assert original_address(url) == ""


def test_an_archive_s_own_name_and_date_are_not_the_publisher_s():
    head = (
        f'<link rel="canonical" href="https://archive.ph/2026.05.03-101500/{ORIGINAL}">'
        + meta("og:site_name", "archive.ph")
        + meta("article:published_time", "2026-05-03T10:15:00Z")
    )
    article = page(head, "https://archive.ph/AbC12")
    assert (article.site, article.original_url, article.published) == (
        "post.example",
        ORIGINAL,
        None,
    )
