"""Floors under the figures on saved pages. Every page is read once."""

from functools import cache

from benchmarks.pages_measures import (
    MIXED_LIMITS,
    NEWS_LIMITS,
    judge_mixed_pages,
    judge_news,
    letters,
    missing,
    past_limits,
    plain_paragraphs,
)
from training.saved_pages import SavedPage, read_pages


def test_held_out_articles_are_whole_and_other_pages_refused(data):
    pages = [page for page in read_pages(data, "wcxb") if page.is_held_out]
    assert past_limits(judge_mixed_pages(pages, SavedPage.extract), MIXED_LIMITS) == []


def test_on_the_other_sites_few_paragraphs_are_lost(data):
    """A few long pages decide the held-out figure, so it could hide a small regression."""
    pages = [p for p in read_pages(data, "wcxb") if p.kind == "article" and not p.is_held_out]
    figures = judge_mixed_pages(pages, SavedPage.extract)
    assert figures["paragraphs lost"].value <= 0.013
    assert figures["articles accepted"].value >= 0.96


def test_news_is_read_cleanly(data):
    pages, read = read_pages(data, "aeb", "fundus"), cache(SavedPage.extract)
    assert past_limits(judge_news(pages, read), NEWS_LIMITS) == []
    long = [(page, read(page)) for page in pages if len(page.body) > 1200]
    accepted = [(page, article) for page, article in long if article]
    assert len(accepted) >= 0.97 * len(long)
    assert all(article.language == page.language for page, article in accepted)
    openings = [
        letters(paragraph)[:40] in letters(page.body)
        for page, article in accepted
        for paragraph in article.paragraphs[article.standfirst :][:3]
    ]
    assert sum(openings) >= 0.98 * len(openings)


def test_a_side_box_that_trafilatura_prefers_does_not_stand_in_for_the_story(data):
    [page] = [page for page in read_pages(data, "wcxb") if page.path.name == "0113.html.gz"]
    assert not any(missing(plain_paragraphs(page), page.extract()))


def test_real_non_articles_are_refused(data):
    assert [page.path.name for page in read_pages(data, "not-articles") if page.extract()] == []
