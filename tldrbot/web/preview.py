"""What the bot would make of an article, by each method. It runs in a worker, and only reads."""

from dataclasses import dataclass, field, replace
from typing import get_args

from markupsafe import Markup

from tldrbot.articles.extraction.extract import extract
from tldrbot.bot.pipeline.comment import summary_comment
from tldrbot.bot.pipeline.quoting import CorpusFile, quotation_of
from tldrbot.bot.pipeline.rules import check_article, needs_review
from tldrbot.errors import Skip
from tldrbot.forums.protocol import Markdown
from tldrbot.settings.community import CommunitySettings
from tldrbot.summarizer.arguments import as_article
from tldrbot.summarizer.statistics import Background
from tldrbot.summarizer.summary import ExplainedSentence, choose_summary
from tldrbot.text import is_html
from tldrbot.values import Article, BuiltInMethod
from tldrbot.web.display import comment_html, plain

_SHOWN_SENTENCES = 300


@dataclass(frozen=True, kw_only=True)
class Attempt:
    """One method's result. With `skip`, a comment is only what the bot was too unsure to post."""

    method: BuiltInMethod
    skip: Skip | None = None
    markup: str = ""
    html: Markup = field(default_factory=Markup)
    confidence: float | None = None
    is_held: bool = False  # For review.
    sentences: dict[int, ExplainedSentence] = field(default_factory=dict)  # By number, from 1.

    @property
    def chosen(self) -> list[int]:
        """Nothing counts as chosen if the bot would stay silent."""
        return [] if self.skip else [n for n, each in self.sentences.items() if each.chosen]


@dataclass(frozen=True, kw_only=True)
class Preview:
    title: str
    language: str
    own: Attempt  # By the community's method.
    others: list[Attempt]
    sentences_left_out: int


def make_preview(
    source: Article | str,
    *,
    url: str,
    settings: CommunitySettings,
    markdown: Markdown,
    corpus: CorpusFile,
) -> Preview:
    """`source` may be pasted text or HTML. Raises `Skip` if no method would be tried."""
    if isinstance(source, str) and is_html(source):
        source = extract(source.encode(), content_type="text/html; charset=utf-8")
    article = as_article(source) if isinstance(source, str) else source
    check_article(article, settings)
    methods = dict.fromkeys((settings.method, *get_args(BuiltInMethod)))
    with corpus.open() as background:
        attempts = [
            _attempt(article, url, settings.model_copy(update={"method": m}), markdown, background)
            for m in methods
        ]
    shown = {*range(1, _SHOWN_SENTENCES + 1), *(n for each in attempts for n in each.chosen)}
    own, *others = (_showing(each, shown) for each in attempts)
    return Preview(
        title=plain(article.title),
        language=article.language,
        own=own,
        others=others,
        sentences_left_out=len(attempts[0].sentences) - len(own.sentences),
    )


def _attempt(
    article: Article, url: str, settings: CommunitySettings, markdown: Markdown, corpus: Background
) -> Attempt:
    attempt = Attempt(method=settings.method)
    try:
        explanation = choose_summary(
            article,
            corpus=corpus,
            method=settings.method,
            sentences=settings.sentences,
            max_characters=settings.max_characters,
            standalone=True,
            explain=True,
        )
        summary = explanation.summary
        attempt = replace(attempt, sentences=dict(enumerate(explanation.sentences, start=1)))
        title = "" if url else "the pasted text"
        quotation = quotation_of(article, summary, url=url, post_title=title, settings=settings)
        markup = summary_comment(markdown, quotation, settings)
        html = comment_html(markup)
        attempt = replace(attempt, markup=markup, html=html, confidence=summary.confidence)
        return replace(attempt, is_held=needs_review(summary.confidence, settings))
    except Skip as skip:
        return replace(attempt, skip=skip)


def _showing(attempt: Attempt, numbers: set[int]) -> Attempt:
    """Cut down here, so that what the daemon gets back is small whatever the article's size."""
    sentences = {
        number: replace(sentence, text=plain(sentence.text), terms=[])
        for number, sentence in attempt.sentences.items()
        if number in numbers
    }
    return replace(attempt, sentences=sentences)
