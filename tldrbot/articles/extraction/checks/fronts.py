"""Front pages, lists of stories and home pages."""

import re
from collections import Counter

from tldrbot.articles.extraction.body.teasers import is_teaser
from tldrbot.articles.extraction.checks.kinds import refusal
from tldrbot.articles.extraction.page import Page
from tldrbot.articles.extraction.parsing.layout import HEADINGS, Block
from tldrbot.articles.extraction.phrases import own_words
from tldrbot.articles.extraction.prose import stems_of
from tldrbot.errors import Skip

_HOME_PATH = re.compile(
    r"/(?:[a-z]{2}(?:[-_][a-z]{2})?/?)?(?:(?:index|home|default)(?:\.\w+)?)?(?:\?utm_.*)?"
)
_LISTING_PATH = re.compile(
    r"/(?:tags?|topics?|category|categories|authors?|section)/[^/]+/?$|/search\b|/page/\d+"
)
_LISTING_TYPES = frozenset(("collectionpage", "searchresultspage", "profilepage"))
_MAX_TEASER_SIZE = 400
_LEAST_TITLE_SIZE = 15
_SAMPLE_BLOCKS = 20


def check_front_page(page: Page) -> Skip | None:
    """Refuse a page that leads to stories, or presents a site, and tells none itself."""
    if _is_front_by_claims(page) or _is_front_by_shape(page) or _is_one_of_many(page):
        return refusal("front-page")
    return None


def lists_stories(blocks: list[Block]) -> bool:
    """Whether there are several teasers, or links long enough to be headlines."""
    headlines = sum(block.link_share > 0.4 and block.size > 25 for block in blocks)
    return (
        headlines >= 4 or sum(block.is_prose and is_teaser(block, blocks) for block in blocks) >= 3
    )


def _is_one_of_many(page: Page) -> bool:
    """Whether the body is one of several whole posts, each under a link, on a blog's front."""
    if page.has_subject or page.claims.is_article:
        return False
    titles = [b for b in page.layout.blocks if b.box.tag in HEADINGS and b.link_share > 0.9]
    posts = [b.box.parent for b in titles if b.box.parent and b.box.parent.tag == "article"]
    return len(posts) >= 3 and any(post in posts for post in page.body.blocks[0].box.lineage())


def _is_front_by_claims(page: Page) -> bool:
    claims = page.claims
    if claims.is_article:
        return False
    path = claims.path or ""
    is_listing = (
        _HOME_PATH.fullmatch(path) or _LISTING_PATH.search(path) or claims.types & _LISTING_TYPES
    )
    return bool(is_listing) and not _reads_as_story(page)


def _reads_as_story(page: Page) -> bool:
    """Whether a headline stands over a run of paragraphs that take it up, and sell nothing."""
    story = page.paragraphs
    has_run = any(
        third.index == first.index + 2 and third.holder is first.holder
        for first, third in zip(story, story[2:], strict=False)
    )
    opening = [own_words(block.text) for block in story[:8]]
    addressing = [words for words in opening if page.phrases.find("reader", words)]
    return has_run and page.title_agreement >= 0.5 and 2 * len(addressing) < len(opening)


def _is_front_by_shape(page: Page) -> bool:
    blocks, body = page.layout.blocks, page.body.blocks[:_SAMPLE_BLOCKS]
    is_brief = sum(block.size for block in body) < _MAX_TEASER_SIZE * len(body)
    if page.claims.is_article and not is_brief:
        return False
    if sum(is_teaser(block, blocks) for block in body) >= max(2, 0.7 * len(body)):
        return True
    if page.has_subject:
        return False
    headed = [block for block in body if _stands_under_heading(block, page)]
    if len({box for block in headed for box in block.box.lineage() if box.tag == "article"}) >= 3:
        return True
    if page.claims.is_article:
        return False
    if len(body) <= 2:
        return lists_stories(blocks)
    span = [block for block in page.span if block.index <= body[-1].index]
    links = sum(block.link_share > 0.9 for block in span[2:])
    is_itemised = len(headed) >= max(3, 0.7 * len(body))
    headings = sum(block.box.tag in HEADINGS for block in span)
    is_linked = headings >= max(3, len(body) / 3) and links >= len(headed) - 1 >= 2
    return is_brief and (is_itemised or is_linked or _are_unrelated_cards(body))


def _are_unrelated_cards(body: list[Block]) -> bool:
    """Whether each paragraph has a box to itself, and no subject runs through them."""
    if len({block.box.parent for block in body}) < len(body):
        return False
    uses = Counter(stem for block in body for stem in stems_of(block.text) if len(stem) != 4)
    return all(count == 1 for count in uses.values())


def _stands_under_heading(block: Block, page: Page) -> bool:
    """Whether a heading or link of its own is above the block, with at most a label between."""
    for above in reversed(page.layout.blocks[max(block.index - 2, 0) : block.index]):
        heads_card = above.index == block.holder.start and _is_title_like(above)
        if above.box.tag in HEADINGS or above.link_share > 0.9 or heads_card:
            return True
        if above.is_prose:
            break
    return False


def _is_title_like(block: Block) -> bool:
    return not block.is_prose and block.size >= _LEAST_TITLE_SIZE
