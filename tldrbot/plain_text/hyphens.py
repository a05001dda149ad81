"""Joining wrapped lines, where a hyphen at a line's end may or may not belong to the word."""

import re
from collections.abc import Sequence
from functools import cache, cached_property
from importlib.resources import files
from itertools import pairwise

from tldrbot.values import NOT_TEXT

SOFT_HYPHEN = "\u00ad"

_HYPHENS = ("-", "\u2010", SOFT_HYPHEN)
_WORD = re.compile(r"[^\W_]+(?:[-\u2010][^\W_]+)*")
_LONGEST_WORD = 60
# Two forms of one word, such as "repair" and "repairs", differ only after this many letters of
# the part that was carried over.
_STEM_LETTERS = 4
# Chinese and Japanese are wrapped between any two characters, and have no spaces.
_UNSPACED = re.compile("[\u3001-\u30ff\u3400-\u9fff\uff01-\uff60]{2}")
_CLOSED_DASH = re.compile(r"^\w[–—]|\w—\w$")
# These follow a hyphen that stands for a shared ending: "short- and long-term".
_CONJUNCTION = re.compile(r"(?:and|or|und|oder|bzw|sowie|och|og|eller)\b(?!-)")
# The hyphen changes the meaning of these: "resign" and "re-sign".
_TWO_MEANINGS = re.compile(r"re-(?:sign(?:s|ed|ing)?|cover(?:s|ed|ing)?|sent|leased?|formed)")
_ENDING = re.compile(
    r"(?:[st]?ion|[a-z]?ing|ment|ness|less|[tdn]?e[rd]|est|[ai]ble|ful|i?ty|ly|age|ward|teen|th)s?"
)
_PREFIX = re.compile(r"anti|non|ex|semi|quasi|multi|mid|ultra|neo|post|mini|co|pre|self")


class LineJoiner:
    """Joins lines of one text. The rest of the text shows how its writer spells a word."""

    def __init__(self, text: str) -> None:
        self._text = text

    def join(self, lines: Sequence[str]) -> str:
        parts = [self._with_joint(line, following) for line, following in pairwise(lines)]
        return "".join([*parts, lines[-1]]).replace(SOFT_HYPHEN, "")

    def _with_joint(self, line: str, following: str) -> str:
        if _UNSPACED.fullmatch(line[-1] + following[0]):
            return line
        if not (line.endswith(_HYPHENS) and line[-2:-1].isalnum()):
            is_closed_dash = _CLOSED_DASH.search(line[-2:] + following[:2])
            return line if is_closed_dash else f"{line} "
        after = _WORD.match(following[:_LONGEST_WORD])
        if line.endswith(SOFT_HYPHEN) or not after:
            return line
        before = _WORD.findall(line[-_LONGEST_WORD:])[-1]
        if _CONJUNCTION.match(following) and f"{before}{after[0]}".lower() not in self._words:
            return f"{line} "
        return line[:-1] + self._hyphen_between(before, after[0])

    def _hyphen_between(self, before: str, after: str) -> str:
        first, last = before.rpartition("-")[2].lower(), after.partition("-")[0].lower()
        stem = last[:_STEM_LETTERS]
        if f"{first}-{last}" in self._pairs:
            return "-"
        if not (before[-1].isalpha() and after[0].isalpha()):
            return "-"
        if first + last in self._words or (len(first) > 2 and first + stem in self._openings):
            return ""
        # A word that is cut in two keeps its letter case across the cut.
        is_in_capitals = (before + after).isupper()
        if not is_in_capitals and (after[0].isupper() or (before.isupper() and len(before) > 1)):
            return "-"
        if _TWO_MEANINGS.fullmatch(f"{first}-{last}"):
            return NOT_TEXT
        english = _english_words()
        if first + last in english or _ENDING.fullmatch(last):
            return ""
        # Typesetters break a compound only at one of its own hyphens.
        if "-" in before or "-" in after:
            return "-"
        is_word = first in english or (len(first) > 3 and first in self._words)
        ends_in_word = last in english or (len(last) > 3 and last in self._words)
        if len(first) > 3 and len(last) > 4 and last in english:
            return "-"
        return "-" if ends_in_word and (is_word or _PREFIX.fullmatch(first)) else ""

    @cached_property
    def _whole_words(self) -> set[str]:
        """The text's words and compounds, without the halves of those that a line break cuts."""
        text = re.sub(rf"(?<!\w)\w++[-\u2010{SOFT_HYPHEN}]\s*[\r\n]\s*\w+", " ", self._text)
        return set(_WORD.findall(text.lower().replace("\u2010", "-")))

    @cached_property
    def _words(self) -> set[str]:
        return {part for word in self._whole_words for part in word.split("-")}

    @cached_property
    def _pairs(self) -> set[str]:
        return {"-".join(pair) for word in self._whole_words for pair in pairwise(word.split("-"))}

    @cached_property
    def _openings(self) -> set[str]:
        return {word[:end] for word in self._words for end in range(7, min(len(word), 20) + 1)}


@cache
def _english_words() -> frozenset[str]:
    """`training/words.py` makes this list."""
    return frozenset((files("tldrbot.plain_text") / "english-words.txt").read_text().split())
