"""The steps from a parsed page to its article."""

from functools import partial

from tldrbot.articles.pages.body import Body, find_body
from tldrbot.articles.pages.claims import Claims
from tldrbot.articles.pages.fronts import FRONT_PAGE, check_front_page, lists_stories
from tldrbot.articles.pages.furniture import without_furniture
from tldrbot.articles.pages.headline import Headline, find_headline
from tldrbot.articles.pages.layout import Layout
from tldrbot.articles.pages.live import check_live_blog
from tldrbot.articles.pages.markup import Element
from tldrbot.articles.pages.media import check_media
from tldrbot.articles.pages.oddments import check_legibility, check_other_kinds, check_substance
from tldrbot.articles.pages.page import Page
from tldrbot.articles.pages.paywall import check_paywall
from tldrbot.articles.pages.phrases import Phrases
from tldrbot.articles.pages.second_opinion import is_main_text
from tldrbot.articles.pages.transcripts import check_transcript
from tldrbot.articles.pages.walk import lay_out
from tldrbot.articles.pages.walls import check_message, check_walls, wall_titled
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
    check_paywall,
    check_other_kinds,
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
    body = find_body(layout.blocks, headline.block, second_opinion=partial(is_main_text, root))
    if body is None:
        raise _refusal_of_bare_page(root, layout, claims)
    if sum(block.size for block in body.blocks) > MAX_STORY_SIZE:
        raise Skip("too-large", f"the story has more than {MAX_STORY_SIZE:,} characters")
    page = _page_with(body, layout, claims, headline)
    if wall := check_walls(page):
        page = _story_beside(wall, page)
    for check in _CHECKS:
        if refusal := check(page):
            raise refusal
    paragraphs = [block.text for block in page.paragraphs]
    return Article(title=headline.text, language=page.language, paragraphs=paragraphs)


def _page_with(body: Body, layout: Layout, claims: Claims, headline: Headline) -> Page:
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


def _story_beside(wall: Skip, page: Page) -> Page:
    """A cookie notice may outweigh a short story that is there all the same."""
    blocks = page.layout.blocks
    body = find_body(blocks, page.headline.block, excluding=page.body.blocks)
    if wall.reason != "consent-wall" or body is None:
        raise wall
    other = _page_with(body, page.layout, page.claims, page.headline)
    is_story = len(other.paragraphs) >= _LEAST_STORY_PARAGRAPHS and other.size >= _LEAST_STORY_SIZE
    if not is_story or body.role == "notice" or check_walls(other):
        raise wall
    return other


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
