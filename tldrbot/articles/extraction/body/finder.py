"""Finding the story among a page's blocks.

A template sets a story's paragraphs alike, so they are the heaviest group of blocks with one
pattern of tags: the core. The body is the core, and the prose that stands among and beside it.
The weights were set on two thirds of the benchmark pages.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field

from tldrbot.articles.extraction.body.second_opinion import SecondOpinion
from tldrbot.articles.extraction.body.surroundings import gather
from tldrbot.articles.extraction.body.teasers import is_teaser
from tldrbot.articles.extraction.parsing.layout import HEADINGS, Block, Box
from tldrbot.articles.extraction.parsing.roles import Role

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
_LEAST_RIVAL_WEIGHT = 500
# A body under this size is in doubt, if the page shows this many times as much other text.
_SMALL_BODY_SIZE = 1200
_DOUBTFUL_RATIO = 2
_LEAST_LINE_SIZE = 50


@dataclass
class _Group:
    role: Role | None
    blocks: list[Block] = field(default_factory=list)
    weight: float = 0


@dataclass(frozen=True, kw_only=True)
class Body:
    """The story's blocks. `role` is that of a box around them, if they are in furniture."""

    blocks: list[Block]
    role: Role | None


def find_body(
    blocks: list[Block],
    headline: Block | None,
    *,
    second_opinion: SecondOpinion | None = None,
    excluding: Iterable[Block] = (),
) -> Body | None:
    """None if the page has no prose.

    `second_opinion` is asked whether some blocks are the story, when they would be the core but
    for the name of a box around them.
    """
    excluded = {headline, *excluding}
    prose = [
        block
        for block in blocks
        if block.is_prose and block.link_share < _MAX_LINK_SHARE and block not in excluded
    ]
    if not prose:
        return None
    scale = _Scale(blocks, headline)
    groups = _grouped(prose, scale)
    best = max(groups, key=lambda group: group.weight * _ROLE_WEIGHTS[group.role])
    heaviest = max(groups, key=lambda group: group.weight)
    is_doubtful = (
        heaviest is not best and heaviest.role == "aside" and heaviest.weight > _LEAST_RIVAL_WEIGHT
    )
    if is_doubtful and second_opinion:
        confirmed = second_opinion.main_text_among(heaviest.blocks)
        best = heaviest if 2 * len(confirmed) > len(heaviest.blocks) else best
    core = [block for block in best.blocks if block.index in scale.story_range] or best.blocks
    return Body(blocks=gather(core, prose, blocks, headline), role=best.role)


def find_larger_body(
    blocks: list[Block],
    headline: Block | None,
    second_opinion: SecondOpinion,
    *,
    found: list[Block],
) -> Body | None:
    """`found` with what trafilatura adds, if that is suspiciously little of what the page shows."""
    size = sum(block.size for block in found)
    if size >= _SMALL_BODY_SIZE:
        return None
    scale = _Scale(blocks, headline)
    text = [
        block
        for block in blocks[scale.story_range.start : scale.story_range.stop]
        if (block.is_prose or block.size >= _LEAST_LINE_SIZE)
        and block is not headline
        and block.box.tag not in HEADINGS
        and block.link_share < _MAX_LINK_SHARE
        and scale.role_around(block.box) is None
        and not is_teaser(block, blocks)
    ]
    least = max(_DOUBTFUL_RATIO * size, _LEAST_RIVAL_WEIGHT)
    if sum(block.size for block in text) < least:
        return None
    chosen = sorted({*found, *second_opinion.main_text_among(text)}, key=lambda block: block.index)
    return Body(blocks=chosen, role=None) if sum(b.size for b in chosen) >= least else None


def _grouped(prose: list[Block], scale: "_Scale") -> list[_Group]:
    groups: dict[tuple[int, str, Role | None], _Group] = {}
    for block in prose:
        role = scale.role_around(block.box)
        key = (block.box.pattern, block.holder.first_class.rstrip("0123456789"), role)
        group = groups.setdefault(key, _Group(role))
        group.blocks.append(block)
        group.weight += scale.weight(block)
    return list(groups.values())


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
