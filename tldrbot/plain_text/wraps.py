"""Telling the line breaks that end a paragraph from those that only wrap it."""

import re
from itertools import groupby, pairwise

from tldrbot.plain_text.hyphens import SOFT_HYPHEN, LineJoiner
from tldrbot.text import ends_sentence, one_line

Lines = list[str]

# A full stop after a whole word, which an abbreviation such as `Mr.` or `U.S.` does not match.
_SURE_STOP = re.compile(r"\b[a-zß-ÿ]{4,30}[.!?][\"”’]?(?= |$)")
# No sentence or heading ends with one of these, or with half a word.
_OPEN_END = re.compile(
    r"(?: (?:the|a|and|or|its|their|than|whose|der|des|und|eine[mnrs]?|les?|las|een|della"
    rf"|Mrs?\.|Ms\.|Dr\.)|\w[-\u2010{SOFT_HYPHEN}])$"
)
# A heading may end with one of these, but a line that is too long for a heading goes on.
_PREPOSITION_END = re.compile(r" (?:of|to|in|on|at|by|for|from|with|that|de|du|la|el|von|van|di)$")
_SMALL_WORD = re.compile(r"[^\W\d_]+(?:[-'’][^\W\d_]+)*[,.;:!?”\"’)]*(?: |$)")
_LONGEST_HEADING = 90
_ABBREVIATION = re.compile(r"\b(?:[A-Z][a-z]{0,3}|[a-z]|\d\d?)\.$")
_LIST_ITEM = re.compile(r"(?:[-*•]|\(?[a-z]\)) ")
_WRAP_WIDTHS = range(20, 161)
# A line of a wrapped text is at least this share of the width, unless it ends a paragraph.
_FULL_LINE = 0.7
# A shorter line that ends in a comma may be a greeting.
_SHORTEST_CLAUSE = 40


def split_paragraphs(text: str) -> list[str]:
    """The paragraphs of a text, each on one line. No word is left out.

    Blank lines and line breaks separate paragraphs, unless they fall inside a wrapped sentence.
    """
    lines = (one_line(line).strip() for line in text.splitlines())
    blocks = [list(block) for has_text, block in groupby(lines, key=bool) if has_text]
    joiner = LineJoiner(text)
    paragraphs = (joiner.join(lines) for lines in _paragraphs(blocks)) if blocks else ()
    return [paragraph for paragraph in map(one_line, paragraphs) if paragraph]


def has_mixed_breaks(text: str) -> bool:
    """Whether both blank lines and single breaks end paragraphs, as when copied from a browser."""
    lines = map(str.strip, text.splitlines())
    blocks = [list(block) for has_text, block in groupby(lines, key=bool) if has_text]
    return len(blocks) > 1 and not _has_only_wraps(blocks)


def ends_midway(line: str) -> bool:
    """Whether the line's last word is one that cannot end a sentence or a heading."""
    return bool(_OPEN_END.search(line[-10:]))


def starts_midway(line: str) -> bool:
    """Whether the line opens with a plain word in small letters, unlike "iPhone" or an address."""
    word = _SMALL_WORD.match(line)
    return bool(word and word[0].islower())


def may_end_abbreviation(line: str) -> bool:
    return bool(_ABBREVIATION.search(line[-10:]))


def _paragraphs(blocks: list[Lines]) -> list[Lines]:
    lines = [line for block in blocks for line in block]
    width = _wrap_width(lines)
    # Some programs put a blank line after every line.
    if len(blocks) == 1 or (width and len(blocks) == len(lines)):
        return _unwrapped(lines, width) if width else _rejoined([[line] for line in lines], None)
    if _has_only_wraps(blocks):
        return _rejoined([part for block in blocks for part in _heading_apart(block)], width)
    parts = [part for block in blocks for part in _unwrapped(block, _wrap_width(block))]
    return _rejoined(parts, None)


def _rejoined(parts: list[Lines], width: int | None) -> list[Lines]:
    """Mend the sentences that a blank line or the end of a page has cut."""
    paragraphs = [list(parts[0])]
    for part, following in pairwise(parts):
        if _is_cut(part, following[0], width):
            paragraphs[-1] += following
        else:
            paragraphs.append(list(following))
    return paragraphs


