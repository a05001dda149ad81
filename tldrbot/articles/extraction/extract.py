"""From the bytes of a page to an article, or to a named refusal."""

from tldrbot.articles.extraction.parsing.formats import load_document
from tldrbot.articles.extraction.parsing.metadata import read_claims
from tldrbot.articles.extraction.steps import is_bare, read_article
from tldrbot.articles.values import Found, Moved
from tldrbot.errors import Skip
from tldrbot.text import one_line
from tldrbot.values import Article


def extract(
    page_bytes: bytes, *, url: str | None = None, content_type: str | None = None
) -> Article:
    """The article in an HTML page, a plain text or a PDF.

    `url` and `content_type` are evidence, and optional; nothing is fetched. Raises `Skip`, whose
    `reason` says why, for whatever is not a readable article.
    """
    if not isinstance(page_bytes, bytes | bytearray | memoryview):
        raise TypeError(
            f"extract takes the bytes of a page, not {type(page_bytes).__name__}; encode HTML "
            "first, or give plain text to tldrbot.summarize"
        )
    page = read_page(bytes(page_bytes), url=url, content_type=content_type)
    if isinstance(page, Moved):
        raise Skip("redirect", f"the page only leads to {one_line(page.url)}")
    return page.article


def read_page(page_bytes: bytes, *, url: str | None, content_type: str | None) -> Found | Moved:
    """Like `extract`, with what a fetcher needs to know besides."""
    root = load_document(page_bytes, content_type)
    claims = read_claims(root, url)
    if claims.refresh_url and claims.refresh_url != url and is_bare(root):
        return Moved(claims.refresh_url)
    return Found(read_article(root, claims), claims.canonical_url)
