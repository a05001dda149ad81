"""From an article to its signature, by which `store/stories.py` finds its copies and its story."""

import hashlib
import heapq
import math
import re
from collections import Counter
from collections.abc import Collection, Iterable
from functools import cache

from tldrbot.store.signatures import PHRASE_SAMPLE, Signature, Weights, long_hash, vocabulary_of
from tldrbot.summarizer.corpus import fingerprint
from tldrbot.summarizer.statistics import Background
from tldrbot.summarizer.terms import stems_of, terms_of, words_of
from tldrbot.summarizer.text.lexicon import lexicon_for
from tldrbot.values import Article

# With fewer documents in its language, the corpus cannot tell a rare word from a common one.
LEAST_DOCUMENTS = 20

_READ_CHARACTERS = 50_000
_HEADLINE_WORDS = 40
_LEAD_WORDS = 40
_EARLY_WORDS = 100
_EARLY_PHRASES = 10
_DETAILS = 48
_TERMS = 64
_HEAVIEST_NAMES = 2
_VOCABULARY = 500
# A word counts three times in the headline or at the very start, and the bonus fades from there.
_LEAD_BONUS = 2
_BONUS_FADES_IN_WORDS = 60
# The corpus holds the story's earlier articles, which must not make its own words seem common.
_DOCUMENTS_OF_A_STORY = 3
# A small corpus has not yet seen that these words are common.
_STOP_WORD_SHARE = 0.4
_SENTENCE_START = re.compile(r"(?<=[.!?:]\s)|[\n\"“„«]")


def signature_of(article: Article, corpus: Background, *, keys: Collection[str]) -> Signature:
    """`keys` are the story keys of the article's addresses. This runs in a worker."""
    language = article.language
    text = "\n".join(article.paragraphs)[:_READ_CHARACTERS]
    words = words_of(text)
    stems = stems_of(words, language)
    headline = terms_of(article.title, language)[:_HEADLINE_WORDS]
    grammar = set(stems_of(lexicon_for(language).function_words, language))
    terms = [term for term in dict.fromkeys(headline + stems) if term not in grammar]
    terms = terms[:_VOCABULARY]

    lead = {*headline, *stems[:_LEAD_WORDS]}
    uses = Counter(headline + stems)
    repeated = {stem for stem in stems[:_LEAD_WORDS] if uses[stem] > 1} - _stop_terms(language)
    capitalised = {stem for word, stem in zip(words, stems, strict=True) if word[0].isupper()}
    headline_names = capitalised.intersection(headline) - _stop_terms(language)
    subjects = (repeated | headline_names).intersection(terms)
    weights = _weights(terms, headline=headline, stems=stems, corpus=corpus, language=language)
    # In a script without capitals, the subjects have to do for the names.
    names = _names(text, words, stems) if _has_capitals(words) else subjects
    # A lead may name nothing but a weekday, so the text's heaviest names count too.
    by_weight = sorted(names & weights.keys(), key=lambda name: (-weights[name], name))
    main_names = {*by_weight[:_HEAVIEST_NAMES], *(names & lead)}
    phrases = _phrases(words)
    return Signature(
        addresses=sorted(set(map(long_hash, keys))),
        text=long_hash(fingerprint(article.paragraphs)),
        word_count=len(words),
        phrases=heapq.nsmallest(PHRASE_SAMPLE, set(phrases)),
        early_phrases=heapq.nsmallest(_EARLY_PHRASES, set(phrases[:_EARLY_WORDS])),
        details=_details(words),
        subjects=sorted(map(_hash, subjects)),
        vocabulary=vocabulary_of(map(_hash, terms)),
        terms=_heaviest(weights, among=terms),
        lead_terms=_heaviest(weights, among=lead),
        main_names=_heaviest(weights, among=main_names),
    )


def _weights(
    terms: list[str], *, headline: list[str], stems: list[str], corpus: Background, language: str
) -> dict[str, float]:
    """Each term's tf-idf, with a bonus for early uses. Empty if the corpus is too small."""
    counts = corpus.counts(language, terms)
    if counts.documents < LEAST_DOCUMENTS:
        return {}
    uses = dict.fromkeys(stems, 0.0) | dict.fromkeys(headline, float(_LEAD_BONUS))
    for place, stem in enumerate(stems):
        uses[stem] += 1 + _LEAD_BONUS * math.exp(-place / _BONUS_FADES_IN_WORDS)
    weights = {}
    for term, documents in zip(terms, counts.df.tolist(), strict=True):
        idf = math.log((counts.documents + 5) / (1 + max(documents, _DOCUMENTS_OF_A_STORY)))
        share = _STOP_WORD_SHARE if term in _stop_terms(language) else 1
        weights[term] = share * idf * (1 + math.log(uses[term]))
    return weights


@cache
def _stop_terms(language: str) -> frozenset[str]:
    return frozenset(stems_of(lexicon_for(language).stop_words, language))


def _heaviest(weights: dict[str, float], *, among: Iterable[str]) -> Weights:
    best = heapq.nlargest(_TERMS, ((weights[term], term) for term in among if term in weights))
    return {_hash(term): math.ceil(10 * weight) for weight, term in best}


def _has_capitals(words: list[str]) -> bool:
    return 2 * sum(word[0].islower() or word[0].isupper() for word in words) > len(words)


def _names(text: str, words: list[str], stems: list[str]) -> set[str]:
    """The terms that always have a capital, and not only for opening one sentence."""
    openers = Counter(
        word for sentence in _SENTENCE_START.split(text) for word in words_of(sentence[:60])[:1]
    )
    uses = Counter(words)
    names, others = set(), set()
    for word, stem in zip(words, stems, strict=True):
        if not word[0].isupper():
            others.add(stem)
        elif uses[word] > 1 or not openers[word]:
            names.add(stem)
    return names - others


def _phrases(words: list[str]) -> list[int]:
    return [_hash(" ".join(words[start : start + 3]).lower()) for start in range(len(words) - 2)]


def _details(words: list[str]) -> dict[int, int]:
    """The first capitalised words and numbers, each with the plain words on either side."""
    places: dict[str, int] = {}
    before = ""
    run: list[str] = []
    for word in words:
        if word[0].isupper() or word[0].isdigit():
            run.append(word.lower())
            continue
        for detail in run:
            places.setdefault(detail, _hash(f"{before} {word}"))
        before, run = word, []
    return {_hash(detail): place for detail, place in list(places.items())[:_DETAILS]}


def _hash(text: str) -> int:
    digest = hashlib.blake2b(text.encode(errors="replace"), digest_size=4).digest()
    return int.from_bytes(digest)
