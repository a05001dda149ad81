"""Stubs: the opening of a story whose rest is kept for those who pay or register."""

import re
from itertools import accumulate, islice

from tldrbot.articles.extraction.page import Page
from tldrbot.articles.extraction.parsing.layout import Block, total_size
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
_REACH = 8
_MOST_STUB_BLOCKS = 60
_MAX_GATE_SIZE = 500
_LEAST_FILLER_SIZE = 120
_LOCKED_NAME = re.compile("paywall|regwall|(?<![a-z])locked|subscriber.?only", re.IGNORECASE)


def check_paywall(page: Page) -> Skip | None:
    """Refuse a story that the page shows only in part."""
    if _has_gate(page):
        return Skip("paywall", "the page asks its visitor to pay or sign in to read on")
    if page.paragraphs and _is_scrambled(page):
        return Skip("paywall", "the text is scrambled after its opening")
    if page.paragraphs and page.size < _LONG_STUB_SIZE and _lacks_its_rest(page):
        return Skip("paywall", "the page shows only the opening of the story")
    return None


def _is_scrambled(page: Page) -> bool:
    """Some sites fill the space of the locked part with jumbled letters, or with mock Latin."""
    first, *rest = page.paragraphs
    length = max(2 * _LEAST_FILLER_SIZE, min(page.size // 5, _MAX_GATE_SIZE))
    endings = [" ".join(block.text for block in rest)[-length:]]
    if page.size < _STUB_SIZE:
        # Jumbled punctuation, or a box of its own, keeps the filler out of the paragraphs.
        endings += [b.text for b in (*rest[-1:], *_after(page)) if b.text.count(" ") > 10][:2]
    # Naming a language is slow, and is needless for text that uses the opening's words.
    known = {word for word in f"{page.title} {first.text}".split() if len(word) > 2}
    strange = (text for text in endings if len(known.intersection(text.split())) < 4)
    is_filled = any(len(text) > _LEAST_FILLER_SIZE and _is_filler(text) for text in strange)
    return is_filled and not _is_filler(first.text)


def _is_filler(text: str) -> bool:
    return detect_language([text]) in (NO_LANGUAGE, "la")


def _after(page: Page) -> list[Block]:
    return page.blocks[page.paragraphs[-1].index + 1 :][: _REACH // 2]


def _has_gate(page: Page) -> bool:
    """Whether a call to pay in order to read on is above the story, in it or right after it."""
    first, members = page.body[0].index, set(page.body)
    if page.headline and 0 < first - page.headline.index <= _REACH:
        first = page.headline.index + 1
    sizes = zip(page.paragraphs, accumulate(block.size for block in page.paragraphs), strict=True)
    ends = (block.index for block, shown in sizes if shown >= _LONG_STUB_SIZE)
    last = min(next(ends, page.body[-1].index + _REACH), first + _MOST_STUB_BLOCKS)
    for block in page.blocks[first : last + 1]:
        is_member = block in members
        # Outside the text, a gate counts if little is shown, or the rest is named as locked.
        is_locked = page.claims.is_locked and block.index > page.body[0].index
        is_short = page.size < (_LONG_STUB_SIZE if is_locked else _STUB_SIZE)
        bars_rest = block.index < page.body[-1].index and _is_named_locked(page.body[-1])
        if (is_member or is_short or bars_rest) and _is_gate(block, page, is_member=is_member):
            return True
    return False


def _is_named_locked(block: Block) -> bool:
    return any(_LOCKED_NAME.search(box.first_class) for box in islice(block.box.lineage(), 4))


def _is_gate(block: Block, page: Page, *, is_member: bool) -> bool:
    if block.size > _MAX_GATE_SIZE:
        return False
    find, words = page.phrases.find, own_words(block.text)
    match = find("gate", words)
    # A guide may say `keep reading` and name a free trial, and then carry on at length.
    if not match and (page.size < 2 * _LONG_STUB_SIZE or page.claims.is_locked):
        match = find("read_on", words)
        offer = (
            other.text[:_MAX_GATE_SIZE] for other in page.blocks[block.index : block.index + 3]
        )
        match = match if match and find("pay", own_words(" ".join(offer))) else None
    if not match or find("reporting", words):
        return False
    # A story about paywalls has such words deep in a sentence about other people.
    return not is_member or match.start() < 30 or bool(find("reader", words))


def _lacks_its_rest(page: Page) -> bool:
    """Whether there are signs that the text is only an opening. Only an ellipsis counts alone."""
    last, is_short = page.paragraphs[-1], page.size < _STUB_SIZE
    offer = _offer(page) if is_short else []
    story = [block for block in page.paragraphs if block not in offer]
    signs = (
        page.claims.is_locked,
        bool(offer),
        any(map(_is_named_locked, set(offer) - set(page.paragraphs))),
        sum(page.layout.hidden_sizes[last.index + n] for n in range(1, 5)) > page.size / 2,
        page.claims.full_size > 2 * page.size + 500,
        is_cut_off(last.text) or not ends_sentence(last.text),
        total_size(story) < _OPENING_SIZE or (len(story) <= 3 and is_short),
    )
    return (is_short and is_cut_off(last.text)) or (any(signs[:2]) and sum(signs) >= 2)


def _offer(page: Page) -> list[Block]:
    """The blocks at the story's end that sell access, if they mention payment twice."""
    find, offer, mentions = page.phrases.find, [], 0
    for block in page.paragraphs[-2:] + _after(page):
        words = own_words(block.text[:_MAX_GATE_SIZE])
        # A report of prices may say `you` too, but neither opens with it nor speaks for the site.
        is_direct = ((you := find("reader", words)) and you.start() == 0) or find("site", words)
        is_report = block in page.paragraphs and block.is_prose and block.size >= 40
        if find("reporting", words) or find("newsletter", words) or (is_report and not is_direct):
            continue
        if first := find("pay", words):
            offer.append(block)
            mentions += 1 + bool(_is_named_locked(block) or find("pay", words[first.end() :]))
    return offer if mentions >= 2 else []
