"""The content types that can be an article."""

import re
from typing import Literal

# Servers send the `vague` ones for anything, so the bytes decide.
Kind = Literal["page", "text", "vague"]

_KINDS: dict[str, Kind] = {
    "": "page",
    "text/html": "page",
    "application/xhtml+xml": "page",
    "application/pdf": "page",
    "application/x-pdf": "page",
    "text/plain": "text",
    "text/markdown": "text",
    "application/xml": "vague",
    "text/xml": "vague",
    "application/octet-stream": "vague",
    "binary/octet-stream": "vague",
}
# Readers of PDF allow some bytes before the header.
_PDF_HEADER = re.compile(rb"[^<]{0,1024}?%PDF-\d")


def media_type(header: str | None) -> str:
    """The type without its parameters. A header that was sent twice arrives joined by a comma."""
    return re.split("[;,]", header or "")[0].strip().lower()


def kind_of(header: str | None) -> Kind | None:
    """None for a type that is never an article."""
    return _KINDS.get(media_type(header))


def is_pdf(content: bytes) -> bool:
    return bool(_PDF_HEADER.match(content))
