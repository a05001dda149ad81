"""What a site sets inside a sentence that its writer did not write: labels and live prices."""

import re
from itertools import islice

from lxml.html import HtmlElement

_NEW = r"new|another|separate|neue[mns]?|nouvel(?:le)?|nuev[ao]|nuov[ao]|nov[ao]|nieuwe?|nytt?"
_WINDOW = (
    r"tab|window|fenster|fenêtre|onglet|ventana|pestaña|finestra|scheda|janela|aba|separador"
    r"|venster|tabblad|fönster|flik|vindue?|fane"
)
_OPENS = r"opens?|öffnet|ouvre|abre|apre|opent|öppnas|åbner|åpnes"
_EXTERNAL = r"e[xs]tern\w* (?:link|(?:web)?site|seite)|(?:li[e]n|enlace|link|site) e[xs]tern\w*"
_SAYS_WHERE = rf"\b(?:(?:{_NEW}) (?:browser )?(?:{_WINDOW})|{_EXTERNAL}|link is external)\b"
_LABEL = re.compile(
    rf"\W*(?:(?:this |link |s'|s’|se |si )*(?:{_OPENS}) (?:in|an?|dans|en|em|num|i)\b.{{0,30}}"
    rf"|(?:{_EXTERNAL})\b.{{0,30}})"
    rf"|[(\[,].{{0,30}}{_SAYS_WHERE}.{{0,20}}",
    re.IGNORECASE,
)
_BRACKETED_LABEL = re.compile(
    rf" ?[(\[](?:[^()\[\]]{{0,15}}\b(?:{_OPENS})\b[^()\[\]]{{0,12}})?{_SAYS_WHERE}"
    r"[^()\[\]]{0,12}[)\]]",
    re.IGNORECASE,
)
_ENDS_LIKE_LABEL = re.compile(rf"(?:{_WINDOW}|e[xs]tern\w*|link|site)[)\]]", re.IGNORECASE)
_LABEL_NAME = re.compile(
    r"(?<![a-z])(?:sr|vh|a11y|ext|external|icon|hint|offscreen|assistive|accessib\w+|invisible"
    r"|reader|new-?(?:tab|window))(?![a-z])",
    re.IGNORECASE,
)
_LIVE_NAME = re.compile(
    r"ticker|stock(?!holm)|symbol|instrument|chiclet|(?<![a-z])live(?![a-z])", re.IGNORECASE
)
# Sites also give these names to a writer's own words.
_VAGUE_NAME = re.compile(r"quote|market|(?<![a-z])(?:change|chg)(?![a-z])", re.IGNORECASE)
_SMALL_LETTERS = re.compile("[a-z]{2}")
_NAME = re.compile("[A-Z][a-z]{2}")
_EXACT_FIGURE = re.compile(r"\d[.,]\d\d(?!\d)")
_MOVE = re.compile(r"(?:^|[^\d])[-+−▲▼↑↓] ?\d[\d.,]* ?%|[▲▼↑↓]|\d[.,]\d\d ?%")
_TICKER = re.compile(r"\b[A-Z][A-Z.]{1,6}(?![a-z])")
_LONGEST_LABEL = 70


def is_link_label(element: HtmlElement, text: str, before: str, *, in_link: bool) -> bool:
    """Whether the element only tells a screen reader where a link opens."""
    previous = element.getprevious()
    follows_link = previous is not None and previous.tag == "a" and not _has_tail(previous)
    if len(text) > _LONGEST_LABEL or element.tag == "a" or not (in_link or follows_link):
        return False
    if _LABEL.fullmatch(text):
        return True
    parent = element.getparent()
    closes_link = (
        parent is not None
        and parent.tag == "a"
        and element.getnext() is None
        and not _has_tail(element)
        and bool((parent.text or "").strip() or (previous is not None and previous.text))
    )
    if not (closes_link or follows_link):
        return False
    # In any wording, a label is a phrase that opens anew after the link's own words.
    is_touching = before[-1].islower() and not next(element.itertext())[0].isspace()
    is_glued = is_touching and text[0].isupper() and " " in text
    is_named = bool(_LABEL_NAME.search(element.get("class", "")))
    return is_glued or (is_named and (closes_link or text[0] in "(["))


def without_link_labels(text: str) -> str:
    """Some sites put such a label into the link's own text, in brackets."""
    has_label = (")" in text or "]" in text) and _ENDS_LIKE_LABEL.search(text)
    return _BRACKETED_LABEL.sub("", text) if has_label else text


def is_live_figure(element: HtmlElement, text: str) -> bool:
    """Whether the element shows a share's price or move as it is now, and not as was reported."""
    has_move = _MOVE.search(text)
    if len(text) > _LONGEST_LABEL or not (has_move or _EXACT_FIGURE.search(text)):
        return False
    # If the element holds the company's name too, the figure is looked for among its children.
    if _NAME.search(text):
        return False
    parts = (*element.iter(), *islice(element.iterancestors("span", "a"), 2))
    names = " ".join(
        f"{name} {value}"
        for part in parts
        for name, value in [*part.items(), ("class", str(part.tag))]
        if name == "class" or name.startswith("data-")
    )
    if _LIVE_NAME.search(names):
        return True
    if not has_move or _SMALL_LETTERS.search(text):
        return False
    is_widget = len(element) or _VAGUE_NAME.search(element.get("href", ""))
    return bool(_VAGUE_NAME.search(names) or (is_widget and _TICKER.search(text)))


def _has_tail(element: HtmlElement) -> bool:
    return bool((element.tail or "").strip())
