"""From the bytes of a page to an article, or to a named refusal."""

from dataclasses import dataclass
from urllib.parse import urljoin

import lxml.html
import trafilatura
from w3lib.encoding import html_to_unicode

from tldrbot.errors import Skip
from tldrbot.language import detect_language
from tldrbot.text import one_line, split_paragraphs
from tldrbot.values import Article


@dataclass(frozen=True)
class Extracted:
    """An article, and the address that its page claims as its own."""

    article: Article
    canonical_url: str | None


@dataclass(frozen=True)
class Refresh:
    """A page that only sends the visitor on to `url`."""

    url: str


def extract(
    page_bytes: bytes, *, url: str | None = None, content_type: str | None = None
) -> Article:
    """The article in an HTML page, a plain text or a PDF. Raises `Skip` if there is none."""
    page = read_page(page_bytes, url=url, content_type=content_type)
    if isinstance(page, Refresh):
        raise Skip("redirect", f"the page only leads to {one_line(page.url)}")
    return page.article


def read_page(
    page_bytes: bytes, *, url: str | None, content_type: str | None
) -> Extracted | Refresh:
    """Like `extract`, with what a fetcher needs to know besides."""
    text = html_to_unicode(content_type, page_bytes)[1]
    title, canonical = "", None
    if "<" in text[:1000]:
        tree = lxml.html.document_fromstring(text.encode(), lxml.html.HTMLParser(encoding="utf-8"))
        for meta in tree.iter("meta"):
            _, found, target = meta.get("content", "").partition("url=")
            if found and meta.get("http-equiv", "").lower() == "refresh":
                return Refresh(urljoin(url or "", target))
        title = one_line(tree.findtext(".//h1") or tree.findtext(".//title") or "")
        for link in tree.iterfind(".//link[@rel='canonical']"):
            canonical = urljoin(url or "", link.get("href", ""))
        text = trafilatura.extract(tree, include_comments=False, include_tables=False) or ""
    paragraphs = [paragraph for paragraph in split_paragraphs(text) if paragraph != title]
    if not paragraphs:
        raise Skip("no-text", "the page holds no prose")
    article = Article(title=title, language=detect_language(paragraphs), paragraphs=paragraphs)
    return Extracted(article, canonical)
