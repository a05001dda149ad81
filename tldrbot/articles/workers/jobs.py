"""The reader's job for a worker. Only the worker imports the extraction libraries."""

from tldrbot.articles.values import Found, Moved
from tldrbot.errors import ReadFailed, TldrbotError
from tldrbot.text import one_line


def extract_page(body: bytes, *, url: str, content_type: str | None) -> Found | Moved:
    from tldrbot.articles.extraction.extract import read_page

    try:
        return read_page(body, url=url, content_type=content_type)
    except (TldrbotError, MemoryError):
        raise
    except Exception as error:  # noqa: BLE001 - any page can trip a parser; it costs that page alone
        cause = one_line(f"{type(error).__name__}: {error}")[:200]
        raise ReadFailed("extraction-error", f"the page could not be parsed ({cause})") from None
