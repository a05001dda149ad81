"""What a server's answer means: a page, another address, or a named fault."""

import string
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from urllib.parse import quote, urljoin

from urllib3 import BaseHTTPResponse
from urllib3.util import Url

from tldrbot.articles.content_types import kind_of, media_type
from tldrbot.articles.values import Moved
from tldrbot.errors import ReadFailed, Skip
from tldrbot.text import one_line

MAX_RETRY_AFTER_SECONDS = 86_400.0
_CHUNK_BYTES = 65_536


@dataclass(frozen=True)
class Page:
    body: bytes
    content_type: str | None = None


def read_up_to(response: BaseHTTPResponse, limit: int) -> bytes:
    """The decompressed body; if it is longer than `limit`, only a little more than that."""
    body = bytearray()
    for chunk in response.stream(_CHUNK_BYTES, decode_content=True):
        body += chunk
        if len(body) > limit:
            break
    return bytes(body)


def read_document(address: Url, response: BaseHTTPResponse, *, max_bytes: int) -> Page:
    """The body, unless its type or size shows that it is no article."""
    content_type = response.headers.get("Content-Type", "")
    kind = media_type(content_type)
    if kind.endswith("/octet-stream") and (address.path or "").lower().endswith(".pdf"):
        kind = content_type = "application/pdf"
    if kind_of(kind) in (None, "vague"):
        reason = "media" if kind.startswith(("image/", "audio/", "video/")) else "unsupported-type"
        raise Skip(reason, f"the link is {one_line(kind)[:80]}, not a web page, text or PDF")
    if (response.length_remaining or 0) <= max_bytes:
        body = read_up_to(response, max_bytes)
        if len(body) <= max_bytes:
            return Page(body, content_type or None)
    raise Skip("too-large", f"the page is over {max_bytes:,} bytes; fetch.max_bytes sets the limit")


def redirect_or_fault(address: Url, response: BaseHTTPResponse, *, now: float) -> Moved:
    """Make sense of an answer that is not a page. Its body is never read."""
    if location := response.get_redirect_location():
        # Headers are decoded as Latin-1, so this escapes the very bytes that were sent.
        escaped = quote(location, safe=string.punctuation, encoding="latin-1")
        return Moved(urljoin(address.url, escaped))
    status = response.status
    answer = f"{address.netloc} answered {status}"
    if status == 402:
        raise Skip("paywall", f"{answer}: the page must be paid for")
    if status in (404, 410):
        raise ReadFailed("dead-link", f"{answer}: there is no such page; check the link")
    if status in (401, 403, 451):
        raise ReadFailed("forbidden", f"{answer}: it does not show this page to the bot")
    wait = _retry_after(response.headers.get("Retry-After", ""), now)
    if status == 429:
        raise ReadFailed("rate-limited", f"{answer}: too many requests; try later", wait)
    if status >= 500 or status == 408:
        raise ReadFailed("server-error", f"{answer}: the site is in trouble; try later", wait)
    raise ReadFailed("bad-response", f"{answer} instead of sending the page")


def _retry_after(header: str, now: float) -> float:
    try:
        date = parsedate_tz(header)
        seconds = mktime_tz(date) - now if date else float(header)
    except (ValueError, OverflowError):
        return 0.0
    return min(seconds, MAX_RETRY_AFTER_SECONDS) if seconds > 0 else 0.0
