"""Inline markup whose plain characters would not say what the page says."""

import re
from itertools import islice

from tldrbot.articles.extraction.parsing.formats import Element
from tldrbot.text import ends_sentence
from tldrbot.values import NOT_TEXT

_SUPERSCRIPTS = str.maketrans("0123456789+-−–n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻ⁿ")
_EXPONENT = re.compile(r"[-+−–]?\d+[-+−]?|[-+−n]")
# The endings of `21st`, `1er`, `2e` and `Mme`, and trade marks.
_RAISED_BY_CUSTOM = re.compile(r"st|nd|rd|th|[eè]?[rm]?e?s?|lles?|[oaºª°®™©]|TM|SM|MD|MC")
_NOTE_MARK = re.compile(r"[\[(]?(?:\d{1,3}(?: ?[,–-] ?\d{1,3})*|[*†‡]+)[\])]?|\[.{1,20}\]")
_NOTE_NAME = re.compile("footnote|noteref|fnref|endnote", re.IGNORECASE)
_STRUCK = re.compile("(?<!hover:)line-through|strike-?(?:through|out)", re.IGNORECASE)
_FORMULA_NAME = re.compile(r"katex|mathjax|mwe-math|(?:^| )math(?: |$)", re.IGNORECASE)
_FLAT_FORMULA_TAGS = ("math", "mrow", "mn", "mi", "mo", "mtext")
_LINK_LABEL = re.compile(
    r"\W*(?:(?:link )?opens? in|external (?:link|site)|(?:öffnet|s'ouvre|se abre) (?:in|dans|en))"
    r"\b.{0,30}|\(.{0,25}(?:window|tab|fenster|fenêtre|ventana)\b.{0,12}\)",
    re.IGNORECASE,
)
_WORD_END = re.compile(r"[a-zß-ÿ\d]{3}$")
_TEX = re.compile(r"\\\(.{1,300}?\\\)|\$\$[^$ ][^$]{0,300}\$\$|\$[^$\\]{0,40}\\[a-z][^$]{0,99}\$")
_MOST_ELEMENTS = 30


def inline_text(element: Element, before: str, marks: frozenset[str]) -> str | None:
    """What stands for the element after the text `before`, or None if its own text does."""
    tag, names = element.tag, element.get("class", "")
    if tag in ("s", "strike", "del") or _STRUCK.search(names + element.get("style", "")):
        return ""
    if tag in ("math", "mjx-container") or (tag == "span" and _FORMULA_NAME.search(names)):
        is_flat = all(part.tag in _FLAT_FORMULA_TAGS for part in element.iter())
        return (is_flat and _short_text(element)) or NOT_TEXT
    if not before or not (text := _short_text(element)):
        return None
    if _NOTE_MARK.fullmatch(text) and _is_note_mark(element, text, before):
        return ""
    if tag == "sub":
        return NOT_TEXT if before[-1].isdigit() and text[0].isdigit() else None
    if tag == "sup" and not _RAISED_BY_CUSTOM.fullmatch(text):
        return text.translate(_SUPERSCRIPTS) if _EXPONENT.fullmatch(text) else NOT_TEXT
    is_label = "link" in marks and _LINK_LABEL.fullmatch(text)
    return "" if is_label or _is_pop_up(element, text, before) else None


def picture_text(element: Element, before: str, marks: frozenset[str]) -> str:
    """What stands for an element without text: nothing, unless a sentence needs it."""
    if element.tag == "script":
        return NOT_TEXT if element.get("type", "").startswith("math/") else ""
    if element.tag not in ("img", "amp-img", "svg", "canvas", "object", "select"):
        return ""
    name, after = element.get("alt", "picture"), _text_after(element)
    is_initial = len(name) == 1 and name.isupper() and after[:1].islower()
    if is_initial or (len(name) <= 8 and not name.isascii() and not any(map(str.isalnum, name))):
        return name
    is_ornament = not name or "link" in marks or element.get("aria-hidden") == "true"
    has_place = before[-1:].isspace() and not ends_sentence(before.rstrip()) and after.strip()
    return NOT_TEXT if has_place and not is_ornament else ""


def without_tex(text: str) -> str:
    """The text with `NOT_TEXT` for each formula that a script would have typeset."""
    return _TEX.sub(NOT_TEXT, text) if "\\" in text or "$$" in text else text


def _short_text(element: Element) -> str:
    """The element's text, or nothing if it is too large to be a part of a sentence."""
    is_large = next(islice(element.iter(), _MOST_ELEMENTS, None), None) is not None
    return "" if is_large else "".join(element.itertext()).strip()


def _text_after(element: Element) -> str:
    for outer in (element, *islice(element.iterancestors(), 2)):
        if outer.tail or outer.getnext() is not None:
            return "" if outer.tag == "p" else outer.tail or ""
    return ""


def _is_note_mark(element: Element, text: str, before: str) -> bool:
    if any(map(_NOTE_NAME.search, element.values())):
        return True
    is_set_off = text[0] in "[*†‡" or before[-1] in '.,;:!?”"’'
    tags = {part.tag for part in element.iter()}
    is_jump = element.tag == "button" or "#" in element.get("href", "")
    if "sup" in tags:
        return is_set_off or "a" in tags
    return is_jump and (is_set_off or before[-1].isalnum())


def _is_pop_up(element: Element, text: str, before: str) -> bool:
    """Whether a phrase of its own touches a word in mid-sentence, so styles must set it apart."""
    if element.tag not in ("span", "small") or not text[0].isupper() or " " not in text:
        return False
    is_touching = _WORD_END.search(before) and not next(element.itertext())[0].isspace()
    is_menu = len(element) > 1 and all(
        part.tag == "a" and not (part.tail or "").strip() for part in element
    )
    after = _text_after(element).lstrip()
    return bool(is_touching or is_menu) and (after[:1].islower() or after.startswith((",", ".")))
