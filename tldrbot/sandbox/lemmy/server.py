"""A `World` served as a Lemmy instance."""

import json
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Literal, Self

from tldrbot.sandbox.faults import Fault
from tldrbot.sandbox.lemmy import account, routes
from tldrbot.sandbox.lemmy.instance import Call, Instance, Json, Objection
from tldrbot.sandbox.lemmy.limiter import FixedWindow, TokenBucket
from tldrbot.sandbox.server import LoopbackServer, Request, Response, json_response
from tldrbot.sandbox.world import BOT, PASSWORD, World

_RELEASES = {"0.19": "0.19.20", "1.0": "1.0.0-beta.1"}


class LemmySandbox:
    """`comment_limit` is comments in ten minutes; None lifts that and every other limit."""

    def __init__(
        self, world: World, *, version: Literal["0.19", "1.0"], comment_limit: int | None = 6
    ) -> None:
        self.world = world
        self.instance = Instance(world=world, is_v4=version == "1.0")
        self._server = LoopbackServer(self.respond)
        self.url = self._server.url
        self.settings = {"url": self.url, "username": BOT, "password": PASSWORD}
        rates = {"message": (180, 60), "register": (10, 3600), "search": (60, 600)}
        rates["comment"] = comment_limit or 0, 600
        if comment_limit is None:
            rates = dict.fromkeys(rates, (999_999, 60))
        limiter = FixedWindow if self.instance.is_v4 else TokenBucket
        self._limiters = {
            name: limiter(world.clock, count, seconds) for name, (count, seconds) in rates.items()
        }
        self._prefix = "/api/v4" if self.instance.is_v4 else "/api/v3"
        release = _RELEASES[version]
        self._api: routes.Routes = {
            **(routes.V4 if self.instance.is_v4 else routes.V3),
            "GET /site": ("login", partial(account.site, release=release, rates=rates)),
        }
        schema = "http://nodeinfo.diaspora.software/ns/schema/2.1"
        self._documents: dict[str, Json] = {
            "/.well-known/nodeinfo": {
                "links": [{"rel": schema, "href": f"{self.url}/nodeinfo/2.1"}]
            },
            "/nodeinfo/2.1": {"version": "2.1", "software": {"name": "lemmy", "version": release}},
        }

    def __enter__(self) -> Self:
        self._server.__enter__()
        return self

    def __exit__(self, *_: object) -> None:
        self._server.__exit__()

    def respond(self, request: Request) -> Response:
        route = f"{request.method} {request.path.removeprefix(self._prefix)}"
        carry_out: Callable[[], Response]
        if request.path.startswith(self._prefix) and route in self._api:
            carry_out = partial(self._limited, route, request)
        elif request.path in self._documents:
            carry_out = partial(json_response, self._documents[request.path])
        else:
            return Response(404)
        operation = routes.operation_of(route, request.query)
        with self.world.lock:
            self.world.requests.append((self.world.clock.now(), operation))
            return self.world.faults.apply(
                operation, carry_out, partial(refusal, is_v4=self.instance.is_v4)
            )

    def _limited(self, route: str, request: Request) -> Response:
        buckets = [routes.BUCKETS.get(route, "message")]
        if self.instance.is_v4:  # There the general limit also covers routes with their own.
            own = "search" if route == "GET /resolve_object" else buckets[0]
            buckets = list(dict.fromkeys(["message", own]))
        if not all(self._limiters[bucket].take() for bucket in buckets):
            return refusal(Fault("rate-limit"), is_v4=self.instance.is_v4)
        response = self._handle(route, request)
        return replace(
            response, headers={**response.headers, **self._limiters[buckets[0]].headers()}
        )

    def _handle(self, route: str, request: Request) -> Response:
        instance = self.instance
        token = request.headers.get("Authorization", "").removeprefix("Bearer ")
        signed_in = token in instance.tokens and self.world.login_valid and not instance.site_banned
        try:
            values = request.query if request.method == "GET" else json.loads(request.body)
            call = Call(instance=instance, values=values, signed_in=signed_in)
            return json_response(self._api[route][1](call))
        except Objection as objection:
            return json_response({"error": objection.code}, objection.status)
        except (KeyError, ValueError) as error:  # A parameter is missing or malformed.
            return json_response({"error": "unknown", "message": repr(error)}, 400)


def refusal(fault: Fault, *, is_v4: bool) -> Response:
    """Neither version states how long a rate limit lasts."""
    match fault.kind:
        case "rate-limit" | "write-limit" if is_v4:
            return json_response({"error": "too_many_requests"}, 429)
        case "rate-limit" | "write-limit":
            return json_response({"error": "rate_limit_error"}, 400)
        case "forbidden":
            return json_response({"error": "forbidden"}, 403)
        case _:
            return json_response({})
