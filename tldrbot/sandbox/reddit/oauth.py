"""Access tokens by password, by refresh token, and by the code from the consent page."""

import base64
import itertools
from urllib.parse import urlencode

from tldrbot.sandbox.reddit.answers import Denied, bearer_error, http_error
from tldrbot.sandbox.server import Request, Response, json_response
from tldrbot.sandbox.world import BOT, PASSWORD, World

CLIENT_ID = "sandbox-client"
CLIENT_SECRET = "sandbox-client-secret"
REFRESH_TOKEN = "sandbox-refresh-token"

_TOKEN_SECONDS = 86_400
_APP_LOGIN = "Basic " + base64.b64encode(f"{CLIENT_ID}:{CLIENT_SECRET}".encode()).decode()


class Authority:
    """`scopes` are those of every token; "*" stands for all."""

    def __init__(self, world: World) -> None:
        self.scopes = {"*"}
        self._world = world
        self._serials = itertools.count(1)
        self._expiries: dict[str, float] = {}
        self._redirects: dict[str, str] = {}  # By unused code.

    def consent(self, query: dict[str, str]) -> Response:
        """The consent page, for a user who presses "Allow" at once."""
        if query.get("client_id") != CLIENT_ID or "redirect_uri" not in query:
            return http_error(400)
        code = f"code-{next(self._serials)}"
        self._redirects[code] = query["redirect_uri"]
        self.scopes = set(query.get("scope", "").split())
        back = urlencode({"state": query.get("state", ""), "code": code})
        return Response(302, headers={"location": f"{query['redirect_uri']}?{back}"})

    def issue(self, request: Request, form: dict[str, str]) -> Response:
        if request.headers.get("Authorization") != _APP_LOGIN:
            return http_error(401)
        by_password = form.get("grant_type") == "password"
        if not (self._world.login_valid and self._accepts(form)):
            if form.get("grant_type") == "refresh_token":
                return json_response({"error": 400}, 400)
            return json_response({"error": "invalid_grant"})
        token = f"sandbox-access-token-{next(self._serials)}"
        self._expiries[token] = self._world.clock.monotonic() + _TOKEN_SECONDS
        grant = {
            "access_token": token,
            "token_type": "bearer",
            "expires_in": _TOKEN_SECONDS,
            "scope": " ".join(sorted(self.scopes)),
        }
        return json_response(grant if by_password else grant | {"refresh_token": REFRESH_TOKEN})

    def admit(self, request: Request, scope: str) -> None:
        token = request.headers.get("Authorization", "").partition(" ")[2]
        is_valid = token in self._expiries and self._world.clock.monotonic() < self._expiries[token]
        if not (self._world.login_valid and is_valid):
            raise Denied(bearer_error(401, "invalid_token"))
        if not self.scopes & {scope, "*"}:
            raise Denied(bearer_error(403, "insufficient_scope"))

    def _accepts(self, form: dict[str, str]) -> bool:
        match form:
            case {"grant_type": "password", "username": username, "password": password}:
                return username.lower() == BOT and password == PASSWORD
            case {"grant_type": "refresh_token", "refresh_token": token}:
                return token == REFRESH_TOKEN
            case {"grant_type": "authorization_code", "code": code, "redirect_uri": redirect}:
                return self._redirects.pop(code, None) == redirect
            case _:
                return False
