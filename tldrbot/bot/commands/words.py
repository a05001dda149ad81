"""The classes of words in `words.toml`, and finding them in a clause."""

import re
import tomllib
from collections.abc import Iterable
from importlib.resources import files

Words = tuple[str, ...]

BOT = "@bot"
SOMEONE = "@someone"
DRAFT_ID = re.compile(r"\b[a-z]{2}[0-9]{4}\b")

_TABLE = tomllib.loads(files(__package__).joinpath("words.toml").read_text("utf-8"))


class Phrases:
    def __init__(self, phrases: Iterable[str]) -> None:
        self._phrases = {tuple(phrase.split()) for phrase in phrases}
        self._lengths = sorted(set(map(len, self._phrases)), reverse=True)

    def __or__(self, other: "Phrases") -> "Phrases":
        return Phrases(map(" ".join, self._phrases | other._phrases))

    def at(self, words: Words, start: int = 0) -> int:
        """The length of the longest phrase that starts there, or 0."""
        for length in self._lengths:
            if start + length <= len(words) and words[start : start + length] in self._phrases:
                return length
        return 0

    def ends(self, words: Words) -> bool:
        return any(words[-length:] in self._phrases for length in self._lengths)

    def within(self, words: Words) -> bool:
        return any(self.at(words, start) for start in range(len(words)))

    def skip(self, words: Words) -> Words:
        """The words after those phrases that open them."""
        start = 0
        while length := self.at(words, start):
            start += length
        return words[start:]

    def fill(self, words: Words) -> bool:
        """Whether the words hold nothing else."""
        return not self.skip(words)


def listed(name: str) -> list[str]:
    return [" ".join(entry.split()) for entry in _TABLE[name].split(",")]


def word_class(*names: str) -> Phrases:
    return Phrases(entry for name in names for entry in listed(name))


COURTESIES = word_class("courtesies")
NEGATIONS = word_class("negations")
AUXILIARIES = word_class("auxiliaries")
QUESTION_OPENERS = word_class("auxiliaries", "question_words")
