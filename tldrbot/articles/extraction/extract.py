"""From the bytes of a page to an article, or to a named refusal."""

from tldrbot.articles.extraction.body.story import count_standfirst
from tldrbot.articles.extraction.checks.refusal import refusal_of
from tldrbot.articles.extraction.page import Page
from tldrbot.articles.extraction.parsing.formats import load_document
from tldrbot.articles.extraction.parsing.layout import total_size
from tldrbot.articles.values import Found, Moved
from tldrbot.errors import Skip
from tldrbot.text import one_line
from tldrbot.values import Article

# A page with this much prose is read, even if it asks the browser to load another.
_LEAST_STORY_SIZE = 400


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
    page = Page(load_document(page_bytes, content_type, url), url)
    claims = page.claims
    if claims.refresh_url not in (None, url) and total_size(page.prose) < _LEAST_STORY_SIZE:
        return Moved(str(claims.refresh_url))
    if refusal := refusal_of(page):
        raise refusal
    article = Article(
        title=page.title,
        language=page.language,
        paragraphs=[block.text for block in page.paragraphs],
        description=claims.description,
        standfirst=count_standfirst(page.paragraphs),
        gaps=page.gaps,
        kind=page.outline.kind,
        site=claims.site_name,
        published=page.published,
        original_url=claims.original_url,
        passages=page.outline.passages,
    )
    return Found(article, claims.canonical_url)
