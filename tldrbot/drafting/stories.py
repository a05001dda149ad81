"""From an article to its signature. This runs in a worker."""

import heapq
import zlib
from collections import Counter
from collections.abc import Collection

import numpy as np

from tldrbot.store.signatures import PHRASE_SAMPLE, Signature, long_hash
from tldrbot.summarizer.corpus import fingerprint
from tldrbot.summarizer.statistics import Background
from tldrbot.summarizer.terms import stems_of, terms_of, words_of
from tldrbot.summarizer.text.lexicon import lexicon_for
from tldrbot.values import Article

LEAST_DOCUMENTS = 50
_OPENING_WORDS = 100
_OPENING_PHRASES = 8
_DETAILS = 48
_TERMS = 64


def signature_of(article: Article, corpus: Background, *, keys: Collection[str]) -> Signature:
    """`keys` are the story keys of the article's addresses."""
    words = words_of("\n".join(article.paragraphs))
    stems = stems_of(words, article.language)
    phrases = [_hash(" ".join(each)) for each in zip(stems, stems[1:], stems[2:], strict=False)]
    return Signature(
        addresses=sorted({long_hash(key) for key in keys}),
        text=long_hash(fingerprint(article.paragraphs)),
        length=len(words),
        phrases=heapq.nsmallest(PHRASE_SAMPLE, set(phrases)),
        opening_phrases=heapq.nsmallest(_OPENING_PHRASES, set(phrases[:_OPENING_WORDS])),
        details=_details(words, stems),
        terms=_terms(article, stems, corpus),
    )


def _details(words: list[str], stems: list[str]) -> list[tuple[int, int]]:
    places: dict[str, int] = {}
    before, run = "", []
    for word, stem in zip(words, stems, strict=True):
        if word[0].isupper() or word[0].isdigit():
            run.append(stem)
            continue
        for detail in run:
            places.setdefault(detail, _hash(f"{before} {stem}"))
        before, run = stem, []
    return [(_hash(detail), place) for detail, place in list(places.items())[:_DETAILS]]


def _terms(article: Article, stems: list[str], corpus: Background) -> list[tuple[int, int]]:
    uses = Counter(stems + stems[:60] + terms_of(article.title, article.language))
    for stop in stems_of(lexicon_for(article.language).function_words, article.language):
        del uses[stop]
    counts = corpus.counts(article.language, list(uses))
    if counts.documents < LEAST_DOCUMENTS:
        return []
    rarity = np.log((counts.documents + 2) / (counts.df + 1))
    weights = (1 + np.log(list(uses.values()))) * rarity
    best = heapq.nlargest(_TERMS, zip(weights, uses, strict=True))
    return [(_hash(term), 1 + round(10 * weight)) for weight, term in best]


def _hash(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))
