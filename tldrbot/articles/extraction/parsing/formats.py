"""Telling HTML, plain text and PDF apart, and bringing each into one form."""

import re
from html import escape
from typing import NamedTuple

from lxml import etree
from lxml.html import HtmlElement
from w3lib.encoding import html_to_unicode

from tldrbot.articles.content_types import kind_of, media_type
from tldrbot.articles.extraction.parsing.pdf import read_pdf
from tldrbot.errors import Skip
from tldrbot.text import ends_sentence, one_line, split_paragraphs

Element = HtmlElement

MAX_BYTES = 10_000_000
MAX_TAGS = 200_000

_MAX_TITLE_CHARACTERS = 200
_SNIFFED_CHARACTERS = 4096
_CONTROL_CHARACTER = re.compile("[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_PDF_HEADER = re.compile(rb"[^<]{0,1024}?%PDF-\d")
_DOCUMENT_START = re.compile(r"\s*<(?:!doctype html|html)", re.IGNORECASE)
_HTML_TAG = re.compile(
    r"\A\s*<[a-z!?]|<(?:html|head|body|meta|title|article|main|div|p|h[1-6]|br)[\s>/]",
    re.IGNORECASE,
)
# libxml2 drops whatever follows these, though browsers show it.
_EARLY_END = re.compile(rb"</(?:body|html)\s*>", re.IGNORECASE)
_DATA_START = re.compile(
    r'\s*(?:\{\s*"|\[\s*[{"]|\{\\rtf|%!PS|(?:<\?[^>]{0,200}>\s*){0,3}<(?:rss|feed|rdf:RDF|svg|urlset)\b)'
)


class Source(NamedTuple):
    """A document as a tree of HTML elements. A plain text or a PDF is all body."""

    root: Element
    is_web_page: bool


def load_document(page_bytes: bytes, content_type: str | None) -> Source:
    """Raises `Skip` for bytes of another format, or past a limit."""
    kind = kind_of(content_type)
    if kind is None:
        name = one_line(media_type(content_type))[:80]
        raise Skip("unsupported-type", f"{name} is not HTML, text or PDF")
    if len(page_bytes) > MAX_BYTES:
        raise Skip("too-large", f"the page has more than {MAX_BYTES:,} bytes")
    if _PDF_HEADER.match(page_bytes):
        title, paragraphs = read_pdf(page_bytes)
        return _as_page(paragraphs, title)
    _, text = html_to_unicode(content_type, page_bytes)
    opening = text[:_SNIFFED_CHARACTERS]
    if len(_CONTROL_CHARACTER.findall(opening)) > len(opening) / 50 or _DATA_START.match(opening):
        raise Skip("unsupported-type", "the content is not HTML, text or PDF")
    is_html = _DOCUMENT_START.match if kind == "text" else _HTML_TAG.search
    if is_html(opening):
        return Source(_parse(text), is_web_page=True)
    paragraphs = split_paragraphs(text)
    # Text copied from a browser loses its headline with the other lines that are not sentences.
    first_line = one_line(opening.lstrip().partition("\n")[0])[:_MAX_TITLE_CHARACTERS]
    is_lost = paragraphs and not paragraphs[0].startswith(first_line[:10])
    return _as_page(paragraphs, first_line if is_lost else "")


def _parse(text: str) -> Element:
    """The document's root. Broken markup is repaired, not refused."""
    source = text.encode(errors="replace")
    if source.count(b"<") > MAX_TAGS:
        raise Skip("too-large", f"the page has more than {MAX_TAGS:,} tags")
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, collect_ids=False, huge_tree=True
    )
    # trafilatura takes a tree only if it is made of this class.
    parser.set_element_class_lookup(etree.ElementDefaultClassLookup(element=HtmlElement))
    root = etree.fromstring(_EARLY_END.sub(b"", source), parser)
    if not isinstance(root, HtmlElement):
        raise Skip("no-text", "the page is empty")
    return root


def _as_page(paragraphs: list[str], title: str) -> Source:
    """Plain text as HTML, so that the same checks apply. A short first line is the headline."""
    first = paragraphs[0] if paragraphs else ""
    heading = ""
    if len(paragraphs) > 1 and len(first) <= _MAX_TITLE_CHARACTERS and not ends_sentence(first):
        heading, paragraphs = f"<h1>{escape(first.strip('#=- '))}</h1>", paragraphs[1:]
    text = "".join(f"<p>{escape(paragraph)}</p>" for paragraph in paragraphs)
    root = _parse(f"<title>{escape(title)}</title><body>{heading}{text}")
    return Source(root, is_web_page=False)
