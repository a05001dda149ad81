"""Faults that a stand-in forum can be told to produce."""

import threading
from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

from tldrbot.sandbox.server import Response

Operation = Literal[
    "login",  # Tokens, the own account, and facts about the server.
    "list",  # New posts.
    "lookup",  # Posts or comments by id.
    "history",  # The account's own comments.
    "thread",  # The comments under a post.
    "community",  # Standing, moderators, settings, following and invitations.
    "inbox",
    "reply",
    "edit",
    "pin",
    "delete",
    "message",
]
FaultKind = Literal[
    "server-error",
    "drop",
    "truncate",
    "hang",
    "html",  # A 200 that is not JSON.
    "empty",  # A 200 whose JSON lacks what was asked for.
    "rate-limit",  # The forum's limit on all requests.
    "write-limit",  # The forum's limit on comments.
    "forbidden",
]


@dataclass(frozen=True)
class Fault:
    """With `stored`, the request takes effect though its answer fails. `seconds` is the wait."""

    kind: FaultKind
    stored: bool = False
    seconds: int = 60


class Faults:
    """Queued faults come first; after them `always` is asked, for outages and random faults."""

    def __init__(self) -> None:
        self.always: Callable[[Operation], Fault | None] = lambda _: None
        self._queued: dict[Operation, deque[Fault]] = defaultdict(deque)
        self._lock = threading.Lock()

    def inject(self, operation: Operation, *faults: Fault) -> None:
        with self._lock:
            self._queued[operation].extend(faults)

    def clear(self) -> None:
        with self._lock:
            self._queued.clear()
            self.always = lambda _: None

    def apply(
        self,
        operation: Operation,
        carry_out: Callable[[], Response],
        refuse: Callable[[Fault], Response],
    ) -> Response:
        """Answer one request. `refuse` builds the answers that differ between forums."""
        with self._lock:
            queued = self._queued[operation]
            fault = queued.popleft() if queued else None
        fault = fault or self.always(operation)
        if fault is None:
            return carry_out()
        answer = carry_out() if fault.stored else Response(200, b'{"unfinished": true}')
        match fault.kind:
            case "drop" | "truncate" | "hang":
                return replace(answer, delivery=fault.kind)
            case "server-error" | "html":
                status = 200 if fault.kind == "html" else 500
                return Response(status, b"<h1>Sorry</h1>", {"Content-Type": "text/html"})
            case _:
                return refuse(fault)
