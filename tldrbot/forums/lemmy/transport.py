"""Requests to one instance, and what their failures mean for a read and for a write."""

import re
from collections.abc import Mapping
from contextlib import suppress
from importlib.metadata import version
from typing import Any

import requests

from tldrbot.clock import Clock
from tldrbot.forums.errors import LoginRefused, OutcomeUnknown, Unavailable
from tldrbot.forums.http import BoundedSession, CallFailed, Guard
from tldrbot.forums.lemmy.dialects import Route
from tldrbot.forums.lemmy.limits import Limits

Json = dict[str, Any]

_READ_PAUSES = (0.25, 0.75)
_RATE_LIMIT_CODES = ("rate_limit_error", "too_many_requests")


class Rejected(Unavailable):
    """Lemmy answered with an error code. Callers translate the codes that they expect."""

    is_final = True

    def __init__(self, code: str, status: int) -> None:
        super().__init__(f"Lemmy answered {code}")
        self.code = code
        self.status = status

    @property
    def is_not_found(self) -> bool:
        return self.code == "not_found" or self.code.startswith("couldnt_find_")


class Unreachable(Unavailable):
    """No answer came at all."""


class OddAnswer(Unavailable):
    """An answer that is neither a result nor an error code, such as a proxy's error page."""

    def __init__(self, detail: str, status: int) -> None:
        super().__init__(detail)
        self.status = status
        # The route is not there, so asking again will not help.
        self.is_final = status in (301, 308, 404)


class Transport:
    def __init__(
        self, *, clock: Clock, url: str, timeout_seconds: float, guard: Guard | None = None
    ) -> None:
        self.url = url
        self.limits = Limits(clock)
        self._clock = clock
        self._http = BoundedSession(timeout_seconds, guard=guard)
        self._http.headers["User-Agent"] = f"tldrbot/{version('tldrbot')}"

    def read(self, route: Route, values: Mapping[str, object], token: str | None) -> Json:
        """A read, or a write that does no harm when it arrives twice. Only GETs are retried."""
        pauses = iter(_READ_PAUSES if route.method == "GET" else ())
        while True:
            try:
                return self._call(route, values, token)
            except CallFailed as failure:
                if failure.timed_out or (pause := next(pauses, None)) is None:
                    raise Unreachable(f"cannot reach {self.url}: {failure}") from None
            except OddAnswer as odd:
                if odd.is_final or odd.status == 400 or (pause := next(pauses, None)) is None:
                    raise
            self._clock.sleep(pause)

    def write(self, route: Route, values: Mapping[str, object], token: str | None) -> Json:
        try:
            return self._call(route, values, token)
        except CallFailed as failure:
            error = OutcomeUnknown if failure.sent else Unavailable
            raise error(f"cannot reach {self.url}: {failure}") from None
        except OddAnswer as odd:
            raise OutcomeUnknown(str(odd)) from None
        except Rejected as rejected:
            # Lemmy stores a comment in several steps, and says "couldn't" when any of them fails.
            if rejected.code.startswith("couldnt_") and rejected.code not in route.sure_refusals:
                raise OutcomeUnknown(str(rejected)) from None
            raise

    def close(self) -> None:
        self._http.close()

    def _call(self, route: Route, values: Mapping[str, object], token: str | None) -> Json:
        self.limits.admit(route.bucket)
        response = self._send(route, values, token)
        status, body = response.status_code, _json_of(response)
        code = str(body.get("error", "")) if body else ""
        if code in _RATE_LIMIT_CODES:
            raise self.limits.refusal(route.bucket, response.headers)
        if status == 429:  # A proxy's limit, which covers every route.
            raise self.limits.refusal("message", response.headers)
        self.limits.note(route.bucket, response.headers)
        if status == 200 and body is not None and not code:
            return body
        if 400 <= status < 500 and code != "unknown" and re.fullmatch("[a-z0-9_]{1,60}", code):
            raise Rejected(code, status)
        raise OddAnswer(f"{self.url} gave an odd answer to {route.path} (HTTP {status})", status)

    def _send(
        self, route: Route, values: Mapping[str, Any], token: str | None
    ) -> requests.Response:
        def sign(request: requests.PreparedRequest) -> requests.PreparedRequest:
            if token:
                request.headers["Authorization"] = f"Bearer {token}"
            return request

        # Lemmy also takes a token from a cookie, which would hide whose request this is.
        self._http.cookies.clear()
        query, body = (values, None) if route.method == "GET" else (None, values)
        url = self.url + route.path
        try:
            # The token is set through `auth`, because ~/.netrc would replace a plain header.
            return self._http.request(
                route.method,
                url,
                params=query,
                json=body,
                headers={"Accept": route.accept},
                auth=sign,
            )
        except ValueError:
            raise LoginRefused(f"{self.url} is not a web address; correct lemmy.url") from None


def _json_of(response: requests.Response) -> Json | None:
    with suppress(ValueError, RecursionError):
        if isinstance(body := response.json(), dict):
            return body
    return None
