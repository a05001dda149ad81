"""The text of a PDF, put back into paragraphs."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from itertools import pairwise, takewhile
from math import isclose
from statistics import median, quantiles
from typing import NamedTuple

import pypdfium2

from tldrbot.articles.extraction.parsing.pdf_layout import in_reading_order, text_of
from tldrbot.articles.extraction.parsing.pdf_words import Row, rows_of
from tldrbot.articles.extraction.prose import clean_text
from tldrbot.errors import Skip
from tldrbot.plain_text.hyphens import LineJoiner
from tldrbot.plain_text.wraps import ends_midway, may_end_abbreviation, starts_midway
from tldrbot.text import ends_sentence

MAX_PAGES = 50
MAX_CHARACTERS = 500_000

# A line this much shorter than the full ones is the last of its paragraph, or a heading.
_SHORT_LINE = 0.8
_HEADING_LINE = 0.7
_SAME_TYPE = 0.12
# Paragraphs may be parted by this many times the usual distance between lines.
_PARAGRAPH_SPACE = 1.3
_FILE_NAME = re.compile(r"\.\w{2,4}$|^untitled|^microsoft ", re.IGNORECASE)


class _Line(NamedTuple):
    text: str
    size: float
    width: float
    baseline: float


def read_pdf(document_bytes: bytes) -> tuple[str, list[str]]:
    """The document's title, which may be empty, and its paragraphs and headings."""
    try:
        with closing(pypdfium2.PdfDocument(document_bytes)) as document:
            if len(document) > MAX_PAGES:
                raise Skip("too-large", f"the PDF has more than {MAX_PAGES} pages")
            title = clean_text(document.get_metadata_value("Title"))
            pages = in_reading_order(list(_rows_by_page(document)))
    except (pypdfium2.PdfiumError, UnicodeError) as error:
        raise Skip("unreadable", "the PDF is damaged or needs a password") from error
    lines = _with_footnotes_last([[_line_of(row) for row in rows] for rows in pages])
    joiner = LineJoiner("\n".join(line.text for line in lines))
    paragraphs = [joiner.join([line.text for line in part]) for part in _paragraphs(lines)]
    return "" if _FILE_NAME.search(title) else title, paragraphs


def _rows_by_page(document: pypdfium2.PdfDocument) -> Iterator[list[Row]]:
    characters = 0
    for page in document:
        with closing(page), closing(page.get_textpage()) as text:
            characters += text.count_chars()
            if characters > MAX_CHARACTERS:
                raise Skip("too-large", f"the PDF has more than {MAX_CHARACTERS:,} characters")
            yield rows_of(text)


def _line_of(row: Row) -> _Line:
    usual = sorted(row, key=lambda word: word.size)[(len(row) - 1) // 2]
    width = max(word.right for word in row) - min(word.left for word in row)
    return _Line(text=text_of(row), size=usual.size, width=width, baseline=usual.baseline)


def _with_footnotes_last(pages: list[list[_Line]]) -> list[_Line]:
    """The small type at the foot of a page would cut a sentence that goes on overleaf."""
    sizes = Counter(round(line.size, 1) for lines in pages for line in lines)
    small = max(sizes, key=sizes.__getitem__, default=0) * (1 - _SAME_TYPE)
    body, notes = [], []
    for lines in pages:
        count = len(list(takewhile(lambda line: line.size < small, reversed(lines))))
        # If the small type fills most of the page, it is that page's body.
        end = len(lines) - count if 2 * count <= len(lines) else len(lines)
        body += lines[:end]
        notes += lines[end:]
    return body + notes


def _paragraphs(lines: list[_Line]) -> list[list[_Line]]:
    if len(lines) < 2:
        return [[line] for line in lines]
    steps = [
        (above.baseline - below.baseline) / (below.size or 1) for above, below in pairwise(lines)
    ]
    usual_step = median([step for step in steps if step > 0] or [0])
    paragraphs = [[lines[0]]]
    for place, (line, following) in enumerate(pairwise(lines)):
        if _ends_paragraph(
            line,
            following,
            width=_full_width(lines, place),
            is_first=len(paragraphs[-1]) == 1,
            has_space=steps[place] > _PARAGRAPH_SPACE * usual_step,
        ):
            paragraphs.append([])
        paragraphs[-1].append(following)
    return paragraphs


def _full_width(lines: list[_Line], place: int) -> float:
    """Measured on the lines nearby, because one page may have both wide and narrow columns."""
    nearby = lines[max(place - 4, 0) : place + 8]
    return quantiles((line.width for line in nearby), n=4, method="inclusive")[-1]


def _ends_paragraph(
    line: _Line, following: _Line, *, width: float, is_first: bool, has_space: bool
) -> bool:
    is_same_type = isclose(line.size, following.size, rel_tol=_SAME_TYPE)
    if starts_midway(following.text):
        return not is_same_type and ends_sentence(line.text)
    if not is_same_type:
        return True
    if ends_midway(line.text):
        return False
    if not ends_sentence(line.text):
        is_short = line.width < (_HEADING_LINE if is_first else _HEADING_LINE / 2) * width
        return is_short or (has_space and is_first)
    is_short = line.width < _SHORT_LINE * width
    if may_end_abbreviation(line.text):
        return has_space or is_short
    is_before_heading = following.width < _HEADING_LINE * width and not ends_sentence(
        following.text
    )
    return has_space or is_short or is_first or is_before_heading
