"""A short exam that tells whether a model picks better than the built-in method.

Each file of `exam_articles` is a fictional headline and then one sentence to a line, with a label
that a language model gave it: P states the point, G earns its place, and - is filler.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from importlib.resources import files

from tldrbot.api import summarize
from tldrbot.clock import Clock
from tldrbot.drafting.choosers.model.client import Message, NoAnswer, SchemaRefused
from tldrbot.drafting.choosers.model.conversation import Pick, Question, converse
from tldrbot.drafting.choosers.model.prompt import Seen
from tldrbot.drafting.choosers.model.server import ModelServer
from tldrbot.drafting.steps import finish
from tldrbot.errors import Skip
from tldrbot.settings.community import CommunitySettings
from tldrbot.summarizer.selection import Limits
from tldrbot.values import Article, JobRunner

# The share of the articles that a model must get right, besides beating the built-in method.
PASS_MARK = 0.75
_DEFAULTS = CommunitySettings()
_TINY_REQUEST = 'Pick the sentence about the bridge. Reply with only JSON: {"sentences": [N]}'


@dataclass(frozen=True, kw_only=True)
class ExamArticle:
    name: str
    article: Article
    labels: dict[str, str]

    def is_right(self, sentences: list[str]) -> bool:
        """The point, another sentence and no filler; or silence, if the article has no point."""
        if "P" not in self.labels.values():
            return not sentences
        # A quote may lack the sentence's first word, such as "But".
        labels = {
            next((label for text, label in self.labels.items() if quoted[1:] in text), "-")
            for quoted in sentences
        }
        return len(sentences) > 1 and "P" in labels and "-" not in labels


@dataclass(frozen=True, kw_only=True)
class Mark:
    """`failure` says why the model gave no pick, which counts as a wrong one."""

    name: str
    model_is_right: bool
    built_in_is_right: bool
    failure: NoAnswer | None
    seconds: float


def exam_articles() -> list[ExamArticle]:
    paths = sorted((files(__package__) / "exam_articles").iterdir(), key=lambda path: path.name)
    return [_parsed(path.name, path.read_text("utf-8")) for path in paths]


def try_connection(server: ModelServer) -> None:
    """Raises `NoAnswer` unless the server answers a tiny request with numbers."""
    text = f"[1] The bridge has reopened.\n[2] Tolls are lower.\n\n{_TINY_REQUEST}"
    messages: list[Message] = [{"role": "user", "content": text}]
    try:
        server.ask(messages).result()
    except SchemaRefused:
        server.ask(messages).result()


def sit_exam(server: ModelServer, workers: JobRunner, clock: Clock) -> Iterator[Mark]:
    for each in exam_articles():
        started, failure = clock.monotonic(), None
        try:
            is_right = each.is_right(_pick(each.article, server, workers).sentences)
        except Skip:
            is_right = each.is_right([])
        except NoAnswer as error:
            is_right, failure = False, error
        yield Mark(
            name=each.name,
            seconds=clock.monotonic() - started,
            model_is_right=is_right,
            built_in_is_right=each.is_right(_built_in(each.article)),
            failure=failure,
        )


def _pick(article: Article, server: ModelServer, workers: JobRunner) -> Pick:
    question = Question(
        article=article,
        limits=Limits(_DEFAULTS.sentences, _DEFAULTS.max_characters),
        seen=Seen(title=article.title),
    )
    tokens = server.settings.context_tokens
    return finish(converse(question, model=server, workers=workers, context_tokens=tokens))


def _built_in(article: Article) -> list[str]:
    try:
        summary = summarize(article, max_characters=_DEFAULTS.max_characters)
    except Skip:
        return []
    is_sure = 100 * (summary.confidence or 0) >= _DEFAULTS.min_confidence
    return summary.sentences if is_sure else []


def _parsed(file_name: str, text: str) -> ExamArticle:
    name, language, _ = file_name.partition("-")[2].split(".")
    title, *blocks = text.strip().split("\n\n")
    paragraphs = [{line[2:]: line[0] for line in block.splitlines()} for block in blocks]
    return ExamArticle(
        name=name,
        article=Article(title=title, language=language, paragraphs=list(map(" ".join, paragraphs))),
        labels={sentence: label for each in paragraphs for sentence, label in each.items()},
    )
