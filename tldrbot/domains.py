"""Matching links against lists of domains and address patterns."""

from collections.abc import Collection, Iterable
from ipaddress import ip_address
from urllib.parse import unquote, urlsplit

from urllib3.util import parse_url


def host_of(url: str) -> str:
    """The lower-case ASCII host of a link, or an empty string if it has none."""
    try:
        return (parse_url(urlsplit(url.strip()).geturl()).host or "").rstrip(".")
    except ValueError:
        return ""


def is_ip_address(host: str) -> bool:
    try:
        ip_address(host.strip("[]"))
    except ValueError:
        return False
    return True


def matching_domain(url: str, domains: Iterable[str]) -> str | None:
    """The first of `domains` that is the link's host or a parent of it."""
    host = f".{host_of(url)}"
    return next((domain for domain in domains if host.endswith(f".{domain}")), None)


def matching_pattern(url: str, patterns: Collection[str]) -> str | None:
    """The first of `patterns` that covers the link. `*` stands for any text.

    A host covers its subdomains, and a path all that is below it.
    """
    host = host_of(url) if patterns else ""
    if not host:
        return None
    path = _with_ends(parse_url(urlsplit(url.strip()).geturl()).request_uri)
    return next((pattern for pattern in patterns if _covers(pattern, host, path)), None)


def _covers(pattern: str, host: str, path: str) -> bool:
    wanted_host, slash, wanted_path = pattern.partition("/")
    if not slash and pattern.startswith("*") and not pattern.startswith("*."):
        return _fits(f"{host}{path}", f"{pattern}*")  # As in `*sponsored*`.
    ending = unquote(wanted_path) if wanted_path.endswith("*") else f"{_with_ends(wanted_path)}*"
    # In `*/opinion/*` the first star may run on into the path.
    start = "*/" if wanted_host == "*" else "/"
    is_on_host = _fits(f".{host}", f"*.{wanted_host.removeprefix('*.')}")
    return is_on_host and _fits(path, start + ending.lstrip("/"))


def _with_ends(path: str) -> str:
    """Each part closed, so that `/live` is no start of `/liverpool`."""
    path, mark, query = path.partition("?")
    return unquote(f"{path.rstrip('/')}/{mark}{query}{'&' if mark else ''}").casefold()


def _fits(text: str, pattern: str) -> bool:
    """In linear time, which a regular expression with many stars would not take."""
    first, *middle, last = pattern.split("*")
    place = len(first)
    for part in middle:
        if (place := text.find(part, place)) < 0:
            return False
        place += len(part)
    return text.startswith(first) and text[place:].endswith(last)
