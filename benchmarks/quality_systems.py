"""The summarizers that the quality benchmark compares. All choose from the same sentences."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from tldrbot import Article, Corpus, Skip
from tldrbot.summarizer.statistics import Background, TermCounts
from tldrbot.summarizer.summary import explain
from tldrbot.summarizer.terms import stems_of, words_of
from tldrbot.summarizer.text.lexicon import lexicon_for
from tldrbot.summarizer.text.sentences import split_sentences
from tldrbot.summarizer.text.shortening import shorten
from tldrbot.values import Method

# Each sentence of a summary, by its place in the article.
Extract = dict[int, str]


@dataclass(frozen=True)
class Task:
    article: Article
    corpus: Background
    sentences: int

    def tidied(self) -> list[str]:
        """The article's sentences, without datelines."""
        language = self.article.language
        found = split_sentences(self.article.paragraphs, language)
        return [sentence.text for sentence in shorten(found, lexicon_for(language))]


@dataclass(frozen=True)
class WithoutBunching:
    """A corpus whose every term has the total that a Poisson predicts: residual IDF is then 0."""

    corpus: Background

    def counts(self, language: str, terms: Sequence[str]) -> TermCounts:
        real = self.corpus.counts(language, terms)
        total = -real.documents * np.log1p(-real.df / (real.documents + 1))
        return TermCounts(real.documents, real.df, np.maximum(real.df, total.round().astype(int)))


def lead(task: Task) -> Extract:
    return dict(enumerate(task.tidied()[: task.sentences]))


def ours(
    task: Task,
    *,
    method: Method = "ranked",
    view: Callable[[Background], Background] = lambda corpus: corpus,
) -> Extract:
    try:
        found = explain(
            task.article,
            corpus=view(task.corpus),
            method=method,
            sentences=task.sentences,
            max_characters=None,
            standalone=False,
        )
    except Skip:
        return {}
    places = [place for place, sentence in enumerate(found.sentences) if sentence.chosen]
    return dict(zip(places, found.summary.sentences, strict=True))


class _SumyTokenizer:
    """sumy's own needs a download."""

    @staticmethod
    def to_words(sentence: str) -> list[str]:
        return [word for word in words_of(sentence) if word.isalpha()]


def sumy(task: Task, *, name: str) -> Extract:
    # Here, so that the other systems run without sumy installed.
    from sumy.models.dom import ObjectDocumentModel, Paragraph, Sentence
    from sumy.summarizers.lex_rank import LexRankSummarizer
    from sumy.summarizers.lsa import LsaSummarizer

    language, texts = task.article.language, task.tidied()
    kind = {"lsa": LsaSummarizer, "lexrank": LexRankSummarizer}[name]
    summarizer = kind(lambda word: stems_of([word], language)[0])
    summarizer.stop_words = lexicon_for(language).stop_words
    sentences = [Sentence(text, _SumyTokenizer) for text in texts]
    chosen = set(map(id, summarizer(ObjectDocumentModel([Paragraph(sentences)]), task.sentences)))
    return {place: texts[place] for place, each in enumerate(sentences) if id(each) in chosen}


SYSTEMS: dict[str, Callable[[Task], Extract]] = {
    "lead": lead,
    "ranked": ours,
    "ranked-no-corpus": partial(ours, view=lambda _: Corpus()),
    "ranked-no-ridf": partial(ours, view=WithoutBunching),
    "tfidf": partial(ours, method="tfidf"),
    "ridf": partial(ours, method="ridf"),
    "sumy-lsa": partial(sumy, name="lsa"),
    "sumy-lexrank": partial(sumy, name="lexrank"),
}
