"""A plain text or Markdown, as a headline and paragraphs."""

import re
from itertools import groupby, takewhile

from tldrbot.plain_text.markdown import Paragraph, is_markdown, read_markdown
from tldrbot.plain_text.marks import with_unquotable_marked
from tldrbot.plain_text.wraps import split_paragraphs
from tldrbot.text import ends_sentence, fold
from tldrbot.values import NOT_TEXT, Article, Passage

MAX_TEXT_CHARACTERS = 5_000_000
MAX_TITLE_CHARACTERS = 200

# A headline may end like a sentence: as a question or a cry, in an ellipsis, or with "U.S.".
_HEADLINE_END = re.compile(r"(?:[?!？！؟…]['\"’”]?|\.\.\.|\b(?:[A-Z]\.){2,})$")
_USUAL_HEADLINE_CHARACTERS = 130
_LONG_WORD = re.compile(r"(?<![\w'’])[^\W\d_]{5,}")
_NO_HEADLINE = re.compile(
    rf"[-•|{NOT_TEXT}]|By [A-Z]|https?://|.*[,:;]$|.*\b(?:Photo(?:graph| credit)?|Picture|Foto): "
)
_SPEAKER = re.compile(r"\w[\w .]{0,25}: ")
_TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]{0,30}m")
_STEM = re.compile(r"\b[^\W\d_]{4}")
_LINES_ABOVE_STORY = 30


def read_paragraphs(text: str) -> list[Paragraph]:
    text = _TERMINAL_COLOUR.sub("", text.removeprefix("\ufeff"))
    if is_markdown(text):
        return read_markdown(text)
    return [Paragraph(paragraph) for paragraph in split_paragraphs(text)]


def article_of(paragraphs: list[Paragraph], *, title: str) -> Article:
    """The language is left empty. Each block quotation becomes a passage that is set in."""
    texts = [with_unquotable_marked(paragraph.text) for paragraph in paragraphs]
    passages, start = [], 0
    for role, run in groupby(paragraphs, key=lambda paragraph: paragraph.role):
        end = start + len(list(run))
        if role == "quotation":
            label = texts[start - 1] if start and texts[start - 1].endswith(":") else ""
            passages.append(Passage(start=start, end=end, role="set-in", label=label))
        start = end
    title = title.strip(f"{NOT_TEXT} ").replace(NOT_TEXT, "…")
    return Article(title=title, language="", paragraphs=texts, passages=tuple(passages))


def headline_place(paragraphs: list[Paragraph]) -> int | None:
    """Which of the lines above the first sentence is the headline, if any is."""
    above = list(takewhile(_may_be_above_story, paragraphs[:-1][:_LINES_ABOVE_STORY]))
    places = [place for place, line in enumerate(above) if not _NO_HEADLINE.match(line.text)]
    story = paragraphs[len(above) :]
    if len(paragraphs) > 1 and all(_SPEAKER.match(line.text) for line in paragraphs[:2]):
        # A question that is answered in the next line opens a dialogue.
        places = [] if paragraphs[0].text.endswith("?") and len(above) == 1 else places
    subject = _stems(" ".join(line.text for line in story[:_LINES_ABOVE_STORY]))

    def is_on_subject(place: int) -> bool:
        line = above[place]
        stems = _stems(line.text)
        is_headline = place == 0 or len(line.text) <= _USUAL_HEADLINE_CHARACTERS
        shares_words = len(stems & subject) >= max(2 if place else 1, len(stems) / 3)
        return line.role == "heading" or (is_headline and shares_words)

    # Text copied from a browser has menus and buttons above its headline.
    first = next(filter(is_on_subject, places), None)
    if first is not None or 0 not in places:
        return first
    # One word above one of several parts is that part's label, such as "Myth".
    is_label = above[0].text.isascii() and " " not in above[0].text
    return None if is_label and any(map(_may_be_above_story, story)) else 0


def _may_be_above_story(line: Paragraph) -> bool:
    if len(line.text) > MAX_TITLE_CHARACTERS or line.role == "quotation":
        return False
    if line.role == "heading" or not ends_sentence(line.text):
        return True
    words = _LONG_WORD.findall(line.text)
    is_in_title_case = len(words) > 3 and all(word[0].isupper() for word in words)
    # A line in German has capitals for its nouns, but not for its articles and verbs.
    is_in_title_case &= 4 * sum(map(str.islower, line.text.split())) <= len(line.text.split())
    is_short = len(line.text) <= _USUAL_HEADLINE_CHARACTERS
    return is_short and (is_in_title_case or bool(_HEADLINE_END.search(line.text)))


def _stems(text: str) -> set[str]:
    return set(_STEM.findall(fold(text)))
