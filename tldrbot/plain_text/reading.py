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

# A headline that ends like a sentence: a question, a cry, or an abbreviation such as "U.S.".
_HEADLINE_END = re.compile(r"[^.!?。]{1,120}(?:[?!？！؟]['\"’”]?|\b(?:[A-Z]\.){2,})")
_NO_HEADLINE = re.compile(rf"[-•|{NOT_TEXT}]|By [A-Z]|https?://|.*[,:;]$")
_SPEAKER = re.compile(r"\w[\w .]{0,25}: ")
_STEM = re.compile(r"\b[^\W\d_]{4}")
_LINES_ABOVE_STORY = 30


def read_paragraphs(text: str) -> list[Paragraph]:
    text = text.removeprefix("\ufeff")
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
        stems = _stems(above[place].text)
        return above[place].role == "heading" or len(stems & subject) >= max(2, len(stems) / 3)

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
    is_sentence = ends_sentence(line.text) and not _HEADLINE_END.fullmatch(line.text)
    return line.role == "heading" or not is_sentence


def _stems(text: str) -> set[str]:
    return set(_STEM.findall(fold(text)))
