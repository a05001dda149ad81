"""Finding the story among a page's blocks.

A template sets a story's paragraphs alike, so they are the heaviest group of blocks with one
pattern of tags: the core. The body is the core, and the prose that stands among and beside it.
The weights were set on two thirds of the benchmark pages.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from tldrbot.articles.pages.layout import HEADINGS, Block, Box
from tldrbot.articles.pages.roles import Role

# How much prose counts towards being the core, by the role of a box around it. None is zero,
# since sites also give such names to the box that holds the whole story.
_ROLE_WEIGHTS: dict[Role | None, float] = {
    None: 1,
    "standfirst": 0.3,
    "aside": 0.2,
    "quote": 0.2,
    "caption": 0.1,
    "notice": 0.04,
    "comments": 0.02,
}
_FIRM_ROLES = ("notice", "comments")
_TEASER_WEIGHT = 0.15
_OUTSIDE_STORY_WEIGHT = 0.2
_UNTAGGED_WEIGHT = 0.6
# Prose this many blocks from the headline counts half.
_HALF_WEIGHT_DISTANCE = 150
_MAX_LINK_SHARE = 0.7
_MAX_GAP = 8
_TEXT_TAGS = frozenset(("p", "li", "dd"))

_Group = tuple[int, str, Role | None]


@dataclass(frozen=True, kw_only=True)
class Body:
    """The story's blocks. `role` is that of a box around them, if they are in furniture."""

    blocks: list[Block]
    role: Role | None
    # A much larger run of prose was passed over, on the strength of a name alone.
    is_doubtful: bool


def find_body(
    blocks: list[Block],
    headline: Block | None,
    *,
    excluding: Iterable[Block] = (),
    vouched: Collection[Block] = (),
) -> Body | None:
    """None if the page has no prose. `vouched` blocks are cleared of a mere name's suspicion."""
    excluded = {headline, *excluding}
    prose = [
        block
        for block in blocks
        if block.is_prose and block.link_share < _MAX_LINK_SHARE and block not in excluded
    ]
    if not prose:
        return None
    scale = _Scale(blocks, headline)
    groups: dict[_Group, list[Block]] = defaultdict(list)
    weights: dict[_Group, float] = defaultdict(float)
    for block in prose:
        role = scale.role_around(block.box)
        if block in vouched and role == "aside":
            role = None
        group = (block.box.pattern, _holder(block).first_class.rstrip("0123456789"), role)
        groups[group].append(block)
        weights[group] += scale.weight(block)
    best = max(weights, key=lambda group: weights[group] * _ROLE_WEIGHTS[group[2]])
    rival = max((weights[group] for group in weights if group[2] == "aside"), default=0)
    core = [block for block in groups[best] if block.index in scale.story_range] or groups[best]
    return Body(
        blocks=_Surroundings(core, blocks, headline).gather(prose),
        role=best[2],
        is_doubtful=rival >= weights[best] and rival > 500,
    )


def is_teaser(block: Block, blocks: list[Block]) -> bool:
    """Whether the block is the blurb in a card that opens with a link to another page."""
    for box in block.box.lineage():
        if box.end - box.start > 7:
            break
        card = blocks[box.start : box.end]
        if sum(other.is_prose and other.link_share < 0.5 for other in card) > 2:
            break
        if any(_is_linked_title(other) for other in card if other.index < block.index):
            return True
    is_bullet = block.box.tag == "li" and _holder(block).tag == "ul"
    return is_bullet and block.opens_with_link and block.link_share > 0.15


def _is_linked_title(block: Block) -> bool:
    return block.link_share > 0.9 and (block.box.tag in HEADINGS or block.size > 25)


def _holder(block: Block) -> Box:
    box = block.box
    return box.parent if box.tag in _TEXT_TAGS and box.parent else box


def _article_around(box: Box) -> Box | None:
    return next((outer for outer in box.lineage() if outer.tag == "article"), None)


