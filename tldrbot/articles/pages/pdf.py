"""The text of a PDF, put back into paragraphs."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from statistics import quantiles

import pypdfium2

from tldrbot.articles.pages.prose import ends_sentence, tidy
from tldrbot.errors import Skip

MAX_PAGES = 50
MAX_CHARACTERS = 500_000

# A line this much shorter than the full ones is the last of its paragraph, or a heading.
_SHORT_LINE = 0.8
_HEADING_LINE = 0.6
_MARGIN_LINES = 2
_DIGITS = re.compile(r"\d+")
_FILE_NAME = re.compile(r"\.\w{2,4}$|^untitled|^microsoft ", re.IGNORECASE)


def read_pdf(document_bytes: bytes) -> tuple[str, list[str]]:
    """The document's title, which may be empty, and its paragraphs and headings."""
    try:
        with closing(pypdfium2.PdfDocument(document_bytes)) as document:
            if len(document) > MAX_PAGES:
                raise Skip("too-large", f"the PDF has more than {MAX_PAGES} pages")
            title = tidy(document.get_metadata_value("Title"))
            pages = list(_lines_by_page(document))
    except (pypdfium2.PdfiumError, UnicodeError) as error:
        raise Skip("unreadable", "the PDF is damaged or needs a password") from error
    return "" if _FILE_NAME.search(title) else title, _paragraphs(_without_margins(pages))


def _lines_by_page(document: pypdfium2.PdfDocument) -> Iterator[list[str]]:
    characters = 0
    for page in document:
        with closing(page), closing(page.get_textpage()) as text:
            characters += text.count_chars()
            if characters > MAX_CHARACTERS:
                raise Skip("too-large", f"the PDF has more than {MAX_CHARACTERS:,} characters")
            yield [line for raw in text.get_text_range().splitlines() if (line := tidy(raw))]


def _without_margins(pages: list[list[str]]) -> list[str]:
    """All lines but page numbers, and the headers and footers that come back on most pages."""
    margins = [{*lines[:_MARGIN_LINES], *lines[-_MARGIN_LINES:]} for lines in pages]
    counts = Counter(form for lines in margins for form in {_DIGITS.sub("0", x) for x in lines})
    running = {form for form, count in counts.items() if count > max(len(pages) / 2, 1)} | {"0"}
    return [
        line
        for lines, margin in zip(pages, margins, strict=True)
        for line in lines
        if line not in margin or _DIGITS.sub("0", line) not in running
    ]


def _paragraphs(lines: list[str]) -> list[str]:
    if len(lines) < 2:
        return lines
    width = quantiles(map(len, lines), n=4, method="inclusive")[-1]
    paragraphs: list[list[str]] = [[]]
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        is_heading = not paragraphs[-1] and len(line) < _HEADING_LINE * width
        is_last = ends_sentence(line) and (len(line) < _SHORT_LINE * width or not paragraphs[-1])
        paragraphs[-1].append(line)
        if (is_heading or is_last) and not following[:1].islower():
            paragraphs.append([])
    return [" ".join(paragraph) for paragraph in paragraphs if paragraph]
