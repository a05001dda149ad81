"""A page as its visitor sees it: runs of text, in order, and the boxes that hold them."""

from collections.abc import Iterator
from dataclasses import dataclass

from tldrbot.articles.extraction.parsing.markup import Element
from tldrbot.articles.extraction.parsing.roles import Role

HEADINGS = frozenset(("h1", "h2", "h3", "h4", "h5", "h6"))
TEXT_TAGS = frozenset(("p", "li", "dd"))


@dataclass(slots=True, eq=False)
class Box:
    """An element that starts a new line. It holds the blocks from `start` up to `end`."""

    element: Element
    tag: str
    parent: "Box | None"
    role: Role | None
    first_class: str
    start: int
    end: int = 0
    pictures: int = 0

    def lineage(self) -> Iterator["Box"]:
        """This box, then its parent, and so on to the root."""
        box: Box | None = self
        while box:
            yield box
            box = box.parent


# Not frozen, which would triple the cost of making one.
@dataclass(slots=True, eq=False, kw_only=True)
class Block:
    """One paragraph, heading or label. The shares are of its characters."""

    index: int
    text: str
    size: int
    box: Box
    # Where the longest run of its text is in the tree: an element, and whether in its tail.
    source: tuple[Element, bool]
    is_prose: bool
    link_share: float
    # Set in italics or small print, or inside an inline element that has a role.
    aside_share: float
    is_bold: bool
    opens_with_link: bool
    ends_with_link: bool
    opens_with_time: bool
    follows_picture: bool
    follows_embed: bool

    @property
    def style(self) -> tuple[str, str, str]:
        """Equal for paragraphs that the page sets alike."""
        return self.box.tag, self.box.first_class, self.holder.first_class

    @property
    def holder(self) -> Box:
        """The box that holds this paragraph and its neighbours."""
        return self.box.parent if self.box.tag in TEXT_TAGS and self.box.parent else self.box


@dataclass(frozen=True, kw_only=True)
class Layout:
    """The visible blocks, and the amount of paragraph text hidden just before each index."""

    blocks: list[Block]
    hidden_sizes: dict[int, int]
    # `video`, `audio`, both or neither.
    players: set[str]
    menu_links: int
    # Hidden elements, menus and whatever else gave no blocks.
    unread: list[Element]
