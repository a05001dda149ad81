"""The first reason that a page is no article."""

from tldrbot.articles.extraction.checks.fronts import check_front_page, lists_stories
from tldrbot.articles.extraction.checks.kinds import check_kind, refusal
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
from tldrbot.articles.extraction.parsing.metadata import Claims
from tldrbot.articles.extraction.phrases import Phrases
from tldrbot.errors import Skip
from tldrbot.language import detect_language

# In order: the more telling reason comes first.
_CHECKS = (
    check_walls,
    check_transcript,
    check_live_blog,
    check_media,
    check_front_page,
    check_other_kinds,
    check_paywall,
    check_kind,
    check_message,
    check_substance,
    check_legibility,
)
_MOST_PLACEHOLDER_SIZE = 400


def refusal_of(page: Page) -> Skip | None:
    """None for an article."""
    return next(filter(None, (check(page) for check in _CHECKS)), None)


def refusal_without_prose(layout: Layout, claims: Claims) -> Skip:
    """The likeliest reason that a page has no prose at all."""
    texts = [block.text for block in layout.blocks]
    phrases = Phrases(detect_language(texts))
    if wall := wall_titled(claims.titles + texts[:3], phrases):
        return wall
    if lists_stories(layout.blocks):
        return refusal("front-page")
    if layout.players:
        return Skip(min(layout.players), "the page is a player with no story")
    if claims.has_scripts and sum(map(len, texts)) < _MOST_PLACEHOLDER_SIZE:
        return Skip("script-only", "the page has no prose until its scripts run")
    return Skip("no-text", "the page holds no prose")
