import pytest

from tests.articles.extraction.helper import HEADLINE, PARAGRAPHS, STORY, read

REVIEW = '<script type="application/ld+json">{"@graph": [{"@type": "ClaimReview"}]}</script>'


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