class _Scale:
    """Weighs a block's claim to be part of the story."""

    def __init__(self, blocks: list[Block], headline: Block | None) -> None:
        self._blocks = blocks
        self._headline = headline
        # Boxes that hold the headline are above suspicion.
        self._roles: dict[Box, Role | None] = dict.fromkeys(
            headline.box.lineage() if headline else ()
        )
        self.story_range = _story_range(blocks, headline)

    def role_around(self, box: Box) -> Role | None:
        """The most damning role of the box and those around it."""
        unknown = []
        role: Role | None = None
        for outer in box.lineage():
            if outer in self._roles:
                role = self._roles[outer]
                break
            unknown.append(outer)
        for outer in reversed(unknown):
            if outer.role == "story":
                role = role if role in _FIRM_ROLES else None
            else:
                role = min(role, outer.role, key=_ROLE_WEIGHTS.__getitem__)
            self._roles[outer] = role
        return role

    def weight(self, block: Block) -> float:
        weight = block.size * (1 - block.link_share)
        if block.box.tag != "p":
            weight *= (
                _UNTAGGED_WEIGHT if block.box.tag not in ("pre", "li") else _UNTAGGED_WEIGHT / 2
            )
        if is_teaser(block, self._blocks):
            weight *= _TEASER_WEIGHT
        if block.index not in self.story_range:
            weight *= _OUTSIDE_STORY_WEIGHT
        if self._headline:
            weight /= 1 + abs(block.index - self._headline.index) / _HALF_WEIGHT_DISTANCE
        return weight


def _story_range(blocks: list[Block], headline: Block | None) -> range:
    """From the headline to that of the next story, on a page that appends some."""
    if headline is None:
        return range(len(blocks))
    own_article = _article_around(headline.box)
    size = 0
    for block in blocks[headline.index + 1 :]:
        size += block.size * block.is_prose
        if size < 300 or block.box.tag not in HEADINGS or block.text == headline.text:
            continue
        article = _article_around(block.box)
        if own_article and article and block.index >= own_article.end:
            is_next = block.box.tag == "h1" or (
                article.pattern == own_article.pattern and block.index <= article.start + 1
            )
        else:
            is_next = (
                block.box.tag == "h1"
                and block.box.pattern == headline.box.pattern
                and block.box.parent is not headline.box.parent
            )
        if is_next:
            return range(headline.index, block.index)
    return range(headline.index, len(blocks))


class _Surroundings:
    """Decides which other prose belongs with the core."""

    def __init__(self, core: list[Block], blocks: list[Block], headline: Block | None) -> None:
        self._core = core
        self._blocks = blocks
        self._trusted = {outer for block in (core[0], core[-1]) for outer in block.box.lineage()}
        around = [box for box in _holder(core[0]).lineage() if box.end > core[-1].index]
        self._box = around[0]
        is_headed = headline is not None and headline.index < core[0].index
        self._first = headline.index if headline and is_headed else 0
        self._scope = next(
            (
                box
                for box in around
                if box.tag in ("article", "main") or (is_headed and box.start <= self._first)
            ),
            around[-1],
        )

    def gather(self, prose: list[Block]) -> list[Block]:
        core = set(self._core)
        found = [block for block in prose if block in core or self._belongs(block)]
        company = Counter(map(_holder, found))
        found = [block for block in found if block in core or not self._is_insert(block, company)]
        inside = [block for block in found if self._box.start <= block.index < self._box.end]
        before = self._run_from(inside[0], reversed(found[: found.index(inside[0])]))
        after = self._run_from(inside[-1], found[found.index(inside[-1]) + 1 :])
        return [*reversed(before), *inside, *after]

    def _is_insert(self, block: Block, company: Counter[Box]) -> bool:
        """Whether the block has a box to itself once the story has begun, as a promotion does."""
        holder, first = _holder(block), self._core[0]
        is_styled_alike = block.box.first_class and block.box.first_class == first.box.first_class
        is_apart = company[holder] == 1 and holder not in self._trusted and not is_styled_alike
        return is_apart and block.index > first.index and block.box.pattern != first.box.pattern

    def _belongs(self, block: Block) -> bool:
        if not max(self._first, self._scope.start) <= block.index < self._scope.end:
            return False
        for box in block.box.lineage():
            if box in self._trusted:
                break
            if box.role not in (None, "story") or box.tag in ("table", "form", "header", "pre"):
                return False
            if box.pictures and box.end - box.start <= 3 and box is not block.box:
                return False
            if box.tag == "article" and self._blocks[box.start].box.tag in HEADINGS:
                return False
        is_set_as_text = (
            block.box.tag in (*_TEXT_TAGS, self._core[0].box.tag) or block.box in self._trusted
        )
        return is_set_as_text and not is_teaser(block, self._blocks)

    def _run_from(self, edge: Block, candidates: Iterable[Block]) -> list[Block]:
        """The paragraphs that carry on from one end of the core's box, in another box."""
        run = []
        for block in candidates:
            if abs(block.index - edge.index) > _MAX_GAP:
                break
            if block.box.tag in ("p", self._core[0].box.tag):
                run.append(block)
                edge = block
        return run if len(run) >= 2 else []
