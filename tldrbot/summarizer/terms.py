"""Words, and the terms that they count as.

Corpora store terms, so a change here makes every stored count stale. Stop words are therefore
terms like any other: they are set aside when scoring, and their lists can change freely.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence

import regex
import Stemmer

LONGEST_TERM = 40

_IDEOGRAPHS = r"\p{Han}\p{Hiragana}\p{Katakana}ー"
_UNSPACED_LETTERS = r"\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
# Korean has spaces, but joins its particles to the word and has no stemmer.
_PAIRED = rf"[[{_IDEOGRAPHS}{_UNSPACED_LETTERS}\p{{Hangul}}]&&[\p{{L}}\p{{M}}]]"
_PAIRED_RUN = regex.compile(rf"({_PAIRED}+)", regex.V1)
# `re` is thrice as fast as `regex` here, but its \w lacks the vowel signs of Indic scripts.
COMBINING_MARKS = "".join(regex.findall(r"\p{M}", "".join(map(chr, range(0x300, 0x2000)))))
_WORD = re.compile(rf"\d++(?:[.,]\d++)++|\w(?:(?<=[A-Z])\.(?:[A-Z]\.)++|[\w{COMBINING_MARKS}]*+)")
_BEYOND_ALPHABETS = re.compile("[\u0e00-\u1fff\u2e80-\U0003ffff]")
_INVISIBLE = re.compile("[\u00ad\u200c\u200d\u2060]")
# Normalising sorts a run of marks in quadratic time. Unicode's stream-safe format allows 30.
_TOO_MANY_MARKS = regex.compile(r"([\p{M}\uff9e\uff9f]{30})[\p{M}\uff9e\uff9f]+")
_IDEOGRAPH = regex.compile(f"[{_IDEOGRAPHS}]")
_UNSPACED_LETTER = regex.compile(f"[{_UNSPACED_LETTERS}]")
_HAS_LETTER_OR_DIGIT = regex.compile(r"[\p{L}\p{N}]")
# Rules of thumb, not measurements.
_IDEOGRAPHS_PER_WORD = {"ja": 2.2, "zh": 1.6}
_UNSPACED_LETTERS_PER_WORD = 4.5
# Languages that use the stemmer and word lists of another.
SHARED_CODES = {"nb": "no", "nn": "no"}


def words_of(text: str) -> list[str]:
    """The words as written; in a script without spaces, overlapping pairs of characters."""
    text = text.replace("_", " ")
    if text.isascii():
        return _WORD.findall(text)
    text = _INVISIBLE.sub("", unicodedata.normalize("NFKC", _TOO_MANY_MARKS.sub(r"\1", text)))
    if not _BEYOND_ALPHABETS.search(text):
        return _WORD.findall(text)
    words: list[str] = []
    for index, piece in enumerate(_PAIRED_RUN.split(text)):
        if index % 2:
            words += [piece[start : start + 2] for start in range(max(1, len(piece) - 1))]
        else:
            words += _WORD.findall(piece)
    return words


def is_character_pair(word: str) -> bool:
    """Whether `words_of` cut this from a longer run, so that it may not be a word at all."""
    return not word.isascii() and _PAIRED_RUN.match(word) is not None


def stems_of(words: Iterable[str], language: str) -> list[str]:
    """The term of each word: its lower case, stemmed where Snowball knows the language."""
    if language in ("tr", "az"):
        words = (word.replace("I", "ı") for word in words)
    lowered = [word[:LONGEST_TERM].replace("İ", "i").lower() for word in words]
    if not lowered:
        return []
    try:
        # One for each call: a stemmer is cheap to make, and unsafe to share between threads.
        stemmer = Stemmer.Stemmer(SHARED_CODES.get(language, language), 0)
    except KeyError:
        return lowered
    stems: list[str] = stemmer.stemWords(lowered)
    return stems


def terms_of(text: str, language: str) -> list[str]:
    """The term of each word of the text, in order."""
    return stems_of(words_of(text), language)


def count_terms(paragraphs: Sequence[str], language: str) -> Counter[str]:
    """What a corpus keeps of a document."""
    words = Counter(word for paragraph in paragraphs for word in words_of(paragraph))
    terms: Counter[str] = Counter()
    for term, count in zip(stems_of(words, language), words.values(), strict=True):
        terms[term] += count
    return terms


def count_words(text: str, language: str) -> int:
    """The length of a text in words, estimated from the characters where no spaces mark them."""
    text, ideographs = _IDEOGRAPH.subn(" ", text)
    text, letters = _UNSPACED_LETTER.subn(" ", text)
    spaced = sum(1 for chunk in text.split() if _HAS_LETTER_OR_DIGIT.search(chunk))
    per_word = _IDEOGRAPHS_PER_WORD.get(language, _IDEOGRAPHS_PER_WORD["zh"])
    return spaced + round(ideographs / per_word + letters / _UNSPACED_LETTERS_PER_WORD)
