"""One request to an OpenAI-style server, and what its failure means."""

import re
from collections.abc import Callable, Sequence
from typing import Literal, TypedDict

import requests

from tldrbot.drafting.choosers.model.excerpt import clipped
from tldrbot.drafting.choosers.model.replies import read_reply, seconds_to_wait
from tldrbot.errors import TldrbotError
from tldrbot.forums.http import BoundedSession, CallFailed
from tldrbot.settings.model import ModelSettings
from tldrbot.store.model_usage import Cause

# Some servers refuse a schema with bounds, so the rules check the numbers instead.
_RESPONSE_FORMAT = {
    "type": "json_schema",
    "json_schema": {
        "name": "pick",
        "strict": True,
        "schema": {
            "type": "object",
            "properties": {"sentences": {"type": "array", "items": {"type": "integer"}}},
            "required": ["sentences"],
            "additionalProperties": False,
        },
    },
}
_OVERFLOW = re.compile(rb"context[ _](?:size|length|window)|prompt is too long|max_model_len", re.I)
_ABOUT_SCHEMA = re.compile(rb"response_format|schema|grammar|structured", re.I)
_ADVICE = {
    3: "it redirects elsewhere; set model.url to the final address",
    401: "it wants another key; check model.key",
    403: "it refuses this key; check model.key",
    404: "check model.name, and model.url, which mostly ends in /v1",
}
_LONGEST_MESSAGE = 200
# This many characters of the key in a row count as a part of it.
_KEY_PART = 6


class Message(TypedDict):
    role: Literal["system", "user", "assistant"]
    content: str


class NoAnswer(TldrbotError):
    """`wait` is how many seconds the server asked to be left alone."""

    def __init__(self, cause: Cause, detail: str, wait: float = 0) -> None:
        super().__init__(cause, detail, wait)
        self.cause = cause
        self.detail = detail
        self.wait = wait

    def __str__(self) -> str:
        return self.detail


class PromptTooLong(NoAnswer):
    """A shorter excerpt may be answered."""


class SchemaRefused(NoAnswer):
    """The same request may be answered without `response_format`."""


def request_numbers(
    settings: ModelSettings,
    messages: Sequence[Message],
    *,
    with_schema: bool,
    count_tokens: Callable[[int, int], None],
) -> list[int]:
    """Raises `NoAnswer`. `count_tokens` is given the prompt's and the completion's."""
    response = _post(settings, messages, with_schema=with_schema)
    reply = read_reply(response.content)
    count_tokens(reply.prompt_tokens, reply.completion_tokens)
    if response.status_code != 200 or reply.error:
        raise _refusal(settings, response, reply.error or "", with_schema=with_schema)
    if reply.numbers is None:
        raise NoAnswer("senseless", "the model's reply lists no sentence numbers")
    return reply.numbers


def _post(
    settings: ModelSettings, messages: Sequence[Message], *, with_schema: bool
) -> requests.Response:
    def sign(request: requests.PreparedRequest) -> requests.PreparedRequest:
        if settings.key:
            request.headers["Authorization"] = f"Bearer {settings.key.get_secret_value()}"
        return request

    # No temperature and no token limit: each of their spellings is refused by some server.
    body: dict[str, object] = {"messages": messages}
    if settings.name:
        body["model"] = settings.name
    if with_schema:
        body["response_format"] = _RESPONSE_FORMAT
    try:
        with BoundedSession(settings.timeout_seconds) as session:
            # A proxy could read plain http. Passing `auth` keeps a .netrc file out of the request.
            session.trust_env = settings.url.startswith("https://")
            return session.post(f"{settings.url}/chat/completions", json=body, auth=sign)
    except CallFailed as failure:
        cause: Cause = "timeout" if failure.timed_out else "error"
        raise NoAnswer(cause, f"the model's server at {settings.url} failed: {failure}") from None


def _refusal(
    settings: ModelSettings, response: requests.Response, message: str, *, with_schema: bool
) -> NoAnswer:
    status, body = response.status_code, response.content
    if settings.key:
        message = _without_key(message, settings.key.get_secret_value())
    # A refusal of the key may quote a part of it, so the server's own words are not shown.
    explanation = _ADVICE.get(status) or _ADVICE.get(status // 100)
    explanation = explanation or clipped(message, _LONGEST_MESSAGE)
    detail = f"the model's server answered HTTP {status}{explanation and f': {explanation}'}"
    if status == 413 or _OVERFLOW.search(body):
        return PromptTooLong("error", f"{detail}; check model.context_tokens")
    if with_schema and (status in (400, 422) or _ABOUT_SCHEMA.search(body)):
        return SchemaRefused("error", detail)
    return NoAnswer("error", detail, seconds_to_wait(response.headers, body))


def _without_key(message: str, key: str) -> str:
    """Servers also quote a key's start or end, under any status, so each such word goes."""
    parts = {key[at : at + _KEY_PART] for at in range(max(len(key) - _KEY_PART, 0) + 1)}
    words = clipped(message.replace(key, "…"), 2 * _LONGEST_MESSAGE).split()
    return " ".join("…" if any(part in word for part in parts) else word for word in words)
