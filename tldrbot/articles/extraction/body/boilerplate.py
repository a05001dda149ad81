"""Telling a story's own paragraphs from the captions, promotions and notes set among them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import takewhile

from tldrbot.articles.extraction.parsing.layout import Block, total_size
from tldrbot.articles.extraction.phrases import Phrases, own_words
from tldrbot.articles.extraction.prose import letters_of, unquoted
from tldrbot.text import ends_sentence, fold

# Boilerplate is short. A longer paragraph that looks like it is story, more often than not.
_LONG_SIZE = 600
_SHORT_SIZE = 300
_OFFER_SIZE = 200
_LINE_SIZE = 120
_SMALL_BOX_BLOCKS = 3
_MAX_CARD_BLOCKS = 7
# A paragraph is compared with this many on each side, which keeps the search linear.
_PULL_QUOTE_REACH = 15
_OPENING_NAME = re.compile(r"(?:[A-ZÀ-Þ][\w.'’-]+ ){2,4}")
_SPEECH_DASHES = ("- ", "– ", "— ")
_SPEECH_OPENERS = (*_SPEECH_DASHES, *"\"'“”„‘«»「")


def boilerplate_among(
    story: list[Block], blocks: list[Block], title: str, phrases: Phrases
) -> dict[Block, str]:
    """The blocks of the story that are not its own prose, each with a word for what it is."""
    kinds = {block: kind for block in story if (kind := _kind_of(block, phrases))}

    def rest() -> list[Block]:
        return [block for block in story if block not in kinds]

    def mark(kind: str, found: Iterable[Block]) -> None:
        kinds.update(dict.fromkeys(found, kind))

    mark("advert", _few(rest(), (block for block in rest() if is_teaser(block, blocks))))
    mark("caption", _few(rest(), filter(_is_beside_picture, rest())))
    mark("ending", _under_endings(rest(), blocks, phrases))
    mark("insert", _inserts(rest()))
    mark("advert", _closing_teasers(rest(), blocks))
    mark("note", _biography(rest(), phrases))
    mark("repeat", _repeats(rest(), title))
    return kinds


def is_teaser(block: Block, blocks: list[Block]) -> bool:
    """Whether the block is the blurb in a card that opens with a link to another page."""
    for box in takewhile(lambda box: box.end - box.start <= _MAX_CARD_BLOCKS, block.box.lineage()):
        card = blocks[box.start : box.end]
        if sum(b.is_prose and b.is_text for b in card) > 2 or any(b.box.tag == "h1" for b in card):
            break
        if any(
            b.is_link and (b.is_heading or b.size > 18) for b in blocks[box.start : block.index]
        ):
            return True
    if "link" in block.runs[-1].marks and block.link_share < 0.3 and not ends_sentence(block.text):
        return True
    is_item = block.box.tag == "td" or (block.box.tag == "li" and block.holder.tag == "ul")
    title = block.opening_in("link") if is_item else ""
    # A linked name that a sentence goes on from is an entry in the story's own list.
    return title.count(" ") >= 2 and block.text[len(title) :].lstrip()[:1].isupper()


def _kind_of(block: Block, phrases: Phrases) -> str | None:
    """What the block is, if its own words and type give that away."""
    text = block.text
    if "picture" in block.follows and block.size <= _SHORT_SIZE:
        is_set_apart = block.box.tag == "center" or not ends_sentence(text)
        if is_set_apart or _is_aside(block, phrases) or phrases.find("caption", fold(text)):
            return "caption"
    if block.size <= _LINE_SIZE and block.is_all("bold") and not text.endswith((".", "。")):
        return "heading"
    if phrases.find("label", fold(text[:60])) or phrases.find("byline", fold(text[:60])):
        return "note"
    if block.size > _LONG_SIZE:
        return None
    if phrases.find("credit", fold(text[-_LINE_SIZE:])) or phrases.find("agency", text[-40:]):
        return "caption"
    if phrases.find("signature", text) or (block.link_share and text[0] in "→►▶👉➡>"):
        return "note"
    if _is_promotion(own_words(text), phrases):
        # A long one may be story after all, so it must leave a gap.
        return "advert" if block.size <= 2 * _LINE_SIZE else "note"
    return None


def _is_promotion(words: str, phrases: Phrases) -> bool:
    """Whether the site speaks of itself here: its offers, its corrections or its cookies."""
    if words.startswith(_SPEECH_DASHES):
        return False
    is_addressing = len(words) <= _OFFER_SIZE and phrases.find("reader", words)
    keys = ("promotion", "promotion_topic", "consent") if is_addressing else ("promotion",)
    # A paragraph of story may close with a pointer to another page.
    opening = words if len(words) <= _OFFER_SIZE else words[: len(words) // 2]
    is_offer = any(phrases.find(key, opening) for key in keys)
    return bool(phrases.find("correction", words) or (is_offer and not _cites(words, phrases)))


def _cites(text: str, phrases: Phrases) -> bool:
    return text.startswith(_SPEECH_OPENERS) or bool(phrases.find("reporting", fold(text)))


def _is_aside(block: Block, phrases: Phrases) -> bool:
    """Whether the block is in italics or small print, and not because it quotes someone."""
    is_quoting = unquoted(block.text) != block.text or block.text.startswith(_SPEECH_OPENERS)
    return block.is_all("italic") and not (is_quoting and _cites(block.text, phrases))


def _few(story: list[Block], found: Iterable[Block]) -> list[Block]:
    """The short ones of those found, unless they are so many as to be a list article's entries."""
    blocks = list(found)
    is_list = 3 * total_size(blocks) > total_size(story)
    return [] if is_list else [block for block in blocks if block.size <= _SHORT_SIZE]


