"""An article as a list of lines, which is the same for a web page and for plain text."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import accumulate, pairwise, takewhile

from tldrbot.articles.extraction.parsing.layout import Block, Box
from tldrbot.articles.extraction.prose import size_of
from tldrbot.plain_text.markdown import Paragraph
from tldrbot.text import ends_sentence, fold
from tldrbot.values import Passage

# The rank of a heading that has no heading's tag. Tags give the ranks 1 to 6.
LABEL_RANK = 7
_MAX_HEADING_SIZE = 120
_MAX_LABEL_SIZE = 60
_OPENING_CHARACTERS = 100
_MAX_BOX_LINES = 12
_TYPED_RULE = re.compile(r"(?:[*•·~_=#◆■–—-] ?){3,80}|[⁂❦§]")
_SET_IN_STYLE = re.compile(
    r"(?:margin|padding)-(?:left|inline(?:-start)?) ?: ?"
    r"(?:[2-9]\d|\d{3}|[1-9][\d.]*(?:r?em|%|in|cm))"
    r"|(?:margin|padding) ?: ?\S+ (?:[2-9]\dpx|[2-9][\d.]*r?em)|border-left ?: ?[1-9]"
    r"|font-style ?: ?italic|monospace|courier",
    re.IGNORECASE,
)
_SET_IN_NAME = re.compile(
    r"(?<![a-z])(?:(?:ql-)?indent(?:ed)?|inset|letter(?!-?spac)|quot(?:ed?|ation)|extract|citation"
    r"|citat|zitat|verbatim|facsimile|italic)(?![a-z])",
    re.IGNORECASE,
)


@dataclass(slots=True, eq=False, kw_only=True)
class Line:
    """A paragraph, a heading or a label, with as much of its looks as is known."""

    text: str
    # Whether it is one of the article's paragraphs.
    is_story: bool
    # Whether it is a link, a caption or part of a side box. These govern nothing.
    is_aside: bool = False
    is_link: bool = False
    # Above 0 for a heading. The lower the rank, the more it governs.
    rank: int = 0
    # Its opening words, if they are bold.
    bold: str = ""
    # Whether it is italic, indented or in a box named for quoted text.
    is_set_in: bool = False
    follows_rule: bool = False
    opens_list_item: bool = False
    tag: str = ""
    # The first class of the box that holds the line and its neighbours, or `section`.
    holder_name: str = ""
    # Equal for lines that are set alike.
    look: tuple[object, ...] = ()
    # The places of the lines in each small box around this one, from the innermost.
    boxes: Sequence[range] = ()
    # The classes of the line and of those boxes, in lower case.
    names: str = ""
    opening: str = field(init=False)

    def __post_init__(self) -> None:
        self.opening = fold(self.text[:_OPENING_CHARACTERS])

    @property
    def asks(self) -> bool:
        return self.text.rstrip(" *_").endswith(("?", "？", "؟"))


def lines_of_text(paragraphs: Sequence[Paragraph]) -> list[Line]:
    """Plain text has no markup, so a short line that is no sentence counts as a heading."""
    lines = [
        Line(
            text=paragraph.text,
            is_story=True,
            rank=LABEL_RANK if _is_label(paragraph.text, _MAX_HEADING_SIZE) else 0,
            bold=paragraph.bold,
            is_set_in=paragraph.text.startswith(">"),
            follows_rule=paragraph.follows_rule,
            tag="h2" if paragraph.role == "heading" else "",
            look=(paragraph.bold == paragraph.text,),
        )
        for paragraph in paragraphs
    ]
    return _with_typed_rules(lines)


def lines_of_blocks(blocks: list[Block], *, story: set[Block], asides: set[Block]) -> list[Line]:
    """One line for each of these blocks, which must be neighbours on the page."""
    first = blocks[0].index
    is_set_in = cache(_is_set_in)
    lines = []
    for block in blocks:
        boxes = list(takewhile(lambda b: b.end - b.start <= _MAX_BOX_LINES, block.box.lineage()))
        bold = block.opening_in("bold")
        is_italic = block.opening_in("italic") == block.text
        marks = [
            is_set_in(box.tag, box.element.get("class", ""), box.element.get("style", ""))
            for box in (boxes or [block.box])
        ]
        line = Line(
            text=block.text,
            is_story=block in story,
            is_aside=block in asides,
            is_link=block.is_link,
            rank=0 if block in asides else _rank(block, bold, is_story=block in story),
            bold=bold,
            is_set_in=is_italic or any(marks),
            follows_rule="rule" in block.follows,
            opens_list_item=any(b.tag == "li" and b.start == block.index for b in boxes[:2]),
            tag=block.box.tag,
            holder_name="section" if block.holder.tag == "section" else block.holder.first_class,
            look=(*block.style, is_italic, bold == block.text, any(marks)),
            boxes=[_places(box, first, len(blocks)) for box in boxes if box.end - box.start > 1],
            names=" ".join(box.element.get("class", "") for box in boxes).lower(),
        )
        lines.append(line)
    return _with_typed_rules(lines)


def _with_typed_rules(lines: list[Line]) -> list[Line]:
    """A row of stars or dashes divides a text as a rule does."""
    for above, line in pairwise(lines):
        line.follows_rule |= bool(_TYPED_RULE.fullmatch(above.text))
    return lines


def in_paragraphs(passages: Iterable[Passage], lines: list[Line]) -> tuple[Passage, ...]:
    """Passages that count lines, as passages that count the article's paragraphs."""
    places = list(accumulate((line.is_story for line in lines), initial=0))
    counted = (replace(p, start=places[p.start], end=places[p.end]) for p in passages)
    filled = dict.fromkeys(passage for passage in counted if passage.start < passage.end)
    return tuple(sorted(filled, key=lambda passage: (passage.start, -passage.end)))


def story_size(lines: Iterable[Line]) -> int:
    return sum(len(line.text) for line in lines if line.is_story)


def next_heading(lines: list[Line], start: int) -> int:
    """The place of the first heading from `start` on, or else the end."""
    return next((at for at in range(start, len(lines)) if lines[at].rank), len(lines))


def _is_set_in(tag: str, names: str, style: str) -> bool:
    """Whether a box's tag, class or style sets it apart, as one does with quoted text."""
    return tag == "pre" or bool(_SET_IN_STYLE.search(style) or _SET_IN_NAME.search(names))


def _rank(block: Block, bold: str, *, is_story: bool) -> int:
    if block.is_heading:
        return 0 if is_story else int(block.box.tag[1])
    if block.box.tag in ("li", "td") and not bold:
        return 0
    is_marked = bold == block.text or block.box.tag in ("dt", "th", "summary")
    if is_marked and block.size <= _MAX_HEADING_SIZE and not (is_story and block.is_prose):
        return LABEL_RANK
    return LABEL_RANK if _is_label(block.text, _MAX_LABEL_SIZE) else 0


def _is_label(text: str, most: int) -> bool:
    if len(text) > most or size_of(text) > most or not any(map(str.isalpha, text)):
        return False
    is_short_lead_in = text.endswith((":", "：")) and text.count(" ") < 4
    return is_short_lead_in or not ends_sentence(text)


def _places(box: Box, first: int, count: int) -> range:
    return range(max(box.start - first, 0), min(box.end - first, count))
