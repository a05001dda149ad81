"""One HTTP exchange with Reddit, and its raw answer."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from tldrbot.domains import host_of
from tldrbot.forums.http import BoundedSession, CallFailed


@dataclass(frozen=True)
class Answer:
    status: int
    headers: Mapping[str, str] = field(repr=False)
    body: bytes = field(repr=False)

    @cached_property
    def json(self) -> Any:
        """None if the body is not JSON."""
        try:
            return json.loads(self.body)
        except (ValueError, RecursionError):
            return None

    @property
    def is_web_page(self) -> bool:
        labelled = "html" in self.headers.get("content-type", "")
        return self.json is None and (labelled or self.body.lstrip().startswith(b"<"))


class Transport:
    """Sends requests. It ignores proxy variables, and .netrc, which would replace the token."""

    def __init__(self, timeout_seconds: float) -> None:
        self.session = BoundedSession(timeout_seconds)
        self.session.trust_env = False

    def exchange(self, method: str, url: str, **options: Any) -> Answer:
        try:
            response = self.session.request(method, url, **options)
        except CallFailed as failed:
            detail = f"{host_of(url)}: {failed}"
            raise CallFailed(detail, sent=failed.sent, timed_out=failed.timed_out) from None
        return Answer(response.status_code, response.headers, response.content)
