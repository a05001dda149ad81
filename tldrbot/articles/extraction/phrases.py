"""The phrases of walls, boilerplate and labels, from data files for each language."""

import re
import tomllib
from functools import cache
from importlib.resources import files

from tldrbot.articles.extraction.prose import unquoted
from tldrbot.text import fold

# Chinese, Japanese, Korean, Thai and Arabic join words or particles with no space between them.
_SPACED_LETTER = r"[^\W\u0600-\u06ff\u0e00-\u0e7f\u3040-\u9fff\uac00-\ud7af]"
_FROM_WORD_START = rf"(?<!{_SPACED_LETTER})(?:%s)"
_WHOLE_WORD = rf"{_FROM_WORD_START}(?!{_SPACED_LETTER})"
# `Watch: ...`, `... | Video`, `... – in pictures`, but not `Video shows ...`.
_TITLE_LABEL = r"(?:^|[:|(\[【]\s*|\s[-–—+]+\s*)(?:%s)\s*(?:$|[:：|)\]】.#]|\s[-–—+])"
_ALONE = r"^\W{0,3}(?:%s)\W{0,3}$"
_OPENING = r"^\W{0,4}(?:%s)"
_LABEL_END = r"\s*(?:$|[:：.…!|)\]】–—]|-\s)"
# `Myth`, `2. Myth:` and `Myth no. 2 –`, but not `Myth has it`.
_NUMBERED_LABEL = (
    r"^\W{0,3}(?:\d{1,2}\W{1,2})?(?:%s)"
    rf"(?: ?(?:n[or]\.?|n[°º]|number|[#№])? ?(?:\d{{1,2}}|one|two|three|four|five))?{_LABEL_END}"
)
# `Update:` and `Update, 3 May, 6.10pm:`, but not `Update your browser:`.
_DATED_LABEL = (
    rf"^\W{{0,3}}(?:%s)(?:{_LABEL_END}"
    r"|[ ,(]+(?=[^:]{0,16}(?:\d|day\b))(?:[^:：]|:(?=\d)){1,40}?(?:$|[:：](?!\d)|[)–—]))"
)
_FOLDERS = ("phrases", "structure")
_FRAMES = {
    **dict.fromkeys(("denial", "you", "myself"), _WHOLE_WORD),
    **dict.fromkeys(("sponsor", "resumes", "other_news", "salutation", "farewell"), _OPENING),
    **dict.fromkeys(("for_editors", "newsletter"), _OPENING),
    **dict.fromkeys(("myth", "truth", "rating", "press_contact"), _NUMBERED_LABEL),
    "notice_label": _DATED_LABEL,
    "no": r"^\W?(?:%s)[,，、]",
    "reader": _WHOLE_WORD,
    "reporting": _WHOLE_WORD,
    "label": r"^\W{0,4}(?:%s)\s*[:：|>»】\]]",
    "biography": r"^(?:%s)",
    "byline": _OPENING,
    "credit": r"(?:^|[.!?。]\s*|[(（\[|/]\s*)"
    r"(?:%s)(?: by | courtesy |(?: credit)?\s*[:：=＝/©])[^:]{2,90}$",
    "ending": r"^(?:%s)\W{0,3}$",
    "site": _WHOLE_WORD,
    "live": _WHOLE_WORD,
    "caption": "%s",
    "stage": "%s",
    "agency": r"(?:%s)\W{0,2}$",
    "signature": "%s",
}


class Phrases:
    """The phrases of one language, together with the English ones that sites everywhere use."""

    def __init__(self, language: str) -> None:
        self._language = language if language in known_languages() else "en"

    def find(self, key: str, text: str) -> re.Match[str] | None:
        """The first phrase of this kind in text that went through `fold` or `own_words`."""
        return _pattern(self._language, key, _FRAMES.get(key, _FROM_WORD_START)).search(text)

    def without(self, key: str, text: str) -> str:
        """The text with every phrase of this kind taken out."""
        return _pattern(self._language, key, _FRAMES.get(key, _FROM_WORD_START)).sub("", text)

    def labels(self, key: str, title: str) -> bool:
        """Whether a phrase of this kind stands apart in a folded title."""
        return bool(_pattern(self._language, key, _TITLE_LABEL).search(title))

    def is_only(self, key: str, text: str) -> bool:
        """Whether the folded text is a phrase of this kind and nothing more."""
        return bool(_pattern(self._language, key, _ALONE).match(text))


def own_words(text: str) -> str:
    """The folded text without its quotations: a story may quote a wall without being one."""
    return fold(unquoted(text))


@cache
def known_languages() -> frozenset[str]:
    """The languages that have a file of phrases."""
    folder = files(__package__) / "data/phrases"
    return frozenset(file.name.removesuffix(".toml") for file in folder.iterdir())


@cache
def _table(language: str) -> dict[str, str]:
    table: dict[str, str] = {}
    for folder in _FOLDERS:
        file = files(__package__) / f"data/{folder}/{language}.toml"
        if file.is_file():
            table |= tomllib.loads(file.read_text(encoding="utf-8"))
    return table


@cache
def _pattern(language: str, key: str, frame: str) -> re.Pattern[str]:
    # An unknown key would give an empty pattern, which matches almost any text.
    if key not in _table("en"):
        raise KeyError(f"en.toml has no phrases named {key!r}")
    languages = dict.fromkeys((language, "en"))
    lines = [line for name in languages for line in _table(name).get(key, "").splitlines() if line]
    return re.compile(frame.replace("%s", "|".join(lines)))
