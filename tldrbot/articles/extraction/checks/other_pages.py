"""The last checks: shops and forums, scraps of prose, and text that cannot be read."""

import re

from tldrbot.articles.extraction.checks.kinds import refusal
from tldrbot.articles.extraction.page import Page
from tldrbot.articles.extraction.prose import stems_of
from tldrbot.errors import Skip
from tldrbot.language import NO_LANGUAGE
from tldrbot.text import fold

_OFFER_TYPES = frozenset(("product", "og:product", "jobposting", "realestatelisting"))
_FORUM_TYPES = frozenset(("discussionforumposting", "qapage"))
_SCRAP_SIZE = 350
_SHORT_SIZE = 1000
_MAX_PITCH_SIZE = 3000
_FAR_BLOCKS = 30
# What UTF-8 looks like when read as Latin-1, and what is left of bytes that fit no character.
_GARBLED = re.compile("[ÃÐÑ][\u00a1-\u00bf]|â€|\ufffd")


def check_other_kinds(page: Page) -> Skip | None:
    """Refuse what is for sale, and what readers wrote to each other."""
    claims = page.claims
    if claims.types & _FORUM_TYPES or page.body.role == "comments":
        return refusal("discussion")
    if claims.is_article or claims.types & {"review", "og:article"}:
        return None
    if claims.types & _OFFER_TYPES or (page.size < _MAX_PITCH_SIZE and _has_shop_button(page)):
        return refusal("listing")
    return None


def _has_shop_button(page: Page) -> bool:
    nearby = page.layout.blocks[page.span[0].index : page.span[-1].index + 4]
    buttons = [fold(block.text) for block in nearby if block.box.tag == "button"]
    return any(page.phrases.find("shop", text) for text in buttons)


def check_substance(page: Page) -> Skip | None:
    """Refuse prose that is only a scrap, or is not what the page is about."""
    if not page.paragraphs:
        return Skip("no-text", "the page holds nothing but captions, notices and links")
    is_lines = not page.has_subject and not any(block.is_prose for block in page.paragraphs)
    if is_lines or (page.is_full_site and (_is_scrap(page) or _is_off_subject(page))):
        return Skip("no-text", "the page's only prose is not its story")
    return None


def _is_scrap(page: Page) -> bool:
    is_own_article = any(box.tag == "article" for box in page.paragraphs[0].holder.lineage())
    if (
        page.body.role
        and not page.has_subject
        and not (is_own_article and len(page.paragraphs) > 3)
    ):
        return page.size < _SHORT_SIZE
    return page.size < _SCRAP_SIZE and len(page.paragraphs) < 3


def _is_off_subject(page: Page) -> bool:
    """Whether the prose shares no word with the headline, and is slight or far from it too."""
    headline = page.headline.block
    is_far = headline is not None and abs(page.paragraphs[0].index - headline.index) > _FAR_BLOCKS
    is_slight = page.size < _SHORT_SIZE and len(page.paragraphs) < 4
    is_telling = len(stems_of(page.headline.text)) >= 4
    return (is_far or is_slight) and is_telling and page.title_agreement == 0


def check_legibility(page: Page) -> Skip | None:
    """Refuse text that would be quoted as nonsense."""
    faults = sum(len(_GARBLED.findall(block.text)) for block in page.paragraphs)
    if faults >= 3 and faults > page.size / 1000:
        return Skip("unreadable", "the text is not in the character set that the page declares")
    if page.language == NO_LANGUAGE:
        return Skip("unreadable", "the text is in no known language")
    return None
