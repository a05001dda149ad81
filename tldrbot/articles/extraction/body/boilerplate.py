"""Telling a story's own paragraphs from the captions, promotions and notes set among them."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import takewhile

from tldrbot.articles.extraction.body.teasers import is_teaser
from tldrbot.articles.extraction.parsing.layout import HEADINGS, Block
from tldrbot.articles.extraction.phrases import Phrases, own_words
from tldrbot.articles.extraction.prose import letters_of, unquoted
from tldrbot.text import ends_sentence, fold

# Promotions are short. A longer paragraph with such a phrase is story, more often than not.
_MAX_PROMOTION_SIZE = 600
_MAX_APPEAL_SIZE = 350
_MAX_POINTER_SIZE = 200
_MOST_APPEALS = 2
_SMALL_BOX_BLOCKS = 3
_MAX_CAPTION_SIZE = 300
_MAX_HEADING_SIZE = 120
_MAX_PULL_QUOTE_SIZE = 300
# A paragraph is compared with this many on each side, which keeps the search linear.
_PULL_QUOTE_REACH = 15
_ARROWS = tuple("→►▶👉➡>")
# The signature of a social post, or a template that was never filled.
_OPENING_SIGN = re.compile(r"[—–-] .{1,40}\(@\w+\)|\[[a-z_]+ \w+=|\{\{")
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


def boilerplate_among(
    story: list[Block], blocks: list[Block], title: str, phrases: Phrases
) -> dict[Block, str]:
    """The blocks of the story that are not its own prose, each with a word for what it is."""
    kinds = {block: kind for block in story if (kind := _kind_of(block, blocks, phrases))}
    for kind, find in (
        ("teaser", lambda rest: _teasers(rest, blocks)),
        ("ending", lambda rest: _under_endings(rest, blocks, phrases)),
        ("insert", lambda rest: _inserts(rest)),
        ("caption", lambda rest: _boxed_captions(rest)),
        ("boxed", lambda rest: _boxed(rest)),
        ("italic", lambda rest: _italic_notes(rest, phrases)),
        ("appeal", lambda rest: _appeals(rest, phrases)),
        ("closing teaser", lambda rest: _closing_teasers(rest, blocks)),
        ("edge", lambda rest: _edge_notes(rest, phrases)),
        ("repeat", lambda rest: _repeats(rest, title)),
    ):
        kinds |= dict.fromkeys(find([block for block in story if block not in kinds]), kind)
    return kinds


def _kind_of(block: Block, blocks: list[Block], phrases: Phrases) -> str | None:
    if _is_caption(block, phrases):
        return "caption"
    if _is_heading(block):
        return "heading"
    if _is_note(block, phrases):
        return "note"
    if block.size <= _MAX_PROMOTION_SIZE and _is_promotion(own_words(block.text), phrases):
        return "promotion"
    return None


def _teasers(story: list[Block], blocks: list[Block]) -> list[Block]:
    """Where they are many, they are the entries of a list article."""
    teasers = [block for block in story if is_teaser(block, blocks)]
    is_list = 3 * sum(block.size for block in teasers) > sum(block.size for block in story)
    return [] if is_list else [block for block in teasers if block.size <= _MAX_CAPTION_SIZE]


def _inserts(story: list[Block]) -> list[Block]:
    """Key points above the story, and the tables and code in it."""
    tags = Counter(block.box.tag for block in story)
    first = next((block.index for block in story if block.box.tag == "p"), 0)
    return [
        block
        for block in story
        if (block.box.tag == "li" and block.index < first)
        or (block.box.tag in ("td", "th", "pre") and 2 * tags[block.box.tag] < len(story))
    ]


def _boxed_captions(story: list[Block]) -> list[Block]:
    """Short texts that share a small box with a picture, where few paragraphs do."""

    def is_pictured(block: Block) -> bool:
        boxes = takewhile(lambda box: box.end - box.start <= _SMALL_BOX_BLOCKS, block.box.lineage())
        return any(box.pictures for box in boxes if box is not block.box or box.tag != "p")

    pictured = [
        b for b in story if b.size <= _MAX_CAPTION_SIZE and b.follows_picture and is_pictured(b)
    ]
    return pictured if 3 * sum(b.size for b in pictured) < sum(b.size for b in story) else []


def _boxed(story: list[Block]) -> list[Block]:
    """Short texts that have a box and a style to themselves, in a story that is set otherwise."""
    holders = Counter(block.holder for block in story)
    styles = Counter(block.style for block in story)
    if max(holders.values(), default=0) < 3:
        return []
    first_shared = next(block.index for block in story if holders[block.holder] > 1)
    return [
        block
        for block in story
        if block.index > first_shared
        and holders[block.holder] == 1
        and (styles[block.style] == 1 or block is story[-1])
        and block.holder.end - block.holder.start <= _SMALL_BOX_BLOCKS
        and block.size <= _MAX_CAPTION_SIZE
        and block.box.tag != "li"
    ]


def _italic_notes(story: list[Block], phrases: Phrases) -> list[Block]:
    italic = [block for block in story if block.aside_share >= 0.9]
    if 2 * sum(block.size for block in italic) >= sum(block.size for block in story):
        return []
    last_plain = max(block.index for block in story if block.aside_share < 0.9)
    return [
        block
        for block in italic
        if (block.index > last_plain or (block.follows_picture and block.size <= _MAX_CAPTION_SIZE))
        and not _cites(block, phrases)
    ]


def _edge_notes(story: list[Block], phrases: Phrases) -> list[Block]:
    """First and last paragraphs that are about the article itself, or about its writer."""
    if len(story) <= 3:
        return []
    notes = [block for block in (story[0], *story[-2:]) if _is_about_the_piece(block, phrases)]
    name = _OPENING_NAME.match(story[-1].text)
    if name and phrases.find("biography", fold(story[-1].text[name.end() :][:80])):
        notes.append(story[-1])
    return notes


def _is_about_the_piece(block: Block, phrases: Phrases) -> bool:
    if block.size > _MAX_APPEAL_SIZE:
        return False
    words = own_words(block.text)
    is_note = phrases.find("piece", words) or _MAIL_ADDRESS.search(words)
    return bool(is_note) and not phrases.find("reporting", words)


def _closing_teasers(story: list[Block], blocks: list[Block]) -> list[Block]:
    """A closing run of linked titles and blurbs. A list article links its headings instead."""
    end = len(story)
    while end > 3:
        above = blocks[story[end - 1].index - 1]
        if above.link_share < 0.9 or above.box.tag in HEADINGS:
            break
        end -= 1
    return story[end:] if len(story) - end >= 2 else []


def _under_endings(story: list[Block], blocks: list[Block], phrases: Phrases) -> Iterator[Block]:
    """What stands under a heading such as `Related` or `Comments`."""
    members = set(story)
    total = sum(block.size for block in story)
    passed = 0
    heading: Block | None = None
    for block in blocks[story[0].index : story[-1].index + 1] if story else ():
        if phrases.find("legal", fold(block.text[:_MAX_HEADING_SIZE])) and passed:
            yield from (other for other in story if other.index >= block.index)
            return
        if (
            block.size < 45
            and not block.text.endswith(".")
            and phrases.find("ending", fold(block.text))
        ):
            heading = block
        elif block in members:
            if heading and _is_under(block, heading, blocks, is_late=2 * passed > total):
                yield block
            else:
                heading = None
                passed += block.size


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
        or (block.link_share and opening.startswith(_ARROWS))
        or _BYLINE.match(block.text)
        or _DATED_BYLINE.match(block.text)
        or _AGENCY_CREDIT.search(ending[-40:])
        or phrases.find("credit", fold(ending))
    )


def _is_promotion(words: str, phrases: Phrases) -> bool:
    """Whether the site speaks of itself here: its offers, its corrections or its cookies."""
    if words.startswith(_SPEECH_DASHES):
        return False
    if phrases.find("correction", words):
        return True
    is_addressing = phrases.find("reader", words)
    keys = ("promotion", "promotion_topic", "consent") if is_addressing else ("promotion",)
    # A paragraph of story may close with a pointer to another page.
    opening = words if len(words) <= _MAX_POINTER_SIZE else words[: len(words) // 2]
    return any(phrases.find(key, opening) for key in keys) and not phrases.find("reporting", words)


def _cites(block: Block, phrases: Phrases) -> bool:
    """Whether the block quotes someone, which some sites do in italics."""
    return block.text.startswith(_SPEECH_OPENERS) or bool(
        phrases.find("reporting", fold(block.text)) and unquoted(block.text) != block.text
    )


def _appeals(blocks: list[Block], phrases: Phrases) -> list[Block]:
    """Closing lines that address the reader, in a story that otherwise does not."""
    appeals = {
        block
        for block in blocks
        if block.size <= _MAX_PROMOTION_SIZE
        and phrases.find("reader", own_words(block.text))
        and not block.text.startswith(_SPEECH_OPENERS)
        and not phrases.find("reporting", fold(block.text))
    }
    end = len(blocks)
    while (
        end > max(len(blocks) - _MOST_APPEALS, 0)
        and blocks[end - 1] in appeals
        and blocks[end - 1].size <= _MAX_APPEAL_SIZE
    ):
        end -= 1
    story = blocks[:end]
    if len(story) < 3 or 10 * len(appeals.intersection(story)) > len(story):
        return []
    return blocks[end:]


def _repeats(blocks: list[Block], title: str) -> Iterator[Block]:
    """Second copies of a paragraph, and pull quotes that repeat part of one."""
    keys = [letters_of(block.text) for block in blocks]
    seen = {letters_of(title)} if len(blocks) > 1 else set()
    for position, (block, key) in enumerate(zip(blocks, keys, strict=True)):
        nearby = keys[max(position - _PULL_QUOTE_REACH, 0) : position + _PULL_QUOTE_REACH]
        is_excerpt = 25 < block.size <= _MAX_PULL_QUOTE_SIZE and any(
            key in other and key != other for other in nearby
        )
        if key in seen or is_excerpt:
            yield block
        seen.add(key)
