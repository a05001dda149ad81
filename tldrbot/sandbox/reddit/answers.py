"""Reddit's error answers."""

from http import HTTPStatus

from tldrbot.sandbox.server import Response, json_response
from tldrbot.sandbox.world import Community, World


class Denied(Exception):
    """Ends a request with this answer."""

    def __init__(self, response: Response) -> None:
        super().__init__(response.status)
        self.response = response


def http_error(status: int, reason: str | None = None) -> Response:
    body = {"message": HTTPStatus(status).phrase, "error": status}
    return json_response(body | ({"reason": reason} if reason else {}), status)


def bearer_error(status: int, error: str) -> Response:
    challenge = {"www-authenticate": f'Bearer realm="reddit", error="{error}"'}
    return json_response({"message": HTTPStatus(status).phrase, "error": status}, status, challenge)


def wiki_error(status: int, reason: str) -> Response:
    return json_response({"reason": reason, "message": HTTPStatus(status).phrase}, status)


def write_error(code: str, message: str, field: str | None = "parent") -> Response:
    """A refused write is an HTTP 200."""
    return json_response({"json": {"errors": [[code, message, field]]}})


def too_many_requests(seconds: int) -> Response:
    headers = {"Content-Type": "text/html", "retry-after": str(seconds)}
    return Response(429, b"<h1>Too Many Requests</h1>", headers)


def throttled(seconds: int) -> Response:
    count, unit = (seconds, "second") if seconds % 60 else (seconds // 60, "minute")
    wait = f"{count} {unit}{'' if count == 1 else 's'}"
    return write_error("RATELIMIT", f"Take a break for {wait} before trying again.", "ratelimit")


def open_community(world: World, name: str) -> Community:
    community = world.communities.get(name.lower())
    if community is None or community.closed == "missing":
        raise Denied(Response(302, headers={"location": f"/subreddits/search.json?q={name}"}))
    if community.closed:
        raise Denied(http_error(403, "private"))
    return community
