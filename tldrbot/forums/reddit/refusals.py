"""Turning Reddit's error answers into `ForumError`s."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from tldrbot.forums.errors import (
    CommunityClosed,
    ForumError,
    LoginRefused,
    RateLimited,
    Refused,
    Unavailable,
)
from tldrbot.forums.reddit.limits import throttle_seconds
from tldrbot.forums.reddit.things import text_at
from tldrbot.forums.reddit.transport import Answer
from tldrbot.text import one_line

_REASONS = {
    "THREAD_LOCKED": "locked",
    "TOO_OLD": "archived",
    "DELETED_LINK": "deleted",
    "DELETED_COMMENT": "deleted",
    "USER_DOESNT_EXIST": "deleted",
    "SOMETHING_IS_BROKEN": "blocked",  # Reddit's way to say that the author has blocked the bot.
    "USER_BLOCKED": "blocked",
    "NOT_WHITELISTED_BY_USER_MESSAGE": "blocked",
    "USER_MUTED": "blocked",
    "NOT_AUTHOR": "forbidden",
    "COMMENT_UNREPLIABLE": "forbidden",
    "NO_TEXT": "text-refused",
    "TOO_LONG": "text-refused",
    "SUBREDDIT_LINKING_DISALLOWED": "text-refused",
    "SUBREDDIT_OUTBOUND_LINKING_DISALLOWED": "text-refused",
    "COMMENT_GUIDANCE_VALIDATION_FAILED": "text-refused",
    "NO_INVITE_FOUND": "not-invited",
}
_CLOSURES = {
    "private": ("private", "is private"),
    "gold_only": ("private", "is for paying members only"),
    "quarantined": ("private", "is quarantined"),
    "gated": ("private", "is gated"),
    "banned": ("missing", "has been banned by Reddit"),
}


class Rejected(Unavailable):
    """A 3xx or 4xx answer. It counts as an outage unless the caller turns it into another error."""

    def __init__(self, answer: Answer) -> None:
        self.status = answer.status
        self.reason = one_line(text_at(answer.json, "reason"))[:60]
        self.explanation = text_at(answer.json, "explanation")
        self._location = answer.headers.get("location", "")
        super().__init__(f"Reddit answered HTTP {self.status} {self.reason}".strip())

    def stated_closure(self, community: str) -> CommunityClosed | None:
        """The error for a closed subreddit, if the answer says explicitly that it is closed."""
        if "/subreddits/search" in self._location:
            return CommunityClosed("missing", f"{community} does not exist")
        if self.reason in _CLOSURES:
            reason, state = _CLOSURES[self.reason]
            return CommunityClosed(reason, f"{community} {state}")
        return None

    def closure(self, community: str) -> CommunityClosed | None:
        """Like `stated_closure`, but a bare 403 or 404 also counts. For routes open to everyone."""
        implied = {
            403: CommunityClosed("private", f"the account may not read {community}"),
            404: CommunityClosed("missing", f"{community} does not exist"),
        }
        return self.stated_closure(community) or implied.get(self.status)


@contextmanager
def closure_of(community: str) -> Iterator[None]:
    try:
        yield
    except Rejected as rejected:
        raise (rejected.closure(f"r/{community}") or rejected) from None


def refusal_of_write(errors: list[Any], exact_wait: object = None) -> ForumError:
    """The error for [code, message, field] triples. A permanent cause wins over a rate limit."""
    messages = {str(error[0]): str(error[1]) if error[1:] else "" for error in errors}
    stated = "; ".join(f"{code} ({message})" for code, message in messages.items())
    detail = f"Reddit answered {one_line(stated)[:200]}"
    if "USER_REQUIRED" in messages:
        return LoginRefused("Reddit sees no logged-in account; check the reddit credentials")
    if "SUBREDDIT_NOTALLOWED" in messages:
        return CommunityClosed("banned", detail)
    if known := [_REASONS[code] for code in messages if code in _REASONS]:
        return Refused(known[0], detail)
    if "RATELIMIT" in messages:
        return RateLimited(throttle_seconds(messages["RATELIMIT"], exact_wait), writes_only=True)
    return Refused("refused", detail)
