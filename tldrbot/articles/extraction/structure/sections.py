"""The sections of a story, and whether they are in truth separate stories."""

import re
from collections import Counter
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

from tldrbot.articles.extraction.phrases import Phrases
from tldrbot.articles.extraction.prose import stems_of
from tldrbot.articles.extraction.structure.lines import LABEL_RANK, Line, story_size
from tldrbot.text import fold
from tldrbot.values import Passage

_WORD = re.compile(r"[^\W\d]+")
_LEAST_ITEMS = 3
_MOST_ITEMS = 60
_MAX_ITEM_CHARACTERS = 1500
# The share of a part's words that other parts use too, with none, one and two further signs.
# Of the training articles with headings, 1 in 100 is under the first and 1 in 10 under the second.
_MOST_SHARED = (0.13, 0.24, 0.35)


class Items(NamedTuple):
    """The entries of a list article are items too, but it is no round-up."""

    passages: list[Passage]
    is_round_up: bool = False


def find_sections(lines: list[Line]) -> list[Passage]:
    """The lines under each heading, up to the next heading of its rank or a higher one."""
    sections, waiting = [], list[int]()
    for at, line in enumerate([*lines, Line(text="", is_story=False, rank=1)]):
        while line.rank and waiting and lines[waiting[-1]].rank >= line.rank:
            start = waiting.pop()
            sections.append(
                Passage(start=start + 1, end=at, role="section", label=lines[start].text)
            )
        if at < len(lines) and _is_heading(line):
            waiting.append(at)
    return sections


def find_items(lines: list[Line], title: str, phrases: Phrases, *, is_labelled: bool) -> Items:
    """The separate stories on the page. `is_labelled` says that it calls itself a round-up."""
    story = [at for at, line in enumerate(lines) if line.is_story]
    for starts in _divisions(lines):
        items = _items_from(starts, lines)
        if is_labelled and len(items) > 1:
            return Items(_with_top_story(items, lines), is_round_up=True)
        if len(items) > 1 and (found := _if_unrelated(items, lines, title, phrases)):
            return found
    if is_labelled:
        return Items(_items_from(story, lines), is_round_up=True)
    change = next((at for at, x in enumerate(lines) if phrases.find("other_news", x.opening)), 0)
    if story and story[0] < change <= story[-1]:
        return Items(_items_from([story[0], *(at for at in story if at >= change)], lines))
    return Items([])


def _is_heading(line: Line) -> bool:
    """A web page's unmarked short lines are more often bylines and buttons than headings."""
    return bool(line.rank) and bool(line.rank < LABEL_RANK or line.bold or line.is_story)


def _divisions(lines: list[Line]) -> list[list[int]]:
    """The ways in which the page is divided: by headings, bold openings, rules or a list."""
    ranks = sorted({line.rank for line in lines if _is_heading(line)})
    headed = [[at for at, x in enumerate(lines) if x.rank == r and _is_heading(x)] for r in ranks]
    story = [at for at, line in enumerate(lines) if line.is_story]
    opened = [at for at in story if lines[at].bold and lines[at].bold != lines[at].text]
    ruled = [at for at, line in enumerate(lines) if line.follows_rule]
    listed = [at for at in story if lines[at].opens_list_item]
    return [*headed, opened, sorted({*story[:1], *ruled}), listed]


def _items_from(starts: list[int], lines: list[Line]) -> list[Passage]:
    return [
        Passage(
            start=at,
            end=end,
            role="item",
            label=lines[at].text if lines[at].rank else lines[at].bold,
        )
        for at, end in pairwise([*starts, len(lines)])
        if any(line.is_story and not line.rank for line in lines[at:end])
    ]


def _with_top_story(items: list[Passage], lines: list[Line]) -> list[Passage]:
    """Text above the first heading is an item too, unless it is as short as an introduction."""
    first = items[0].start
    is_item = story_size(lines[:first]) >= 0.8 * story_size(lines[first:]) / len(items)
    return [Passage(start=0, end=first, role="item"), *items] if is_item else items


def _if_unrelated(
    headed: list[Passage], lines: list[Line], title: str, phrases: Phrases
) -> Items | None:
    """The parts as items, if they share few words. The more signs of a round-up, the more may."""
    if 2 * sum(lines[item.start].asks for item in headed) > len(headed):
        # An explainer asks its questions about one subject.
        return None
    is_headlined = all(len(_WORD.findall(item.label)) >= 3 for item in headed)
    # Under short headings, the parts are more likely those of the story that opens the page.
    items = _with_top_story(headed, lines) if is_headlined else headed
    parts = [lines[item.start : item.end] for item in items]
    sizes = list(map(story_size, parts))
    whole = story_size(lines)
    is_divided = max(sizes) < 0.6 * whole and 2 * sum(sizes) > whole
    is_brief = fmean(sizes) <= _MAX_ITEM_CHARACTERS
    if not (is_divided and is_brief and _LEAST_ITEMS <= len(items) <= _MOST_ITEMS):
        return None
    # A list article opens by saying what unites its entries.
    opening = " ".join(
        line.text for line in lines[: headed[0].start] if line.is_story and not line.rank
    )
    subject = stems_of(title)
    is_introduced = bool(opening) and 3 * len(subject & stems_of(opening)) >= len(subject)
    is_promised = bool(
        phrases.find("several", fold(title)) or phrases.find("newsletter", fold(opening))
    )
    # The first part has no rule above it.
    is_marked = all(_is_marked(lines[item.start]) for item in headed[1:])
    if not (is_marked or is_promised or _headings_fit(headed, lines)):
        return None
    signs = is_promised + (not is_introduced and (is_headlined or (is_marked and not opening)))
    if _shared_words(parts) > _MOST_SHARED[signs]:
        return None
    return Items(items, is_round_up=signs > 0 or len(items) > len(headed))


def _is_marked(line: Line) -> bool:
    return bool(line.tag or line.bold or line.follows_rule)


def _headings_fit(items: list[Passage], lines: list[Line]) -> bool:
    """In text copied from a browser, buttons look like headings but say nothing of what follows."""
    texts = (" ".join(line.text for line in lines[item.start + 1 : item.end]) for item in items)
    fitting = sum(
        bool(stems_of(item.label) & stems_of(text)) for item, text in zip(items, texts, strict=True)
    )
    return all(" " in item.label for item in items) and 2 * fitting >= len(items)


def _shared_words(parts: list[list[Line]]) -> float:
    texts = (" ".join(line.text for line in part if line.is_story or line.rank) for part in parts)
    # Words of four letters are mostly those that every text has.
    stems = [{stem for stem in stems_of(text) if len(stem) != 4} for text in texts]
    uses = Counter(stem for part in stems for stem in part)
    return fmean(fmean(uses[stem] > 1 for stem in part) if part else 0 for part in stems)
