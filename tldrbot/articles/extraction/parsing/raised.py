"""What raised type means: an exponent, a footnote's mark, pence, or the ending of `21st`."""

import re

from tldrbot.values import NOT_TEXT

NOTE_NUMBER = re.compile(r"[\[(]?\d{1,3}(?: ?[,–-] ?\d{1,3})*[\])]?|\[[^*†‡].{0,19}\]")
_STARS = re.compile(r"[\[(]?[*∗†‡]{1,3}[\])]?")
PRICE = re.compile(r"[£$€] ?\d[\d,.]*$")

_SUPERSCRIPTS = str.maketrans("0123456789+-−–n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻ⁿ")
_EXPONENT = re.compile(r"[-+−–]?\d+[-+−]?|[-+−n]")
# The endings of `21st`, `1er`, `2e` and `Mme`, trade marks, and the signs and pence of a price.
_RAISED_BY_CUSTOM = re.compile(
    r"st|nd|rd|th|[eè]?[rm]?e?s?|lles?|[oaºª°®™©£$€%]|TM|SM|MD|MC|[.,]\d\d"
)
# A unit or a variable is short, so a raised number after a whole word or a year is a note's.
_BEFORE_NOTE = re.compile(
    r"(?:[.,;:!?”\"’%]|[a-zß-ÿ]{4}(?<!metre|meter)(?<!mile|foot|feet|inch|yard)"
    r"(?<!metres|meters|inches)(?<!miles|yards)|(?<![\d,.])(?:1[5-9]|20)\d\d)$"
)
_NOTE_LETTER = re.compile("[a-h]|[ivx]{1,4}")
_WHOLE_WORD = re.compile(r"[a-zß-ÿ]{4}[.,;:!?”\"’]*$")
_LONG_NUMBER = re.compile(r"(?:\d[,.]?){2}\d$")
_USUAL_BASE = re.compile(r"(?<![\d.,])(?:10|2)$")
_PENCE = re.compile(r"\d\d")


def raised_text(text: str, before: str) -> str:
    """What stands for the raised `text`, which follows `before` on its line."""
    if _NOTE_LETTER.fullmatch(text) and _WHOLE_WORD.search(before[-8:]):
        return ""
    if _RAISED_BY_CUSTOM.fullmatch(text):
        return text
    if _STARS.fullmatch(text):
        return NOT_TEXT if before[-1] not in '.!?”"’' else text
    if PRICE.search(before) and before[-1].isdigit():
        return pence(text, before)
    if NOTE_NUMBER.fullmatch(text) and (text[0] in "[(" or _BEFORE_NOTE.search(before[-8:])):
        return ""
    if _PENCE.fullmatch(text) and before[-1].isdigit() and not _USUAL_BASE.search(before[-8:]):
        # The sign of the currency may come after the number.
        return NOT_TEXT
    if _EXPONENT.fullmatch(text) and not _LONG_NUMBER.search(before[-8:]):
        return text.translate(_SUPERSCRIPTS)
    return NOT_TEXT


def pence(text: str, before: str) -> str:
    """Two digits that only their type sets apart from the pounds or dollars before them."""
    is_known = _PENCE.fullmatch(text) and re.search(r"[£$] ?\d[\d,]*$", before)
    return f".{text}" if is_known else NOT_TEXT
