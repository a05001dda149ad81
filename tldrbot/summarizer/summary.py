"""Summaries of articles, and the reasons behind them."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import get_args

from tldrbot.errors import Skip
from tldrbot.summarizer.arguments import as_article, require_count
from tldrbot.summarizer.choice import Choice, assess, choose, choose_ranked
from tldrbot.summarizer.corpus import Corpus
from tldrbot.summarizer.keywords import keywords_of, leading_words
from tldrbot.summarizer.ranking.network import packaged_model
from tldrbot.summarizer.ranking.scoring import classic_scores, confidence
from tldrbot.summarizer.selection import Limits
from tldrbot.summarizer.statistics import Background
from tldrbot.summarizer.text.document import build_document
from tldrbot.summarizer.text.lexicon import lexicon_for
from tldrbot.summarizer.text.sentences import Sentence, split_sentences
from tldrbot.summarizer.text.shortening import shorten
from tldrbot.summarizer.verdicts import Verdicts
from tldrbot.text import one_line
from tldrbot.values import Article, BuiltInMethod, Summary

NO_USABLE_SENTENCE = "no-usable-sentence"
# A column, or a piece that asks a question, often opens with the answer that it goes on to reject.
# Without a language's full word lists that cannot be seen, so the confidence is cut to this share.
UNSEEN_ARGUMENT = 0.5
# No rule makes a quote from these kinds of article safe. The kind is also the reason's code.
_UNSAFE_KINDS = {
    "fact-check": "a quote from a fact check could repeat the claim without the verdict",
    "interview": "a quote from an interview would lack its speaker or its question",
    "round-up": "quotes from a round-up could mix up its stories",
}


@dataclass(frozen=True, kw_only=True)
class ExplainedSentence:
    """`paragraph` counts from 0, and `terms` are the words that did most for the score."""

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


def choose_summary(
    article: Article,
    *,
    corpus: Background | None,
    method: BuiltInMethod,
    sentences: int,
    max_characters: int | None,
    standalone: bool = True,
    title: str | None = None,
    leave_out: Callable[[str], bool] | None = None,
    explain: bool = False,
) -> Explanation:
    """The summary and, with `explain`, every sentence's fate.

    `ranked` stands alone whatever `standalone` is. `title` is the forum post's. `leave_out` is
    given each sentence as it would be quoted: one for which it is true is never chosen, nor is one
    that depends on it. Raises `Skip` if no sentence is usable, or if the stand-alone rules apply
    and the article is unsafe to quote, as a fact check is.
    """
    limits = _checked(corpus, method, sentences, max_characters)
    article = as_article(article)
    standalone = standalone or method == "ranked" or leave_out is not None
    if standalone and article.kind in _UNSAFE_KINDS:
        raise Skip(article.kind, _UNSAFE_KINDS[article.kind])
    written = split_sentences(article.paragraphs, article.language)
    quotable = shorten(written, lexicon_for(article.language)) if standalone else written
    document = build_document(quotable, article, one_line(title or ""))
    if not document.terms:
        raise Skip(NO_USABLE_SENTENCE, "the text has no words")
    counts = (corpus or Corpus()).counts(article.language, document.terms)
    model = packaged_model()
    if method == "ranked":
        choice = choose_ranked(document, limits, model, leave_out, counts=counts)
    else:
        assessment = assess(document, model, leave_out) if standalone else None
        choice = choose(document, classic_scores(document, counts, method), assessment, limits)
    _check_choice(choice)
    summary = Summary(
        sentences=[choice.shown(index) for index in choice.chosen],
        keywords=keywords_of(document, counts),
        confidence=_confidence(choice, article),
    )
    return Explanation(summary=summary, sentences=_explained(choice, written) if explain else [])


def _checked(corpus: object, method: object, sentences: int, max_characters: int | None) -> Limits:
    if corpus is not None and not isinstance(corpus, Background):
        raise TypeError(f"corpus must be a tldrbot.Corpus or None, not {type(corpus).__name__}")
    if method not in get_args(BuiltInMethod):
        raise ValueError(
            f"method must be one of {', '.join(get_args(BuiltInMethod))}, not {method!r}"
        )
    require_count("sentences", sentences)
    if max_characters is not None:
        require_count("max_characters", max_characters)
    return Limits(sentences, max_characters or math.inf)


def _check_choice(choice: Choice) -> None:
    if choice.assessment and choice.assessment.coherence.has_unbounded_view:
        raise Skip("rejected-view", "it opens with a view or a scene whose end cannot be told")
    if not choice.chosen:
        commonest = Verdicts(choice).commonest()
        raise Skip(NO_USABLE_SENTENCE, f"no sentence can be quoted ({commonest})")


def _confidence(choice: Choice, article: Article) -> float | None:
    if not choice.scores.chances:
        return None
    chance = confidence(choice.scores.chances, choice.chosen, packaged_model())
    asks = any(mark in article.title for mark in "?？؟")
    may_argue = asks or article.kind == "opinion"
    return chance * (UNSEEN_ARGUMENT if may_argue and not choice.document.lexicon.complete else 1)


def _explained(choice: Choice, written: list[Sentence]) -> list[ExplainedSentence]:
    """`written` are the sentences as they were before any shortening."""
    verdicts = Verdicts(choice)
    shortened = {index for index in choice.chosen if choice.shown(index) != written[index].text}
    return [
        ExplainedSentence(
            text=sentence.text,
            paragraph=sentence.paragraph,
            score=float(choice.scores.sentences[index]),
            terms=leading_words(choice.document, index, choice.scores.terms),
            chosen=index in choice.chosen,
            verdict=verdicts.of(index, shortened=index in shortened),
        )
        for index, sentence in enumerate(written)
    ]
