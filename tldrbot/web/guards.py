"""Access control: checks of the Host header, the token, and the site that sent a form."""

import hmac

from flask import Response, request

from tldrbot.domains import host_of, is_ip_address
from tldrbot.settings.logins import is_loopback
from tldrbot.settings.sections import WebSettings

_SAFETY_HEADERS = {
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


def refusal(web: WebSettings) -> Response | None:
    if not _is_own_host(web):
        return plain_text("The page is not known by this name; add it to web.allowed_hosts.", 400)
    if request.endpoint != "health" and not is_authorized(web):
        advice = "Give web.token: as a Bearer token, or as the password with any user name."
        return plain_text(advice, 401, _CHALLENGE)
    if request.method == "POST" and _is_from_another_site(web):
        return plain_text("This form came from another site; open /preview and use its form.", 403)
    return None


def is_authorized(web: WebSettings) -> bool:
    if web.token is None:
        return True
    return hmac.compare_digest(_offered_token(), web.token.get_secret_value().encode())


def with_safety_headers(response: Response) -> Response:
    response.headers.update(_SAFETY_HEADERS)
    # The forum's text must not outlive its erasure in a browser's cache.
    response.headers.setdefault("Cache-Control", "no-store")
    return response


def plain_text(text: str, status: int, headers: dict[str, str] | None = None) -> Response:
    return Response(f"{text}\n", status, headers, mimetype="text/plain")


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
