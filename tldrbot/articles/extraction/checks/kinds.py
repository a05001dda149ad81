"""Front pages, shops and threads: by signs that settle it, and by a fitted model."""

import json
from collections import Counter
from functools import cache
from importlib.resources import files
from math import exp

from tldrbot.articles.extraction.body.boilerplate import is_teaser
from tldrbot.articles.extraction.checks.signs import address_signs, declared_signs, shape_signs
from tldrbot.articles.extraction.page import Page
from tldrbot.articles.extraction.parsing.layout import Block, total_size
from tldrbot.articles.extraction.phrases import own_words
from tldrbot.articles.extraction.prose import stems_of
from tldrbot.errors import Skip
from tldrbot.text import fold

_DETAILS = {
    "discussion": "the page is a thread of readers' posts",
    "listing": "the page offers a product or a job",
    "front-page": "the page lists stories or presents a site",
}
KINDS = ("article", *_DETAILS)
# Chosen by cross-validation over the training sites, to lose few articles.
_LEAST_CHANCE = 0.23
# The model knows only real pages, which nearly all have this many blocks and links.
_LEAST_SITE_BLOCKS = 45
_MAX_TEASER_SIZE = 400
_MAX_PITCH_SIZE = 3000


def refusal(kind: str) -> Skip:
    return Skip(kind, _DETAILS[kind])


def check_model(page: Page) -> Skip | None:
    """Refuse what the model, which `training/pages.py` fits, finds unlikely to be an article."""
    if len(page.blocks) + page.layout.menu_links < _LEAST_SITE_BLOCKS:
        return None
    signs = declared_signs(page) | address_signs(page) | shape_signs(page)
    scores = {k: sum(row[n] * v for n, v in signs.items()) for k, row in _weights().items()}
    odds = {kind: exp(score - max(scores.values())) for kind, score in scores.items()}
    is_article = odds["article"] >= _LEAST_CHANCE * sum(odds.values())
    return None if is_article else refusal(max(_DETAILS, key=odds.__getitem__))


@cache
def _weights() -> dict[str, dict[str, float]]:
    file = files("tldrbot.articles.extraction") / "data/kinds.json"
    return dict(json.loads(file.read_bytes()))


def check_plain_signs(page: Page) -> Skip | None:
    """Refuse a page that says what it is, or is plainly made of teasers."""
    claims = page.claims
    if claims.types & {"discussionforumposting", "qapage"} or page.role == "comments":
        return refusal("discussion")
    if _has_front_address(page) or _is_made_of_cards(page):
        return refusal("front-page")
    if claims.is_article or claims.types & {"review", "og:article"}:
        return None
    nearby = page.blocks[page.span[0].index : page.span[-1].index + 4]
    buttons = (fold(block.text) for block in nearby if block.box.tag == "button")
    sells = page.size < _MAX_PITCH_SIZE and any(page.phrases.find("shop", b) for b in buttons)
    is_offer = claims.types & {"product", "og:product", "jobposting", "realestatelisting"}
    return refusal("listing") if sells or is_offer else None


def lists_stories(blocks: list[Block]) -> bool:
    """Whether there are several teasers, or links long enough to be headlines."""
    headlines = sum(block.link_share > 0.4 and block.size > 25 for block in blocks)
    return headlines >= 4 or sum(b.is_prose and is_teaser(b, blocks) for b in blocks) >= 3


def _has_front_address(page: Page) -> bool:
    """Whether it is a home page or an index, with no report under its headline."""
    signs = address_signs(page)
    if page.claims.is_article or not (signs["path home"] or signs["path index"]):
        return False
    opening = [own_words(block.text) for block in page.paragraphs[:8]]
    addressing = [words for words in opening if page.phrases.find("reader", words)]
    return page.title_agreement < 0.5 or len(opening) < 3 or 2 * len(addressing) >= len(opening)


def _is_made_of_cards(page: Page) -> bool:
    blocks, body = page.blocks, page.body[:20]
    if total_size(body) >= _MAX_TEASER_SIZE * len(body):
        return False
    if sum(is_teaser(block, blocks) for block in body) >= max(2, 0.7 * len(body)):
        return True
    if page.has_subject or page.claims.is_article or page.is_labelled("round_up"):
        return False
    titles = [block for block in blocks if block.is_heading and block.is_link]
    posts = {box for b in titles if (box := b.box.parent) and box.tag == "article"}
    if len(posts) >= 3 and not posts.isdisjoint(body[0].box.lineage()):
        return True
    if len(body) <= 2:
        return lists_stories(blocks)
    headed = sum(blocks[block.index - 1].is_heading for block in body)
    links = sum(block.is_link for block in blocks[body[0].index : body[-1].index])
    uses = Counter(stem for block in body for stem in stems_of(block.text) if len(stem) != 4)
    are_unrelated = len({b.box.parent for b in body}) == len(body) and len(uses) == uses.total()
    return headed >= max(3, 0.7 * len(body)) or links >= headed - 1 >= 2 or are_unrelated
