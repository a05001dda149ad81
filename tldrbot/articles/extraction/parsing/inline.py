"""Inline markup whose plain characters would not say what the page says."""

import re
from itertools import islice

from tldrbot.articles.extraction.parsing.formats import Element
from tldrbot.articles.extraction.parsing.raised import NOTE_NUMBER, PRICE, pence, raised_text
from tldrbot.articles.extraction.parsing.widgets import (
    is_link_label,
    is_live_figure,
    without_link_labels,
)
from tldrbot.plain_text.marks import unescaped, with_unquotable_marked
from tldrbot.text import ends_sentence
from tldrbot.values import NOT_TEXT

_NOTE_NAME = re.compile("footnote|noteref|fnref|endnote", re.IGNORECASE)
_STRUCK = re.compile("(?<!hover:)line-through|strike-?(?:through|out)", re.IGNORECASE)
_FORMULA_NAME = re.compile(r"katex|mathjax|mwe-math|(?:^| )math(?: |$)", re.IGNORECASE)
_PENCE_NAME = re.compile(
    r"pence|penn(?:y|ies)|cents?(?![a-z])|decimal|minor|fraction", re.IGNORECASE
)
_FLAT_FORMULA_TAGS = ("math", "mrow", "mn", "mi", "mo", "mtext")
_WORD_END = re.compile(r"[a-zß-ÿ\d]{3}$")
_NAME_OR_BRACKET = re.compile(r"(?:[A-ZÀ-Þ][\w.&'’-]*,?|[()]) ?$")
_FIGURE = re.compile(r"[-−]?\d{1,3}|\d{1,2}[/⁄]\d{1,2}")
_TWO_DIGITS = re.compile(r"\d\d(?!\d)")
_MOST_ELEMENTS = 30
# Characters for private use. They last only until `finished_text` has the whole paragraph.
_REMOVED, _AMPERSAND = "\ue00b", "\ue00c"
_BEFORE_WORD = re.compile(rf" ?{_REMOVED}(?=[A-Za-zÀ-ӿ\d])")
_AROUND_REMOVED = re.compile(rf" ?\( ?(?:{_REMOVED} ?)+\)| ?{_REMOVED}")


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
    if (shown := _in_sentence(element, text, before, in_link="link" in marks)) is None:
        return None
    # The space before the next word may be inside the element.
    return f"{shown} " if "".join(element.itertext())[-1].isspace() else shown


def _in_sentence(element: Element, text: str, before: str, *, in_link: bool) -> str | None:
    tag = element.tag
    if tag in ("code", "kbd", "samp") and "&" in text:
        # An entity in code is meant to be read as one.
        return "".join(element.itertext()).replace("&", _AMPERSAND)
    if NOTE_NUMBER.fullmatch(text) and _is_note_mark(element, text, before):
        return ""
    if tag == "sup":
        shown = raised_text(text, before)
        return None if shown == text else shown
    if is_live_figure(element, text):
        # After a company's name, or in brackets, the sentence is whole without it.
        is_extra = text[0] == "(" or _NAME_OR_BRACKET.search(before[-30:])
        return _REMOVED if is_extra else NOT_TEXT
    if is_link_label(element, text, before, in_link=in_link):
        return _REMOVED
    return "" if _is_pop_up(element, text, before) else _part_of_number(element, text, before)


def finished_text(text: str) -> str:
    """A whole paragraph, after the changes that need more than one element's text."""
    if _REMOVED in text:
        # The element may have been all that stood between two words.
        text = _AROUND_REMOVED.sub("", _BEFORE_WORD.sub(" ", text)).strip()
    text = with_unquotable_marked(without_link_labels(unescaped(text)))
    return text.replace(_AMPERSAND, "&")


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
    """Whether a number refers to a footnote, going by its name, its link or its place."""
    if any(map(_NOTE_NAME.search, element.values())):
        return True
    follows_stop = before[-1] in '.,;:!?”"’'
    tags = {part.tag for part in element.iter()}
    if "sup" in tags:
        return "a" in tags
    if element.tag == "button" or "#" in element.get("href", ""):
        return text[0] == "[" or follows_stop or before[-1].isalnum()
    # No sentence has a number that touches the stop after a word.
    return follows_stop and bool(re.search(r"[a-zß-ÿ]{4}[.,;!?][”\"’]?$", before[-8:]))


def _part_of_number(element: Element, text: str, before: str) -> str | None:
    """Digits that touch other digits in another type are not one number with them."""
    if element.tag == "sub" and text[0].isdigit():
        return NOT_TEXT if before[-1].isdigit() or before[-1] in "/⁄" else None
    if before[-1].isdigit() and _FIGURE.fullmatch(text) and _is_set_apart(element, before):
        is_pence = element.tag == "small" or _PENCE_NAME.search(element.get("class", ""))
        return pence(text, before) if is_pence else NOT_TEXT
    has_pence_after = text[-1].isdigit() and _TWO_DIGITS.match(element.tail or "")
    if has_pence_after and element.get("class") and PRICE.search(before[-2:] + text[-20:]):
        return text + NOT_TEXT
    return None


def _is_set_apart(element: Element, before: str) -> bool:
    """Word processors cut a number between two elements too, but give both the same style."""
    previous = element.getprevious()
    if next(element.itertext())[0].isspace():
        return False
    if previous is None or previous.tail or previous.tag != element.tag or PRICE.search(before):
        return True
    return any(previous.get(name) != element.get(name) for name in ("class", "style"))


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
