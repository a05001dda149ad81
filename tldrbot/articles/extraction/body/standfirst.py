"""The standfirst: the sentences under the headline that sum the story up."""

import re

from tldrbot.articles.extraction.parsing.layout import HEADINGS, Block
from tldrbot.articles.extraction.prose import is_cut_off, letters_of, stems_of
from tldrbot.text import ends_sentence

_SIZES = range(40, 900)
_REACH = 40
# One in this many of an opening's words comes back in the story.
_SHARED_STEMS = 5
_LONGEST_DATELINE = 120
_YEAR_AND_TIME = re.compile(r"\b20\d\d\b.{0,12}\d[:.]\d\d")
_NEAR_BLOCKS = 3
_SAME_LETTERS = 40
_MOST_PARAGRAPHS = 3


def opening_candidates(
    blocks: list[Block], headline: Block | None, body: list[Block], description: str
) -> list[Block]:
    """The whole sentences between the headline and the body that are on the body's subject.

    trafilatura passes over a standfirst or a first paragraph that is outside the body's box.
    """
    first = body[0].index
    is_headed = headline is not None and headline.index < first
    start = headline.index + 1 if headline and is_headed else max(first - _REACH, 0)
    subject = stems_of(" ".join(block.text for block in body[:_REACH]))
    return [
        block
        for block in blocks[start : min(first, start + _REACH)]
        if _is_whole_sentences(block)
        and (
            is_standfirst(block, description)
            or (
                is_headed
                and (block.index < start + _NEAR_BLOCKS or block.box.tag == "p")
                and _SHARED_STEMS * len(stems_of(block.text) & subject) >= len(stems_of(block.text))
            )
        )
    ][:_MOST_PARAGRAPHS]


def _is_whole_sentences(block: Block) -> bool:
    text = block.text
    is_whole = ends_sentence(text) and not is_cut_off(text) and not text.endswith(":")
    is_dateline = block.size < _LONGEST_DATELINE and _YEAR_AND_TIME.search(text)
    return is_whole and block.size in _SIZES and block.link_share < 0.5 and not is_dateline


def is_standfirst(block: Block, description: str) -> bool:
    """Whether the block is named as a standfirst, or says what the page's description does."""
    box = block.box
    if "standfirst" in (box.role, box.parent and box.parent.role):
        return True
    return letters_of(block.text[:200])[:_SAME_LETTERS] == letters_of(description)[:_SAME_LETTERS]


def count_standfirst(paragraphs: list[Block]) -> int:
    """How many of the opening paragraphs are set apart from the rest."""
    count = 0
    for block in paragraphs[: min(_MOST_PARAGRAPHS, len(paragraphs) - 2)]:
        rest = paragraphs[count + 1 : count + 2 + _MOST_PARAGRAPHS]
        usual = max(rest, key=lambda one: sum(_style(one) == _style(other) for other in rest))
        is_marked = block.box.tag in HEADINGS or block.is_bold or is_standfirst(block, "")
        is_apart = block.holder is not rest[0].holder and block.holder.end - block.holder.start
        if _style(block) == _style(usual) or not (is_marked or (is_apart and not count)):
            break
        count += 1
    return count


def _style(block: Block) -> tuple[object, ...]:
    return *block.style, block.is_bold
