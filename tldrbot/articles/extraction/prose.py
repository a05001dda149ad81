"""What running text looks like, in any language."""

import re

from tldrbot.text import ends_sentence, one_line

_DENSE_SCRIPT = re.compile("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")
_QUOTATION = re.compile(
    r'"[^"]{1,600}"|[“„][^“”]{1,600}[”“]|”[^”]{1,600}”|«[^«»]{1,600}»|»[^«»]{1,600}«'
    r"|「[^「」]{1,600}」|(?<!\w)[‘'](?:[^‘’']|(?<=\w)[’'](?=\w)){1,600}[’'](?!\w)"
)
_QUOTATION_MARK = re.compile("[\"“„”«»「‘]|'(?<!\\w')")
_STEM = re.compile(r"([^\W\d_]{4,5})[^\W\d_]*")
_ASCII_STEM = re.compile("([a-z]{4,5})[a-z]*")
_DENSE_PAIR = re.compile("(?=([\u30a0-\u30ff\u3400-\u9fff\uac00-\ud7af]{2}))")
_NOT_LETTERS = re.compile(r"[\W_]+")
_INVISIBLE = re.compile("[\u00ad\u061c\u200b\u200e\u200f\u2060\ufffe\uffff]")


def clean_text(text: str) -> str:
    """One line, without soft hyphens, zero-width spaces and direction marks."""
    text = " ".join(text.split())
    return text if text.isprintable() else one_line(one_line(_INVISIBLE.sub("", text)))


def size_of(text: str) -> int:
    """Length in characters. A Chinese, Japanese or Korean one says as much as three letters."""
    return len(text) if text.isascii() else len(text) + 2 * len(_DENSE_SCRIPT.findall(text))


def is_prose(text: str) -> bool:
    """Whether the text is sentences. A long paragraph may lack its last full stop."""
    size = size_of(text)
    if size < 12:
        return False
    return ends_sentence(text) or size > 160 or (size > 60 and (". " in text or "。" in text))


def is_cut_off(text: str) -> bool:
    """Whether the text trails away in an ellipsis, outside a quotation."""
    return text.rstrip(" ])»›>→").endswith(("...", "…"))


def unquoted(text: str) -> str:
    """The writer's own words: the text without what it quotes."""
    # Most paragraphs quote nobody, and finding that out is far quicker than the full pattern.
    return _QUOTATION.sub(" ", text) if _QUOTATION_MARK.search(text) else text


def letters_of(text: str) -> str:
    """A form in which two texts are equal if only case, spacing and punctuation differ."""
    return _NOT_LETTERS.sub("", text).casefold()


def stems_of(text: str) -> set[str]:
    """The openings of the longer words: enough to tell whether two texts share a subject."""
    if text.isascii():
        return set(_ASCII_STEM.findall(text.lower()))
    stems = set(_STEM.findall(text.casefold()))
    return stems.union(_DENSE_PAIR.findall(text)) if _DENSE_SCRIPT.search(text) else stems
