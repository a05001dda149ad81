"""Stubs: the opening of a story whose rest is kept for those who pay or register."""

import re
from itertools import islice

from tldrbot.articles.extraction.page import Page
from tldrbot.articles.extraction.parsing.layout import Block
from tldrbot.articles.extraction.phrases import own_words
from tldrbot.articles.extraction.prose import is_cut_off
from tldrbot.errors import Skip
from tldrbot.language import NO_LANGUAGE, detect_language
from tldrbot.text import ends_sentence

# Free openings in the benchmark pages run from 200 to 2,800 characters. Whole stories often carry
# a gate that only a script would show, so the longer the text, the more proof is asked.
_OPENING_SIZE = 420
_STUB_SIZE = 1500
_LONG_STUB_SIZE = 3000
_BLOCKS_AFTER = 8
_MOST_STUB_BLOCKS = 60
_MAX_GATE_SIZE = 500
_MAX_LABEL_SIZE = 40
_LEAST_SCRAMBLED_SIZE = 200
_LEAST_FILLER_SIZE = 120
_MOST_OPENING_PARAGRAPHS = 3
_LOCKED_NAME = re.compile("paywall|regwall|(?<![a-z])locked|subscriber.?only", re.IGNORECASE)


def check_paywall(page: Page) -> Skip | None:
    """Refuse a story that the page shows only in part."""
    detail = _scrambling(page) or _gate(page) or _missing_rest(page)
    return Skip("paywall", detail) if detail else None


def _scrambling(page: Page) -> str | None:
    """Some sites fill the space of the locked part with jumbled letters, or with mock Latin."""
    if not page.paragraphs:
        return None
    first, *rest = page.paragraphs
    tail = ""
    for block in reversed(rest):
        tail = f"{block.text} {tail}"
        if len(tail) >= max(_LEAST_SCRAMBLED_SIZE, min(page.size / 5, _STUB_SIZE)):
            break
    # Jumbled punctuation, or a box of its own, keeps the filler out of the paragraphs.
    last = [*rest[-1:], *_after_the_story(page)]
    beyond = [block.text for block in last if block.size > _LEAST_FILLER_SIZE]
    is_filled = len(tail) >= _LEAST_SCRAMBLED_SIZE and _is_filler(tail)
    if not is_filled and page.size < _STUB_SIZE:
        is_filled = any(text.count(" ") > 10 and _is_filler(text) for text in beyond[:2])
    if is_filled and not _is_filler(first.text):
        return "the text is scrambled after its opening"
    return None


def _is_filler(text: str) -> bool:
    return detect_language([text]) in (NO_LANGUAGE, "la")