def _is_cut(part: Lines, following: str, width: int | None) -> bool:
    line = part[-1]
    if _LIST_ITEM.match(following):
        return False
    if ends_midway(line):
        return True
    if ends_sentence(line):
        return False
    # A writer who uses no capitals may use no full stops either.
    if starts_midway(following) and not all(map(str.islower, part)):
        return True
    size = sum(map(len, part))
    is_full = width is not None and len(part) > 1 and not _had_room(line, following, width)
    is_clause = line.endswith(",") and size >= _SHORTEST_CLAUSE
    is_open = size > _LONGEST_HEADING and bool(_PREPOSITION_END.search(line[-6:]))
    return is_full or is_clause or is_open


def _heading_apart(block: Lines) -> list[Lines]:
    """A heading may stand directly above its paragraph. It is far shorter than a wrapped line."""
    line, *rest = block
    if not rest or ends_sentence(line) or _runs_on(line, rest[0]):
        return [block]
    width = max(map(len, rest))
    is_short = len(line) < _FULL_LINE * width and _had_room(line, rest[0], width)
    return [[line], rest] if is_short else [block]


def _has_only_wraps(blocks: list[Lines]) -> bool:
    """Whether the single line breaks of a text with blank lines all fall inside paragraphs."""
    long_blocks = [block for block in blocks if len(block) > 1]
    breaks = [pair for block in long_blocks for pair in pairwise(block)]
    if 3 * sum(_runs_on(*pair) for pair in breaks) >= len(breaks):
        return True
    if _wrap_width([line for block in blocks for line in block]):
        return True
    # Some writers give each sentence a line.
    return len(long_blocks) > 1 and all(
        ends_sentence(line) and not _SURE_STOP.search(line[:-10]) for line, _ in breaks
    )


def _runs_on(line: str, following: str) -> bool:
    """Whether a sentence plainly carries on over the line break."""
    is_open = not ends_sentence(line) and (following[0].islower() or line.endswith(","))
    return is_open or ends_midway(line)


def _had_room(line: str, following: str, width: int) -> bool:
    return len(line) + 1 + len(following.partition(" ")[0]) <= width


def _wrap_width(lines: Lines) -> int | None:
    """The column at which the lines are wrapped, if many stop near it in mid-sentence."""
    lengths = sorted(map(len, lines))
    # A long address may stick out past the margin.
    width = lengths[-1 - len(lengths) // 50]
    full = [pair for pair in pairwise(lines) if len(pair[0]) >= _FULL_LINE * width]
    cut = [following for line, following in full if not ends_sentence(line)]
    # In a list of headlines, every line opens with a capital and none ends in a full stop.
    is_prose = any(following[0].isalpha() and not following[0].isupper() for following in cut) or (
        len(cut) > 1 and 4 * sum(map(ends_sentence, lines)) >= len(lines)
    )
    is_wrapped = width in _WRAP_WIDTHS and is_prose and 5 * len(cut) >= len(lines)
    return width if is_wrapped else None


def _unwrapped(lines: Lines, width: int | None) -> list[Lines]:
    paragraphs = [[lines[0]]]
    quotation_marks = 0
    for line, following in pairwise(lines):
        quotation_marks += sum(map(line.count, '"“”„«»'))
        in_quotation = quotation_marks % 2 == 1
        if _runs_on(line, following) or (
            width and _is_wrap(paragraphs[-1], following, width, in_quotation=in_quotation)
        ):
            paragraphs[-1].append(following)
        else:
            paragraphs.append([following])
            quotation_marks = 0
    return paragraphs


def _is_wrap(paragraph: Lines, following: str, width: int, *, in_quotation: bool) -> bool:
    """Whether the paragraph's last line was broken only to fit the width."""
    line = paragraph[-1]
    had_room = _had_room(line, following, width)
    if not ends_sentence(line):
        return not had_room or (len(paragraph) > 1 and len(line) >= _FULL_LINE * width)
    if had_room:
        return following[0].islower()
    # Either is possible, and in news most sentences end their paragraph.
    return in_quotation or following[0].islower() or not _SURE_STOP.match(line.split()[-1])
