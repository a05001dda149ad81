"""Summaries of articles, and the reasons behind them."""

from dataclasses import dataclass

import numpy as np
import sentencex
import stopwordsiso

from tldrbot.errors import Skip
from tldrbot.summarizer.arguments import as_article
from tldrbot.summarizer.corpus import Corpus
from tldrbot.summarizer.statistics import Background, idf
from tldrbot.summarizer.terms import count_terms, stems_of, terms_of
from tldrbot.values import Article, Method, Summary


@dataclass(frozen=True, kw_only=True)
class ExplainedSentence:
    text: str
    paragraph: int
    score: float
    terms: list[str]
    chosen: bool
    verdict: str


@dataclass(frozen=True, kw_only=True)
class Explanation:
    summary: Summary
    sentences: list[ExplainedSentence]


def summarize(
    text_or_article: str | Article,
    *,
    title: str | None = None,
    language: str | None = None,
    corpus: Background | None = None,
    method: Method = "ranked",
    sentences: int = 3,
    max_characters: int | None = None,
) -> Summary:
    article = as_article(text_or_article, title=title, language=language)
    return explain(
        article,
        corpus=corpus,
        method=method,
        sentences=sentences,
        max_characters=max_characters,
        standalone=False,
    ).summary


def summarize_for_posting(
    article: Article,
    *,
    corpus: Background | None,
    method: Method,
    sentences: int,
    max_characters: int | None,
    title: str | None = None,
) -> Summary:
    return summarize(
        article,
        title=article.title or title,
        corpus=corpus,
        method=method,
        sentences=sentences,
        max_characters=max_characters,
    )


def explain(
    article: Article,
    *,
    corpus: Background | None,
    method: Method,
    sentences: int,
    max_characters: int | None,
    standalone: bool,
) -> Explanation:
    language = article.language
    found = [
        (n, s.strip())
        for n, p in enumerate(article.paragraphs)
        for s in sentencex.segment(language, p)
    ]
    tf = count_terms(article.paragraphs, language)
    stop = set(stems_of(stopwordsiso.stopwords(language), language))
    rarity = (
        idf((corpus or Corpus()).counts(language, list(tf)).including(np.array(list(tf.values()))))
        + 1
    )
    weight = {t: 0.0 if t in stop else tf[t] * float(w) for t, w in zip(tf, rarity, strict=True)}
    terms = [terms_of(text, language) for _, text in found]
    scores = [sum(weight.get(t, 0) for t in ts) / max(len(ts), 1) for ts in terms]
    chosen: list[int] = []
    room = max_characters or 10**9
    for index in sorted(range(len(found)), key=lambda i: -scores[i]):
        if len(chosen) < sentences and len(terms[index]) > 3 and len(found[index][1]) <= room:
            chosen.append(index)
            room -= len(found[index][1])
    if not chosen:
        raise Skip("no_usable_sentence", "no sentence of the text can stand in a summary")
    return Explanation(
        summary=Summary(
            sentences=[found[i][1] for i in sorted(chosen)],
            keywords=sorted(weight, key=lambda t: -weight[t])[:5],
        ),
        sentences=[
            ExplainedSentence(
                text=text,
                paragraph=n,
                score=scores[i],
                terms=terms[i][:3],
                chosen=i in chosen,
                verdict="taken" if i in chosen else "outscored",
            )
            for i, (n, text) in enumerate(found)
        ],
    )
