"""The stand-in Reddit's server: routes, faults and the request quota."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from urllib.parse import parse_qsl, unquote

from tldrbot.sandbox.faults import Fault, Operation
from tldrbot.sandbox.reddit import answers, reads, writes
from tldrbot.sandbox.reddit.oauth import CLIENT_ID, CLIENT_SECRET, Authority
from tldrbot.sandbox.server import LoopbackServer, Request, Response, json_response
from tldrbot.sandbox.world import BOT, PASSWORD, World

_WINDOW_SECONDS = 600
_SUBREDDIT = "/r/(?P<name>[^/]+)"


@dataclass(frozen=True)
class _Route:
    pattern: str
    operation: Operation
    scope: str
    handler: Callable[..., object]


_ROUTES = (
    _Route("GET /r/(?P<names>[^/]+)/new", "list", "read", reads.new_posts),
    _Route("GET /api/info", "lookup", "read", reads.info),
    _Route("GET /api/v1/me", "login", "identity", reads.me),
    _Route("GET /api/v1/me/prefs", "login", "identity", reads.preferences),
    _Route("GET /user/(?P<user>[^/]+)/comments", "history", "history", reads.history),
    _Route("GET /comments/(?P<post_id>[^/]+)", "thread", "read", reads.thread),
    _Route(f"GET {_SUBREDDIT}/about", "community", "read", reads.about),
    _Route(f"GET {_SUBREDDIT}/about/edit", "community", "modconfig", reads.subreddit_settings),
    _Route(f"GET {_SUBREDDIT}/about/moderators", "community", "read", reads.moderators),
    _Route(f"GET {_SUBREDDIT}/wiki/(?P<page>[^/]+)", "community", "wikiread", reads.wiki_page),
    _Route(f"GET {_SUBREDDIT}/wiki/settings/[^/]+", "community", "modwiki", reads.wiki_settings),
    _Route("GET /subreddits/mine/moderator", "community", "mysubreddits", reads.moderated),
    _Route("GET /message/unread", "inbox", "privatemessages", reads.unread),
    _Route("GET /message/inbox", "inbox", "privatemessages", reads.inbox),
    _Route("GET /message/mentions", "inbox", "privatemessages", reads.mentions),
    _Route("POST /api/comment t4", "message", "privatemessages", writes.answer),
    _Route("POST /api/comment(?: .*)?", "reply", "submit", writes.comment),
    _Route("POST /api/editusertext(?: .*)?", "edit", "edit", writes.edit),
    _Route("POST /api/compose", "message", "privatemessages", writes.compose),
    _Route("POST /api/distinguish", "pin", "modposts", writes.distinguish),
    _Route("POST /api/del", "delete", "edit", writes.delete),
    _Route("POST /api/read_message", "inbox", "privatemessages", writes.mark_read),
    _Route(
        f"POST {_SUBREDDIT}/api/accept_moderator_invite",
        "community",
        "modself",
        writes.accept_invitation,
    ),
)


class RedditSandbox(LoopbackServer):
    """`quota` is the number of requests allowed in ten minutes; None lifts the limit."""

    def __init__(self, world: World, *, quota: int | None = 1000) -> None:
        super().__init__(self._respond)
        self.world = world
        self.authority = Authority(world)
        self.settings = {
            "client_id": CLIENT_ID,
            "client_secret": CLIENT_SECRET,
            "username": BOT,
            "password": PASSWORD,
            "oauth_url": self.url,
            "reddit_url": self.url,
        }
        self._quota = quota
        self._window = self._used = 0

    def _respond(self, request: Request) -> Response:
        form = dict(parse_qsl(request.body.decode(errors="replace"), keep_blank_values=True))
        # One route takes both comments and private answers; the parent's kind tells them apart.
        path, parent_kind = unquote(request.path).rstrip("/"), form.get("thing_id", "")[:2]
        line = f"{request.method} {path} {parent_kind}".strip()
        with self.world.lock:
            if line == "POST /api/v1/access_token":
                return self._attempt("login", partial(self.authority.issue, request, form))
            if line == "GET /api/v1/authorize":
                return self._attempt("login", partial(self.authority.consent, request.query))
            for route in _ROUTES:
                if match := re.fullmatch(route.pattern, line):
                    handle = partial(
                        route.handler, self.world, request.query | form, **match.groupdict()
                    )
                    carry_out = partial(self._carry_out, request, route.scope, handle)
                    return self._metered(route.operation, carry_out)
        return answers.http_error(404)

    def _carry_out(self, request: Request, scope: str, handle: Callable[[], object]) -> Response:
        try:
            self.authority.admit(request, scope)
            return json_response(handle())
        except answers.Denied as denied:
            return denied.response

    def _attempt(self, operation: Operation, carry_out: Callable[[], Response]) -> Response:
        self.world.requests.append((self.world.clock.now(), operation))
        return self.world.faults.apply(operation, carry_out, partial(_refuse, operation))

    def _metered(self, operation: Operation, carry_out: Callable[[], Response]) -> Response:
        if self._quota is None:
            return self._attempt(operation, carry_out)
        window, elapsed = divmod(self.world.clock.monotonic(), _WINDOW_SECONDS)
        self._used = self._used + 1 if window == self._window else 1
        self._window = int(window)
        reset = math.ceil(_WINDOW_SECONDS - elapsed)
        if self._used > self._quota:
            carry_out = partial(answers.too_many_requests, reset)
        response = self._attempt(operation, carry_out)
        stated = {
            "x-ratelimit-remaining": f"{max(self._quota - self._used, 0):.1f}",
            "x-ratelimit-used": str(self._used),
            "x-ratelimit-reset": str(reset),
        }
        return replace(response, headers={**response.headers, **stated})


def _refuse(operation: Operation, fault: Fault) -> Response:
    match fault.kind:
        case "write-limit" if operation in ("reply", "message"):
            return answers.throttled(fault.seconds)
        case "rate-limit" | "write-limit":
            return answers.too_many_requests(fault.seconds)
        case "forbidden":
            return answers.http_error(403)
        case _:
            return json_response({"json": {"errors": []} if operation in ("reply", "edit") else {}})
