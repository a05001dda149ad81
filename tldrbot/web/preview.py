"""What the bot would make of a link or a pasted text, by each method. Nothing is posted."""

from dataclasses import dataclass, field, replace
from typing import get_args

from markupsafe import Markup

from tldrbot.bot.context import Services
from tldrbot.drafting import rules
from tldrbot.drafting.request import Request
from tldrbot.drafting.service import Drafter
from tldrbot.drafting.steps import Steps, finish
from tldrbot.errors import ReadFailed, Skip
from tldrbot.forums.values import Post
from tldrbot.summarizer.summary import ExplainedSentence
from tldrbot.values import Article, BuiltInMethod, Method
from tldrbot.web.display import comment_html, plain

PREVIEWS_AT_ONCE = 2
_LONGEST_WAIT_SECONDS = 60
_MODEL_TIMEOUTS = 4  # An article takes up to three requests, after a wait for its turn.
_SHOWN_SENTENCES = 300


@dataclass(frozen=True, kw_only=True)
class Attempt:
    """One method's result. With `skip`, a comment is only what the bot was too unsure to post."""

    method: Method
    chosen_by: Method | None = None  # Another method, if that stood in for the model.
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
    wanted: Method  # The community's method.
    own: Attempt  # By that method, or by `ranked` if it is the model and that was not asked.
    others: list[Attempt]
    sentences_left_out: int


@dataclass(frozen=True, kw_only=True)
class Outcome:
    """One of the three is set."""

    preview: Preview | None = None
    silence: Skip | ReadFailed | None = None
    # The preview's own work failed. It does several times the bot's work, so that is no verdict.
    failure: ReadFailed | None = None


def run_preview(services: Services, request: Request, *, text: str, asks_model: bool) -> Outcome:
    """It blocks until the work is done. `text` is used if the request has no link."""
    try:
        article = _read(services, request, text)
    except (Skip, ReadFailed) as silence:
        return Outcome(silence=silence)
    model_seconds = _MODEL_TIMEOUTS * services.settings.model.timeout_seconds if asks_model else 0
    try:
        steps = _compare(services.drafter, request, article, asks_model=asks_model)
        return Outcome(preview=finish(steps, seconds=_LONGEST_WAIT_SECONDS + model_seconds))
    except Skip as skip:
        return Outcome(silence=skip)
    except ReadFailed as failure:
        return Outcome(failure=failure)
    except TimeoutError:
        return Outcome(failure=ReadFailed("", "the bot is too busy; try again"))


def _read(services: Services, request: Request, text: str) -> Article:
    """Raises `Skip` or `ReadFailed`, as the bot's own reading would."""
    drafter, fetch = services.drafter, services.settings.fetch
    seconds = min(fetch.timeout_seconds + fetch.extraction_seconds, _LONGEST_WAIT_SECONDS)
    try:
        if not request.url:
            return finish(drafter.read_pasted(text, title=request.title), seconds=seconds)
        _check_link_and_title(request)
        # Read afresh, as for a redo, so that an earlier fault is not reported as the present one.
        return finish(drafter.read(replace(request, fresh=True)), seconds=seconds).article
    except TimeoutError:
        raise ReadFailed("timeout", f"it was not read in {seconds:g} s; try again") from None


def _check_link_and_title(request: Request) -> None:
    """The rules about a post, without those that need its flair, its author or a summons."""
    post = Post(
        id="",
        community="",
        kind="link",
        title=request.title,
        url=request.url,
        author=None,
        created=request.now,
        permalink="",
    )
    settings = request.venue.settings.model_copy(update={"allow_flairs": ()})
    rules.check_post(post, settings, is_asked=True)


def _compare(
    drafter: Drafter, request: Request, article: Article, *, asks_model: bool
) -> Steps[Preview]:
    """Raises `Skip` if no method would be tried. Only `asks_model` sends the text away."""
    yield from drafter.check(request, article)
    wanted = request.venue.settings.method
    attempts = []
    for method in dict.fromkeys((wanted, *get_args(BuiltInMethod), "model")):
        if method != "model" or asks_model:
            attempts.append((yield from _attempt(drafter, request, article, method)))
    shown = {*range(1, _SHOWN_SENTENCES + 1), *(n for each in attempts for n in each.chosen)}
    own, *others = (_showing(each, shown) for each in attempts)
    return Preview(
        title=plain(article.title),
        language=article.language,
        wanted=wanted,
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
        settings = request.venue.settings
        is_held = rules.is_held(draft, settings)
        return replace(attempt, is_held=is_held)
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
