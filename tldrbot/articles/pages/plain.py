"""Plain text and PDFs, set as the simplest of pages so that the same checks apply to them."""

from html import escape

from tldrbot.articles.pages.markup import Element, parse_html
from tldrbot.articles.pages.prose import ends_sentence

_MAX_TITLE_CHARACTERS = 200


def as_page(paragraphs: list[str], title: str = "") -> Element:
    """A first paragraph that is short and no sentence is the headline."""
    first = paragraphs[0] if paragraphs else ""
    heading = ""
    if len(paragraphs) > 1 and len(first) <= _MAX_TITLE_CHARACTERS and not ends_sentence(first):
        heading, paragraphs = f"<h1>{escape(first.strip('#=- '))}</h1>", paragraphs[1:]
    text = "".join(f"<p>{escape(paragraph)}</p>" for paragraph in paragraphs)
    return parse_html(f"<title>{escape(title)}</title><body>{heading}{text}")
