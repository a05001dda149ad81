"""Asking trafilatura which of a page's blocks are its main text.

Each block's number is written into the tree and read back from trafilatura's result. So the
choice is trafilatura's, and the wording is the walk's, which knows the inline markup.
"""

import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import cast

from lxml import etree
from lxml.html import HtmlElement

from tldrbot.articles.extraction.parsing.layout import HEADINGS, Block, Box, Layout
from tldrbot.articles.extraction.parsing.markup import Element
from tldrbot.articles.extraction.prose import stems_of

# It warns that its downloader, which is never used here, has no SOCKS support.
with warnings.catch_warnings(action="ignore"):
    import trafilatura

_NUMBER = re.compile(r"⟦(\d{1,7})⟧")
_WORDLESS_TAGS = ("head", "script", "style", "svg", "noscript", "template", "select", "iframe")
_LEAST_LINE_SIZE = 50
_MAX_LINK_SHARE = 0.7
_LEAST_STORY_SIZE = 300
_OPENING_BLOCKS = 3


def main_text(root: Element, layout: Layout, headline: Block | None) -> list[Block]:
    """The running text that trafilatura takes for the page's body. This spoils the tree."""
    blocks = layout.blocks
    boxes = _boxes_of(blocks)
    foreign = [*_comments_and_dialogs(boxes, headline), *_later_stories(boxes, blocks, headline)]
    text = [block for block in blocks if is_running_text(block) and block is not headline]
    for block in text:
        _write_number(block)
    for element in (*layout.unread, *(box.element for box in foreign)):
        element.clear(keep_tail=True)
    _prepare(root, headline)
    result = trafilatura.bare_extraction(cast(HtmlElement, root), include_comments=False)
    if result is None or isinstance(result, dict):
        return []
    numbers = set(map(int, _NUMBER.findall("".join(result.body.itertext()))))
    foreign_boxes = set(foreign)
    own = [block for block in text if foreign_boxes.isdisjoint(block.box.lineage())]
    return _with_like_paragraphs([block for block in own if block.index in numbers], own)


def _with_like_paragraphs(chosen: list[Block], text: list[Block]) -> list[Block]:
    """Add the paragraphs that the page sets just like the chosen ones.

    trafilatura reads only the first part of a story that adverts cut into several boxes.
    """

    def setting(block: Block) -> tuple[object, ...]:
        holder = block.holder
        outer = holder.parent.first_class if holder.parent else ""
        return (holder.first_class or holder, outer, block.box.tag, block.box.first_class)

    settings = Counter(setting(block) for block in chosen if block.box.tag == "p")
    members = set(chosen)
    return [block for block in text if block in members or settings[setting(block)] > 1]


def is_running_text(block: Block) -> bool:
    """Whether the block may be a paragraph: not a heading, a label or a link."""
    is_text = block.is_prose or (block.size >= _LEAST_LINE_SIZE and block.box.tag not in HEADINGS)
    return is_text and block.link_share < _MAX_LINK_SHARE


def _write_number(block: Block) -> None:
    element, is_tail = block.source
    # lxml refuses to store control characters, though it reads them.
    text = " ".join(
        filter(str.isprintable, ((element.tail if is_tail else element.text) or "").split())
    )
    setattr(element, "tail" if is_tail else "text", f" ⟦{block.index}⟧{text} ")


def _prepare(root: Element, headline: Block | None) -> None:
    """Remove what trafilatura would copy and search in vain, and unmask a story in an `<aside>`."""
    for body in root.iterfind("head"):
        body.tag = "div"
    etree.strip_elements(root, *_WORDLESS_TAGS, "title", "meta", "link", with_tail=False)
    for box in headline.box.lineage() if headline else ():
        if box.tag in ("aside", "nav", "footer", "dialog"):
            box.element.tag = "div"


def _boxes_of(blocks: list[Block]) -> list[Box]:
    """Every box that holds a block, inner ones first."""
    boxes: dict[Box, None] = {}
    for block in blocks:
        for box in block.box.lineage():
            if box in boxes:
                break
            boxes[box] = None
    return list(boxes)


def _comments_and_dialogs(boxes: list[Box], headline: Block | None) -> Iterator[Box]:
    """These may outweigh a short story. A box around the story may be named for them too."""
    around_story = set(headline.box.lineage() if headline else ())
    for box in boxes:
        if box.role == "story":
            around_story.update(outer for outer in box.lineage() if outer.role != "comments")
    return (box for box in boxes if box.role in ("comments", "notice") and box not in around_story)


def _later_stories(boxes: list[Box], blocks: list[Block], headline: Block | None) -> Iterable[Box]:
    """Boxes made like the one around the story, which open with the headline of another."""
    if headline is None:
        return []
    own = {
        (box.tag, box.first_class): box
        for box in headline.box.lineage()
        if (box.first_class or box.tag in ("article", "section"))
        and sum(block.size for block in blocks[headline.index : box.end][:50] if block.is_prose)
        >= _LEAST_STORY_SIZE
    }
    return [
        box
        for box in boxes
        if (like := own.get((box.tag, box.first_class)))
        and box.start >= like.end
        and _opens_another_story(blocks[box.start : min(box.end, box.start + 12)], headline, box)
    ]


def _opens_another_story(opening: list[Block], headline: Block, box: Box) -> bool:
    headings = [block for block in opening[:_OPENING_BLOCKS] if block.box.tag in HEADINGS]
    if not headings or headings[0].text == headline.text:
        return False
    if box.tag == "article" or headings[0].box.tag == "h1":
        return True
    wanted = stems_of(headline.text)
    shared = wanted & stems_of(" ".join(block.text for block in opening))
    return headings[0].link_share > _MAX_LINK_SHARE and 3 * len(shared) < len(wanted)
