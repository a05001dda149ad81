"""Requests through PRAW, without its sleeps and retries.

prawcore sends a failed write up to three times, and its sleeps cannot be interrupted. So the
requestor here passes it only successes, and raises exceptions of its own for all other answers.
Answers stay plain JSON, because PRAW's models make a request when a field is absent.
"""

import io
import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from importlib.metadata import version
from typing import Any
from urllib.parse import quote

import praw
import prawcore
import requests

from tldrbot.clock import Clock
from tldrbot.forums.errors import LoginRefused, OutcomeUnknown, Unavailable
from tldrbot.forums.http import CallFailed
from tldrbot.forums.reddit.limits import QuotaTracker
from tldrbot.forums.reddit.refusals import Rejected, refusal_of_write
from tldrbot.forums.reddit.things import text_at
from tldrbot.forums.reddit.tokens import (
    Credentials,
    grant_in,
    missing_scope_error,
    rejected_token_error,
)
from tldrbot.forums.reddit.transport import Answer, Transport

_READ_RETRY_PAUSES = (0.3, 0.9)
_TOKEN_RENEWALS = 2
_TOKEN_ROUTE = "/api/v1/access_token"


class _Unauthorized(Exception):
    """A 401: the request was not carried out, so even a write may be sent again."""


class _ScopeMissing(Exception):
    pass


@dataclass(kw_only=True)
class _State:
    """Kept apart from `praw.Reddit`, because that is replaced whenever its token is refused."""

    credentials: Credentials
    limits: QuotaTracker
    transport: Transport
    scopes: frozenset[str] = frozenset()


class Api:
    def __init__(self, credentials: Credentials, *, clock: Clock, timeout_seconds: float) -> None:
        self.limits = QuotaTracker(clock)
        self._clock = clock
        self._timeout_seconds = timeout_seconds
        self._state = _State(
            credentials=credentials, limits=self.limits, transport=Transport(timeout_seconds)
        )
        self._reddit = self._connect()

    def has_scope(self, scope: str) -> bool:
        """Whether the latest token has it."""
        return bool(self._state.scopes & {scope, "*"})

    def get(self, path: str, *, scope: str, **params: str | int) -> Any:
        """Read JSON. Only quick failures are retried, so that the total time stays bounded."""
        too_late = time.monotonic() + self._timeout_seconds / 4
        pauses = list(_READ_RETRY_PAUSES)
        while True:
            try:
                return self._request(scope, method="GET", path=path, params=params)
            except CallFailed as failed:
                if not pauses or failed.timed_out or time.monotonic() > too_late:
                    raise Unavailable(str(failed)) from None
            self._clock.sleep(pauses.pop(0))

    def post(self, path: str, *, scope: str, **form: str) -> Any:
        """Send a write once, and return the `data` of the answer if it has any."""
        try:
            answer = self._request(scope, method="POST", path=path, data=form)
        except CallFailed as failed:
            raise (OutcomeUnknown if failed.sent else Unavailable)(str(failed)) from None
        except Rejected as rejected:
            if rejected.status == 400 and rejected.reason:
                raise refusal_of_write([[rejected.reason, rejected.explanation]]) from None
            if rejected.status == 403 or rejected.stated_closure(""):
                raise
            raise OutcomeUnknown(str(rejected)) from None
        return _data_of_write(answer)

    def account(self) -> dict[str, Any]:
        me: dict[str, Any] = self.get("api/v1/me", scope="identity")
        if not text_at(me, "name"):
            raise Unavailable("Reddit's answer does not name the account")
        if me.get("is_suspended"):
            raise LoginRefused("Reddit has suspended the account; appeal at reddit.com/appeal")
        return me

    def consent_url(self, *, scopes: list[str], state: str) -> str:
        return self._reddit.auth.url(duration="permanent", scopes=scopes, state=state)

    def redeem(self, code: str) -> str | None:
        """Trade the code from the consent page for a refresh token, and use it from here on."""
        try:
            token = self._reddit.auth.authorize(code)
        except CallFailed as failed:
            raise Unavailable(str(failed)) from None
        self._state.credentials = replace(self._state.credentials, refresh_token=token)
        return token

    def _request(self, scope: str, **request: Any) -> Any:
        self._state.credentials.raise_if_incomplete()
        for _ in range(1 + _TOKEN_RENEWALS):
            try:
                return self._reddit.request(**request)
            except _ScopeMissing:
                raise missing_scope_error(scope) from None
            except _Unauthorized:
                # prawcore would sleep before it renewed; a new instance simply has no token yet.
                self._reddit = self._connect()
        raise rejected_token_error()

    def _connect(self) -> praw.Reddit:
        """Build PRAW with all settings given, so none comes from a praw.ini or the environment."""
        login = self._state.credentials
        owner = f" (by /u/{quote(login.username)})" if login.username else ""
        return praw.Reddit(
            "DEFAULT",
            client_id=login.client_id,
            client_secret=login.client_secret,
            username=login.username,
            # PRAW prefers the password, which cannot work for an account with two-factor login.
            password=None if login.refresh_token else login.password,
            refresh_token=login.refresh_token,
            redirect_uri=login.redirect_uri,
            oauth_url=(login.oauth_url or "https://oauth.reddit.com").rstrip("/") + "/",
            reddit_url=(login.reddit_url or "https://www.reddit.com").rstrip("/"),
            user_agent=f"python:tldrbot:{version('tldrbot')}{owner}",
            check_for_updates=False,
            check_for_async=False,
            requestor_class=_Requestor,
            requestor_kwargs={"state": self._state},
        )