def _after_the_story(page: Page) -> list[Block]:
    start = page.paragraphs[-1].index + 1
    return page.layout.blocks[start : start + _BLOCKS_AFTER // 2]


def _gate(page: Page) -> str | None:
    """A call to pay in order to read on: above the story, within it or right after it."""
    members = set(page.body.blocks)
    blocks = _near_the_opening(page)
    for position, block in enumerate(blocks):
        is_member = block in members
        following = blocks[position + 1 : position + 3]
        if _bars_the_rest(block, page, is_member=is_member) and (
            _is_gate(block, following, page, is_member=is_member)
        ):
            return "the page asks its visitor to pay or sign in to read on"
    return None


def _bars_the_rest(gate: Block, page: Page, *, is_member: bool) -> bool:
    """Whether the story really stops at the gate, or goes on only in a box that is named locked."""
    rest = [block for block in page.paragraphs if block.index > gate.index]
    shown = page.size - sum(block.size for block in rest)
    if is_member or (rest and _is_named_locked(rest[-1])):
        return shown < _LONG_STUB_SIZE
    return page.size < (_LONG_STUB_SIZE if shown and page.claims.is_locked else _STUB_SIZE)


def _is_named_locked(block: Block) -> bool:
    return any(_LOCKED_NAME.search(box.first_class) for box in islice(block.box.lineage(), 4))


def _near_the_opening(page: Page) -> list[Block]:
    first = page.body.blocks[0].index
    if page.headline.block and 0 < first - page.headline.block.index <= _BLOCKS_AFTER:
        first = page.headline.block.index + 1
    shown = 0
    last = page.body.blocks[-1].index + _BLOCKS_AFTER
    for block in page.paragraphs:
        shown += block.size
        if shown >= _LONG_STUB_SIZE:
            last = block.index
            break
    return page.layout.blocks[first : min(last, first + _MOST_STUB_BLOCKS) + 1]


def _is_gate(block: Block, following: list[Block], page: Page, *, is_member: bool) -> bool:
    if block.size > _MAX_GATE_SIZE:
        return False
    find, words = page.phrases.find, own_words(block.text)
    match = find("gate", words)
    # A guide may say `keep reading` and name a free trial, and then carry on at length.
    is_open = page.size > 2 * _LONG_STUB_SIZE and not page.claims.is_locked
    if not match and not is_open and (match := find("read_on", words)):
        offer = " ".join([words, *(own_words(other.text[:_MAX_GATE_SIZE]) for other in following)])
        match = match if find("pay", offer) else None
    if not match or find("reporting", words):
        return False
    # A story about paywalls has such words deep in a sentence about other people.
    return not is_member or match.start() < 30 or bool(find("reader", words))


def _missing_rest(page: Page) -> str | None:
    """Signs that a short text is only an opening. None is trusted alone but an ellipsis."""
    if not page.paragraphs or page.size >= _LONG_STUB_SIZE:
        return None
    last = page.paragraphs[-1]
    is_short = page.size < _STUB_SIZE
    if is_short and is_cut_off(last.text):
        return "the text breaks off with an ellipsis"
    offer = _offer(page) if is_short else []
    has_offer = bool(offer)
    story = [block for block in page.paragraphs if block not in offer]
    hidden = sum(page.layout.hidden_sizes.get(last.index + n, 0) for n in range(1, 5))
    signs = (
        page.claims.is_locked,
        has_offer,
        any(map(_is_named_locked, set(offer) - set(page.paragraphs))),
        hidden > page.size / 2,
        page.claims.full_size > 2 * page.size + 500,
        is_cut_off(last.text) or not ends_sentence(last.text),
        page.size < _OPENING_SIZE or (len(story) <= _MOST_OPENING_PARAGRAPHS and is_short),
    )
    if (page.claims.is_locked or has_offer) and sum(signs) >= 2:
        return "the page shows only the opening of the story"
    return None


def _offer(page: Page) -> list[Block]:
    """The blocks that sell access at the story's end, or none.

    An offer has two words of payment, and speaks to the reader or is set apart from the story.
    """
    find = page.phrases.find
    closing = [block for block in page.paragraphs[-2:] if _may_be_a_pitch(block, page)]
    offer, mentions = [], 0
    for block in closing + _after_the_story(page):
        words = own_words(block.text[:_MAX_GATE_SIZE])
        # A newsletter is signed up for too, but opens no story.
        if find("reporting", words) or find("newsletter", words):
            continue
        if first := find("pay", words):
            offer.append(block)
            mentions += 1 + bool(_is_named_locked(block) or find("pay", words[first.end() :]))
    return offer if mentions >= 2 else []


def _may_be_a_pitch(paragraph: Block, page: Page) -> bool:
    """A report of prices may say `you` too, but neither opens with it nor speaks for the site."""
    words = own_words(paragraph.text[:_MAX_GATE_SIZE])
    reader = page.phrases.find("reader", words)
    is_direct = (reader and reader.start() == 0) or page.phrases.find("site", words)
    return bool(is_direct) or not paragraph.is_prose or paragraph.size < _MAX_LABEL_SIZE
