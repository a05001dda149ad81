"""Each language's word lists. `data/languages/en.toml` says what every list is for."""

import tomllib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from functools import cache
from importlib.resources import files

import regex
import stopwordsiso

_IDEOGRAPH = r"[\p{Han}\p{Hiragana}\p{Katakana}]"
# Words and marks of punctuation. An ideograph is a token, so that a list can hold any run of them.
TOKEN = regex.compile(
    rf"{_IDEOGRAPH}|(?:[A-Z]\.){{2,}}+|[[\p{{L}}\p{{M}}\p{{N}}]--{_IDEOGRAPH}]++|\S", regex.V1
)
_SHARED_LISTS = {"nb": "no", "nn": "no"}


def fold(token: str) -> str:
    """A token as the lists spell it."""
    return token.replace("’", "'").replace("İ", "i").lower()


class Phrases:
    """A list of words and phrases, matched against folded tokens."""

    def __init__(self, phrases: Iterable[str]) -> None:
        self._by_first_token: dict[str, list[list[str]]] = {}
        for phrase in sorted(phrases, key=len, reverse=True):
            tokens = [fold(token) for token in TOKEN.findall(phrase)]
            self._by_first_token.setdefault(tokens[0], []).append(tokens)

    def __contains__(self, token: str) -> bool:
        return [token] in self._by_first_token.get(token, ())

    def __bool__(self) -> bool:
        return bool(self._by_first_token)

    def length_at(self, tokens: list[str], start: int) -> int:
        """How many tokens the longest phrase that begins at `start` has, or 0."""
        if start < len(tokens):
            for phrase in self._by_first_token.get(tokens[start], ()):
                if tokens[start : start + len(phrase)] == phrase:
                    return len(phrase)
        return 0

    def starts_in(self, tokens: list[str]) -> Sequence[int]:
        """Every place where a phrase begins."""
        firsts = self._by_first_token
        if firsts.keys().isdisjoint(tokens):
            return ()
        return [
            i for i, token in enumerate(tokens) if token in firsts and self.length_at(tokens, i)
        ]


@dataclass(frozen=True, kw_only=True)
class WordLists:
    abbreviations: Phrases
    calendar: Phrases
    periods: Phrases
    connectives: Phrases
    droppable: Phrases
    opening_pronouns: Phrases
    pronouns: Phrases
    loose_pronouns: Phrases
    pointers: Phrases
    back_references: Phrases
    weak_references: Phrases
    harmless: Phrases
    definite_articles: Phrases
    vague_nouns: Phrases
    definers: Phrases
    people: Phrases
    prepositions: Phrases
    locatives: Phrases
    speech_verbs: Phrases
    subjectless_openers: Phrases
    reported_speech: Phrases
    rebuttals: Phrases
    first_person: Phrases
    labels: Phrases
    furniture_openers: Phrases
    furniture: Phrases


@dataclass(frozen=True, kw_only=True)
class Lexicon:
    """All that is known of a language's words. An unlisted language has empty lists."""

    lists: WordLists
    stop_words: frozenset[str]
    complete: bool = False
    capitalises_nouns: bool = False
    dotted_ordinals: bool = False
    drops_subjects: bool = False
    ends_sentences: bool = True


@cache
def lexicon_for(language: str) -> Lexicon:
    code = _SHARED_LISTS.get(language, language)
    folder = files(__package__).joinpath("data", "languages")
    path = next((path for path in folder.iterdir() if path.name == f"{code}.toml"), None)
    data = tomllib.loads(path.read_text(encoding="utf-8")) if path else {}
    listed = data.pop("lists", {})
    lists = {field.name: "" for field in fields(WordLists)} | listed
    return Lexicon(
        lists=WordLists(**{name: Phrases(_entries(text)) for name, text in lists.items()}),
        stop_words=frozenset(stopwordsiso.stopwords(code)),
        **data,
    )


def _entries(text: str) -> list[str]:
    return [entry.replace("_", " ") for entry in text.split()]
