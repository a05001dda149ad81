"""The sections of a story, and whether they are in truth separate stories."""

from collections import Counter
from itertools import pairwise
from statistics import fmean

from tldrbot.articles.extraction.phrases import Phrases
from tldrbot.articles.extraction.prose import stems_of
from tldrbot.articles.extraction.structure.lines import LABEL_RANK, Line, story_size
from tldrbot.text import fold
from tldrbot.values import Passage

_LEAST_ITEMS = 3
_MOST_ITEMS = 60
_MAX_ITEM_CHARACTERS = 1500
# The share of a part's words that other parts use too. Measured on the training articles.
_MOST_SHARED = 0.13
_MOST_SHARED_IF_PROMISED = 0.3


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


def find_items(
    lines: list[Line], title: str, phrases: Phrases, *, is_labelled: bool
) -> list[Passage]:
    """The separate stories on the page. `is_labelled` says that it calls itself a round-up."""
    is_promised = is_labelled or bool(phrases.find("several", fold(title)))
    for starts in _divisions(lines):
        items = _items_from(starts, lines)
        if is_labelled and len(items) > 1:
            return items
        if _LEAST_ITEMS <= len(items) <= _MOST_ITEMS and _are_unrelated(items, lines, is_promised):
            return items
    story = [at for at, line in enumerate(lines) if line.is_story]
    if is_labelled:
        return _items_from(story, lines)
    changes = [at for at, line in enumerate(lines) if phrases.find("other_news", line.opening)]
    if changes and story and story[0] < changes[0] <= story[-1]:
        return _items_from([story[0], *(at for at in story if at >= changes[0])], lines)
    return []


def is_round_up(items: list[Passage], lines: list[Line], title: str) -> bool:
    """Whether the items are all that there is. A list article opens by saying what unites them."""
    if len(items) < _LEAST_ITEMS or 2 * story_size(lines[: items[1].start]) > story_size(lines):
        return False
    opening = " ".join(line.text for line in lines[: items[0].start] if line.is_story)
    subject = stems_of(title)
    return not opening or 3 * len(subject & stems_of(opening)) < len(subject)


def _is_heading(line: Line) -> bool:
    """A web page's unmarked short lines are more often bylines and buttons than headings."""
    return bool(line.rank) and bool(line.rank < LABEL_RANK or line.bold or line.is_story)


def _divisions(lines: list[Line]) -> list[list[int]]:
    """The ways in which the page is divided: by headings of a rank, by bold openings, by rules."""
    ranks = sorted({line.rank for line in lines if _is_heading(line)})
    headed = [[at for at, x in enumerate(lines) if x.rank == r and _is_heading(x)] for r in ranks]
    story = [at for at, line in enumerate(lines) if line.is_story]
    opened = [at for at in story if lines[at].bold and lines[at].bold != lines[at].text]
    ruled = [at for at, line in enumerate(lines) if line.follows_rule]
    return [*headed, opened, sorted({*story[:1], *ruled})]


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


def _are_unrelated(items: list[Passage], lines: list[Line], is_promised: bool) -> bool:
    parts = [lines[item.start : item.end] for item in items]
    sizes = list(map(story_size, parts))
    if 2 * sum(sizes) < story_size(lines) or fmean(sizes) > _MAX_ITEM_CHARACTERS:
        return False
    return shared_words(parts) <= (_MOST_SHARED_IF_PROMISED if is_promised else _MOST_SHARED)


def shared_words(parts: list[list[Line]]) -> float:
    texts = (" ".join(line.text for line in part if line.is_story or line.rank) for part in parts)
    # Words of four letters are mostly those that every text has.
    stems = [{stem for stem in stems_of(text) if len(stem) != 4} for text in texts]
    uses = Counter(stem for part in stems for stem in part)
    return fmean(fmean(uses[stem] > 1 for stem in part) if part else 0 for part in stems)
