"""Telling a story's own paragraphs from the captions, promotions and notes set among them."""

import re
from collections.abc import Iterator

from tldrbot.articles.extraction.body.finder import Body
from tldrbot.articles.extraction.parsing.layout import HEADINGS, Block
from tldrbot.articles.extraction.phrases import Phrases, own_words
from tldrbot.articles.extraction.prose import letters_of, unquoted
from tldrbot.text import ends_sentence, fold

# Promotions are short. A longer paragraph with such a phrase is story, more often than not.
_MAX_PROMOTION_SIZE = 600
_MAX_APPEAL_SIZE = 350
_MAX_CAPTION_SIZE = 300
_MAX_HEADING_SIZE = 120
_MAX_PULL_QUOTE_SIZE = 300
# A paragraph is compared with this many on each side, which keeps the search linear.
_PULL_QUOTE_REACH = 15
# An arrow to another page, the signature of a social post, or a template that was never filled.
_OPENING_SIGN = re.compile(r"[→►▶👉➡>]|[—–-] .{1,40}\(@\w+\)|\[[a-z_]+ \w+=|\{\{")
_AGENCY_CREDIT = re.compile(
    r"(?:[(/|.] ?(?:Getty Images|Shutterstock|iStock|Unsplash|Alamy)|via Getty Images"
    r"|/(?:AFP|AP|Reuters|REUTERS|EPA|dpa)|pic\.twitter\.com/\w+"
    r"|[.(] ?(?:REUTERS|AFP|AP Photo|EPA)/[\w .,'-]{3,28})\W{0,2}$"
)
_CONTENTS_LEADER = re.compile(r"\.(?: ?\.){7} ?\d")
_CLOSING_CREDIT = re.compile(r"\([^()/]{2,40}/[^()]{2,40}\)\.?$")
_NAME = r"[A-ZÀ-Þ][\w.'’-]+"
_BYLINE = re.compile(
    rf"(?:By|BY|Von|Par|Por|Di|Door|Av|Af) {_NAME} {_NAME}"
    rf"(?:,? (?:{_NAME}|and|und|et|y|e|&|for|in|\d\w*|[|•·–-])){{0,14}}(?:, [\w ]{{0,40}}"
    r"(?:reporter|correspondent|editor|writer)[\w ]{0,30})?\.?$"
)
_DATED_BYLINE = re.compile(rf"By {_NAME} {_NAME}.{{0,60}}\b(?:Published|Updated|Posted)\b")
_OPENING_NAME = re.compile(rf"(?:{_NAME} ){{2,4}}")
_MAIL_ADDRESS = re.compile(r"\w@[\w-]+\.\w")
_SPEECH_DASHES = ("- ", "– ", "— ")
_SPEECH_OPENERS = (*_SPEECH_DASHES, *"\"'“”„‘«»「")


def without_furniture(body: Body, blocks: list[Block], title: str, phrases: Phrases) -> list[Block]:
    """The blocks of the body that are the story's own prose, each once."""
    story = list(_outside_endings(body, blocks, phrases))
    words = {block: own_words(block.text) for block in story if block.size <= _MAX_PROMOTION_SIZE}
    addressing = {block for block in words if phrases.find("reader", words[block])}
    plain_size = sum(block.size for block in story if block.aside_share < 0.9)
    is_plainly_set = 2 * plain_size > sum(block.size for block in story)
    kept = [
        block
        for block in story
        if not (is_plainly_set and block.aside_share >= 0.9 and not _cites(block, phrases))
        and not _is_caption(block, phrases)
        and not _is_heading(block)
        and not _is_note(block, phrases)
        and not _is_promotion(words.get(block, ""), phrases, is_addressing=block in addressing)
    ]
    kept = _without_closing_teasers(_without_appeals(kept, addressing, phrases), blocks)
    return _without_repeats(_without_edge_notes(kept, phrases), title)


def _without_edge_notes(story: list[Block], phrases: Phrases) -> list[Block]:
    """Above and below a story, a site writes about the piece itself and about its writer."""
    if len(story) <= 3:
        return story
    notes = {block for block in (story[0], *story[-2:]) if _is_about_the_piece(block, phrases)}
    name = _OPENING_NAME.match(story[-1].text)
    if name and phrases.find("biography", fold(story[-1].text[name.end() :][:80])):
        notes.add(story[-1])
    return [block for block in story if block not in notes]


