"""Putting a PDF page's rows into reading order, without what stands in its margins."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from statistics import median

from tldrbot.articles.extraction.parsing.pdf_words import Row, Word

# These distances are shares of the type's size. A gutter is wider than a space between words.
_GUTTER = 0.75
_BLANK_BAND = 4
_LEAST_NUMBERED_ROWS = 5
_LEAST_COLUMN_ROWS = 3
# A narrower column holds labels, such as "Q." or "(a)", which belong to the text beside them.
_LEAST_COLUMN_CHARACTERS = 15
_MOST_GUTTERS = 6
_MARGIN_LINES = 2
_DIGITS = re.compile(r"\d+")
_NUMBER = re.compile(r"\d{1,4}")


def text_of(row: Row) -> str:
    return " ".join(word.text for word in row)


def in_reading_order(pages: list[list[Row]]) -> list[list[Row]]:
    """The lines of each page, column by column."""
    bodies = _without_running_heads([_without_line_numbers(rows) for rows in pages])
    lines = (_without_line_numbers(_by_column(rows)) for rows in bodies)
    return [[row for row in rows if not _NUMBER.fullmatch(text_of(row))] for rows in lines]


def _without_line_numbers(rows: list[Row]) -> list[Row]:
    """Court papers, bills and drafts count every line, or every fifth, in either margin."""
    numbers = {*_counting(rows, end=0), *_counting(rows, end=-1), *_outside_the_text(rows)}
    bare = ([word for word in row if word not in numbers] for row in rows)
    return [row for row in bare if row]


def _counting(rows: list[Row], *, end: int) -> list[Word]:
    """The numbers at one end of the rows, if they go up with the rows."""
    ends = enumerate(row[end].text for row in rows)
    numbers = {place: int(text) for place, text in ends if _NUMBER.fullmatch(text)}
    places = {number: place for place, number in numbers.items()}
    by_one, by_five = set(), set()
    for first, second in pairwise(numbers):
        if numbers[second] == numbers[first] + 1:
            by_one |= {first, second}
    for number, place in places.items():
        for step in (5, 10):
            # Blank lines may be counted, and headings may not be.
            if number % step == 0 and 0 < places.get(number + step, place) - place <= step + 1:
                by_five |= {place, places[number + step]}
    found = by_one if len(by_one) >= max(_LEAST_NUMBERED_ROWS, len(rows) / 3) else set()
    if len(by_five) >= max(3, len(rows) / 15):
        found |= by_five
    return [rows[place][end] for place in found]


def _outside_the_text(rows: list[Row]) -> Iterator[Word]:
    """Numbers that stand clear of all the page's lines, to their left or right."""
    words = [w for row in rows if len(row) > 3 for w in row if not _NUMBER.fullmatch(w.text)]
    if not words:
        return
    left, right = min(word.left for word in words), max(word.right for word in words)
    for row in rows:
        for word, neighbours in ((row[0], row[1:2]), (row[-1], row[-2:-1])):
            is_outside = word.right < left or word.left > right
            is_apart = all(_gap(word, other) >= _GUTTER * other.size for other in neighbours)
            if is_outside and is_apart and _NUMBER.fullmatch(word.text):
                yield word


def _gap(word: Word, other: Word) -> float:
    return max(other.left - word.right, word.left - other.right)


def _without_running_heads(pages: list[list[Row]]) -> list[list[Row]]:
    """Leave out the headers and footers that come back on other pages, such as "Page 2"."""
    margins = [_margin_rows(rows) for rows in pages]
    counts = Counter(form for forms in margins for form in set(forms.values()))
    # A chapter's name heads only a few pages, but then it stands beside the page's number.
    running = {
        form
        for form, count in counts.items()
        if count > max(len(pages) / 2, 1) or (count > 1 and "0" in (form[0][0], form[0][-1]))
    }
    return [
        [row for place, row in enumerate(rows) if forms.get(place) not in running]
        for rows, forms in zip(pages, margins, strict=True)
    ]


def _margin_rows(rows: list[Row]) -> dict[int, tuple[str, int]]:
    """The highest and lowest rows by place: their text with 0 for any number, and their size."""
    places = sorted(range(len(rows)), key=lambda place: rows[place][0].baseline)
    return {
        place: (_DIGITS.sub("0", text_of(rows[place])), round(rows[place][0].size))
        for place in (*places[:_MARGIN_LINES], *places[-_MARGIN_LINES:])
    }


def _by_column(rows: list[Row]) -> list[Row]:
    """Some programs draw the first line of every column, then the second, and so on."""
    is_mirrored = _runs_leftwards(rows)
    starts = Counter(round(word.left) for row in rows for word in _after_gutters(row))
    edges = [x for x, count in starts.most_common(_MOST_GUTTERS) if count >= _LEAST_COLUMN_ROWS - 1]
    for edge in sorted(edges, reverse=True):
        bands = _bands(rows, edge - 1)
        rows = [row for band in bands for row in _sorted(band, edge - 1, is_mirrored=is_mirrored)]
    return rows


def _after_gutters(row: Row) -> Iterator[Word]:
    """The leftmost word of each part of the row that wide gaps set apart."""
    words = sorted(row, key=lambda word: word.left)
    yield words[0]
    yield from (word for left, word in pairwise(words) if _gap(left, word) >= _GUTTER * word.size)


def _runs_leftwards(rows: list[Row]) -> bool:
    kinds = Counter(unicodedata.bidirectional(word.text[0]) for row in rows for word in row)
    return kinds["R"] + kinds["AL"] > kinds["L"]


def _bands(rows: list[Row], edge: float) -> Iterator[list[Row]]:
    """Runs of rows that leave a gutter free to the left of `edge`. Any other row comes alone."""
    band: list[Row] = []
    for row in rows:
        crosses = any(word.left < edge < word.right + _GUTTER * word.size - 1 for word in row)
        is_far = band and abs(band[-1][0].baseline - row[0].baseline) > _BLANK_BAND * row[0].size
        if band and (crosses or is_far):
            yield band
            band = []
        if crosses:
            yield [row]
        else:
            band.append(row)
    yield band


def _sorted(band: list[Row], edge: float, *, is_mirrored: bool) -> list[Row]:
    """The band's two columns one after the other, if it has two that are drawn in turns."""
    lefts = [part for row in band if (part := [word for word in row if word.left < edge])]
    rights = [part for row in band if (part := [word for word in row if word.left >= edge])]
    turns = sum(a != b for a, b in pairwise(word.left < edge for row in band for word in row))
    if turns < _LEAST_COLUMN_ROWS:
        return band
    widths = (median(len(text_of(row)) for row in column) for column in (lefts, rights))
    if min(widths) < _LEAST_COLUMN_CHARACTERS:
        return band
    return rights + lefts if is_mirrored else lefts + rights
