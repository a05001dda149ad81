"""The last checks: shops and forums, scraps of prose, and text that cannot be read."""

import re

from tldrbot.articles.pages.page import Page
from tldrbot.articles.pages.phrases import fold
from tldrbot.articles.pages.prose import stems_of
from tldrbot.errors import Skip
from tldrbot.language import NO_LANGUAGE

_OFFER_TYPES = frozenset(("product", "og:product", "jobposting", "realestatelisting"))
_FORUM_TYPES = frozenset(("discussionforumposting", "qapage"))
# What UTF-8 looks like when read as Latin-1, and what is left of bytes that fit no character.
_GARBLED = re.compile("[ÃÐÑ][\u00a1-\u00bf]|â€|\ufffd")


def check_other_kinds(page: Page) -> Skip | None:
    """Refuse what is for sale, and what readers wrote to each other."""
    claims = page.claims
    if claims.types & _FORUM_TYPES or page.body.role == "comments":
        return Skip("discussion", "the page is a thread of readers' posts")
    if claims.is_article or claims.types & {"review", "og:article"}:
        return None
    buttons = (
        block
        for block in page.layout.blocks[page.span[0].index : page.span[-1].index + 4]
        if block.box.tag == "button"
    )
    if claims.types & _OFFER_TYPES or any(page.phrases.find("shop", fold(b.text)) for b in buttons):
        return Skip("listing", "the page offers a product or a job")
    return None


def check_substance(page: Page) -> Skip | None:
    """Refuse a scrap of prose on a page that is about something else."""
    if not page.paragraphs:
        return Skip("no-text", "the page holds nothing but captions, notices and links")
    if not page.is_full_site or page.size >= 1000:
        return None
    is_off_subject = (
        len(page.paragraphs) < 4
        and len(stems_of(page.headline.text)) >= 4
        and page.title_agreement == 0
    )
    is_tiny = page.size < 350 and len(page.paragraphs) < 3
    if is_tiny or is_off_subject or (page.body.role and not page.has_subject):
        return Skip("no-text", "the page holds no more than a scrap of prose")
    return None


def check_legibility(page: Page) -> Skip | None:
    """Refuse text that would be quoted as nonsense."""
    faults = sum(len(_GARBLED.findall(block.text)) for block in page.paragraphs)
    if faults >= 3 and faults > page.size / 1000:
        return Skip("unreadable", "the text is not in the character set that the page declares")
    if page.language == NO_LANGUAGE:
        return Skip("unreadable", "the text is in no known language")
    return None