def _is_about_the_piece(block: Block, phrases: Phrases) -> bool:
    if block.size > _MAX_APPEAL_SIZE:
        return False
    words = own_words(block.text)
    is_note = phrases.find("piece", words) or _MAIL_ADDRESS.search(words)
    return bool(is_note) and not phrases.find("reporting", words)


def _without_closing_teasers(story: list[Block], blocks: list[Block]) -> list[Block]:
    """Drop a closing run of linked titles and blurbs. A list article links its headings instead."""
    end = len(story)
    while end > 3:
        above = blocks[story[end - 1].index - 1]
        if above.link_share < 0.9 or above.box.tag in HEADINGS:
            break
        end -= 1
    return story[:end] if len(story) - end >= 2 else story


def _outside_endings(body: Body, blocks: list[Block], phrases: Phrases) -> Iterator[Block]:
    """Leave out what stands under a heading such as `Related` or `Comments`."""
    members = set(body.blocks)
    total = sum(block.size for block in body.blocks)
    passed = 0
    heading: Block | None = None
    for block in blocks[body.blocks[0].index : body.blocks[-1].index + 1]:
        if (
            block.size < 45
            and not block.text.endswith(".")
            and phrases.find("ending", fold(block.text))
        ):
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
    return is_late and not heads_links


def _is_caption(block: Block, phrases: Phrases) -> bool:
    if not block.follows_picture or block.size > _MAX_CAPTION_SIZE:
        return False
    is_set_apart = block.box.tag == "center" or not ends_sentence(block.text)
    return is_set_apart or bool(
        _CLOSING_CREDIT.search(block.text) or phrases.find("caption", fold(block.text))
    )


def _is_heading(block: Block) -> bool:
    return (
        block.is_bold and block.size <= _MAX_HEADING_SIZE and not block.text.endswith((".", "。"))
    )


def _is_note(block: Block, phrases: Phrases) -> bool:
    """Whether the block is a byline, a credit, or a note under a label such as `Correction:`."""
    opening, ending = block.text[:60], block.text[-120:]
    if _CONTENTS_LEADER.search(block.text):
        return True
    if phrases.find("label", fold(opening)) or phrases.find("byline", fold(opening)):
        return True
    return block.size <= _MAX_PROMOTION_SIZE and bool(
        "©" in block.text
        or _OPENING_SIGN.match(opening)
        or _BYLINE.match(block.text)
        or _DATED_BYLINE.match(block.text)
        or _AGENCY_CREDIT.search(ending[-40:])
        or phrases.find("credit", fold(ending))
    )


def _is_promotion(words: str, phrases: Phrases, *, is_addressing: bool) -> bool:
    """Whether the site speaks of itself here: its offers, its corrections or its cookies."""
    if words.startswith(_SPEECH_DASHES):
        return False
    if phrases.find("correction", words):
        return True
    keys = ("promotion", "promotion_topic", "consent") if is_addressing else ("promotion",)
    return any(phrases.find(key, words) for key in keys) and not phrases.find("reporting", words)


def _cites(block: Block, phrases: Phrases) -> bool:
    """Whether the block quotes someone, which some sites do in italics."""
    return block.text.startswith(_SPEECH_OPENERS) or bool(
        phrases.find("reporting", fold(block.text)) and unquoted(block.text) != block.text
    )


def _without_appeals(blocks: list[Block], addressing: set[Block], phrases: Phrases) -> list[Block]:
    """A report never turns to its reader: what does, at its end or by a link, is the site's."""
    appeals = {
        block
        for block in addressing.intersection(blocks)
        if not block.text.startswith(_SPEECH_OPENERS)
        and not phrases.find("reporting", fold(block.text))
    }
    end = len(blocks)
    while end and blocks[end - 1] in appeals and blocks[end - 1].size <= _MAX_APPEAL_SIZE:
        end -= 1
    story = blocks[:end]
    if len(story) < 3 or 4 * len(appeals.intersection(story)) > len(story):
        return blocks
    linked = {block for block in appeals if block.link_share > 0.15 and block.size < 250}
    return [block for block in story if block is story[0] or block not in linked]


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
