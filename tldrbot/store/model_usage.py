"""What the language model has cost and what it answered, for every process that asks it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from tldrbot.clock import Clock
from tldrbot.store.database import Database

_DAY_SECONDS = 86400
_ANSWER_SECONDS = 7 * _DAY_SECONDS
_FALLBACK = "fallback:"

Cause = Literal[
    "no-server", "daily-limit", "resting", "busy", "timeout", "error", "senseless", "broke-rules"
]


@dataclass(frozen=True, kw_only=True)
class ModelUsage:
    """Tokens are as the server reported them. `fallbacks` counts articles, by `Cause`."""

    requests: int
    prompt_tokens: int
    completion_tokens: int
    fallbacks: dict[str, int]


def model_usage(database: Database, *, since: float = 0) -> ModelUsage:
    """From the start of the day, in UTC, that holds `since`. No total ever falls."""
    rows = database.query(
        "SELECT name, sum(count) FROM model_counts WHERE day >= ? GROUP BY name ORDER BY name",
        (since // _DAY_SECONDS,),
    )
    counts: dict[str, int] = dict(map(tuple, rows))
    return ModelUsage(
        requests=counts.pop("requests", 0),
        prompt_tokens=counts.pop("prompt_tokens", 0),
        completion_tokens=counts.pop("completion_tokens", 0),
        fallbacks={name.removeprefix(_FALLBACK): count for name, count in counts.items()},
    )


class ModelRecords:
    def __init__(self, database: Database, clock: Clock) -> None:
        self._database = database
        self._clock = clock

    def count_request(self, *, most_per_day: int) -> bool:
        """Count one before it is sent, so that a crash loses none. False if none is left today."""
        with self._database.transaction():
            if model_usage(self._database, since=self._clock.now()).requests >= most_per_day:
                return False
            self._add("requests", 1)
        return True

    def count_tokens(self, prompt: int, completion: int) -> None:
        with self._database.transaction():
            self._add("prompt_tokens", prompt)
            self._add("completion_tokens", completion)

    def count_fallback(self, cause: Cause) -> None:
        self._add(_FALLBACK + cause, 1)

    def recall(self, request: str) -> list[int] | None:
        rows = self._database.query(
            "SELECT numbers FROM model_answers WHERE request = ? AND answered_at >= ?",
            (request, self._clock.now() - _ANSWER_SECONDS),
        )
        return json.loads(rows[0]["numbers"]) if rows else None

    def remember(self, request: str, numbers: Sequence[int]) -> None:
        answer = {"request": request, "numbers": json.dumps(numbers)}
        self._database.put("model_answers", {**answer, "answered_at": self._clock.now()})

    def _add(self, name: str, count: int) -> None:
        self._database.execute(
            "INSERT INTO model_counts VALUES (?, ?, ?)"
            " ON CONFLICT (day, name) DO UPDATE SET count = count + excluded.count",
            (self._clock.now() // _DAY_SECONDS, name, count),
        )


def forget_old_answers(database: Database, *, now: float) -> None:
    database.execute("DELETE FROM model_answers WHERE answered_at < ?", (now - _ANSWER_SECONDS,))
