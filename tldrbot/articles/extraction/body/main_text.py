"""Asking trafilatura which of a page's blocks are its main text.

Each block's number is written into the tree and read back from trafilatura's result. So the
choice is trafilatura's, and the wording is the walk's, which knows the inline markup.
On about half of all news pages one box holds the prose, and there is nothing to ask.
"""

import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import accumulate, islice

from lxml import etree

from tldrbot.articles.extraction.parsing.formats import Element
from tldrbot.articles.extraction.parsing.layout import Block, Box, Layout, total_size
from tldrbot.articles.extraction.parsing.roles import names
from tldrbot.articles.extraction.prose import stems_of

# It warns that its downloader, which is never used here, has no SOCKS support.
with warnings.catch_warnings(action="ignore"):
    import trafilatura

_NUMBER = re.compile(r"⟦(\d{1,7})⟧")
_LEAST_STORY_SIZE = 300
# With these three, the training pages lose no more text than with trafilatura's whole work.
_NEARLY_ALL = 0.85
_ENOUGH_OF_PROSE = 0.7
_MAX_TEASER_SIZE = 1000
_OPENING_BLOCKS = 12
_STORY_ROLES = {None, "story", "standfirst"}


def main_text(root: Element, layout: Layout, headline: Block | None) -> list[Block]:
    """The blocks of text that make the page's body. This spoils the tree."""
    around = list(headline.box.lineage()) if headline else []
    foreign = {*_comments_and_dialogs(layout, around), *_later_stories(layout, headline, around)}
    text = [block for block in layout.blocks if block.is_text and block is not headline]
    if foreign:
        text = [block for block in text if foreign.isdisjoint(block.box.lineage())]
    plain = list(filter(_is_plain, text))
    if headline and (only := _only_box(plain)):
        return _completed({b for b in text if only.start <= b.index < only.end}, text, headline)
    _write_numbers(text)
    needless = foreign.union(_without_text(layout, [*text, *([headline] if headline else [])]))
    for element in (*layout.unread, *(box.element for box in needless)):
        element.tag = "script"
    for box in around:
        if box.tag in ("aside", "nav", "footer", "dialog"):
            box.element.tag = "div"
    # One call removes them all in linear time, and spares trafilatura copying them.
    etree.strip_elements(root, "head", *names("wordless_tags") - {"br"}, with_tail=False)
    chosen = _completed(_choice(root, text, fast=True), text, headline)
    # Its slower methods double the time, and help only where the quick one left much out.
    if total_size(chosen) < max(_ENOUGH_OF_PROSE * total_size(plain), _LEAST_STORY_SIZE):
        chosen = _completed(_choice(root, text, fast=False), text, headline)
    return chosen


def _only_box(plain: list[Block]) -> Box | None:
    """The box whose own paragraphs are nearly all of the page's prose, which leaves no choice."""
    sizes: Counter[Box] = Counter()
    for block in plain:
        sizes[block.holder] += block.size * (block.box.tag == "p")
    for box, size in sizes.most_common(1):
        is_sure = size > _MAX_TEASER_SIZE and size >= _NEARLY_ALL * total_size(plain)
        if is_sure and box.tag != "body":
            return box
    return None


def _choice(root: Element, text: list[Block], *, fast: bool) -> set[Block]:
    result = trafilatura.bare_extraction(root, include_comments=False, fast=fast)
    body = getattr(result, "body", None)
    numbers = set(_NUMBER.findall("".join(body.itertext()))) if body is not None else set()
    return {block for block in text if str(block.index) in numbers}


def _is_plain(block: Block) -> bool:
    """Whether it is prose that no name marks as a caption, an advert or the like."""
    near = islice(block.box.lineage(), 4)
    return block.is_prose and all(box.role in _STORY_ROLES for box in near)


