"""Reading what a chat-completions server sent, in the several forms that real servers use."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

# Enough for a comment of any size, and the end of a reply is where the answer is.
_LAST_CHARACTERS = 20_000
_MOST_NUMBERS = 200
_MOST_TOKENS = 10**8
_THINKING_STARTS = re.compile(r"<(?:think|thinking|thought)>|\[THINK\]")
_THINKING_ENDS = re.compile(r"</(?:think|thinking|thought)>|\[/THINK\]")
_NUMBER = re.compile(r"-?\d{1,9}(?:\.0)?", re.ASCII)
_RETRY_DELAY = re.compile(r'"retryDelay"\s*:\s*"(\d{1,9}(?:\.\d+)?)s"')


@dataclass(frozen=True, kw_only=True)
class Reply:
    """`numbers` is None if the reply lists none. `error` is the server's own message."""

    numbers: list[int] | None
    error: str | None
    prompt_tokens: int
    completion_tokens: int


def read_reply(body: bytes) -> Reply:
    try:
        document = json.loads(body)
    except (ValueError, RecursionError):
        document = None
    # Gemini wraps its errors in a list, and OpenRouter puts some inside a choice.
    document = _at(document, 0) or document
    error = _at(document, "error") or _at(document, "choices", 0, "error")
    if _at(document, "object") == "error":
        error = document
    return Reply(
        numbers=_numbers(_at(document, "choices", 0)),
        error=str(_at(error, "message") or error) if error else None,
        prompt_tokens=_count(_at(document, "usage", "prompt_tokens")),
        completion_tokens=_count(_at(document, "usage", "completion_tokens")),
    )


def seconds_to_wait(headers: Mapping[str, str], body: bytes) -> float:
    """How long the server asks to be left alone, or 0."""
    if _NUMBER.fullmatch(header := headers.get("Retry-After", "").strip()):
        return float(header)
    found = _RETRY_DELAY.search(body.decode(errors="replace"))
    return float(found[1]) if found else 0


def _numbers(choice: object) -> list[int] | None:
    content = _at(choice, "message", "content")
    if isinstance(content, list):
        content = "".join(str(_at(part, "text") or "") for part in content)
    if not isinstance(content, str) or _at(choice, "finish_reason") == "length":
        return None
    answer = _THINKING_STARTS.split(_THINKING_ENDS.split(content)[-1])[0]
    listed = _listed(answer[-_LAST_CHARACTERS:])
    if not isinstance(listed, list) or len(listed) > _MOST_NUMBERS:
        return None
    items = list(map(str, listed))
    if not all(map(_NUMBER.fullmatch, items)):
        return None
    return sorted({int(float(item)) for item in items})


def _listed(answer: str) -> object:
    """What the reply's own object has under `sentences`, whatever prose is around it.

    Unmarked thinking may try out answers, so of several that differ only a closing one counts.
    """
    found, end = [], 0
    for brace in re.finditer(r'{\s*"', answer):
        if brace.start() >= end:
            with suppress(ValueError, RecursionError):
                value, end = json.JSONDecoder().raw_decode(answer, brace.start())
                if "sentences" in value:
                    found.append((value["sentences"], answer[end:]))
    if not found:
        return None
    listed, after = found[-1]
    is_closing = not any(map(str.isalnum, after))
    return listed if is_closing or all(other == listed for other, _ in found) else None


def _count(value: object) -> int:
    return value if isinstance(value, int) and 0 < value < _MOST_TOKENS else 0


def _at(value: Any, *path: str | int) -> Any:
    """What lies at the end of the path, or None if the value has another shape."""
    for step in path:
        if isinstance(value, dict):
            value = value.get(step)
        elif isinstance(value, list) and isinstance(step, int) and step < len(value):
            value = value[step]
        else:
            return None
    return value
