"""The prose that belongs with a story's core: its lists, and its parts in other boxes."""

from collections import Counter
from collections.abc import Iterable

from tldrbot.articles.extraction.body.teasers import is_teaser
from tldrbot.articles.extraction.parsing.layout import HEADINGS, TEXT_TAGS, Block, Box

# How many blocks of advertising and the like may stand between two parts of a story.
_MAX_GAP = 8


def gather(
    core: list[Block], prose: list[Block], blocks: list[Block], headline: Block | None
) -> list[Block]:
    """The core and the rest of `prose` that belongs with it, in the page's order."""
    return _Surroundings(core, blocks, headline).gather(prose)


class _Surroundings:
    def __init__(self, core: list[Block], blocks: list[Block], headline: Block | None) -> None:
        self._core = core
        self._blocks = blocks
        self._trusted = {outer for block in (core[0], core[-1]) for outer in block.box.lineage()}
        around = [box for box in core[0].holder.lineage() if box.end > core[-1].index]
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
        company = Counter(block.holder for block in found)
        found = [block for block in found if block in core or not self._is_insert(block, company)]
        inside = [block for block in found if self._box.start <= block.index < self._box.end]
        before = self._run_from(inside[0], reversed(found[: found.index(inside[0])]))
        after = self._run_from(inside[-1], found[found.index(inside[-1]) + 1 :])
        return [*reversed(before), *inside, *after]

    def _is_insert(self, block: Block, company: Counter[Box]) -> bool:
        """Whether the block is a key point above the story, or alone in a box within it."""
        holder, first = block.holder, self._core[0]
        if block.box.tag == "li" and first.box.tag == "p" and block.index < first.index:
            return True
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
            block.box.tag in (*TEXT_TAGS, self._core[0].box.tag) or block.box in self._trusted
        )
        return is_set_as_text and not is_teaser(block, self._blocks)

    def _run_from(self, start: Block, candidates: Iterable[Block]) -> list[Block]:
        """The paragraphs that carry on from one end of the core's box, in another box."""
        run = []
        edge = start
        for block in candidates:
            if abs(block.index - edge.index) > _MAX_GAP:
                break
            if block.box.tag in ("p", self._core[0].box.tag):
                run.append(block)
                edge = block
        # One paragraph alone is a standfirst or a note, unless the story follows straight on.
        return run if len(run) >= 2 or (run and _opens_for(run[0], start)) else []


def _opens_for(block: Block, following: Block) -> bool:
    is_set_alike = (block.box.tag, block.box.first_class, block.is_bold) == (
        following.box.tag,
        following.box.first_class,
        False,
    )
    is_next = block.index == following.index - 1 and not (
        block.follows_picture or following.follows_picture
    )
    return is_set_alike and is_next and block.size >= 100
