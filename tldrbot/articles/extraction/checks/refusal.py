"""The first reason that a page is no article."""

import re

from tldrbot.articles.extraction.checks import kinds, walls
from tldrbot.articles.extraction.checks.live_blogs import check_live_blog
from tldrbot.articles.extraction.checks.media import check_media
from tldrbot.articles.extraction.checks.paywall import check_paywall
from tldrbot.articles.extraction.checks.transcripts import check_transcript
from tldrbot.articles.extraction.page import Page
from tldrbot.articles.extraction.parsing.layout import total_size
from tldrbot.articles.extraction.prose import stems_of
from tldrbot.errors import Skip
from tldrbot.language import NO_LANGUAGE

_SCRAP_SIZE = 350
_SHORT_SIZE = 1000
# From this many blocks on, a page has a site's menus and footer around its content.
_FULL_SITE_BLOCKS = 30
# What UTF-8 looks like when read as Latin-1, and what is left of bytes that fit no character.
_GARBLED = re.compile("[ÃÐÑ][\u00a1-\u00bf]|â€|\ufffd")


def refusal_of(page: Page) -> Skip | None:
    """None for an article."""
    if not page.body:
        return walls.wall_titled(page) or _refusal_without_prose(page)
    return next(filter(None, (check(page) for check in _CHECKS)), None)


def _refusal_without_prose(page: Page) -> Skip:
    if kinds.lists_stories(page.blocks):
        return kinds.refusal("front-page")
    if page.layout.players:
        return Skip(min(page.layout.players), "the page is a player with no story")
    if page.claims.has_scripts and total_size(page.blocks) < _SCRAP_SIZE:
        return Skip("script-only", "the page has no prose until its scripts run")
    return Skip("no-text", "the page holds no prose")


def _check_substance(page: Page) -> Skip | None:
    """Refuse prose that is only a scrap, or is not what the page is about."""
    story = page.paragraphs
    if not story or not (page.has_subject or any(block.is_prose for block in story)):
        return Skip("no-text", "the page holds nothing but captions, notices and links")
    is_scrap = page.size < _SCRAP_SIZE and len(story) < 3
    is_off_subject = len(stems_of(page.title)) >= 4 and page.title_agreement == 0
    is_stray = is_off_subject or (page.role and not page.has_subject)
    is_slight = page.size < _SHORT_SIZE and len(story) < 4
    is_far = page.headline and abs(story[0].index - page.headline.index) > _FULL_SITE_BLOCKS
    if page.surroundings >= _FULL_SITE_BLOCKS and (
        is_scrap or (is_stray and is_slight) or (is_off_subject and is_far)
    ):
        return Skip("no-text", "the page's only prose is not its story")
    return None


def _check_legibility(page: Page) -> Skip | None:
    """Refuse text that would be quoted as nonsense."""
    faults = sum(len(_GARBLED.findall(block.text)) for block in page.paragraphs)
    if faults >= 3 and faults > page.size / 1000:
        return Skip("unreadable", "the text is not in the character set that the page declares")
    if page.language == NO_LANGUAGE:
        return Skip("unreadable", "the text is in no known language")
    return None


# In order: the more telling reason comes first.
_CHECKS = (
    walls.check_walls,
    check_transcript,
    check_live_blog,
    check_media,
    kinds.check_plain_signs,
    check_paywall,
    walls.check_message,
    kinds.check_model,
    _check_substance,
    _check_legibility,
)
