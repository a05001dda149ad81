"""The text of a PDF, put back into paragraphs."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from itertools import pairwise
from math import isclose
from statistics import quantiles
from typing import NamedTuple

import pypdfium2
from pypdfium2.raw import FPDFText_GetCharIndexFromTextIndex, FPDFText_GetFontSize

from tldrbot.articles.extraction.prose import clean_text
from tldrbot.errors import Skip
from tldrbot.text import ends_sentence

MAX_PAGES = 50
MAX_CHARACTERS = 500_000

# A line this much shorter than the full ones is the last of its paragraph, or a heading.
_SHORT_LINE = 0.8
_HEADING_LINE = 0.7
_SAME_TYPE = 0.12
_MARGIN_LINES = 2
_LINE = re.compile(r"[^\r\n]+")
_DIGITS = re.compile(r"\d+")
_LINE_NUMBER = re.compile(r"(\d{1,4})(?: |$)")
_LEAST_NUMBERED_LINES = 5
_FILE_NAME = re.compile(r"\.\w{2,4}$|^untitled|^microsoft ", re.IGNORECASE)


class _Line(NamedTuple):
    text: str
    font_size: float

    @property
    def form(self) -> str:
        """The same for `Page 1` and `Page 2`."""
        return _DIGITS.sub("0", self.text)


def read_pdf(document_bytes: bytes) -> tuple[str, list[str]]:
    """The document's title, which may be empty, and its paragraphs and headings."""
    try:
        with closing(pypdfium2.PdfDocument(document_bytes)) as document:
            if len(document) > MAX_PAGES:
                raise Skip("too-large", f"the PDF has more than {MAX_PAGES} pages")
            title = clean_text(document.get_metadata_value("Title"))
            pages = list(_lines_by_page(document))
    except (pypdfium2.PdfiumError, UnicodeError) as error:
        raise Skip("unreadable", "the PDF is damaged or needs a password") from error
    return "" if _FILE_NAME.search(title) else title, _paragraphs(_without_margins(pages))


def _lines_by_page(document: pypdfium2.PdfDocument) -> Iterator[list[_Line]]:
    characters = 0
    for page in document:
        with closing(page), closing(page.get_textpage()) as text:
            characters += text.count_chars()
            if characters > MAX_CHARACTERS:
                raise Skip("too-large", f"the PDF has more than {MAX_CHARACTERS:,} characters")
            yield _without_line_numbers(list(_lines_of(text)))


def _lines_of(text: pypdfium2.PdfTextPage) -> Iterator[_Line]:
    for match in _LINE.finditer(text.get_text_range()):
        middle = FPDFText_GetCharIndexFromTextIndex(text, (match.start() + match.end()) // 2)
        if words := clean_text(match[0]):
            yield _Line(words, FPDFText_GetFontSize(text, middle))


def _without_line_numbers(lines: list[_Line]) -> list[_Line]:
    """Court papers, bills and drafts count their lines in the margin."""
    matches = {place: _LINE_NUMBER.match(line.text) for place, line in enumerate(lines)}
    numbers = {place: int(match[1]) for place, match in matches.items() if match}
    counting = {
        place
        for first, second in pairwise(numbers)
        if numbers[second] == numbers[first] + 1
        for place in (first, second)
    }
    if len(counting) < max(_LEAST_NUMBERED_LINES, len(lines) / 3):
        return lines
    bare = (
        line._replace(text=line.text.partition(" ")[2]) if place in counting else line
        for place, line in enumerate(lines)
    )
    return [line for line in bare if line.text]


def _without_margins(pages: list[list[_Line]]) -> list[_Line]:
    """All lines but page numbers, and the headers and footers that come back on most pages."""
    margins = [{*lines[:_MARGIN_LINES], *lines[-_MARGIN_LINES:]} for lines in pages]
    counts = Counter(form for lines in margins for form in {line.form for line in lines})
    running = {form for form, count in counts.items() if count > max(len(pages) / 2, 1)} | {"0"}
    return [
        line
        for lines, margin in zip(pages, margins, strict=True)
        for line in lines
        if line not in margin or line.form not in running
    ]


def _paragraphs(lines: list[_Line]) -> list[str]:
    if len(lines) < 2:
        return [line.text for line in lines]
    width = quantiles((len(line.text) for line in lines), n=4, method="inclusive")[-1]
    paragraphs = [[lines[0].text]]
    for line, following in pairwise(lines):
        if _ends_paragraph(line, following, width, is_first=len(paragraphs[-1]) == 1):
            paragraphs.append([])
        paragraphs[-1].append(following.text)
    return [" ".join(paragraph) for paragraph in paragraphs]


def _ends_paragraph(line: _Line, following: _Line, width: float, *, is_first: bool) -> bool:
    if following.text[0].islower():
        return False
    if not isclose(line.font_size, following.font_size, rel_tol=_SAME_TYPE):
        return True
    if not ends_sentence(line.text):
        return len(line.text) < (_HEADING_LINE if is_first else _HEADING_LINE / 2) * width
    is_before_heading = len(following.text) < _HEADING_LINE * width and not ends_sentence(
        following.text
    )
    return is_first or is_before_heading or len(line.text) < _SHORT_LINE * width
