"""Telling a story's own paragraphs from the captions, promotions and notes set among them."""

import re
from collections.abc import Iterator

from tldrbot.articles.pages.body import Body
from tldrbot.articles.pages.layout import Block
from tldrbot.articles.pages.phrases import Phrases, fold, own_words
from tldrbot.articles.pages.prose import ends_sentence, letters_of

# Promotions are short. A longer paragraph with such a phrase is story, more often than not.
_MAX_PROMOTION_SIZE = 600
_MAX_CAPTION_SIZE = 300
_MAX_PULL_QUOTE_SIZE = 300
# A paragraph is compared with this many on each side, which keeps the search linear.
_PULL_QUOTE_REACH = 15
_SIGNS = re.compile(
    r"©|pic\.twitter\.com|\(@\w+\)|^[→►▶👉➡»>]{1,3} |^\[/?\w+[ \]].*\]$"
    r"|(?:Getty Images|Shutterstock|iStock|Unsplash|Alamy|/(?:AFP|AP|Reuters|REUTERS|EPA|dpa))\W{0,2}$"
)
_NAME = r"[A-ZÀ-Þ][\w.'’-]+"
_BYLINE = re.compile(
    rf"(?:By|BY|Von|Par|Por|Di|Door|Av|Af) {_NAME} {_NAME}"
    rf"(?:,? (?:{_NAME}|and|und|et|y|e|&|for|in|\d\w*|[|•·–-])){{0,14}}(?:, [\w ]{{0,40}}"
    r"(?:reporter|correspondent|editor|writer)[\w ]{0,30})?\.?$"
)
_SPEECH_DASH = ("- ", "– ", "— ")


def without_furniture(body: Body, blocks: list[Block], title: str, phrases: Phrases) -> list[Block]:
    """The blocks of the body that are the story's own prose, each once."""
    story = list(_outside_endings(body, blocks, phrases))
    plain_size = sum(block.size for block in story if block.aside_share < 0.9)
    is_plainly_set = 2 * plain_size > sum(block.size for block in story)
    kept = [
        block
        for block in story
        if not (is_plainly_set and block.aside_share >= 0.9)
        and not _is_caption(block)
        and not _is_furniture_text(block, phrases)
    ]
    return _without_repeats(kept, title)


def _outside_endings(body: Body, blocks: list[Block], phrases: Phrases) -> Iterator[Block]:
    """Leave out what stands under a heading such as `Related` or `Comments`."""
    members = set(body.blocks)
    total = sum(block.size for block in body.blocks)
    passed = 0
    heading: Block | None = None
    for block in blocks[body.blocks[0].index : body.blocks[-1].index + 1]:
        if block.size < 45 and phrases.find("ending", fold(block.text)):
            heading = block
        elif block in members:
            if heading and _is_under(block, heading, blocks, is_late=2 * passed > total):
                continue
            heading = None
            passed += block.size
            yield block


def _is_under(block: Block, heading: Block, blocks: list[Block], *, is_late: bool) -> bool:
    """Whether the heading governs the block. In mid-story it heads only a link or a list."""
    holder = heading.box.parent
    if holder is None or block.index >= holder.end or heading.link_share > 0.5:
        return False
    if block.box.tag == "li" or block.opens_with_link or holder.start == heading.index:
        return True
    heads_links = blocks[heading.index + 1].link_share > 0.5
    return heading.box.tag != "p" and is_late and not heads_links


def _is_caption(block: Block) -> bool:
    if not block.follows_picture or block.size > _MAX_CAPTION_SIZE:
        return False
    return block.box.tag == "center" or not ends_sentence(block.text)


def _is_furniture_text(block: Block, phrases: Phrases) -> bool:
    text = fold(block.text)
    if phrases.find("label", text[:60]) or phrases.find("byline", text[:60]):
        return True
    if block.size > _MAX_PROMOTION_SIZE:
        return False
    if (
        _SIGNS.search(block.text)
        or _BYLINE.match(block.text)
        or phrases.find("credit", text[-120:])
    ):
        return True
    words = own_words(block.text)
    if phrases.find("correction", words):
        return True
    is_promotion = phrases.find("promotion", words) or (
        phrases.find("reader", words)
        and (phrases.find("promotion_topic", words) or phrases.find("consent", words))
    )
    is_speech = block.text.startswith(_SPEECH_DASH)
    return bool(is_promotion) and not is_speech and not phrases.find("reporting", words)


def _without_repeats(blocks: list[Block], title: str) -> list[Block]:
    """Drop a second copy of a paragraph, and a pull quote that repeats part of one."""
    keys = [letters_of(block.text) for block in blocks]
    seen = {letters_of(title)} if len(blocks) > 1 else set()
    kept = []
    for position, (block, key) in enumerate(zip(blocks, keys, strict=True)):
        nearby = keys[max(position - _PULL_QUOTE_REACH, 0) : position + _PULL_QUOTE_REACH]
        is_excerpt = 25 < block.size <= _MAX_PULL_QUOTE_SIZE and any(
            key in other and key != other for other in nearby
        )
        if key not in seen and not is_excerpt:
            kept.append(block)
        seen.add(key)
    return kept
