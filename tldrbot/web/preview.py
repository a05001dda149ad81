"""What the bot would make of a link or a pasted text, by each method. It only reads."""

from dataclasses import dataclass, field, replace
from typing import get_args

from markupsafe import Markup

from tldrbot.drafting.request import Request
from tldrbot.drafting.rules import needs_review
from tldrbot.drafting.service import Drafter
from tldrbot.drafting.steps import Steps
from tldrbot.errors import Skip
from tldrbot.summarizer.summary import ExplainedSentence
from tldrbot.values import Article, BuiltInMethod, Method
from tldrbot.web.display import comment_html, plain

_SHOWN_SENTENCES = 300


@dataclass(frozen=True, kw_only=True)
class Attempt:
    """One method's result. With `skip`, a comment is only what the bot was too unsure to post."""

    method: Method
    chosen_by: Method | None = None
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
    drafter: Drafter, request: Request, article: Article, *, asks_model: bool = False
) -> Steps[Preview]:
    """Raises `Skip` if no method would be tried. Only `asks_model` sends the text away."""
    yield from drafter.check(request, article)
    wanted = dict.fromkeys((request.venue.settings.method, *get_args(BuiltInMethod), "model"))
    attempts = []
    for method in wanted:
        if method != "model" or asks_model:
            attempts.append((yield from _attempt(drafter, request, article, method)))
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
    drafter: Drafter, request: Request, article: Article, method: Method
) -> Steps[Attempt]:
    attempt = Attempt(method=method)
    try:
        task = replace(drafter.task(request, article), method=method, explain=True)
        chosen = yield from drafter.choose(task)
        sentences = dict(enumerate(chosen.explanation, start=1))
        attempt = replace(attempt, chosen_by=chosen.by, sentences=sentences)
        draft = yield from drafter.word(request, article, chosen)
        confidence = draft.summary.confidence
        html = comment_html(draft.body)
        attempt = replace(attempt, markup=draft.body, html=html, confidence=confidence)
        return replace(attempt, is_held=needs_review(confidence, request.venue.settings))
    except Skip as skip:
        return replace(attempt, skip=skip)


def _showing(attempt: Attempt, numbers: set[int]) -> Attempt:
    """Cut down, so that a kept result is small whatever the article's size."""
    sentences = {
        number: replace(sentence, text=plain(sentence.text), terms=[])
        for number, sentence in attempt.sentences.items()
        if number in numbers
    }
    return replace(attempt, sentences=sentences)
