"""Archives' copies of pages, and the addresses that they were copied from."""

import re
from urllib.parse import unquote

from tldrbot.articles.extraction.origin.sites import is_known_as
from tldrbot.articles.extraction.parsing.formats import Element
from tldrbot.domains import host_of

# The original follows a time stamp, a word such as `newest`, a query's key, or the host itself.
_COPIED = re.compile(
    r"(?:https?://[^/]+)(?:/(?:web|wayback|o/\w+|newest|oldest|latest|timegate))?"
    r"(?:/[\d.*-]{1,20}(?:[a-z]{2}_)?)?/"
    r"(?:[\w/]*\?(?:[^&]*&){0,5}?(?:url|q)=(?:cache:(?:[\w-]{12}:)?)?)?"
    r"(?:(https?):/{1,2})?((?:[\w-]+\.)+[a-z][\w-]+(?::\d+)?(?:[/?].*)?)",
    re.IGNORECASE,
)
_MOST_NESTED = 3
# Where a copy with a short address shows the long one.
_STATED = (
    "//link[@rel='canonical' or @rel='bookmark']/@href | //meta[@property='og:url']/@content"
    " | //input[@name='q' or @name='term' or @id='wmtbURL']/@value"
)


def is_archive(url: str) -> bool:
    return is_known_as("archives", url)


def original_address(url: str) -> str:
    """The address that an archive's link copies, or an empty string if the link does not say."""
    address = url.strip()
    for _ in range(_MOST_NESTED):
        if not is_archive(address):
            break
        match = _COPIED.fullmatch(address) or _COPIED.fullmatch(unquote(address))
        if not match:
            return ""
        address = f"{(match[1] or 'https').lower()}://{match[2]}"
    return "" if address == url.strip() or is_archive(address) or not host_of(address) else address


def original_in_page(root: Element) -> str:
    """The original's address, as an archive's own page gives it."""
    for value in root.xpath(_STATED, smart_strings=False):
        address = original_address(value) if is_archive(value) else value.strip()
        if address.startswith(("http://", "https://")) and "." in host_of(address):
            return str(address)
    return ""
