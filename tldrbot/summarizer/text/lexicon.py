"""Each language's word lists. `data/languages/en.toml` says what every list is for."""

import re
import tomllib
from collections.abc import Iterable, Set
from dataclasses import dataclass, fields
from functools import cache
from importlib.resources import files

import stopwords
import stopwordsiso

from tldrbot.summarizer.terms import COMBINING_MARKS, SHARED_CODES, words_of
from tldrbot.text import fold

# Words and marks of punctuation. A Chinese or Japanese character is a token of its own, so that a
# list can hold any run of them.
TOKEN = re.compile(
    rf"[^\W\u3040-\u9fff](?:(?<=[A-Z])\.(?:[A-Z]\.)++|[^\W\u3040-\u9fff]*+"
    rf"(?:[{COMBINING_MARKS}]\w*+)*+)|\S"
)
_OPENING_CHARACTERS = 36


def opening_tokens(text: str) -> list[str]:
    """Enough folded tokens to match any listed opener."""
    return TOKEN.findall(fold(text[:_OPENING_CHARACTERS]))


class Phrases:
    """A list of words and phrases, matched against folded tokens.

    `words` are the entries of one token. A text with none of the `keys` has no entry at all.
    """

    def __init__(self, entries: Iterable[str]) -> None:
        self._phrases = {tuple(map(fold, TOKEN.findall(entry))) for entry in entries}
        self.words = frozenset(phrase[0] for phrase in self._phrases if len(phrase) == 1)
        self._lengths: dict[str, list[int]] = {}
        # A search looks first for a phrase's longest token, which few sentences have.
        self._by_key: dict[str, list[tuple[int, list[str]]]] = {}
        for phrase in sorted(self._phrases, key=len, reverse=True):
            if len(phrase) not in self._lengths.setdefault(phrase[0], []):
                self._lengths[phrase[0]].append(len(phrase))
            key = max(phrase, key=len)
            self._by_key.setdefault(key, []).append((phrase.index(key), list(phrase)))
        self.keys = frozenset(self._by_key)

    def length_at(self, tokens: list[str], start: int) -> int:
        """How many tokens the longest phrase that begins at `start` has, or 0."""
        for length in self._lengths.get(tokens[start], ()) if start < len(tokens) else ():
            if (
                start + length <= len(tokens)
                and tuple(tokens[start : start + length]) in self._phrases
            ):
                return length
        return 0

    def spans_in(self, tokens: list[str], distinct: Set[str]) -> list[slice]:
        """Every use of a phrase, in order. `distinct` is the set of the tokens."""
        if self.keys.isdisjoint(distinct):
            return []
        spans = []
        for key in self.keys & distinct:
            at = -1
            for _ in range(tokens.count(key)):
                at = tokens.index(key, at + 1)
                for offset, phrase in self._by_key[key]:
                    if tokens[at - offset : at - offset + len(phrase)] == phrase:
                        spans.append((at - offset, at - offset + len(phrase)))
        return [slice(*span) for span in sorted(spans)]


@dataclass(frozen=True, kw_only=True)
class WordLists:
    abbreviations: Phrases
    whole_words: Phrases
    calendar: Phrases
    periods: Phrases
    measures: Phrases
    connectives: Phrases
    contrasts: Phrases
    droppable: Phrases
    subordinators: Phrases
    opening_pronouns: Phrases
    pronouns: Phrases
    loose_pronouns: Phrases
    pointers: Phrases
    back_references: Phrases
    page_references: Phrases
    page_nouns: Phrases
    linking_words: Phrases
    weak_references: Phrases
    harmless: Phrases
    definite_articles: Phrases
    determiners: Phrases
    vague_nouns: Phrases
    named_things: Phrases
    honorifics: Phrases
    ordinals: Phrases
    definers: Phrases
    people: Phrases
    prepositions: Phrases
    locatives: Phrases
    speech_verbs: Phrases
    verb_signs: Phrases
    verb_endings: Phrases
    before_verbs: Phrases
    not_noun_endings: Phrases
    subjectless_openers: Phrases
    reported_speech: Phrases
    corrections: Phrases
    negations: Phrases
    truths: Phrases
    falsehoods: Phrases
    claims: Phrases
    totals: Phrases
    denials: Phrases
    accusations: Phrases
    singular_verbs: Phrases
    first_person: Phrases
    labels: Phrases
    furniture_openers: Phrases
    furniture: Phrases
    imaginings: Phrases
    views: Phrases
    scenes: Phrases
    unfoldings: Phrases
    summing_pointers: Phrases
    copulas: Phrases
    beliefs: Phrases
    objections: Phrases
    unrealities: Phrases
    contentions: Phrases
    frames: Phrases
    groups: Phrases
    shares: Phrases
    indefinite_articles: Phrases
    appearances: Phrases
    intensifiers: Phrases
    others: Phrases
    sources: Phrases
    hearsay: Phrases
    everyone: Phrases
    announcers: Phrases
    present_openers: Phrases


@dataclass(frozen=True, kw_only=True)
class Lexicon:
    """All that is known of a language's words. An unlisted language has empty lists.

    `stop_words` is a long list of words that tell little. `function_words` is the short one of
    pure grammar, where there is one.
    """

    lists: WordLists
    stop_words: frozenset[str]
    function_words: frozenset[str]
    complete: bool = False
    capitalises_nouns: bool = False
    dotted_ordinals: bool = False
    drops_subjects: bool = False
    ends_sentences: bool = True
    empty_subject: str = ""
    pointing_opener: str = ""
    reported_ending: str = ""


@cache
def lexicon_for(language: str) -> Lexicon:
    code = SHARED_CODES.get(language, language)
    folder = files("tldrbot.summarizer").joinpath("data", "languages")
    path = next((path for path in folder.iterdir() if path.name == f"{code}.toml"), None)
    data = tomllib.loads(path.read_text(encoding="utf-8")) if path else {}
    listed = data.pop("lists", {})
    lists = {field.name: "" for field in fields(WordLists)} | listed
    stop_words = frozenset(stopwordsiso.stopwords(code))
    grammar = frozenset(words_of(" ".join(stopwords.safe_get_stopwords(code))))
    return Lexicon(
        lists=WordLists(**{name: Phrases(_entries(text)) for name, text in lists.items()}),
        stop_words=stop_words,
        function_words=grammar or stop_words,
        **data,
    )


def _entries(text: str) -> list[str]:
    return [entry.replace("_", " ") for entry in text.split()]
