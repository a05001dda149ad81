"""Transcripts of broadcasts, speeches and hearings."""

from tldrbot.articles.extraction.page import Page
from tldrbot.articles.extraction.structure.lines import story_size
from tldrbot.articles.extraction.structure.turns import named_turns
from tldrbot.errors import Skip
from tldrbot.text import fold

_STORY_SIZE = 1500


def check_transcript(page: Page) -> Skip | None:
    """Refuse speech set down turn by turn, unless it is an interview: questions and answers."""
    turns = named_turns(page.lines, page.phrases)
    is_labelled = page.is_labelled("transcript") and (turns or page.size > _STORY_SIZE)
    is_spoken = turns and story_size(page.lines[: turns[0].start]) <= max(
        page.size / 2, _STORY_SIZE
    )
    answers = sum(bool(turn.question) for turn in turns)
    if is_labelled or (is_spoken and (answers < 2 or _has_stage_directions(page))):
        return Skip("transcript", "the page is speech, set down turn by turn")
    return None


def _has_stage_directions(page: Page) -> bool:
    """An interview may note a laugh within an answer, but gives it no line of its own."""
    directions = (page.phrases.find("stage", fold(line.text[:60])) for line in page.lines)
    return any(match and match.start() == 0 for match in directions)
