"""The words of a PDF page, each with its place and size, in the order in which they are drawn."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from ctypes import c_double
from dataclasses import dataclass
from itertools import groupby

import pypdfium2
from pypdfium2 import raw

from tldrbot.articles.extraction.parsing.raised import raised_text
from tldrbot.articles.extraction.phrases import Phrases
from tldrbot.articles.extraction.prose import clean_text
from tldrbot.errors import Skip

# PDFium gives one of these for a hyphen at the end of a line, and then no line break.
_LINE_END_HYPHENS = "\x02\ufffe"
# Each digit is measured alone, because a raised one may touch a word or a number.
_PIECE = re.compile(rf"\d|[^\s\d{_LINE_END_HYPHENS}]+[{_LINE_END_HYPHENS}]?|[{_LINE_END_HYPHENS}]")
_SPELLINGS = str.maketrans(
    dict.fromkeys(f"{_LINE_END_HYPHENS}\u00ad", "-")
    | {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"}
)
# These distances are shares of the type's size.
_SAME_LINE = 0.7
_RAISED = 0.2
_TOUCHING = 0.15
_SMALLER = 0.9


@dataclass(slots=True, eq=False)
class Word:
    """Places are in points, with `baseline` growing up the page, however the page is turned."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    degrees: int = 0
    follows_space: bool = True


Row = list[Word]


def rows_of(page: pypdfium2.PdfTextPage) -> list[Row]:
    """Words that are drawn one after another at one height, perhaps across several columns.

    Raises `Skip` if the page is stamped as retracted.
    """
    pieces = list(_pieces(page))
    directions = Counter(piece.degrees for piece in pieces)
    main_direction = max(directions, key=directions.__getitem__, default=0)
    if any(_retracts(piece.text) for piece in pieces if piece.degrees != main_direction):
        raise Skip("retracted", "the PDF is stamped as retracted")
    rows: list[Row] = []
    largest = None
    # Text that runs another way is a watermark or a stamp in the margin.
    for piece in (piece for piece in pieces if piece.degrees == main_direction):
        if largest and _is_level(piece, largest):
            rows[-1].append(piece)
            largest = piece if piece.size > largest.size else largest
        else:
            rows.append([piece])
            largest = piece
    return [words for row in rows if (words := _words(row))]


def _retracts(stamp: str) -> bool:
    return stamp.isupper() and Phrases("en").is_only("stamp", stamp.lower())


def _is_level(piece: Word, other: Word) -> bool:
    # A large initial spans several lines, so the smaller type limits the distance too.
    sizes = sorted((piece.size, other.size))
    return abs(piece.baseline - other.baseline) < min(_SAME_LINE * sizes[1], sizes[0])


def _pieces(page: pypdfium2.PdfTextPage) -> Iterator[Word]:
    handle = page.raw
    codes = (raw.FPDFText_GetUnicode(handle, at) for at in range(page.count_chars()))
    text = "".join(chr(code) if code < 0x110000 else "\ufffd" for code in codes)
    matrix, box, x, y = raw.FS_MATRIX(), raw.FS_RECTF(), c_double(), c_double()
    for found in _PIECE.finditer(text):
        first, last = found.start(), found.end() - 1
        raw.FPDFText_GetMatrix(handle, first, matrix)
        raw.FPDFText_GetCharOrigin(handle, first, x, y)
        # Many programs choose a font of size 1 and enlarge it with the matrix.
        size = abs(raw.FPDFText_GetFontSize(handle, first)) * math.hypot(matrix.c, matrix.d)
        angle = math.atan2(matrix.b, matrix.a)
        cos, sin = math.cos(angle), math.sin(angle)
        edges = []
        for at in {first, last}:
            raw.FPDFText_GetLooseCharBox(handle, at, box)
            edges += [box.left * cos + box.bottom * sin, box.right * cos + box.top * sin]
        yield Word(
            text=found[0].translate(_SPELLINGS),
            left=min(edges),
            right=max(edges),
            baseline=y.value * cos - x.value * sin,
            size=size,
            degrees=round(math.degrees(angle) / 10) * 10 % 360,
            follows_space=not first or text[first - 1].isspace(),
        )


def _words(pieces: Row) -> Row:
    """Put the pieces of each word together, and read what is raised as in a web page."""
    words: Row = []

    def is_raised(piece: Word) -> bool:
        if not words or piece.left - words[-1].right > words[-1].size * 2:
            return False
        rise = (piece.baseline - words[-1].baseline) / (words[-1].size or 1)
        return rise > _RAISED and piece.size < words[-1].size * (_SMALLER if rise < 0.3 else 1.01)

    for raised, group in groupby(pieces, key=is_raised):
        if raised:
            _add_raised(words[-1], list(group))
            continue
        for piece in group:
            if words and _continues(words[-1], piece):
                words[-1].text += piece.text
                words[-1].left = min(words[-1].left, piece.left)
                words[-1].right = max(words[-1].right, piece.right)
            else:
                words.append(piece)
    for word in words:
        # A character outside the basic plane comes as two halves.
        halves = word.text.encode("utf-16", "surrogatepass")
        word.text = clean_text(halves.decode("utf-16", "replace"))
    return [word for word in words if word.text]


def _continues(word: Word, piece: Word) -> bool:
    gap = max(piece.left - word.right, word.left - piece.right)
    if piece.follows_space:
        # PDFium takes the step down after raised type for a line break.
        return abs(gap) < word.size * _TOUCHING and piece.text[0] in ".,;:!?)"
    return gap < word.size / 2


def _add_raised(word: Word, pieces: Row) -> None:
    text = "".join(piece.text for piece in pieces)
    word.text += raised_text(text, word.text[-20:])
    word.right = max(word.right, pieces[-1].right)
