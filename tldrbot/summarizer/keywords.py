"""Keywords: the terms that this document repeats and that bunch into few documents elsewhere."""

import numpy as np
import regex

from tldrbot.summarizer.statistics import Floats, Integers, TermCounts, residual_idf
from tldrbot.summarizer.terms import is_character_pair, words_of
from tldrbot.summarizer.text.document import Document
from tldrbot.summarizer.text.lexicon import lexicon_for

KEYWORDS = 5
# Added to every residual IDF, so that frequency decides while the corpus knows little.
_PRIOR = 0.3
_TRUSTED_DOCUMENTS = 20
_MOST_CANDIDATES = 100
_SHORTEST_WORD = 3
_MOST_USES_COMPARED = 20
_HIRAGANA = regex.compile(r"\p{Hiragana}")
_SYLLABLE = regex.compile(r"[\p{Han}\p{Katakana}\p{Hangul}]")
_KATAKANA = regex.compile(r"[\p{Katakana}ー]+")
_RUN = regex.compile(r"[\p{Han}\p{Katakana}ー\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]{2,}")
_LONGEST_GROWTH = 8
_LONGEST_NAME = 3
_ROMAN_NUMERAL = regex.compile(r"[IVX]+")


def keywords_of(document: Document, counts: TermCounts) -> list[str]:
    """Words as the document spells them, the most telling first."""
    trust = counts.documents / (counts.documents + _TRUSTED_DOCUMENTS)
    bunching = np.clip(residual_idf(counts.including(document.tf)), 0, 2)
    weights = np.log(document.tf + 0.1) * (trust * bunching + _PRIOR)
    weights[document.mean_by_term(document.token_is_content) < 0.5] = 0
    keywords: list[str] = []
    for term in np.argsort(-weights, kind="stable")[:_MOST_CANDIDATES].tolist():
        if len(keywords) == KEYWORDS or weights[term] <= 0:
            break
        word = _spelling(document, term)
        if (
            word
            and _is_keyword(word, document)
            and not any(_overlap(word, kept) for kept in keywords)
        ):
            keywords.append(word)
    return keywords


def leading_words(document: Document, sentence: int, term_weights: Floats) -> list[str]:
    """The three words that do most for a sentence's score."""
    tokens = document.tokens_of(sentence)
    content = document.token_is_content[tokens]
    terms, words = document.token_term[tokens][content], document.token_word[tokens][content]
    spellings = dict(zip(terms.tolist(), words.tolist(), strict=True))
    best = sorted(spellings, key=lambda term: -term_weights[term])[:3]
    return [document.words[spellings[term]] for term in best]


def _spelling(document: Document, term: int) -> str:
    """The commonest form of a term, without a capital that only starts a sentence."""
    order, starts = document.tokens_by_term
    tokens = order[starts[term] : starts[term] + document.tf[term]]
    votes = np.where(document.token_opens_sentence[tokens], 0.01, 1)
    word = document.words[np.bincount(document.token_word[tokens], votes).argmax()]
    if not is_character_pair(word):
        is_repeated_name = word[0].isupper() and len(tokens) > 1
        return _whole_name(document, word, tokens) if is_repeated_name else word
    if len(tokens) == 1 or _HIRAGANA.search(word):
        return ""  # Nothing shows where such a word begins and ends.
    uses = dict.fromkeys(document.token_sentence[tokens[:_MOST_USES_COMPARED]].tolist())
    return _whole_word(word, " ".join(document.sentences[at].text for at in uses))


def _whole_name(document: Document, word: str, tokens: Integers) -> str:
    """Grow a word by the capitalised ones that it never appears without, as in "Hong Kong"."""
    text = document.sentences[document.token_sentence[tokens[0]]].text
    lexicon, name = document.lexicon, word
    for step in (1, -1):
        for distance in range(1, _LONGEST_NAME):
            beside = (tokens + step * distance) % len(document.token_term)
            terms = document.token_term[beside]
            other = document.words[document.token_word[beside[0]]]
            longer = [gap.join([name, other][::step]) for gap in " -"]
            found = next((each for each in longer if each in text), None)
            if (
                not found
                or not (other[0].isupper() and len(other) > 1)
                or other.lower() in lexicon.function_words
                or other.lower() in lexicon.lists.abbreviations.words
                or (terms != terms[0]).any()
            ):
                break
            name = found
    return name


def _whole_word(pair: str, text: str) -> str:
    """Grow a pair of characters for as long as its uses agree on the next character."""
    if loans := [run for run in _KATAKANA.findall(text) if pair in run]:
        return str(max(loans, key=loans.count))
    word = pair
    for before, after in ((0, 1), (1, 0)):
        for _ in range(_LONGEST_GROWTH):
            at = text.find(word)
            longer = text[max(at - before, 0) : at + len(word) + after]
            if not _RUN.fullmatch(longer) or not 0 < text.count(word) == text.count(longer):
                break
            word = longer
    return word


def _is_keyword(word: str, document: Document) -> bool:
    lists, folded = document.lexicon.lists, word.lower()
    if is_character_pair(word):
        return word[0].isalpha() and len(word) >= (2 if _SYLLABLE.match(word) else 4)
    return (
        word[0].isalpha()
        and not _ROMAN_NUMERAL.fullmatch(word)
        # Foreign titles and brand names bring English grammar into every language.
        and folded not in lexicon_for("en").function_words
        and (len(word) >= _SHORTEST_WORD or word.isupper())
        and not any(
            folded in kind.words
            for kind in (lists.calendar, lists.measures, lists.speech_verbs, lists.abbreviations)
        )
    )


def _overlap(one: str, other: str) -> bool:
    """Such as "Iran" and "Iranian", which the stemmer keeps apart."""
    one, other = one.lower(), other.lower()
    if is_character_pair(one):
        return one in other or other in one
    shares_word = not set(words_of(one)).isdisjoint(words_of(other))
    return shares_word or one.startswith(other) or other.startswith(one)
