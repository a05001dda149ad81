import pytest

from tests.articles.extraction.helper import HEADLINE, PARAGRAPHS, STORY, read
from tldrbot import Article
from tldrbot.articles.extraction.structure.describe import describe

REVIEW = '<script type="application/ld+json">{"@graph": [{"@type": "ClaimReview"}]}</script>'


def declared(name):
    return f'<script type="application/ld+json">{{"@type": "{name}"}}</script>'


def page(headline=HEADLINE, markup=""):
    return f"{markup}<article><h1>{headline}</h1>{STORY}</article>"


@pytest.mark.parametrize(
    ("html", "path"),
    [
        (page(markup=REVIEW), "news/bridge"),
        (page(markup='<div itemscope itemtype="https://schema.org/ClaimReview"></div>'), "bridge"),
        (page(f"Fact check: {HEADLINE}"), "news/bridge"),
        (page(f"POST FACT-CHECK: {HEADLINE}"), "news/bridge"),
        (page(markup=f"<title>{HEADLINE} | Fact Check</title>"), "news/bridge"),
        (page(), "news/fact-check/bridge"),
    ],
)
def test_a_fact_check_is_read_whole_and_marked(html, path):
    article = read(html, url=f"https://post.example/{path}")
    assert (article.is_fact_check, article.paragraphs) == (True, PARAGRAPHS)


def test_a_story_about_fact_checks_is_not_one():
    html = page("Harwick council orders a fact check of its bridge survey")
    assert not read(html, url="https://post.example/news/fact-check-of-survey").is_fact_check


@pytest.mark.parametrize(
    ("kind", "html", "url"),
    [
        ("opinion", page(markup=declared("OpinionNewsArticle")), None),
        ("opinion", page(markup='<meta property="article:section" content="Opinion">'), None),
        ("opinion", page(markup=f"<title>Opinion | {HEADLINE}</title>"), None),
        ("opinion", page(f"{HEADLINE} | Editorial"), None),
        ("opinion", page(f'<span class="kicker">Comment</span> {HEADLINE}'), None),
        ("opinion", page(markup='<a href="/o">Guest column</a>'), None),
        ("opinion", page(), "https://post.example/commentisfree/2026/bridge"),
        ("opinion", page(), "https://web.archive.org/web/2026/https://post.example/opinion/a"),
        ("satire", page(markup=declared("SatiricalArticle")), None),
        ("satire", page() + "<footer><p>The Post is a satirical newspaper.</p></footer>", None),
        ("satire", page(), "https://www.theonion.com/bridge-to-close"),
        ("interview", page(f"Interview: {HEADLINE}"), None),
        ("round-up", page(f"News in brief: {HEADLINE}"), None),
        ("press-release", page(), "https://post.example/press-releases/bridge"),
        ("press-release", page().replace("<p>", "<p>HARWICK, May 3 /PRNewswire/ -- ", 1), None),
        ("", page("Public opinion turns against the bridge"), "https://post.example/opinion-poll"),
        ("", page("White House briefing: bridge to close"), None),
        ("", page(markup='<nav><a href="/n">News</a> <a href="/o">Opinion</a></nav>'), None),
    ],
)
def test_a_page_names_its_kind(kind, html, url):
    assert read(html, url=url).kind == kind


RUMOUR = "Harwick's bridge is about to collapse, according to a post shared thousands of times."


@pytest.mark.parametrize(
    ("title", "opening", "kind"),
    [
        ("No, Harwick's bridge is not about to collapse", [], "fact-check"),
        (
            "Is Harwick's bridge about to fall?",
            [RUMOUR, "Engineers said it is false."],
            "fact-check",
        ),
        ("The bridge post", [RUMOUR, "There is no evidence for that."], "fact-check"),
        ("Mayor rebuts bridge post", [RUMOUR, "The mayor said that the post was false."], ""),
        ("No deal on Harwick's bridge", [], ""),
    ],
)
def test_a_debunk_needs_no_marker(title, opening, kind):
    article = Article(title=title, language="en", paragraphs=[*opening, *PARAGRAPHS])
    assert describe(article).kind == kind


@pytest.mark.parametrize(
    "title", [f"{HEADLINE} - claims rival", f"{HEADLINE} – Report", f"Rival claims - {HEADLINE}"]
)
@pytest.mark.parametrize("site", ["", " | Harwick Post", " - Harwick Post"])
def test_a_title_keeps_whose_claim_it_is(title, site):
    assert read(f"<title>{title}{site}</title>{STORY}").title == title
