"""Another's text inside a story, such as a letter, where no quotation marks show it."""

from collections.abc import Iterator

from tldrbot.articles.extraction.phrases import Phrases, own_words
from tldrbot.articles.extraction.structure.lines import Line, story_size
from tldrbot.text import fold
from tldrbot.values import Passage

_INTRODUCTION_CHARACTERS = 160
_MAX_GREETING_CHARACTERS = 60
# If more of a story than this is italic or indented, that is simply how the site sets it.
_MOST_SET_IN = 0.85
_QUOTATION_OPENERS = tuple("\"'“„‘«»「")


def find_set_in(lines: list[Line], phrases: Phrases) -> Iterator[Passage]:
    """Runs of paragraphs that are set apart by their looks, or by the words that bring them in."""
    places = [at for at, line in enumerate(lines) if not line.is_aside]
    shown = [lines[at] for at in places]
    has_looks = story_size(x for x in shown if x.is_set_in) < _MOST_SET_IN * story_size(shown)
    at, has_begun = 0, False
    while at < len(shown):
        line, end = shown[at], at
        introduction = shown[at - 1] if at else None
        if _greets(line, phrases):
            end = _end_of_document(shown, at, phrases)
        elif line.is_story and line.is_set_in and has_looks:
            end = next((n for n in range(at, len(shown)) if not shown[n].is_set_in), len(shown))
            # One italic paragraph above the story is its standfirst.
            end = end if has_begun or end > at + 1 else at
        elif line.is_story and introduction and _introduces(introduction, phrases):
            is_quoted = line.text.startswith(_QUOTATION_OPENERS)
            end = at if is_quoted else _end_of_document(shown, at, phrases)
        if end > at:
            label = _last_sentence(introduction.text) if introduction else ""
            yield Passage(start=places[at], end=places[end - 1] + 1, role="set-in", label=label)
        has_begun |= line.is_story
        at = max(end, at + 1)


def _greets(line: Line, phrases: Phrases) -> bool:
    greeting = line.text[:_MAX_GREETING_CHARACTERS]
    is_addressed = greeting.endswith((",", ":", "!")) or (line.is_story and ", " in greeting[:30])
    return is_addressed and bool(phrases.find("salutation", line.opening))


def _introduces(line: Line, phrases: Phrases) -> bool:
    """Whether the line's last sentence names a document, and says that its words follow."""
    if not (line.is_story or line.rank) or line.text.endswith(tuple('"”»“’')):
        return False
    ending = fold(line.text[-_INTRODUCTION_CHARACTERS:])
    if not phrases.find("document", ending):
        return False
    sentence = _last_sentence(ending)
    is_colon = sentence.endswith((":", "：")) and phrases.find("document", sentence)
    return bool(is_colon or phrases.find("introduces", sentence))


def _end_of_document(lines: list[Line], start: int, phrases: Phrases) -> int:
    """It ends with its signature, with its look, or where the story speaks about it again."""
    first = lines[start]
    for at in range(start + 1, min(start + 15, len(lines))):
        if len(lines[at].text) < 100 and phrases.find("farewell", lines[at].opening):
            return at + 1
    for at in range(start + 1, len(lines)):
        line = lines[at]
        if line.rank or line.follows_rule or (first.is_story and line.look != first.look):
            return at
        if line.is_story and phrases.find("reporting", own_words(line.text)):
            return at
    return len(lines)


def _last_sentence(text: str) -> str:
    return text[-_INTRODUCTION_CHARACTERS:].rpartition(". ")[2]