def _data_of_write(answer: Any) -> Any:
    if answer == {}:
        return None
    match answer:
        case {"json": {"errors": None | []} as body}:
            return body.get("data")
        case {"json": {"errors": [*errors]} as body} if all(
            isinstance(error, list) and error for error in errors
        ):
            raise refusal_of_write(errors, body.get("ratelimit"))
    raise OutcomeUnknown("Reddit's answer does not say whether the request was carried out")


class _Requestor(prawcore.Requestor):
    def __init__(self, *, state: _State, **settings: Any) -> None:
        super().__init__(session=state.transport.session, **settings)
        self._state = state

    def request(self, *args: Any, timeout: float | None = None, **kwargs: Any) -> requests.Response:
        method, url = args
        self._state.limits.raise_if_spent()
        send = self._ask_for_token if url.endswith(_TOKEN_ROUTE) else self._call
        # The headers are withheld, because prawcore sleeps when it sees the quota in them.
        response = requests.Response()
        response.status_code, response.raw = 200, io.BytesIO(send(method, url, kwargs).body)
        return response

    def _ask_for_token(self, method: str, url: str, options: Mapping[str, Any]) -> Answer:
        state = self._state
        # requests would encode these as Latin-1, and fail on a mistyped character.
        options = {**options, "auth": tuple(part.encode() for part in options["auth"])}
        try:
            answer = state.transport.exchange(method, url, **options)
        except CallFailed as failed:
            failed.sent = False  # The request that needed the token never left.
            raise
        if answer.status == 429:
            raise state.limits.note_refusal(answer.headers)
        grant = grant_in(answer, state.credentials)
        state.scopes = grant.scopes
        if state.credentials.refresh_token and grant.refresh_token:
            state.credentials = replace(state.credentials, refresh_token=grant.refresh_token)
        return answer

    def _call(self, method: str, url: str, options: Mapping[str, Any]) -> Answer:
        answer = self._state.transport.exchange(method, url, **options)
        self._state.limits.note(answer.headers)
        status = answer.status
        if status == 429:
            raise self._state.limits.note_refusal(answer.headers, of_write=method == "POST")
        if "insufficient_scope" in answer.headers.get("www-authenticate", "") and status == 403:
            raise _ScopeMissing
        if status == 401:
            raise _Unauthorized
        if status == 403 and answer.is_web_page:
            raise Unavailable("Reddit is blocking this network (HTTP 403 with a web page)")
        if 300 <= status < 500 and status != 408:
            raise Rejected(answer)
        if status >= 300:
            raise CallFailed(f"Reddit answered HTTP {status}", sent=True)
        if answer.json is None:
            raise CallFailed("Reddit's answer is not JSON", sent=True)
        return answer
