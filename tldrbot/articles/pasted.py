"""Text that a person pasted or typed, as an article."""

from tldrbot.articles.extraction.extract import extract
from tldrbot.language import detect_language
from tldrbot.text import is_html, split_paragraphs
from tldrbot.values import Article


def read_pasted(text: str) -> Article:
    if is_html(text):
        return extract(text.encode(), content_type="text/html; charset=utf-8")
    paragraphs = split_paragraphs(text)
    return Article(title="", language=detect_language(paragraphs), paragraphs=paragraphs)
