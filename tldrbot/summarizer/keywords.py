"""Keywords: the names and nouns that a document repeats, and that bunch in the corpus."""

from functools import lru_cache

import numpy as np
import regex

from tldrbot.summarizer.statistics import Floats, Integers, TermCounts, residual_idf
from tldrbot.summarizer.terms import is_character_pair, stems_of, words_of
from tldrbot.summarizer.text.document import Document
from tldrbot.summarizer.text.lexicon import Lexicon, lexicon_for

KEYWORDS = 5
# Added to every residual IDF, so that frequency decides while the corpus knows little.
_PRIOR = 0.3
_TRUSTED_DOCUMENTS = 20
_UNSURE = 0.4
_MOST_CANDIDATES = 100
_SHORTEST_WORD = 3
_MOST_USES_COMPARED = 20
_HIRAGANA = regex.compile(r"\p{Hiragana}")
_SYLLABLE = regex.compile(r"[\p{Han}\p{Katakana}\p{Hangul}]")
_KATAKANA = regex.compile(r"[\p{Katakana}ー]+")
_RUN = regex.compile(r"[\p{Han}\p{Katakana}ー\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]{2,}")
_LONGEST_GROWTH = 8
_LONGEST_NAME = 3
_USUAL_COMPANY = 0.5
_ROMAN_NUMERAL = regex.compile(r"[IVX]+")


def keywords_of(document: Document, counts: TermCounts) -> list[str]:
    """Names and topic nouns as the document spells them, the most telling first."""
    trust = counts.documents / (counts.documents + _TRUSTED_DOCUMENTS)
    bunching = np.clip(residual_idf(counts.including(document.tf)), 0, 2)
    in_title = np.array([term in document.title_terms for term in document.terms])
    weights = np.log(document.tf + in_title + 0.1) * (trust * bunching + _PRIOR)
    weights *= _noun_likeness(document) * (document.mean_by_term(document.token_is_content) >= 0.5)
    keywords: list[str] = []
    for term in np.argsort(-weights, kind="stable")[:_MOST_CANDIDATES].tolist():
        if len(keywords) == KEYWORDS or weights[term] <= 0:
            break
        word = _spelling(document, term)
        if (
            word
            and _is_keyword(word, document.lexicon)
            and not any(_overlap(word, kept) for kept in keywords)
        ):
            keywords.append(word)
    return keywords


def could_be_keyword(term: str, language: str) -> bool:
    """Whether a corpus's term is neither a stop word's stem, nor a number, a measure or a date."""
    return term not in _stop_terms(language) and _is_keyword(term, lexicon_for(language))


@lru_cache(maxsize=8)
def _stop_terms(language: str) -> frozenset[str]:
    lexicon = lexicon_for(language)
    words = lexicon.stop_words | lexicon.function_words | _dull_words(lexicon)
    return frozenset(stems_of(words, language))


def _noun_likeness(document: Document) -> Floats:
    """1 for a name or noun, 0 for a verb or adjective, and in between where its uses do not show.

    There is no tagger. A noun follows "the" or "of" and can end its phrase, as "new" cannot.
    """
    lexicon, lists = document.lexicon, document.lexicon.lists
    if lexicon.capitalises_nouns:
        return document.mean_by_term(document.token_is_capitalised) > 0.5
    is_name = document.term_is_name
    if not lists.determiners.words:
        return np.where(is_name, 1, _UNSURE)
    endings = tuple(lists.not_noun_endings.words)
    other_kinds = {
        w for w in document.folded_words if len(w) > _SHORTEST_WORD + 1 and w.endswith(endings)
    }
    has_other_ending = document.tokens_among(other_kinds)
    after_determiner = np.roll(document.tokens_among(lists.determiners.words), 1)
    after_verb_sign = np.roll(document.tokens_among(lists.before_verbs.words), 1)
    is_modifier = np.roll(
        document.token_is_content & ~has_other_ending & ~document.token_opens_sentence, -1
    )
    as_noun = document.sum_by_term(after_determiner & ~is_modifier)
    as_verb = document.sum_by_term(after_verb_sign | has_other_ending)
    likeness = np.where(as_noun > 0, 1, _UNSURE)
    likeness[as_verb > 2 * as_noun] = 0
    likeness[document.mean_by_term(has_other_ending) > 0.5] = 0
    likeness[(document.mean_by_term(is_modifier) == 1) & (document.tf > 1)] *= _UNSURE
    return np.where(is_name, 1, likeness)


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
    """Grow a word by the capitalised ones that it usually appears with, as in "Hong Kong"."""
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
                or (terms == terms[0]).mean() < _USUAL_COMPANY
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


def _is_keyword(word: str, lexicon: Lexicon) -> bool:
    if is_character_pair(word):
        return word[0].isalpha() and len(word) >= (2 if _SYLLABLE.match(word) else 4)
    return (
        word[0].isalpha()
        and not _ROMAN_NUMERAL.fullmatch(word)
        # Foreign titles and brand names bring English grammar into every language.
        and word.lower() not in lexicon_for("en").function_words
        and (len(word) >= _SHORTEST_WORD or word.isupper())
        and word.lower() not in _dull_words(lexicon)
    )


def _dull_words(lexicon: Lexicon) -> frozenset[str]:
    lists = lexicon.lists
    kinds = (lists.calendar, lists.measures, lists.speech_verbs, lists.abbreviations)
    return frozenset().union(*(kind.words for kind in kinds))


def _overlap(one: str, other: str) -> bool:
    """Such as "Iran" and "Iranian", which the stemmer keeps apart."""
    one, other = one.lower(), other.lower()
    if is_character_pair(one):
        return one in other or other in one
    shares_word = not set(words_of(one)).isdisjoint(words_of(other))
    return shares_word or one.startswith(other) or other.startswith(one)