def _without_text(layout: Layout, text: list[Block]) -> Iterator[Box]:
    """Boxes of links and labels. Those beside little text stay, as they show it to be a teaser."""
    sizes = [0] * len(layout.blocks)
    for block in text:
        sizes[block.index] = block.size
    before = list(accumulate(sizes, initial=0))
    for box in layout.boxes:
        outer, is_empty = box.parent or box, before[box.start] == before[box.end]
        if is_empty and before[outer.end] - before[outer.start] > _MAX_TEASER_SIZE:
            yield box


def _completed(chosen: set[Block], text: list[Block], headline: Block | None) -> list[Block]:
    """trafilatura stops at the first box with a likely name, which may be a part or a side box."""
    settings = Counter(_setting(block) for block in chosen if block.box.tag == "p")
    wanted = {setting for setting, count in settings.items() if count > 1}
    if headline:
        chosen = chosen.union(_passed_over(chosen, text, headline))
    return [block for block in text if block in chosen or _setting(block) in wanted]


def _passed_over(chosen: set[Block], text: list[Block], headline: Block) -> list[Block]:
    """Like paragraphs that come before the choice and outweigh it. Readers' posts come after."""
    spared, groups = set(headline.box.lineage()), defaultdict(list)
    for block in text:
        roles = (box.role for box in block.box.lineage() if box not in spared)
        if block.index > headline.index and block.box.tag == "p" and _STORY_ROLES.issuperset(roles):
            groups[block.style].append(block)
    story = max(groups.values(), key=total_size, default=[])
    is_larger = total_size(set(story) - chosen) > total_size(chosen)
    is_first = is_larger and not any(headline.index < b.index < story[0].index for b in chosen)
    return story if is_first else []


def _write_numbers(blocks: list[Block]) -> None:
    numbers: defaultdict[tuple[Element, str], list[str]] = defaultdict(list)
    for block in blocks:
        run = max(block.runs, key=lambda run: len(run.text))
        numbers[run.element, "tail" if run.is_tail else "text"].append(f"⟦{block.index}⟧")
    for (element, place), marks in numbers.items():
        # lxml reads control characters, but refuses to store them.
        words = filter(str.isprintable, (getattr(element, place) or "").split())
        setattr(element, place, " ".join(["", *marks, *words, ""]))


def _setting(block: Block) -> tuple[object, ...]:
    holder = block.holder
    return block.style, holder.parent and holder.parent.first_class, holder.first_class or holder


def _comments_and_dialogs(layout: Layout, around_headline: list[Box]) -> Iterator[Box]:
    """These may outweigh a short story. A box around the story may be named for them too."""
    stories = (outer for box in layout.boxes if box.role == "story" for outer in box.lineage())
    spared = {*around_headline, *(box for box in stories if box.role == "notice")}
    return (box for box in layout.boxes if box.role in ("comments", "notice") and box not in spared)


def _later_stories(layout: Layout, headline: Block | None, around: list[Box]) -> Iterator[Box]:
    """Boxes made like the one around the story, which open with the headline of another."""
    if headline is None:
        return
    prose = [b for b in layout.blocks[headline.index :] if b.is_prose][:_OPENING_BLOCKS]
    ends = {
        (box.tag, box.first_class): box.end
        for box in around
        if (box.first_class or box.tag in ("article", "section"))
        and total_size(block for block in prose if block.index < box.end) >= _LEAST_STORY_SIZE
    }
    subject = stems_of(headline.text)
    for box in layout.boxes:
        if box.start >= ends.get((box.tag, box.first_class), len(layout.blocks)):
            opening = layout.blocks[box.start : min(box.end, box.start + _OPENING_BLOCKS)]
            title = next((block for block in opening[:3] if block.is_heading), headline)
            shared = subject & stems_of(" ".join(block.text for block in opening))
            is_apart = title.is_link and 3 * len(shared) < len(subject)
            is_headed = box.tag == "article" or title.box.tag == "h1" or is_apart
            if is_headed and title.text != headline.text:
                yield box
