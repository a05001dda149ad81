"""A page's story: trafilatura's choice, with its standfirst and without boilerplate."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from tldrbot.articles.extraction.body.boilerplate import boilerplate_among
from tldrbot.articles.extraction.body.headline import Headline
from tldrbot.articles.extraction.body.main_text import is_running_text
from tldrbot.articles.extraction.body.standfirst import opening_candidates
from tldrbot.articles.extraction.parsing.layout import HEADINGS, Block, Box
from tldrbot.articles.extraction.parsing.roles import Role
from tldrbot.articles.extraction.phrases import Phrases

_MAX_INSERT = 1200
_NO_GAP = ("caption", "advert", "heading")


@dataclass(frozen=True, kw_only=True)
class Body:
    """The main text, with any boilerplate that only its words give away.

    `role` is that of the box around most of it, if that is named as something other than a story.
    """

    blocks: list[Block]
    role: Role | None
    roles: "Roles"


class Roles:
    """The role of the boxes around each block, where their names can be believed.

    A box named `sidebar` or `slide` that holds the headline, or much of the main text, is part of
    the page's layout and says nothing about the text in it.
    """

    def __init__(self, chosen: list[Block], headline: Block | None) -> None:
        self._known: dict[Box, Role | None] = dict.fromkeys(
            headline.box.lineage() if headline else ()
        )
        self._sizes: Counter[Box] = Counter()
        names: Counter[tuple[Role | None, str]] = Counter()
        for block in chosen:
            boxes = [box for box in block.box.lineage() if box.role and box not in self._known]
            self._sizes.update(dict.fromkeys(boxes, block.size))
            names.update({(box.role, box.first_class): block.size for box in boxes})
        total = sum(block.size for block in chosen)
        # A story may be mostly a letter that it quotes.
        self._misnamed = {
            name: size
            for name, size in names.most_common()
            if size > total * (0.95 if name[0] == "quote" else 0.5)
        }

    @property
    def of_story(self) -> Role | None:
        """The role that the page gives to most of the chosen text."""
        roles = (role for role, _ in self._misnamed if role not in ("story", "standfirst"))
        return next(roles, None)

    def around(self, block: Block) -> Role | None:
        """The innermost role that marks the block as no part of the story."""
        unknown = []
        role = None
        for box in block.box.lineage():
            if box in self._known:
                role = self._known[box]
                break
            unknown.append(box)
        for box in reversed(unknown):
            is_large = box.role in ("advert", "aside", "caption") and self._sizes[box] > _MAX_INSERT
            if box.role == "story" or is_large or (box.role, box.first_class) in self._misnamed:
                role = role if role in ("comments", "notice") else None
            elif box.role not in (None, "standfirst"):
                role = box.role
            self._known[box] = role
        return role


def body_of(chosen: list[Block], headline: Block | None) -> Body | None:
    """The chosen blocks that are outside sidebars and the like. None if no prose is left."""
    roles = Roles(chosen, headline)
    kept = [block for block in chosen if not roles.around(block)]
    if 2 * sum(block.size for block in kept if block.is_prose) > sum(b.size for b in kept):
        kept = [block for block in kept if block.is_prose]
    return Body(blocks=kept, role=roles.of_story, roles=roles) if kept else None


def story_of(
    body: Body, blocks: list[Block], headline: Headline, description: str, phrases: Phrases
) -> tuple[list[Block], tuple[int, ...]]:
    """The story's paragraphs, and the places in them before which something was left out."""
    above = opening_candidates(blocks, headline.block, body.blocks, description)
    candidates = [block for block in above if not body.roles.around(block)] + body.blocks
    kinds = boilerplate_among(candidates, blocks, headline.text, phrases)
    paragraphs = [block for block in candidates if block not in kinds]
    gaps = tuple(
        place
        for place, (before, block) in enumerate(pairwise(paragraphs), 1)
        if block.follows_embed
        or any(
            _is_missed(other, kinds.get(other) or body.roles.around(other))
            for other in blocks[before.index + 1 : block.index]
        )
    )
    return paragraphs, gaps


def _is_missed(block: Block, kind: str | None) -> bool:
    """Whether the next paragraph may refer to this block, which was left out."""
    if block.follows_embed or kind == "quote":
        return True
    is_text = is_running_text(block) or (
        block.box.tag in ("li", "td", "pre") and not block.link_share
    )
    return is_text and kind not in _NO_GAP and block.box.tag not in HEADINGS
