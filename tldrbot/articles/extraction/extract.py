"""From the bytes of a page to an article, or to a named refusal."""

from tldrbot.articles.extraction.body.standfirst import count_standfirst
from tldrbot.articles.extraction.checks.fact_checks import is_fact_check
from tldrbot.articles.extraction.checks.refusal import refusal_of, refusal_without_prose
from tldrbot.articles.extraction.page import page_of
from tldrbot.articles.extraction.parsing.formats import load_document
from tldrbot.articles.extraction.parsing.metadata import read_claims
from tldrbot.articles.extraction.parsing.walk import lay_out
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
    source = load_document(page_bytes, content_type)
    claims, layout = read_claims(source.root, url), lay_out(source.root)
    prose_size = sum(block.size for block in layout.blocks if block.is_prose)
    if claims.refresh_url and claims.refresh_url != url and prose_size < _LEAST_STORY_SIZE:
        return Moved(claims.refresh_url)
    page = page_of(source, layout, claims)
    if page is None:
        raise refusal_without_prose(layout, claims)
    if refusal := refusal_of(page):
        raise refusal
    article = Article(
        title=page.headline.text,
        language=page.language,
        paragraphs=[block.text for block in page.paragraphs],
        is_fact_check=is_fact_check(page),
        description=claims.description,
        standfirst=count_standfirst(page.paragraphs),
        gaps=page.gaps,
    )
    return Found(article, claims.canonical_url)
