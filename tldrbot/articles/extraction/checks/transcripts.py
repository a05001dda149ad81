"""Transcripts, and interviews set as labelled questions and answers."""

import re
from collections import Counter
from itertools import pairwise

from tldrbot.articles.extraction.page import Page
from tldrbot.articles.extraction.parsing.layout import Block
from tldrbot.articles.extraction.prose import size_of
from tldrbot.errors import Skip
from tldrbot.text import fold

_STORY_SIZE = 1500
_SPEAKER = re.compile(
    r"(?:\W?[\d:]{4,8}\W{1,2})?([^\W\d][^:：!?,(\"“]{0,35})(?:[,(][^:：]{1,40})?[:：](?!\d|/)"
)
_TIME_STAMP = re.compile(r" ?[(\[]\d\d?(?::\d\d){1,2}[)\]]")
_BRACKETED_SPEAKER = re.compile(r"\[([^\W\d][\w .]{1,30})\] ")
_DASHED_SPEAKER = re.compile(r"([A-Z]\.|[^\W\d][\w. ]{1,25} [—–-]) ")


def check_transcript(page: Page) -> Skip | None:
    """Refuse speech set down turn by turn: a sentence taken from it loses its speaker."""
    members = set(page.body)
    spoken = [block for block in page.span if block in members or block.text.endswith("?")]
    turns = [(name, block) for block in spoken if (name := _speaker(block, page))]
    is_labelled = page.is_labelled("transcript") and (len(turns) >= 2 or page.size > _STORY_SIZE)
    is_staged = (
        turns and sum(bool(page.phrases.find("stage", fold(b.text[-40:]))) for b in spoken) > 1
    )
    forms = (turns, _turns_under_names(page.span, members), _turns_after_dashes(spoken))
    if is_labelled or is_staged or any(_is_dialogue(found, page) for found in forms if found):
        return Skip("transcript", "the page is speech, set down turn by turn")
    return None


def _is_dialogue(turns: list[tuple[str, Block]], page: Page) -> bool:
    # A long guide may close with a list of common questions.
    before = sum(block.size for block in page.paragraphs if block.index < turns[0][1].index)
    if before > max(page.size / 2, _STORY_SIZE):
        return False
    paragraphs = len(page.body)
    counts = Counter(name for name, _ in turns)
    shouted = sum(name.isupper() for name, _ in turns)
    if len(counts) < 2:
        # At a briefing, only the one who answers has a name.
        return shouted >= max(3, paragraphs / 3)
    returning = sum(count for count in counts.values() if count > 1)
    asks = any(block.text.endswith(("?", "？")) for _, block in turns)
    return (
        (shouted >= 2 and (asks or returning > 0) and 3 * shouted >= paragraphs)
        or (returning >= 4 and asks and 3 * returning >= paragraphs)
        or (returning >= 2 and len(turns) >= 0.75 * paragraphs and len(counts) <= 6)
    )


def _speaker(block: Block, page: Page) -> str | None:
    opening = _TIME_STAMP.sub("", block.text[:100]).lstrip()
    match = _BRACKETED_SPEAKER.match(opening) or _SPEAKER.match(opening)
    if not match or block.link_share > 0.5 or page.phrases.find("label", fold(match[0])):
        return None
    words = match[1].split()
    is_name = len(words) <= 4 and not words[0][0].islower() and not words[-1][0].islower()
    return match[1].strip() if is_name and size_of(match[1]) <= 36 else None


def _turns_after_dashes(spoken: list[Block]) -> list[tuple[str, Block]]:
    """`Vale — ...` and `Q. ...`. Datelines and initials look the same, but ask no questions."""
    turns = [(match[1], block) for block in spoken if (match := _DASHED_SPEAKER.match(block.text))]
    return turns if sum(block.text.endswith("?") for _, block in turns) >= 2 else []


def _turns_under_names(span: list[Block], members: set[Block]) -> list[tuple[str, Block]]:
    """Turns whose speaker's name has a line to itself, and comes back."""
    labels = {
        b for b in span if b.size <= 30 and not (b.is_prose or b.box.role or b.text[-1] == ":")
    }
    pairs = [(name.text, b) for name, b in pairwise(span) if name in labels and b in members]
    counts = Counter(name for name, _ in pairs)
    return [(name, block) for name, block in pairs if counts[name] > 1]
