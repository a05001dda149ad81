"""Matching links against lists of domains."""

from collections.abc import Iterable
from ipaddress import ip_address
from urllib.parse import urlsplit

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
