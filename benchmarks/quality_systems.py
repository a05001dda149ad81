"""The summarizers that the quality benchmarks compare. All choose three of the same sentences."""

from collections.abc import Callable
from functools import partial

import numpy as np

from tldrbot import Article, Corpus, Skip, Summary, summarize
from tldrbot.summarizer.statistics import Floats
from tldrbot.summarizer.terms import stems_of, words_of
from tldrbot.summarizer.text.lexicon import lexicon_for
from tldrbot.summarizer.text.sentences import split_sentences
from tldrbot.summarizer.text.shortening import shorten
from tldrbot.values import BuiltInMethod

SENTENCES = 3
RESAMPLES = 2000
NOTHING = Summary(sentences=[], keywords=[], confidence=0)


def opening(article: Article, _corpus: Corpus | None = None) -> Summary:
    return Summary(sentences=_without_datelines(article)[:SENTENCES], keywords=[])


def ours(article: Article, corpus: Corpus, *, method: BuiltInMethod = "ranked") -> Summary:
    try:
        return summarize(article, corpus=corpus, method=method)
    except Skip:
        return NOTHING


class _SumyTokenizer:
    """sumy's own needs a download."""

    @staticmethod
    def to_words(sentence: str) -> list[str]:
        return [word for word in words_of(sentence) if word.isalpha()]


def lexrank(article: Article, _corpus: Corpus) -> Summary:
    # Here, so that the other systems run without sumy installed.
    from sumy.models.dom import ObjectDocumentModel, Paragraph, Sentence
    from sumy.summarizers.lex_rank import LexRankSummarizer

    summarizer = LexRankSummarizer(lambda word: stems_of([word], article.language)[0])
    summarizer.stop_words = lexicon_for(article.language).stop_words
    sentences = [Sentence(text, _SumyTokenizer) for text in _without_datelines(article)]
    chosen = summarizer(ObjectDocumentModel([Paragraph(sentences)]), SENTENCES)
    return Summary(sentences=list(map(str, chosen)), keywords=[])


SYSTEMS: dict[str, Callable[[Article, Corpus], Summary]] = {
    "opening": opening,
    "ranked": ours,
    "tfidf": partial(ours, method="tfidf"),
    "ridf": partial(ours, method="ridf"),
    "sumy-lexrank": lexrank,
}


def interval(values: Floats) -> tuple[float, float]:
    """The 95% bootstrap interval of the mean."""
    means = np.random.default_rng(0).choice(values, (RESAMPLES, len(values))).mean(axis=1)
    low, high = np.percentile(means, [2.5, 97.5])
    return float(low), float(high)


def _without_datelines(article: Article) -> list[str]:
    found = split_sentences(article.paragraphs, article.language)
    return [sentence.text for sentence in shorten(found, lexicon_for(article.language))]
