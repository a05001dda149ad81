"""Credentials, scopes, and what the token endpoint's answers mean."""

import re
from dataclasses import dataclass, field

from tldrbot.forums.errors import ForumError, LoginRefused, Refused
from tldrbot.forums.http import CallFailed
from tldrbot.forums.reddit.things import text_at, value_at
from tldrbot.forums.reddit.transport import Answer

# What the bot cannot do without each scope.
CORE_SCOPES = {
    "identity": "learn its own name",
    "read": "read posts",
    "history": "look for its own comments",
    "submit": "comment",
}
OPTIONAL_SCOPES = {
    "wikiread": "read the moderators' wiki page",
    "privatemessages": "read its inbox or write to moderators",
    "edit": "edit or delete its comments",
    "modposts": "pin its comments",
    "modself": "accept invitations to moderate",
    "mysubreddits": "see which subreddits it moderates",
    "modwiki": "see who may edit the wiki page",
}
_HEADER_VALUE = re.compile(r"[!-~]+")
_TEMPORARY_ERRORS = ("server_error", "temporarily_unavailable")


@dataclass(frozen=True, kw_only=True)
class Credentials:
    client_id: str
    client_secret: str = field(repr=False)
    username: str | None = None
    password: str | None = field(default=None, repr=False)
    refresh_token: str | None = field(default=None, repr=False)
    redirect_uri: str | None = None
    oauth_url: str | None = None
    reddit_url: str | None = None

    def raise_if_incomplete(self) -> None:
        """Refuse partial credentials, with which PRAW would silently log in read-only."""
        if not (self.refresh_token or (self.username and self.password and self.client_secret)):
            raise LoginRefused(
                "the Reddit login is incomplete; set reddit.client_secret and either "
                "reddit.refresh_token or reddit.username and reddit.password"
            )


@dataclass(frozen=True)
class Grant:
    scopes: frozenset[str]
    refresh_token: str = field(repr=False)


def grant_in(answer: Answer, credentials: Credentials) -> Grant:
    """Read a token answer. Only a clear refusal raises `LoginRefused`, which stops the daemon."""
    body = answer.json
    error = text_at(body, "error")
    refused = answer.status in (400, 401, 403) or (answer.status == 200 and error)
    if refused and not answer.is_web_page and error not in _TEMPORARY_ERRORS:
        raise LoginRefused(_why_refused(answer.status, error, credentials))
    if not (answer.status == 200 and _is_complete(body)):
        raise CallFailed(f"Reddit's login service gave no token (HTTP {answer.status})", sent=False)
    scopes = frozenset(body["scope"].replace(",", " ").split())
    return Grant(scopes, text_at(body, "refresh_token"))


def _is_complete(body: object) -> bool:
    return (
        bool(_HEADER_VALUE.fullmatch(text_at(body, "access_token")))
        and isinstance(value_at(body, "expires_in"), int | float)
        and isinstance(value_at(body, "scope"), str)
        and isinstance(body, dict)
        and "error" not in body
    )


def _why_refused(status: int, error: str, credentials: Credentials) -> str:
    if status in (401, 403) or error == "invalid_client":
        return (
            "Reddit refused the app's credentials; check reddit.client_id and "
            "reddit.client_secret, and that the app still has API access"
        )
    if credentials.redirect_uri:
        return "Reddit refused the login code, which works only once; run `tldrbot login` again"
    if credentials.refresh_token:
        return "Reddit refused the refresh token; get a new one with `tldrbot login`"
    return (
        "Reddit refused the login; check reddit.username and reddit.password, or use "
        "`tldrbot login` if the account has two-factor login or the app is not a script app"
    )


def rejected_token_error() -> LoginRefused:
    return LoginRefused(
        "Reddit refuses even a new access token; check that the app still has API access "
        "and that the account has not withdrawn its consent"
    )


def missing_scope_error(scope: str) -> ForumError:
    purpose = (CORE_SCOPES | OPTIONAL_SCOPES).get(scope, "make this request")
    detail = (
        f"the Reddit login lacks the scope {scope}, so the bot cannot {purpose}; "
        "get a new token with `tldrbot login`"
    )
    if scope in CORE_SCOPES:
        return LoginRefused(detail)
    return Refused("unreadable" if scope == "wikiread" else "forbidden", detail)
