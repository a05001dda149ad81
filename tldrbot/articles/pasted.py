"""Text that a person pasted or typed, as an article."""

from dataclasses import replace

from tldrbot.articles.extraction.extract import extract
from tldrbot.articles.extraction.parsing.formats import paragraphs_in
from tldrbot.articles.extraction.prose import clean_text
from tldrbot.articles.extraction.structure.describe import describe
from tldrbot.errors import Skip
from tldrbot.language import detect_language
from tldrbot.plain_text.marks import unescaped
from tldrbot.plain_text.reading import MAX_TEXT_CHARACTERS, article_of, headline_place
from tldrbot.text import is_html
from tldrbot.values import Article


def read_pasted(text: str, *, title: str = "", may_have_headline: bool = True) -> Article:
    """The article in a plain text, in Markdown or in the source of a page.

    A headline above the text is its title, and else `title` is. Every other line stays a
    paragraph, so that the summarizer can say why it passed over it. The source of a page gets all
    the checks of `extract`. Raises `Skip` for a text that is too large or has been retracted.
    """
    if is_html(text):
        page = extract(text.encode(errors="replace"), content_type="text/html; charset=utf-8")
        return replace(page, title=page.title or title)
    if len(text) > MAX_TEXT_CHARACTERS:
        raise Skip("too-large", f"the text has more than {MAX_TEXT_CHARACTERS:,} characters")
    cleaned = (each._replace(text=clean_text(unescaped(each.text))) for each in paragraphs_in(text))
    paragraphs = [paragraph for paragraph in cleaned if paragraph.text]
    if may_have_headline and (place := headline_place(paragraphs)) is not None:
        title = paragraphs.pop(place).text
    article = article_of(paragraphs, title=title)
    language = detect_language(article.paragraphs)
    described = describe(replace(article, language=language), marked=paragraphs)
    # Only the markup showed the block quotations, so `describe` could not find those.
    passages = {*described.passages, *article.passages}
    in_order = sorted(passages, key=lambda passage: (passage.start, -passage.end, passage.role))
    return replace(described, passages=tuple(in_order))
