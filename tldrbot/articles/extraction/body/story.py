"""A page's story: trafilatura's choice, with its standfirst and without boilerplate."""

import re
from collections import Counter
from itertools import pairwise

from tldrbot.articles.extraction.parsing.layout import Block, Box, total_size
from tldrbot.articles.extraction.parsing.roles import Role
from tldrbot.articles.extraction.prose import is_cut_off, letters_of, stems_of
from tldrbot.text import ends_sentence
from tldrbot.values import NOT_TEXT

_MAX_INSERT_SIZE = 1200
_STANDFIRST_SIZES = range(40, 900)
_MOST_OPENINGS = 3
_REACH = 40
_SAME_LETTERS = 40
_DATELINE = re.compile(r".{0,80}\b20\d\d\b.{0,12}\d[:.]\d\d.{0,15}")


class Body:
    """The main text that is outside sidebars, adverts and captions, going by the boxes' names.

    A box that holds the headline or much of the main text is part of the page's layout, whatever
    it is named. `role` is such a name, if most of the text is under one.
    """

    def __init__(self, chosen: list[Block], headline: Block | None) -> None:
        self._roles: dict[Box, Role | None] = dict.fromkeys(
            headline.box.lineage() if headline else ()
        )
        self._sizes: Counter[Box] = Counter()
        named: Counter[tuple[Role | None, str]] = Counter()
        for block in chosen:
            boxes = [box for box in block.box.lineage() if box.role and box not in self._roles]
            self._sizes.update(dict.fromkeys(boxes, block.size))
            named.update({(box.role, box.first_class): block.size for box in boxes})
        # A story may be mostly a letter that it quotes.
        half, all_ = total_size(chosen) / 2, total_size(chosen) * 0.95
        self._layout = [
            n for n, size in named.items() if size > (all_ if n[0] == "quote" else half)
        ]
        self.role = next((r for r, _ in self._layout if r not in ("story", "standfirst")), None)
        blocks = [block for block in chosen if not self.role_around(block)]
        prose = [block for block in blocks if block.is_prose]
        self.blocks = prose if 2 * total_size(prose) > total_size(blocks) else blocks

    def role_around(self, block: Block) -> Role | None:
        """The innermost role that marks the block as no part of the story."""
        role: Role | None = None
        for box in reversed(list(block.box.lineage())):
            if box not in self._roles:
                self._roles[box] = self._role_inside(box, role) if box.role else role
            role = self._roles[box]
        return role

    def _role_inside(self, box: Box, outer: Role | None) -> Role | None:
        is_large = box.role != "quote" and self._sizes[box] > _MAX_INSERT_SIZE
        if box.role == "story" or is_large or (box.role, box.first_class) in self._layout:
            return None
        return outer if box.role == "standfirst" else box.role


def openings(body: Body, blocks: list[Block], headline: Block | None, blurb: str) -> list[Block]:
    """The whole sentences between the headline and the body that are on the body's subject.

    trafilatura passes over a standfirst or a first paragraph that is outside the body's box.
    """
    first = body.blocks[0].index
    top = headline.index if headline and headline.index < first else None
    start = max(first - _REACH, 0) if top is None else top + 1
    between = list(filter(_is_whole_sentences, blocks[start : min(first, start + _REACH)]))
    if not between:
        return []
    subject = stems_of(" ".join(block.text for block in body.blocks[:_REACH]))

    def belongs(block: Block) -> bool:
        stems = stems_of(block.text)
        is_blurb = letters_of(block.text)[:_SAME_LETTERS] == letters_of(blurb)[:_SAME_LETTERS]
        is_placed = top is not None and (block.box.tag == "p" or block.index <= top + 3)
        is_on_subject = 4 * len(stems & subject) >= len(stems)
        return is_blurb or _is_named_standfirst(block) or (is_placed and is_on_subject)

    return [b for b in between if belongs(b) and not body.role_around(b)][:_MOST_OPENINGS]


def count_standfirst(paragraphs: list[Block]) -> int:
    """How many of the opening paragraphs are set apart from the rest."""
    usual = {
        (block.style, block.is_all("bold"))
        for block in paragraphs[_MOST_OPENINGS:] or paragraphs[-1:]
    }
    count = 0
    for block, following in pairwise(paragraphs[: _MOST_OPENINGS + 1]):
        is_marked = block.is_heading or block.is_all("bold") or _is_named_standfirst(block)
        is_apart = not count and block.holder is not following.holder
        if (block.style, block.is_all("bold")) in usual or not (is_marked or is_apart):
            break
        count += 1
    return count


def find_gaps(
    paragraphs: list[Block], blocks: list[Block], body: Body, kinds: dict[Block, str]
) -> tuple[int, ...]:
    """The places in `paragraphs` that may refer to something left out just before them."""

    def is_missed(block: Block) -> bool:
        kind = kinds.get(block) or body.role_around(block)
        is_item = block.box.tag in ("li", "td", "pre") and not block.link_share
        is_content = block.is_text or is_item or NOT_TEXT in block.text
        return kind == "quote" or (is_content and kind not in ("caption", "advert", "heading"))

    return tuple(
        place
        for place, (before, block) in enumerate(pairwise(paragraphs), 1)
        if any(map(is_missed, blocks[before.index + 1 : block.index]))
        or any("embed" in other.follows for other in blocks[before.index + 1 : block.index + 1])
    )


def _is_whole_sentences(block: Block) -> bool:
    text = block.text
    is_whole = ends_sentence(text) and not is_cut_off(text) and not text.endswith(":")
    is_plain = not block.is_link and not _DATELINE.fullmatch(text)
    return is_whole and is_plain and block.size in _STANDFIRST_SIZES


def _is_named_standfirst(block: Block) -> bool:
    return "standfirst" in (block.box.role, block.box.parent and block.box.parent.role)
