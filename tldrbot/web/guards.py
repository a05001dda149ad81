"""Access control: checks of the Host header, the token, and the site that sent a form."""

import hmac
import ipaddress
import secrets
from functools import partial

from flask import Response, g, render_template, request
from werkzeug.exceptions import TooManyRequests

from tldrbot.clock import Clock
from tldrbot.domains import host_of, is_ip_address
from tldrbot.settings.logins import is_loopback
from tldrbot.settings.sections import WebSettings
from tldrbot.web.display import inline_styles
from tldrbot.web.throttle import GuessThrottle, Visitor

_SAFETY_HEADERS = {
    # The forum's text must not outlive its erasure in a browser's cache.
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; img-src 'self';"
    " form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    # With `no-referrer`, browsers would send the page's own form with `Origin: null`.
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}
_CHALLENGE = {"WWW-Authenticate": 'Basic realm="tldrbot", charset="UTF-8"'}
_ASK_FOR_TOKEN = (
    "It needs the operator's `web.token`: as the password with any user name, or as a Bearer token."
)
_COOKIE = "tldrbot_known"


class Guards:
    def __init__(self, web: WebSettings, clock: Clock) -> None:
        self._web = web
        self._guesses = GuessThrottle(clock)
        # The cookie opens nothing. It only spares a browser the waits that others at its address
        # have earned.
        self._cookie = secrets.token_urlsafe()

    def refusal(self) -> Response | None:
        """Runs before each request, which goes on only if this returns None."""
        g.is_authorized = False
        if not _is_own_host(self._web):
            advice = "The page is not known by this name; add it to web.allowed_hosts."
            return plain_text(advice, 400)
        try:
            g.is_authorized = self._has_token()
        except TooManyRequests as refused:
            if request.endpoint != "health":
                wait = {"Retry-After": str(refused.retry_after)}
                return _locked_page(str(refused.description), 429, wait)
        if request.endpoint != "health" and not g.is_authorized:
            return _locked_page(_ASK_FOR_TOKEN, 401, _CHALLENGE)
        if request.method == "POST" and _is_from_another_site(self._web):
            advice = "This form came from another site; open /preview and use its form."
            return plain_text(advice, 403)
        return None

    def finish(self, response: Response) -> Response:
        """Runs after each request."""
        for name, value in _SAFETY_HEADERS.items():
            response.headers.setdefault(name, value)
        if self._web.token and is_authorized() and not self._has_cookie():
            response.set_cookie(_COOKIE, self._cookie, httponly=True, samesite="Lax")
        return response

    def _has_token(self) -> bool:
        if self._web.token is None:
            return True
        is_right = partial(hmac.compare_digest, self._web.token.get_secret_value().encode())
        visitor = Visitor(
            address=_network_of(request.remote_addr or ""),
            forwarded_for=_network_of(request.headers.get("X-Forwarded-For", "").split(",")[-1]),
            is_known=self._has_cookie(),
        )
        offered = _offered_token()
        return bool(offered) and self._guesses.try_token(visitor, offered, is_right)

    def _has_cookie(self) -> bool:
        return hmac.compare_digest(request.cookies.get(_COOKIE, "").encode(), self._cookie.encode())


def is_authorized() -> bool:
    """Whether the present request has the token, or none is set."""
    return bool(g.get("is_authorized"))


def is_browser() -> bool:
    return "text/html" in request.accept_mimetypes.values()


def plain_text(text: str, status: int, headers: dict[str, str] | None = None) -> Response:
    return Response(f"{text}\n", status, headers, mimetype="text/plain")


def _locked_page(advice: str, status: int, headers: dict[str, str]) -> Response:
    if not is_browser():
        return plain_text(f"This is the status page of tldrbot. {advice}", status, headers)
    styles, policy = inline_styles()
    page = render_template("locked.html", advice=advice, styles=styles)
    policy += "; frame-ancestors 'none'"
    return Response(page, status, headers | {"Content-Security-Policy": policy})


def _network_of(typed: str) -> str:
    """An IPv4 address, or the /64 of an IPv6 one, as one visitor has all of that. Else empty."""
    try:
        address = ipaddress.ip_address(typed.strip())
    except ValueError:
        return ""
    if isinstance(address, ipaddress.IPv4Address):
        return str(address)
    return str(address.ipv4_mapped or ipaddress.IPv6Network((int(address), 64), strict=False))


def _offered_token() -> bytes:
    # Werkzeug would read a Bearer token with `=` inside it as a list of parameters.
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return token.strip().encode("latin-1")
    login = request.authorization
    return (login.password or "").encode() if login and login.type == "basic" else b""


def _is_own_host(web: WebSettings) -> bool:
    """A stranger's site can point its own name at this machine, and so read the page as its own."""
    if "Host" not in request.headers:
        return True  # Such as a load balancer's check. A browser always sends one.
    host = host_of(f"http://{request.host}")
    if is_loopback(host) or host in web.allowed_hosts:
        return True
    return not is_loopback(web.host) and (host == web.host or is_ip_address(host))


def _is_from_another_site(web: WebSettings) -> bool:
    if request.headers.get("Sec-Fetch-Site", "none") not in ("same-origin", "none"):
        return True
    origin = request.origin
    if origin is None or origin.partition("://")[2] == request.host:
        return False
    # A reverse proxy may have rewritten the Host header.
    return host_of(origin) not in web.allowed_hosts
