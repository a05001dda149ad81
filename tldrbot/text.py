"""Plain-text conventions that several packages share."""

import re
from itertools import groupby, pairwise

# Control characters move a terminal's cursor, direction marks reorder a line, and a lone
# surrogate cannot be encoded.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff]")
_CLOSERS = "\"'”’“‘»«›‹)]）」』】 *_\u200e\u200f\ufffc"
_STOPS = tuple(".!?…。！？．؟۔।॥።։;:：")
_FOOTNOTE_MARKS = re.compile(r"(?:\[\w{1,3}\])+$")
# Thai, Lao, Burmese and Khmer seldom mark the end of a sentence.
_SCRIPT_WITHOUT_STOPS = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]")
# A full stop after a whole word, which an abbreviation such as `Mr.` or `U.S.` does not match.
_SURE_STOP = re.compile(r"\b[a-zß-ÿ]{4,30}[.!?][\"”’]?(?= |$)")
# Keyboards that lack these scripts' own full stops offer a colon and a bar that look like them.
_TYPED_STOP = re.compile(r":(?![\w/])|\|")
_TRUE_STOPS = {":": ("։", re.compile("[\u0531-\u0587]")), "|": ("।", re.compile("[\u0900-\u0b7f]"))}
_HTML_OPENING = re.compile(
    r"[\s\ufeff]*<(?:!--|\?xml|(?:meta|title|link|base|script|style|header|footer|nav|main|aside"
    r"|article|section|figure|blockquote|form|center|table|ul|ol|div|h[1-6]|p|br|pre|dl|noscript"
    r"|iframe|video|audio|template)[\s>/])",
    re.IGNORECASE,
)
# A server may print a warning before the page.
_DOCUMENT = re.compile(
    r"\A[\s\ufeff]*<(?:!doctype\s|html[\s>])|<(?:!doctype\s|html|head|body)[^<>]{0,300}>\s*<",
    re.IGNORECASE,
)
_BLOCK_END_TAG = re.compile(r"</(?:p|div|h[1-6])>\s*<", re.IGNORECASE)
_MARKDOWN_BLOCK = re.compile(r"^(?:#{1,6} \S.*\n\r?\n|```)", re.MULTILINE)
_SNIFFED_CHARACTERS = 4096
_WRAP_WIDTHS = range(20, 161)
# A line of a wrapped text is at least this share of the width, unless it ends a paragraph.
_FULL_LINE = 0.7
_LONGEST_LABEL = 200


def one_line(text: str) -> str:
    """Other people's text, made safe for one line of a log, a terminal or a comment."""
    return _UNPRINTABLE.sub("", " ".join(text.split()))


def fold(text: str) -> str:
    """The text as the lists of words and phrases spell it."""
    return text.replace("İ", "i").lower().replace("’", "'")


def ends_sentence(text: str) -> bool:
    """Whether the text ends in closing punctuation, which headings and labels lack."""
    ending = text[-30:]
    if ending.endswith("]"):
        ending = _FOOTNOTE_MARKS.sub("", ending)
    if with_true_stops(ending).rstrip(_CLOSERS).endswith(_STOPS):
        return True
    return len(text) > 80 and bool(_SCRIPT_WITHOUT_STOPS.search(ending))


def with_true_stops(text: str) -> str:
    """The same text, with the Armenian or Indic full stop wherever `:` or `|` was typed for it."""
    if text.isascii() or not (":" in text or "|" in text):
        return text

    def true_stop(typed: re.Match[str]) -> str:
        stop, letter = _TRUE_STOPS[typed[0]]
        is_in_script = len(letter.findall(text, max(typed.start() - 30, 0), typed.start())) > 2
        return stop if is_in_script else typed[0]

    return _TYPED_STOP.sub(true_stop, text)


def is_html(text: str) -> bool:
    """Whether the text is the source of a page, and not prose or Markdown with some tags in it."""
    opening = text[:_SNIFFED_CHARACTERS]
    if _DOCUMENT.match(opening):
        return True
    if _MARKDOWN_BLOCK.search(opening) and "<pre" not in opening and "<head" not in opening:
        return False
    if _HTML_OPENING.match(opening):
        return text.count("<") > 1
    return bool(_DOCUMENT.search(opening)) or len(_BLOCK_END_TAG.findall(text)) >= 3


def split_paragraphs(text: str) -> list[str]:
    """The paragraphs of a text, each on one line.

    Blank lines separate paragraphs, and so do line breaks that are not wraps. Text copied from a
    browser has both; its buttons, bylines and other lines that are not sentences are left out.
    """
    lines = (one_line(line).strip() for line in text.splitlines())
    blocks = [list(block) for has_text, block in groupby(lines, key=bool) if has_text]
    if len(blocks) == 1:
        width = _wrap_width(blocks[0])
        return _unwrapped(blocks[0], width) if width else blocks[0]
    if _has_only_wraps(blocks):
        return [" ".join(block) for block in blocks]
    paragraphs = [text for block in blocks for text in _unwrapped(block, _wrap_width(block))]
    prose = [text for text in paragraphs if ends_sentence(text) or len(text) > _LONGEST_LABEL]
    return prose if 2 * sum(map(len, prose)) > sum(map(len, paragraphs)) else paragraphs


def _has_only_wraps(blocks: list[list[str]]) -> bool:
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
    return not ends_sentence(line) and (following[0].islower() or line.endswith(","))


def _wrap_width(lines: list[str]) -> int | None:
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


def _unwrapped(lines: list[str], width: int | None) -> list[str]:
    paragraphs = [[lines[0]]]
    quotation_marks = 0
    for line, following in pairwise(lines):
        quotation_marks += sum(map(line.count, '"“”„«»'))
        if _runs_on(line, following) or (
            width and _is_wrap(paragraphs[-1], following, width, quotation_marks % 2 == 1)
        ):
            paragraphs[-1].append(following)
        else:
            paragraphs.append([following])
            quotation_marks = 0
    return [" ".join(paragraph) for paragraph in paragraphs]


def _is_wrap(paragraph: list[str], following: str, width: int, in_quotation: bool) -> bool:
    """Whether the paragraph's last line was broken only to fit the width."""
    line = paragraph[-1]
    had_room = len(line) + 1 + len(following.partition(" ")[0]) <= width
    if not ends_sentence(line):
        return not had_room or (len(paragraph) > 1 and len(line) >= _FULL_LINE * width)
    if had_room:
        return following[0].islower()
    # Either is possible, and in news most sentences end their paragraph.
    return in_quotation or following[0].islower() or not _SURE_STOP.match(line.split()[-1])
