"""Checks on what callers of the public API pass in."""

import re
from dataclasses import replace
from itertools import accumulate

from tldrbot.language import detect_language
from tldrbot.plain_text.reading import (
    MAX_TEXT_CHARACTERS,
    article_of,
    headline_place,
    read_paragraphs,
)
from tldrbot.plain_text.wraps import has_mixed_breaks
from tldrbot.text import ends_sentence, one_line
from tldrbot.values import Article

# A longer line is prose, even if it lacks a full stop.
_LONGEST_LABEL = 200
# `zxx` is what detection calls a text in no language. A region or script is allowed and ignored.
_LANGUAGE_TAG = re.compile(r"([a-z]{2}|zxx)(?:[-_][a-z0-9]{2,8})*")
# A left-to-right or right-to-left mark beside a full stop hides the end of the sentence.
_DIRECTION_MARKS = re.compile("[\u061c\u200e\u200f]")


def as_article(source: object, *, title: object = None, language: object = None) -> Article:
    """A text or an article as a clean article. A title or language given here overrides its own."""
    if not isinstance(source, str | Article):
        raise TypeError(
            f"expected a str or a tldrbot.Article, not {type(source).__name__}; "
            "use tldrbot.extract for the bytes of a page"
        )
    if not isinstance(title, str | None):
        raise TypeError(f"title must be a str or None, not {type(title).__name__}")
    code = None if language is None else language_code(language)
    _check_size(source)
    if isinstance(source, str):
        source = _read_text(source)
    lines = [one_line(_DIRECTION_MARKS.sub("", paragraph)) for paragraph in source.paragraphs]
    paragraphs = [line for line in lines if line]
    # Dropping an empty paragraph moves the later ones up.
    moved = list(accumulate(map(bool, lines), initial=0))
    passages = (
        replace(passage, start=moved[passage.start], end=moved[min(passage.end, len(lines))])
        for passage in source.passages
        if 0 <= passage.start < len(lines)
    )
    return replace(
        source,
        title=one_line((source.title if title is None else title) or ""),
        language=code or source.language.lower() or detect_language(paragraphs),
        paragraphs=paragraphs,
        description=one_line(source.description),
        standfirst=sum(map(bool, lines[: source.standfirst])),
        gaps=tuple(sorted({moved[at] for at in source.gaps if 0 <= at < len(moved)})),
        passages=tuple(passage for passage in passages if passage.start < passage.end),
    )


def _read_text(text: str) -> Article:
    """The headline is the title, and stays a paragraph too, so that its words are counted."""
    paragraphs = read_paragraphs(text)
    place = headline_place(paragraphs)
    title = "" if place is None else paragraphs[place].text
    if has_mixed_breaks(text):
        # In text copied from a browser, the lines that are not sentences are buttons and bylines.
        prose = [p for p in paragraphs if ends_sentence(p.text) or len(p.text) > _LONGEST_LABEL]
        if 2 * sum(len(p.text) for p in prose) > sum(len(p.text) for p in paragraphs):
            paragraphs = prose
    return article_of(paragraphs, title=title)


def language_code(language: object) -> str:
    """`en` for `en`, `EN` or `en-GB`."""
    if not isinstance(language, str):
        raise TypeError(f"language must be a str or None, not {type(language).__name__}")
    tag = _LANGUAGE_TAG.fullmatch(language.strip().lower())
    if not tag:
        raise ValueError(f"language must be an ISO 639-1 code such as 'en', not {language!r}")
    return tag[1]


def require_count(name: str, value: object) -> None:
    if isinstance(value, bool) or not isinstance(value, int):
        raise TypeError(f"{name} must be an int, not {type(value).__name__}")
    if value < 1:
        raise ValueError(f"{name} must be at least 1, not {value}")


def _check_size(source: str | Article) -> None:
    if isinstance(source, Article) and isinstance(source.paragraphs, str):
        raise TypeError("an Article's paragraphs must be a list of str, not one str")
    size = len(source) if isinstance(source, str) else sum(map(len, source.paragraphs))
    if size > MAX_TEXT_CHARACTERS:
        raise ValueError(
            f"the text has {size:,} characters and the limit is {MAX_TEXT_CHARACTERS:,}; "
            "pass it in parts"
        )
