"""Plain-text conventions that several packages share."""

import re

# Control characters move a terminal's cursor, direction marks reorder a line, and a lone
# surrogate cannot be encoded.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff]")
_CLOSERS = "\"'”’“‘»«›‹)]）」』】 *_\u200e\u200f\ufffc"
_STOPS = tuple(".!?…。！？．؟۔।॥።։;:：")
_FOOTNOTE_MARKS = re.compile(r"(?:\[\w{1,3}\])+$")
# Thai, Lao, Burmese and Khmer seldom mark the end of a sentence.
_SCRIPT_WITHOUT_STOPS = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]")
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
