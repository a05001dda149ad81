"""Characters in a paragraph that would not say, in a quotation, what they say on the page."""

import re
from html import unescape
from html.entities import html5

from tldrbot.text import one_line
from tldrbot.values import NOT_TEXT

_ENTITY = re.compile(r"&(?:amp;){0,3}(#\d{1,7};|#[xX][\da-fA-F]{1,6};|[A-Za-z][A-Za-z\d]{1,30};)")
_ABOUT_MARKUP = re.compile(r"\b(?:HTML|XML|ampersand|(?:character|named) (?:entit|reference))")
_TEX = re.compile(r"\\\(.{1,300}?\\\)|\$\$[^$ ][^$]{0,300}\$\$|\$[^$\\]{0,40}\\[a-z][^$]{0,99}\$")
# "free*" and "free.†", but not "grade A*", "f***", "Lehrer*innen", "2*3" or a *stressed* word.
_NOTE_STAR = re.compile(
    r"(?P<stressed>(?<![\w*.,%)”’])\*{1,3}[^\s*][^*]{0,300}(?<!\s)\*{1,3})"
    r"|(?:(?<=\w\w)|(?<=[\d%€£)”’\"]))(?P<stop>[.,;:!?]?[”’\")]?)"
    r"(?:[*∗†‡]{1,3}|\[[*†‡]\]| ?\([*†‡]\))(?![\w*])"
)
_ANY_STAR = re.compile("[*∗†‡]")
_LONGEST_HEADLINE = 130
_STOP = re.compile(r"[.。।](?![\w])")
# A ticker with the day's move, which the site fills in afresh for each visitor.
_LIVE_PRICE = re.compile(r"(?<=[A-Z]{2}),? \(?(?:[-+−]|[▲▼↑↓] ?)\d{1,3}[.,]\d\d ?%\)?")
_MOVE = re.compile(r"[.,]\d\d ?%")


def with_unquotable_marked(text: str) -> str:
    """The paragraph with `NOT_TEXT` for each formula, live share price and starred note."""
    if "\\" in text or "$$" in text:
        text = _TEX.sub(NOT_TEXT, text)
    if "%" in text and _MOVE.search(text):
        text = _LIVE_PRICE.sub(NOT_TEXT, text)
    # A headline keeps its star, since it is shown as the title and not quoted as a sentence.
    if _ANY_STAR.search(text) and (len(text) > _LONGEST_HEADLINE or _STOP.search(text)):
        # A starred note limits its sentence: "free*". The mark goes before the full stop, so that
        # it bars this sentence and not the next.
        text = _NOTE_STAR.sub(lambda star: star["stressed"] or NOT_TEXT + star["stop"], text)
    return text


def unescaped(text: str) -> str:
    """Decode the entities that were escaped once too often, unless the text is about them."""
    if "&" not in text or not _ENTITY.search(text):
        return text
    is_about_markup = bool(_ABOUT_MARKUP.search(text))

    def decode(entity: re.Match[str]) -> str:
        is_in_word = text[entity.start() - 1 : entity.start()].isalnum()
        if is_about_markup and not is_in_word:
            return entity[0]
        if entity[1].startswith("#") or entity[1] in html5:
            return unescape(f"&{entity[1]}")
        return f"&{entity[1]}"

    return one_line(re.sub("[\u00ad\u200b\u200e\u200f]", "", _ENTITY.sub(decode, text)))
