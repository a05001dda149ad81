"""Inline markup whose plain characters would not say what the page says."""

import re
from itertools import islice

from tldrbot.articles.extraction.parsing.markup import Element
from tldrbot.text import ends_sentence
from tldrbot.values import NOT_TEXT

_SUPERSCRIPTS = str.maketrans("0123456789+-−–=()n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ⁿ")
_EXPONENT = re.compile(r"[-+−–]?\d+[-+−]?|[-+−n]")
# `21st`, `1er`, `2e`, `3.º`, and marks of trade.
_RAISED_BY_CUSTOM = re.compile(r"st|nd|rd|th|[eè][rm]?e?s?|res?|[oaºª°®™©]|TM|SM")
_NOTE_MARK = re.compile(r"[\[(]?(?:\d{1,3}(?: ?[,–-] ?\d{1,3})*|[*†‡]+)[\])]?|\[.{1,20}\]")
_NOTE_NAME = re.compile("footnote|noteref|fnref|endnote", re.IGNORECASE)
_STRUCK_STYLE = re.compile("line-through|strike")
_FORMULA_NAME = re.compile(r"katex|mathjax|\bmath\b", re.IGNORECASE)
_FLAT_FORMULA_TAGS = frozenset(("math", "mrow", "mn", "mi", "mo", "mtext"))
_LINK_LABEL = re.compile(
    r"\W*(?:(?:link )?opens? in|external (?:link|site)|(?:öffnet|s'ouvre|se abre) (?:in|dans|en))"
    r"\b.{0,30}|\(.{0,25}(?:window|tab|fenster|fenêtre|ventana)\b.{0,12}\)",
    re.IGNORECASE,
)
_WORD_END = re.compile(r"[a-zß-ÿ\d]{3}$")
_TEX = re.compile(r"\\\(.{1,300}?\\\)|\$\$.{1,300}?\$\$|\$[^$\s][^$]{0,100}?\\[a-z][^$]{0,100}\$")
_MOST_ELEMENTS = 30
_MOST_WRAPPERS = 3


def inline_text(element: Element, tag: str, before: str, *, in_link: bool) -> str | None:
    """What stands for the element in its sentence, or None if its own text does.

    `before` is the end of the paragraph's text so far.
    """
    names = element.get("class", "")
    if tag in ("s", "strike", "del") or _STRUCK_STYLE.search(names + element.get("style", "")):
        return ""
    if tag == "math":
        is_flat = all(part.tag in _FLAT_FORMULA_TAGS for part in element.iter())
        return _short_text(element) or NOT_TEXT if is_flat else NOT_TEXT
    if tag == "mjx-container" or (tag == "span" and _FORMULA_NAME.search(names)):
        return NOT_TEXT
    if not before or tag not in ("sup", "sub", "a", "span", "button", "small"):
        return None
    text = _short_text(element)
    if not text:
        return None
    if _is_note_mark(element, tag, text, before):
        return ""
    if tag in ("sup", "sub"):
        return _raised_or_lowered(tag, text, before)
    is_label = in_link and _LINK_LABEL.fullmatch(text)
    return "" if is_label or _is_pop_up(element, text, before) else None


def picture_text(element: Element, before: str, *, in_link: bool) -> str:
    """What stands for a picture or a control: nothing, unless a sentence needs it."""
    description = element.get("alt", "").strip()
    is_emoji = 0 < len(description) <= 8 and not any(map(str.isalnum, description))
    if len(description) == 1 or is_emoji:
        is_initial = not before and description.isupper() and _text_after(element)[:1].islower()
        return description if is_initial or (is_emoji and not description.isascii()) else ""
    is_ornament = in_link or element.get("aria-hidden") == "true" or element.get("alt") == ""
    has_place = before[-1:].isspace() and not ends_sentence(before.rstrip())
    return NOT_TEXT if has_place and not is_ornament and _text_after(element).strip() else ""


def without_tex(text: str) -> str:
    """The text with `NOT_TEXT` for each formula that a script would have typeset."""
    return _TEX.sub(NOT_TEXT, text) if "\\" in text or "$$" in text else text


def _short_text(element: Element) -> str:
    """The element's text, or nothing if it is too large to be a part of a sentence."""
    if not len(element):
        return (element.text or "").strip()
    if next(islice(element.iter(), _MOST_ELEMENTS, None), None) is not None:
        return ""
    return "".join(element.itertext()).strip()


def _text_after(element: Element) -> str:
    for _ in range(_MOST_WRAPPERS):
        parent = element.getparent()
        if element.tail or element.getnext() is not None or parent is None or parent.tag == "p":
            break
        element = parent
    return element.tail or ""


def _is_note_mark(element: Element, tag: str, text: str, before: str) -> bool:
    if not _NOTE_MARK.fullmatch(text):
        return False
    if any(_NOTE_NAME.search(value) for value in element.values()):
        return True
    is_set_off = text[0] in "[*†‡" or before[-1] in '.,;:!?”"’'
    if tag == "sup":
        return is_set_off or element.find(".//a") is not None or _is_in_note_link(element)
    is_jump = tag == "button" or "#" in element.get("href", "")
    return is_jump and (is_set_off or not before[-1].isspace() or element.find("sup") is not None)


def _is_in_note_link(element: Element) -> bool:
    parent = element.getparent()
    return parent is not None and parent.tag == "a" and not parent.text


def _raised_or_lowered(tag: str, text: str, before: str) -> str | None:
    """`CO2` and `21st` read well on the line. `10⁷` as `107` is another number."""
    if tag == "sub":
        return NOT_TEXT if before[-1].isdigit() and text[0].isdigit() else None
    if _RAISED_BY_CUSTOM.fullmatch(text):
        return None
    if _EXPONENT.fullmatch(text):
        return text.translate(_SUPERSCRIPTS)
    return None if text.isalpha() and before[-1].isalpha() and len(text) > 1 else NOT_TEXT


def _is_pop_up(element: Element, text: str, before: str) -> bool:
    """Whether a phrase of its own touches a word in mid-sentence, so styles must set it apart."""
    if not (text[0].isupper() and " " in text and _WORD_END.search(before)):
        return False
    first_piece = next(element.itertext(), "")
    after = _text_after(element).lstrip()
    carries_on = after[:1].islower() or after.startswith((",", ".", ";"))
    return carries_on and element.tag != "a" and not first_piece[:1].isspace()
