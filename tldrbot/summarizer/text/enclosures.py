"""Where a text's quotations and brackets open and close."""

import re
from dataclasses import dataclass

# What may close each opening mark. Languages disagree: “ opens in English and closes in German.
_CLOSERS = {
    '"': '"”“',
    "“": '”"',
    "”": "”",
    "„": '“”"',
    "«": "»",
    "»": "«»",
    "'": "'’",
    "‘": "’'",
    "‚": "‘’'",
    "‹": "›",
    "›": "‹",
    "「": "」",
    "『": "』",
    "(": ")）",
    "（": "）)",
    "[": "]",
}
MARKS = "".join(sorted(set(_CLOSERS).union(*_CLOSERS.values())))
_BRACKETS = "()（）[]"
_SINGLE = "'‘’‚"
_ALWAYS_OPENING = "„‚「『(（["
_DIRECTIONLESS = "\"'”"
_BEFORE_OPENING = " \n([—–-/:" + "\"'“‘„«"
_ENDS_SPEECH = ".,!?…"
MARK = re.compile(f"[{re.escape(MARKS)}]")
# A mark that is further than this from its partner is taken to have lost it.
LONGEST_ENCLOSURE = 1500
_DEEPEST_NESTING = 8


@dataclass(frozen=True)
class Enclosure:
    """`text[start:end]`. One that is not `whole` lacks a mark, or runs over several paragraphs."""

    start: int
    end: int
    is_quotation: bool
    whole: bool


def find_enclosures(text: str) -> list[Enclosure]:
    """The quotations and brackets of a text whose lines are paragraphs, by where they start."""
    found: list[Enclosure] = []
    opened: list[int] = []
    for match in MARK.finditer(text):
        at = match.start()
        while opened and (at - opened[0] > LONGEST_ENCLOSURE or len(opened) > _DEEPEST_NESTING):
            found += _unclosed(text, opened.pop(0), at)
        if not _is_apostrophe(text, at):
            found += _read_mark(text, at, opened, found[-1].end if found else 0)
    for start in opened:
        found += _unclosed(text, start, len(text))
    return sorted(found, key=lambda enclosure: enclosure.start)


def _read_mark(text: str, at: int, opened: list[int], last_end: int) -> list[Enclosure]:
    """Open or close an enclosure, and return those that end here."""
    mark = text[at]
    partner = next((start for start in reversed(opened) if mark in _CLOSERS[text[start]]), None)
    if partner is not None and not _looks_opening(text, at, text[partner]):
        inner = opened[opened.index(partner) + 1 :]
        del opened[opened.index(partner) :]
        whole = text.find("\n", partner, at) < 0
        lost = [enclosure for start in inner for enclosure in _unclosed(text, start, at)]
        return [*lost, Enclosure(partner, at + 1, mark not in _BRACKETS, whole)]
    if mark not in _CLOSERS or _looks_closing(text, at):
        return _unopened(text, at, last_end)
    if mark in _BRACKETS or not opened or text[opened[-1]] != mark:
        opened.append(at)
    elif text[at - 1] != "\n" or (mark in _SINGLE and text[at - 2] not in _ENDS_SPEECH):
        # Only a quotation that goes on in a new paragraph repeats its opening mark.
        lost_start, opened[-1] = opened[-1], at
        return _unclosed(text, lost_start, at)
    return []


def _is_apostrophe(text: str, at: int) -> bool:
    if text[at] not in _SINGLE:
        return False
    before, after = text[at - 1 : at], text[at + 1 : at + 4]
    is_year = after[:2].isdigit() and not after[2:].isdigit() and not before.isalnum()
    return is_year or (before.isalnum() and after[:1].isalnum() and before < "\u2e80")


def _looks_opening(text: str, at: int, partner: str) -> bool:
    """Whether a mark that could close `partner` stands like an opening one."""
    if text[at] not in _CLOSERS or (text[at] != partner and text[at] not in "\"'“"):
        return False
    before, after = text[at - 1], text[at + 1 : at + 2]
    return before in " \n" and (after.isalnum() or after in ("[", "¿", "¡", "…"))


def _looks_closing(text: str, at: int) -> bool:
    """Whether a mark that has nothing to close stands like a closing one."""
    if text[at] in _ALWAYS_OPENING or at == 0:
        return False
    before, after = text[at - 1], text[at + 1 : at + 2]
    if text[at] in _SINGLE:
        return not after.isalnum() or (before.isalnum() and before < "\u2e80")
    if text[at] == "»" or text[at] in _DIRECTIONLESS:
        return not after.isalnum() and (before not in _BEFORE_OPENING or after in " \n.,")
    return before not in _BEFORE_OPENING and after in " \n.,"


def _unclosed(text: str, start: int, limit: int) -> list[Enclosure]:
    if text[start] in _BRACKETS:
        return [Enclosure(start, start + 1, is_quotation=False, whole=False)]
    if text[start] in _SINGLE and not text[start + 1 : start + 2].isupper():
        return []  # An elision, such as 'em or 't.
    limit = min(limit, start + LONGEST_ENCLOSURE)
    paragraph_end = text.find("\n", start, limit)
    end = limit if paragraph_end < 0 else paragraph_end
    return [Enclosure(start, end, is_quotation=True, whole=False)]


def _unopened(text: str, at: int, last_end: int) -> list[Enclosure]:
    mark, before = text[at], text[at - 1 : at]
    if mark in _BRACKETS:
        return [Enclosure(at, at + 1, is_quotation=False, whole=False)]
    if text[max(at - 2, 0) : at].rstrip(".")[-1:].isdigit() or (
        mark in _SINGLE and before not in _ENDS_SPEECH
    ):
        return []  # Inches, minutes, or a possessive.
    earliest = min(at, max(last_end + 1, at - LONGEST_ENCLOSURE))
    start = max(earliest, text.rfind("\n", earliest, at) + 1)
    return [Enclosure(start, at + 1, is_quotation=True, whole=False)]
