"""Telling HTML, plain text and PDF apart, and bringing each into one form."""

import re
from html import escape
from typing import NamedTuple

from lxml import etree
from lxml.html import HtmlElement
from w3lib.encoding import html_to_unicode

from tldrbot.articles.content_types import is_pdf, kind_of, media_type
from tldrbot.articles.extraction.parsing.pdf import read_pdf
from tldrbot.articles.extraction.parsing.styles import apply_text_styles
from tldrbot.errors import Skip
from tldrbot.plain_text.markdown import Paragraph
from tldrbot.plain_text.reading import headline_place, read_paragraphs
from tldrbot.plain_text.tags import has_tags, tagged_text_as_html, with_line_breaks
from tldrbot.text import is_html, one_line

Element = HtmlElement

MAX_BYTES = 10_000_000
MAX_TAGS = 200_000

_SNIFFED_CHARACTERS = 4096
_CONTROL_CHARACTER = re.compile("[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_TAGS = {"text": "p", "heading": "h2", "quotation": "blockquote"}
# libxml2 drops whatever follows these, though browsers show it.
_EARLY_END = re.compile(rb"</(?:body|html)\s*>", re.IGNORECASE)
_DATA_START = re.compile(
    r'\s*(?:\{\s*"|\[\s*[{"]|\{\\rtf|%!PS|(?:<\?[^>]{0,200}>\s*){0,3}<(?:rss|feed|rdf:RDF|svg|urlset)\b)'
)


class Source(NamedTuple):
    """A document as a tree of HTML elements. A plain text or a PDF is all body."""

    root: Element
    is_web_page: bool


def load_document(page_bytes: bytes, content_type: str | None, url: str | None = None) -> Source:
    """Raises `Skip` for bytes of another format, or past a limit.

    As in a browser, the country in `url` helps to guess a character set that is not declared.
    """
    if kind_of(content_type) is None:
        name = one_line(media_type(content_type))[:80]
        raise Skip("unsupported-type", f"{name} is not HTML, text or PDF")
    if len(page_bytes) > MAX_BYTES:
        raise Skip("too-large", f"the page has more than {MAX_BYTES:,} bytes")
    if is_pdf(page_bytes):
        title, texts = read_pdf(page_bytes)
        return _as_page([Paragraph(text) for text in texts], title)
    _, text = html_to_unicode(content_type, page_bytes, url=url)
    opening = text[:_SNIFFED_CHARACTERS]
    if len(_CONTROL_CHARACTER.findall(opening)) > len(opening) / 50 or _DATA_START.match(opening):
        raise Skip("unsupported-type", "the content is not HTML, text or PDF")
    if is_html(text):
        return Source(_parse(text), is_web_page=True)
    return _as_page(paragraphs_in(text), title="")


def paragraphs_in(text: str) -> list[Paragraph]:
    """The paragraphs of a plain text or Markdown. Tags in it are read as they are in a page."""
    # The walk imports this module.
    from tldrbot.articles.extraction.parsing.walk import lay_out

    if has_tags(text):
        blocks = lay_out(_parse(tagged_text_as_html(text))).blocks
        text = "\n\n".join(with_line_breaks(block.text) for block in blocks)
    return read_paragraphs(text)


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
    apply_text_styles(root)
    return root


def _as_page(paragraphs: list[Paragraph], title: str) -> Source:
    """Plain text as HTML, so that the same checks apply."""
    if len(paragraphs) > MAX_TAGS / 2:
        raise Skip("too-large", f"the text has more than {MAX_TAGS // 2:,} paragraphs")
    tags = [_TAGS[paragraph.role] for paragraph in paragraphs]
    if (headline := headline_place(paragraphs)) is not None:
        tags[headline] = "h1"
    body = "".join(
        _as_html(paragraph, tag) for tag, paragraph in zip(tags, paragraphs, strict=True)
    )
    return Source(_parse(f"<title>{escape(title)}</title><body>{body}"), is_web_page=False)


def _as_html(paragraph: Paragraph, tag: str) -> str:
    bold = paragraph.bold if tag == "p" else ""
    opening = f"<b>{escape(bold)}</b>" if bold else ""
    rule = "<hr>" if paragraph.follows_rule else ""
    return f"{rule}<{tag}>{opening}{escape(paragraph.text.removeprefix(bold))}</{tag}>"
