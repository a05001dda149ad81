"""The operator's model as all drafts share it: its threads, its daily limit and its rests."""

import hashlib
import json
import logging
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from queue import SimpleQueue
from tempfile import TemporaryDirectory
from typing import Self

from tldrbot.clock import Clock
from tldrbot.drafting.choosers.model.client import (
    Message,
    NoAnswer,
    PromptTooLong,
    SchemaRefused,
    request_numbers,
)
from tldrbot.errors import stopped
from tldrbot.settings.model import ModelSettings
from tldrbot.settings.operator import OperatorSettings
from tldrbot.store.database import Database
from tldrbot.store.model_usage import ModelRecords

log = logging.getLogger(__name__)

# A local server answers one request at a time, so more threads would only make them time out.
_THREADS = 2
# In timeouts. Behind a longer queue, a post is better served by the built-in method.
_LONGEST_QUEUE = 5
_FAILURES_BEFORE_REST = 3
_FIRST_REST_SECONDS = 60
_LONGEST_REST_SECONDS = 1800
_LONGEST_ASKED_REST_SECONDS = 86400


@dataclass(frozen=True, kw_only=True)
class _Request:
    messages: Sequence[Message]
    key: str
    queued_at: float
    answer: Future[list[int]]


class ModelServer:
    """Unless it `recalls`, each request is sent though it was answered before."""

    def __init__(
        self, settings: ModelSettings, records: ModelRecords, clock: Clock, *, recalls: bool = True
    ) -> None:
        self.settings = settings
        self.records = records
        self.tokens_used = 0
        self._recalls = recalls
        self._clock = clock
        self._queue: SimpleQueue[_Request | None] = SimpleQueue()
        self._changed = threading.Condition()
        self._under_way: set[str] = set()
        self._is_closed = False
        self._with_schema = True
        self._is_schema_to_blame = False
        self._failures = 0
        self._rest_until = 0.0
        self._rest_seconds = 0.0
        # Daemon threads, so that a server that hangs cannot hold up the exit.
        for _ in range(_THREADS):
            threading.Thread(target=self._serve, name="model", daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._is_closed = True
        for _thread in range(_THREADS):
            self._queue.put(None)

    def ask(
        self, messages: Sequence[Message], *, same_as: Sequence[Message] | None = None
    ) -> Future[list[int]]:
        """The future fails with `NoAnswer`. A request that was answered before is not sent.

        Requests with an equal `same_as` share one answer, whatever their `messages`.
        """
        answer: Future[list[int]] = Future()
        key = self._hash(same_as or messages)
        if (numbers := self._recall(key)) is not None:
            answer.set_result(numbers)
        elif self._is_closed:
            answer.set_exception(stopped())
        else:
            now = self._clock.monotonic()
            self._queue.put(_Request(messages=messages, key=key, queued_at=now, answer=answer))
        return answer

    def _serve(self) -> None:
        while request := self._queue.get():
            if request.answer.set_running_or_notify_cancel():
                try:
                    request.answer.set_result(self._answer(request))
                except Exception as error:  # noqa: BLE001 - raised again in the draft that waits
                    request.answer.set_exception(error)

    def _answer(self, request: _Request) -> list[int]:
        """Crossposts come together, so the second waits for the first one's answer."""
        key = request.key
        with self._changed:
            self._changed.wait_for(lambda: key not in self._under_way)
            self._under_way.add(key)
        try:
            if self._is_closed:
                raise stopped()
            if (numbers := self._recall(key)) is None:
                self._admit(request)
                numbers = self._send(request.messages)
                self.records.remember(key, numbers)
            return numbers
        finally:
            with self._changed:
                self._under_way.remove(key)
                self._changed.notify_all()

    def _admit(self, request: _Request) -> None:
        now, most = self._clock.monotonic(), self.settings.max_requests_per_day
        if now < self._rest_until:
            raise NoAnswer("resting", "the model's server failed, and is being rested")
        if now - request.queued_at > _LONGEST_QUEUE * self.settings.timeout_seconds:
            raise NoAnswer("busy", "the model's server is too slow for this many articles")
        if not self.records.count_request(most_per_day=most):
            detail = (
                f"today's {most:,} requests are used; model.max_requests_per_day sets the limit"
            )
            raise NoAnswer("daily-limit", detail)

    def _send(self, messages: Sequence[Message]) -> list[int]:
        with_schema = self._with_schema
        try:
            numbers = request_numbers(
                self.settings,
                messages,
                with_schema=with_schema,
                count_tokens=self._count_tokens,
            )
        except SchemaRefused:
            self._with_schema = False
            raise
        except PromptTooLong:
            raise
        except NoAnswer as failure:
            # If it fails without the schema too, the schema was not the cause.
            self._with_schema = with_schema or not self._is_schema_to_blame
            self._note_failure(failure)
            raise
        with self._changed:
            self._is_schema_to_blame = not with_schema
            self._failures, self._rest_seconds = 0, 0
        return numbers

    def _note_failure(self, failure: NoAnswer) -> None:
        """After a rest one failure is enough for the next, which is twice as long."""
        with self._changed:
            now = self._clock.monotonic()
            self._failures += 1
            seconds = min(failure.wait, _LONGEST_ASKED_REST_SECONDS)
            if self._failures >= _FAILURES_BEFORE_REST and now >= self._rest_until:
                doubled = max(2 * self._rest_seconds, _FIRST_REST_SECONDS)
                self._rest_seconds = min(doubled, _LONGEST_REST_SECONDS)
                seconds = max(seconds, self._rest_seconds)
            if seconds > 0:
                self._rest_until = max(self._rest_until, now + seconds)
                log.warning("the model is not asked for %.0f s, because %s", seconds, failure)

    def _count_tokens(self, prompt: int, completion: int) -> None:
        self.records.count_tokens(prompt, completion)
        with self._changed:
            self.tokens_used += prompt + completion

    def _recall(self, key: str) -> list[int] | None:
        return self.records.recall(key) if self._recalls else None

    def _hash(self, messages: Sequence[Message]) -> str:
        request = json.dumps([self.settings.url, self.settings.name, messages])
        return hashlib.blake2b(request.encode(), digest_size=16).hexdigest()


@contextmanager
def open_model_server(
    settings: OperatorSettings,
    clock: Clock,
    database: Database | None = None,
    *,
    recalls: bool = True,
) -> Iterator[ModelServer]:
    """Requests count in `database`, or else in the operator's file. That is never created here."""
    with ExitStack() as stack:
        if database is None:
            path = settings.database
            if not path.exists():
                path = Path(stack.enter_context(TemporaryDirectory())) / path.name
            database = stack.enter_context(Database(path))
        records = ModelRecords(database, clock)
        yield stack.enter_context(ModelServer(settings.model, records, clock, recalls=recalls))
