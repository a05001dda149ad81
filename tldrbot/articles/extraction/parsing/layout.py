"""A page as its visitor sees it: blocks of text, in order, and the boxes that hold them."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import takewhile

from tldrbot.articles.extraction.parsing.formats import Element
from tldrbot.articles.extraction.parsing.roles import Role

HEADINGS = frozenset(("h1", "h2", "h3", "h4", "h5", "h6"))
_LEAST_LINE_SIZE = 50
_MAX_LINK_SHARE = 0.7


@dataclass(slots=True, eq=False)
class Box:
    """An element that starts a new line. It holds the blocks from `start` up to `end`."""

    element: Element
    tag: str
    parent: "Box | None" = None
    role: Role | None = None
    first_class: str = ""
    start: int = 0
    end: int = 0
    pictures: int = 0

    def lineage(self) -> Iterator["Box"]:
        """This box, then its parent, and so on to the root."""
        box: Box | None = self
        while box:
            yield box
            box = box.parent


@dataclass(slots=True)
class Run:
    """An element's text or tail. Its `marks` may be `link`, `bold`, `italic` and `time`."""

    text: str
    marks: frozenset[str]
    element: Element
    is_tail: bool


# Not frozen, which would triple the cost of making one.
@dataclass(slots=True, eq=False)
class Block:
    """One paragraph, heading or label."""

    index: int
    text: str
    size: int
    box: Box
    runs: list[Run]
    is_prose: bool
    link_share: float
    # What stands just before it: any of `picture`, `embed` and `rule`.
    follows: set[str]

    @property
    def holder(self) -> Box:
        """The box that holds this paragraph and its neighbours."""
        is_paragraph = self.box.tag in ("p", "li", "dd")
        return self.box.parent if is_paragraph and self.box.parent else self.box

    @property
    def style(self) -> tuple[str, str, str]:
        """Equal for paragraphs that the page sets alike."""
        return self.box.tag, self.box.first_class, self.holder.first_class

    @property
    def is_heading(self) -> bool:
        return self.box.tag in HEADINGS

    @property
    def is_link(self) -> bool:
        return self.link_share >= _MAX_LINK_SHARE

    @property
    def is_text(self) -> bool:
        """Whether it may be a paragraph: not a heading, a label or a link."""
        is_long = self.size >= _LEAST_LINE_SIZE and not self.is_heading
        return (self.is_prose or is_long) and not self.is_link

    def opening_in(self, mark: str) -> str:
        """As much of the text's opening as has this mark."""
        if mark not in self.runs[0].marks:
            return ""
        if self.is_all(mark):
            return self.text
        marked = takewhile(lambda run: mark in run.marks, self.runs)
        return " ".join("".join(run.text for run in marked).split())

    def is_all(self, mark: str) -> bool:
        return all(mark in run.marks for run in self.runs if any(map(str.isalpha, run.text)))


@dataclass
class Layout:
    """The visible blocks, and what the page has besides."""

    blocks: list[Block] = field(default_factory=list)
    boxes: list[Box] = field(default_factory=list)
    # The amount of prose that is hidden just before each index.
    hidden_sizes: Counter[int] = field(default_factory=Counter)
    # `video`, `audio`, both or neither.
    players: set[str] = field(default_factory=set)
    menu_links: int = 0
    # Hidden elements, menus and whatever else gave no blocks.
    unread: list[Element] = field(default_factory=list)


def total_size(blocks: Iterable[Block]) -> int:
    return sum(block.size for block in blocks)
