"""Plain-text conventions that several packages share."""

import re

_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")
# Control characters move a terminal's cursor, direction marks reorder a line, and a lone
# surrogate cannot be encoded.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff]")


def one_line(text: str) -> str:
    """Other people's text, made safe for one line of a log, a terminal or a comment."""
    return _UNPRINTABLE.sub("", " ".join(text.split()))


def fold(text: str) -> str:
    """The text as the lists of words and phrases spell it."""
    return text.replace("İ", "i").lower().replace("’", "'")


def split_paragraphs(text: str) -> list[str]:
    """Blank lines separate paragraphs; in a text that has none, each line is a paragraph."""
    text = "\n".join(text.removeprefix("\ufeff").splitlines()).strip()
    blocks = _BLANK_LINE.split(text) if _BLANK_LINE.search(text) else text.split("\n")
    return [paragraph for block in blocks if (paragraph := one_line(block))]
