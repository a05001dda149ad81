"""The steps from a parsed page to its article."""

from dataclasses import replace

from tldrbot.articles.extraction.body.boilerplate import without_furniture
from tldrbot.articles.extraction.body.finder import Body, find_body, find_larger_body
from tldrbot.articles.extraction.body.headline import Headline, find_headline
from tldrbot.articles.extraction.body.second_opinion import SecondOpinion
from tldrbot.articles.extraction.checks.fact_checks import is_fact_check
from tldrbot.articles.extraction.checks.fronts import FRONT_PAGE, check_front_page, lists_stories
from tldrbot.articles.extraction.checks.live_blogs import check_live_blog
from tldrbot.articles.extraction.checks.media import check_media
from tldrbot.articles.extraction.checks.other_pages import (
    check_legibility,
    check_other_kinds,
    check_substance,
)
from tldrbot.articles.extraction.checks.paywall import check_paywall
from tldrbot.articles.extraction.checks.transcripts import check_transcript
from tldrbot.articles.extraction.checks.walls import check_message, check_walls, wall_titled
from tldrbot.articles.extraction.page import Page
from tldrbot.articles.extraction.parsing.layout import Layout
from tldrbot.articles.extraction.parsing.markup import Element
from tldrbot.articles.extraction.parsing.metadata import Claims
from tldrbot.articles.extraction.parsing.walk import lay_out
from tldrbot.articles.extraction.phrases import Phrases
from tldrbot.errors import Skip
from tldrbot.language import detect_language
from tldrbot.values import Article

MAX_STORY_SIZE = 500_000

# In order: the more telling reason comes first.
_CHECKS = (
    check_transcript,
    check_live_blog,
    check_media,
    check_front_page,
    check_other_kinds,
    check_paywall,
    check_message,
    check_substance,
    check_legibility,
)
_LEAST_STORY_PARAGRAPHS = 3
_LEAST_STORY_SIZE = 400


def is_bare(root: Element) -> bool:
    """Whether the page has too little prose to be worth reading in place of another."""
    return sum(block.size for block in lay_out(root).blocks if block.is_prose) < _LEAST_STORY_SIZE


def read_article(root: Element, claims: Claims) -> Article:
    """The page's article. Raises `Skip` with the first reason that it is none."""
    layout = lay_out(root)
    headline = find_headline(layout.blocks, claims)
    second_opinion = SecondOpinion(root)
    body = find_body(layout.blocks, headline.block, second_opinion=second_opinion)
    if body:
        result = _checked(_page_with(body, layout, claims, headline))
    else:
        result = _refusal_of_bare_page(root, layout, claims)
    # A wall, a stub or a player is not made a story by finding more text around it.
    if isinstance(result, Page) or result.reason == "no-text":
        found = result.body.blocks if isinstance(result, Page) else []
        if larger := find_larger_body(layout.blocks, headline.block, second_opinion, found=found):
            result = _better_of(result, _page_with(larger, layout, claims, headline))
    if isinstance(result, Skip):
        raise result
    return Article(
        title=headline.text,
        language=result.language,
        paragraphs=[block.text for block in result.paragraphs],
        is_fact_check=is_fact_check(result),
    )


def _checked(page: Page) -> Page | Skip:
    """The page, or the first reason that it is no article."""
    if wall := check_walls(page):
        beside = _story_beside(page) if wall.reason == "consent-wall" else None
        if beside is None:
            return wall
        page = beside
    return next(filter(None, (check(page) for check in _CHECKS)), page)


def _better_of(quick: Page | Skip, larger: Page) -> Page | Skip:
    """The larger body must be the headline's story: trafilatura finds text on any page."""
    is_story = _is_long_enough(larger) and larger.has_subject and _checked(larger) is larger
    if isinstance(quick, Page):
        is_story = is_story and _carries_on(larger, quick)
    return larger if is_story else quick


def _carries_on(larger: Page, quick: Page) -> bool:
    """Whether the added paragraphs take up the headline by themselves."""
    known = set(quick.paragraphs)
    added = [block for block in larger.paragraphs if block not in known]
    return replace(larger, paragraphs=added).has_subject


def _is_long_enough(page: Page) -> bool:
    return len(page.paragraphs) >= _LEAST_STORY_PARAGRAPHS and page.size >= _LEAST_STORY_SIZE


def _page_with(body: Body, layout: Layout, claims: Claims, headline: Headline) -> Page:
    if sum(block.size for block in body.blocks) > MAX_STORY_SIZE:
        raise Skip("too-large", f"the story has more than {MAX_STORY_SIZE:,} characters")
    language = detect_language([block.text for block in body.blocks])
    phrases = Phrases(language)
    return Page(
        layout=layout,
        claims=claims,
        headline=headline,
        body=body,
        paragraphs=without_furniture(body, layout.blocks, headline.text, phrases),
        language=language,
        phrases=phrases,
    )


def _story_beside(page: Page) -> Page | None:
    """A cookie notice may outweigh a short story that is there all the same."""
    body = find_body(page.layout.blocks, page.headline.block, excluding=page.body.blocks)
    if body is None or body.role == "notice":
        return None
    other = _page_with(body, page.layout, page.claims, page.headline)
    return other if _is_long_enough(other) and not check_walls(other) else None


def _refusal_of_bare_page(root: Element, layout: Layout, claims: Claims) -> Skip:
    """The likeliest reason that a page has no prose at all."""
    texts = [block.text for block in layout.blocks]
    phrases = Phrases(detect_language(texts))
    if wall := wall_titled(claims.titles + texts[:3], phrases):
        return wall
    if lists_stories(layout.blocks):
        return Skip(*FRONT_PAGE)
    if layout.players:
        return Skip(min(layout.players), "the page is a player with no story")
    has_scripts = next(root.iter("script", "noscript"), None) is not None
    if has_scripts and sum(map(len, texts)) < _LEAST_STORY_SIZE:
        return Skip("script-only", "the page has no prose until its scripts run")
    return Skip("no-text", "the page holds no prose")
