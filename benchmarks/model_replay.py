"""A model's recorded answers, put through the product's own conversation again.

A recording holds numbers and hashes, and no text. It names the picked sentences by their hashes,
so that it can still be replayed after a change to the prompt or the numbering.
"""

import hashlib
import json
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tldrbot.drafting.choosers.model.client import Message, NoAnswer
from tldrbot.drafting.choosers.model.conversation import Pick, Question, converse
from tldrbot.drafting.choosers.model.prompt import Seen
from tldrbot.drafting.steps import finish
from tldrbot.errors import Skip
from tldrbot.sandbox.model import Chat
from tldrbot.settings.community import CommunitySettings
from tldrbot.settings.model import ModelSettings
from tldrbot.summarizer.selection import Limits
from training.labels import Labelled, bare

RECORDING = Path(__file__).with_name("model_answers.jsonl")
# For each article's hash, its answers in turn.
Recording = dict[str, list[dict[str, Any]]]


@dataclass
class Replay:
    """`unanswered` is the request at which the recording ended, if it did."""

    answers: list[dict[str, Any]]
    requests: list[Sequence[Message]] = field(default_factory=list)
    exact: int = 0
    unanswered: Sequence[Message] | None = None
    outcome: Pick | Skip | NoAnswer | None = None

    def ask(
        self, messages: Sequence[Message], *, same_as: Sequence[Message] | None = None
    ) -> Future[list[int]]:
        return _Inline().submit(self._answer, messages)

    def record(self, numbers: list[int]) -> None:
        """Add the answer to the request that had none."""
        assert self.unanswered is not None
        offered = _numbered(self.unanswered)
        self.answers.append(
            {
                "request": digest(json.dumps(self.unanswered)),
                "sentences": [digest(bare(offered.get(n, ""))) for n in sorted(set(numbers))],
            }
        )

    def _answer(self, messages: Sequence[Message]) -> list[int]:
        if len(self.requests) == len(self.answers):
            self.unanswered = messages
            raise NoAnswer("error", "no answer is recorded")
        answer = self.answers[len(self.requests)]
        self.requests.append(messages)
        self.exact += answer["request"] == digest(json.dumps(messages))
        numbers = {digest(bare(text)): n for n, text in reversed(_numbered(messages).items())}
        # A sentence that is no longer offered gets a number that the rules refuse.
        return sorted({numbers.get(sentence, 0) for sentence in answer["sentences"]})


class _Inline:
    size = 1

    def submit(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        future: Future[Any] = Future()
        try:
            future.set_result(function(*args, **kwargs))
        except (Skip, NoAnswer) as error:
            future.set_exception(error)
        return future


def replay(labelled: Labelled, recording: Recording) -> Replay:
    """Under the default settings, for a post whose title is the headline."""
    settings = CommunitySettings()
    question = Question(
        article=labelled.article,
        limits=Limits(settings.sentences, settings.max_characters),
        seen=Seen(title=labelled.article.title),
    )
    model = Replay(recording.setdefault(digest(labelled.name), []))
    steps = converse(
        question, model=model, workers=_Inline(), context_tokens=ModelSettings().context_tokens
    )
    try:
        model.outcome = finish(steps)
    except (Skip, NoAnswer) as error:
        model.outcome = error
    return model


def read_recording(path: Path) -> Recording:
    lines = path.read_text("utf-8").splitlines() if path.exists() else []
    return {row["article"]: row["answers"] for row in map(json.loads, lines)}


def write_recording(path: Path, recording: Recording) -> None:
    rows = ({"article": name, "answers": answers} for name, answers in sorted(recording.items()))
    path.write_text("".join(f"{json.dumps(row)}\n" for row in rows if row["answers"]), "utf-8")


def digest(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=5).hexdigest()


def _numbered(messages: Sequence[Message]) -> dict[int, str]:
    return Chat(body={"messages": messages}, authorization=None).sentences
