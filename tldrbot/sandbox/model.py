"""A stand-in for a language model's server, which answers as a test tells it to."""

import json
import re
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from tldrbot.sandbox.server import LoopbackServer, Request, Response, json_response

_NUMBERED = re.compile(r"^\[(\d+)\] (.*)$", re.MULTILINE)


@dataclass(frozen=True, kw_only=True)
class Chat:
    """One request, as the server received it."""

    body: dict[str, Any]
    authorization: str | None

    @property
    def texts(self) -> list[str]:
        """The user's messages: the article, and then any objections."""
        return [each["content"] for each in self.body["messages"] if each["role"] == "user"]

    @property
    def sentences(self) -> dict[int, str]:
        return {int(number): text for number, text in _NUMBERED.findall(self.texts[0])}

    def numbers_of(self, *phrases: str) -> list[int]:
        """The numbers of the sentences that hold one of the phrases."""
        return [n for n, text in self.sentences.items() if any(each in text for each in phrases)]


Answer = list[int] | Response | Callable[[Chat], list[int] | Response]


def completion(content: object, *, finish_reason: str = "stop", **fields: object) -> Response:
    """A reply in OpenAI's form. `fields` go into the message, beside its content."""
    message = {"role": "assistant", "content": content, **fields}
    return json_response(
        {
            "object": "chat.completion",
            "choices": [{"index": 0, "message": message, "finish_reason": finish_reason}],
            "usage": {"prompt_tokens": 1000, "completion_tokens": 10, "total_tokens": 1010},
        }
    )


class ModelStandIn(LoopbackServer):
    """Gives the `answers` in turn, and after them `usual`. `base` is the `model.url` to set."""

    def __init__(self, *answers: Answer) -> None:
        super().__init__(self._respond)
        self.base = f"{self.url}/v1"
        self.answers = deque(answers)
        self.usual: Answer = [1, 2]
        self.chats: list[Chat] = []

    def _respond(self, request: Request) -> Response:
        if (request.method, request.path) != ("POST", "/v1/chat/completions"):
            return json_response({"error": {"message": "File Not Found"}}, 404)
        chat = Chat(body=json.loads(request.body), authorization=request.headers["Authorization"])
        self.chats.append(chat)
        answer = self.answers.popleft() if self.answers else self.usual
        if callable(answer):
            answer = answer(chat)
        if isinstance(answer, Response):
            return answer
        return completion(json.dumps({"sentences": answer}))