def _is_beside_picture(block: Block) -> bool:
    boxes = takewhile(lambda box: box.end - box.start <= _SMALL_BOX_BLOCKS, block.box.lineage())
    return "picture" in block.follows and any(box.pictures for box in boxes if box.tag != "p")


def _under_endings(story: list[Block], blocks: list[Block], phrases: Phrases) -> Iterator[Block]:
    """What stands under a heading such as `Related`, or in a press release's legal small print."""
    members, half, passed = set(story), total_size(story) / 2, 0
    end = 0
    for block in blocks[story[0].index : story[-1].index + 1] if story else ():
        opening, holder = fold(block.text[:_LINE_SIZE]), block.box.parent
        if passed and phrases.find("legal", opening):
            end = len(blocks)
        elif block.size < 45 and holder and not block.is_link and phrases.find("ending", opening):
            # In mid-story, or over a link, such a heading governs only a box of its own.
            is_closing = passed > half and not blocks[block.index + 1].link_share
            end = max(end, holder.end if is_closing or holder.start == block.index else 0)
        if block in members and block.index < end:
            yield block
        passed += block.size * (block in members)


def _inserts(story: list[Block]) -> Iterator[Block]:
    """Key points above the story, its tables and code, and short texts in a box of their own."""
    tags, holders = Counter(b.box.tag for b in story), Counter(b.holder for b in story)
    styles = Counter(block.style for block in story)
    first = next((block.index for block in story if block.box.tag == "p"), 0)
    first_shared = next((block.index for block in story if holders[block.holder] > 2), None)
    for block in story:
        tag, box = block.box.tag, block.holder
        is_alone = holders[box] == 1 and box.end - box.start <= _SMALL_BOX_BLOCKS
        is_odd = block.size <= _SHORT_SIZE and (styles[block.style] == 1 or block is story[-1])
        is_boxed = is_alone and is_odd and first_shared is not None and block.index > first_shared
        is_table = tag in ("td", "th", "pre") and 2 * tags[tag] < len(story)
        if block.index < first if tag == "li" else is_boxed or is_table:
            yield block


def _closing_teasers(story: list[Block], blocks: list[Block]) -> list[Block]:
    """Blurbs under linked titles, at the story's foot. A list article links its headings."""

    def is_blurb(block: Block) -> bool:
        return blocks[block.index - 1].is_link and not blocks[block.index - 1].is_heading

    blurbs = list(takewhile(is_blurb, story[:2:-1]))
    return blurbs if len(blurbs) > 1 else []


def _biography(story: list[Block], phrases: Phrases) -> Iterator[Block]:
    """A closing paragraph that opens with the writer's name and trade."""
    name = _OPENING_NAME.match(story[-1].text) if len(story) > 3 else None
    if name and phrases.find("biography", fold(story[-1].text[name.end() :][:80])):
        yield story[-1]


def _repeats(story: list[Block], title: str) -> Iterator[Block]:
    """Second copies of a paragraph, and pull quotes that repeat part of one."""
    keys = [letters_of(block.text) for block in story]
    seen = {letters_of(title)} if len(story) > 1 else set()
    for place, (block, key) in enumerate(zip(story, keys, strict=True)):
        nearby = keys[max(place - _PULL_QUOTE_REACH, 0) : place + _PULL_QUOTE_REACH]
        is_short = 25 < block.size <= _SHORT_SIZE
        if key in seen or (is_short and any(key in other and key != other for other in nearby)):
            yield block
        seen.add(key)
