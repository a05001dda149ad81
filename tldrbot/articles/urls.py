"""What can be told from a link alone: whether it can be fetched, and which story it names."""

import re
from fnmatch import translate
from functools import cache
from importlib.resources import files
from urllib.parse import urlsplit

from urllib3.util import Url, parse_url

from tldrbot.domains import matching_domain
from tldrbot.errors import Skip
from tldrbot.text import one_line

MAX_URL_CHARACTERS = 8000
DEFAULT_PORTS = {"http": 80, "https": 443}

_EDITION_LABELS = {"www", "m", "mobile", "amp"}
_EDITION_PARAMETER = re.compile(r"amp(=(1|true)?)?|(output|outputtype|format)=amp|m=1|amp_\w+=.*")
_AMP_PATH = re.compile(r"^/amp(?=/.)|(?<=.)/amp$|\.amp(?=(\.html)?$)")
_AMP_VIEWER = re.compile(
    r"https?://(?:(?:www\.)?google\.com/amp|[\w-]+\.cdn\.ampproject\.org/[cv])/(?:s/)?(.+)"
)
_ESCAPED_UNRESERVED = re.compile(r"%(?:2[DE]|3[0-9]|[46][1-9A-F]|[57][0-9A]|5F|7E)")


def web_address(url: str) -> Url:
    """The link as it is requested: in ASCII, without credentials, fragment or default port."""
    if len(url) > MAX_URL_CHARACTERS:
        raise Skip("bad-link", f"the link is longer than {MAX_URL_CHARACTERS} characters")
    problem = f"'{one_line(url)[:200]}' is not a whole http:// or https:// address"
    try:
        address = parse_url(urlsplit(url.strip()).geturl())
        # The resolver encodes names like this, and raises on an empty or overlong label.
        (address.host or "").encode("idna")
    except ValueError:
        raise Skip("bad-link", problem) from None
    if address.scheme not in DEFAULT_PORTS or not address.host or address.port == 0:
        raise Skip("bad-link", problem)
    port = None if address.port == DEFAULT_PORTS[address.scheme] else address.port
    return address._replace(auth=None, port=port, path=address.path or "/", fragment=None)


def is_media(url: str) -> bool:
    """Whether the link is known, without a fetch, to be a picture, a player or a social post."""
    try:
        path = web_address(url).path or ""
    except Skip:
        return False
    is_file = path.lower().endswith(_listed("media-extensions"))
    return is_file or matching_domain(url, _listed("media-hosts")) is not None


def is_amp_viewer(address: Url) -> bool:
    """Whether the link is Google's view of a page on another site."""
    return _AMP_VIEWER.fullmatch(address.url) is not None


def without_tracking(address: Url) -> Url:
    pairs = (address.query or "").split("&")
    kept = [pair for pair in pairs if pair and not _tracking().match(pair.partition("=")[0])]
    return address._replace(query="&".join(kept) or None)


def story_key(url: str) -> str:
    """The same text for a story's tracked, AMP and mobile links. It is not an address to fetch."""
    try:
        address = web_address(url)
        if viewer := _AMP_VIEWER.fullmatch(address.url):
            address = web_address(f"https://{viewer[1]}")
    except Skip:
        return one_line(url)
    path = _AMP_PATH.sub("", (address.path or "").rstrip("/"))
    pairs = (without_tracking(address).query or "").split("&")
    kept = [pair for pair in pairs if not _EDITION_PARAMETER.fullmatch(pair.lower())]
    query = "&".join(sorted(kept, key=lambda pair: pair.partition("=")[0]))
    key = f"{_site(address)}{path or '/'}{'?' if query else ''}{query}"
    return _ESCAPED_UNRESERVED.sub(lambda escape: chr(int(escape[0][1:], 16)), key)


def _site(address: Url) -> str:
    labels = (address.host or "").rstrip(".").split(".")
    subdomains = [label for label in labels[:-2] if label not in _EDITION_LABELS]
    return ".".join(subdomains + labels[-2:]) + (f":{address.port}" if address.port else "")


@cache
def _listed(name: str) -> tuple[str, ...]:
    lines = (files("tldrbot.articles") / "links" / f"{name}.txt").read_text("utf-8").splitlines()
    return tuple(word for line in lines for word in line.partition("#")[0].split())


@cache
def _tracking() -> re.Pattern[str]:
    return re.compile("|".join(map(translate, _listed("tracking-parameters"))), re.IGNORECASE)
