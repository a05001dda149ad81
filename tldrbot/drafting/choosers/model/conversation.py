"""Asking the model about one article, until it gives a pick that may be posted.

`_prepare` and `_judge` work on a stranger's text, and so run in a worker.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, replace
from typing import Protocol

from tldrbot.drafting.choosers.model import prompt
from tldrbot.drafting.choosers.model.client import Message, NoAnswer, PromptTooLong, SchemaRefused
from tldrbot.drafting.choosers.model.excerpt import (
    Excerpt,
    estimate_tokens,
    kept_sentences,
    make_excerpt,
)
from tldrbot.drafting.steps import Steps, result_of
from tldrbot.errors import Skip
from tldrbot.summarizer.picks import Candidates, Judgement
from tldrbot.summarizer.selection import Limits
from tldrbot.summarizer.summary import NO_USABLE_SENTENCE
from tldrbot.values import Article, JobRunner

MOST_REQUESTS = 3
# Kept free for the server's chat template and the reply, and for the post's own
# words and one objection.
_REPLY_TOKENS = 150
_OBJECTION_TOKENS = 500
_FEWEST_EXCERPT_TOKENS = 400


class Model(Protocol):
    def ask(
        self, messages: Sequence[Message], *, same_as: Sequence[Message] | None = None
    ) -> Future[list[int]]: ...


@dataclass(frozen=True, kw_only=True)
class Question:
    """`leave_out` is true for a sentence that a moderator struck. It must pickle."""

    article: Article
    limits: Limits
    seen: prompt.Seen
    leave_out: Callable[[str], bool] | None = None

    def candidates(self) -> Candidates:
        return Candidates(
            self.article, post_title=self.seen.title, limits=self.limits, leave_out=self.leave_out
        )

    def without_post(self) -> "Question":
        """What is left is the same for every repost of the article."""
        return replace(self, seen=prompt.Seen(title=self.article.title))


@dataclass(frozen=True, kw_only=True)
class Pick:
    """`objections` are those that the model was shown and overruled."""

    sentences: list[str]
    indices: list[int]
    offered: frozenset[int]
    objections: list[str]


def converse(
    question: Question, *, model: Model, workers: JobRunner, context_tokens: int
) -> Steps[Pick]:
    """Raises `Skip` for silence, and `NoAnswer`."""
    room = context_tokens - _REPLY_TOKENS
    excerpt: Excerpt | None = None
    exchanges: list[Message] = []
    objected_to: dict[tuple[int, ...], Judgement] = {}
    for requests_left in reversed(range(MOST_REQUESTS)):
        if excerpt is None:
            excerpt = yield from result_of(workers.submit(_prepare, question, room))
        messages = _fitted(question, excerpt.text, exchanges, room)
        opening = _opening(question.without_post(), excerpt.text)
        try:
            numbers = yield from result_of(model.ask(messages, same_as=[*opening, *exchanges]))
        except (SchemaRefused, PromptTooLong) as refusal:
            if not requests_left:
                raise
            if isinstance(refusal, PromptTooLong):
                room = _size(opening, question.article.language) // 2 + _OBJECTION_TOKENS
                excerpt, exchanges, objected_to = None, [], {}
            continue
        if not numbers:
            raise Skip("model-declined")
        judgement = yield from result_of(workers.submit(_judge, question, excerpt.indices, numbers))
        stands_by = tuple(numbers) in objected_to
        shown = {each for earlier in objected_to.values() for each in earlier.objections}
        # A new pick cannot be put to the model after the last request, so it may raise nothing new.
        is_settled = stands_by or (not requests_left and shown.issuperset(judgement.objections))
        if not judgement.faults and (is_settled or not judgement.objections):
            return Pick(
                sentences=judgement.sentences,
                indices=[excerpt.indices[number] for number in numbers],
                offered=frozenset(excerpt.indices.values()),
                objections=judgement.objections,
            )
        if stands_by:
            break
        objected_to[tuple(numbers)] = judgement
        exchanges += [
            {"role": "assistant", "content": f'{{"sentences": {numbers}}}'},
            {"role": "user", "content": prompt.objection(judgement)},
        ]
    raise NoAnswer("broke-rules", "the model gave no pick that the rules allow")


def _size(messages: Sequence[Message], language: str) -> int:
    return sum(
        estimate_tokens(each["content"], "en" if each["role"] == "system" else language)
        for each in messages
    )


def _opening(question: Question, text: str) -> list[Message]:
    introduction = prompt.introduction(question.article, question.seen)
    request = prompt.request(question.limits)
    return [
        {"role": "system", "content": prompt.INSTRUCTIONS},
        {"role": "user", "content": f"{introduction}\n\n{text}\n\n{request}".lstrip()},
    ]


def _fitted(question: Question, text: str, exchanges: list[Message], room: int) -> list[Message]:
    """If room is short, an earlier objection is left out, and then the post's text and blurb."""
    for kept in (exchanges, exchanges[-2:]):
        messages = [*_opening(question, text), *kept]
        if _size(messages, question.article.language) <= room:
            return messages
    with_title = replace(question, seen=prompt.Seen(title=question.seen.title))
    return [*_opening(with_title, text), *exchanges[-2:]]


def _prepare(question: Question, room: int) -> Excerpt:
    """The post has no say in the cut, so that a repost is shown the same sentences."""
    alone = question.without_post()
    tokens = room - _OBJECTION_TOKENS - _size(_opening(alone, ""), question.article.language)
    candidates = alone.candidates()
    kept = kept_sentences(candidates, tokens=max(tokens, _FEWEST_EXCERPT_TOKENS))
    if question.seen.title != alone.seen.title:
        candidates = question.candidates()
    excerpt = make_excerpt(candidates, kept)
    if not excerpt.indices:
        raise Skip(NO_USABLE_SENTENCE, "no sentence can be quoted")
    return excerpt


def _judge(question: Question, indices: dict[int, int], numbers: list[int]) -> Judgement:
    if unknown := [number for number in numbers if number not in indices]:
        fault = f"There is no sentence {unknown[0]}. The numbers go from 1 to {len(indices)}."
        return Judgement(sentences=[], faults=[fault], objections=[])
    numbering = {index: number for number, index in indices.items()}
    return question.candidates().judge([indices[number] for number in numbers], numbering)
