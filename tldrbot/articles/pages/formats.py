"""Telling HTML, plain text and PDF apart, and bringing each into one form."""

import re

from w3lib.encoding import html_to_unicode

from tldrbot.articles.pages.markup import Element, parse_html
from tldrbot.articles.pages.pdf import read_pdf
from tldrbot.articles.pages.plain import as_page
from tldrbot.errors import Skip
from tldrbot.text import one_line, split_paragraphs

MAX_BYTES = 10_000_000

_PLAIN_TYPES = frozenset(("text/plain", "text/markdown"))
# Servers send the last few for anything, so the bytes decide.
_READ_TYPES = _PLAIN_TYPES | frozenset(
    ("text/html", "application/xhtml+xml", "application/pdf", "application/x-pdf",
     "application/xml", "text/xml", "application/octet-stream", "binary/octet-stream", "")
)  # fmt: skip
_SNIFFED_CHARACTERS = 4096
_CONTROL_CHARACTER = re.compile("[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_PDF_HEADER = re.compile(rb"[^<]{0,1024}?%PDF-\d")
_DOCUMENT_START = re.compile(r"\s*<(?:!doctype html|html)", re.IGNORECASE)
_HTML_TAG = re.compile(
    r"\A\s*<[a-z!?]|<(?:html|head|body|meta|title|article|main|div|p|h[1-6]|br)[\s>/]",
    re.IGNORECASE,
)
_DATA_START = re.compile(
    r'\s*(?:\{\s*"|\[\s*[{"]|\{\\rtf|%!PS|(?:<\?[^>]{0,200}>\s*){0,3}<(?:rss|feed|rdf:RDF|svg|urlset)\b)'
)


def load_document(page_bytes: bytes, content_type: str | None) -> Element:
    """The document as a tree of HTML elements."""
    media_type = re.split("[;,]", content_type or "")[0].strip().lower()
    if media_type not in _READ_TYPES:
        raise Skip("unsupported-type", f"{one_line(media_type)[:80]} is not HTML, text or PDF")
    if len(page_bytes) > MAX_BYTES:
        raise Skip("too-large", f"the page has more than {MAX_BYTES:,} bytes")
    if _PDF_HEADER.match(page_bytes):
        title, paragraphs = read_pdf(page_bytes)
        return as_page(paragraphs, title)
    _, text = html_to_unicode(content_type, page_bytes)
    opening = text[:_SNIFFED_CHARACTERS]
    if len(_CONTROL_CHARACTER.findall(opening)) > len(opening) / 50 or _DATA_START.match(opening):
        raise Skip("unsupported-type", "the content is not HTML, text or PDF")
    is_html = _DOCUMENT_START.match if media_type in _PLAIN_TYPES else _HTML_TAG.search
    return parse_html(text) if is_html(opening) else as_page(split_paragraphs(text))
