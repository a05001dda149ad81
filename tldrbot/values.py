"""The values that the stages hand to each other."""

from dataclasses import dataclass
from typing import Literal

Method = Literal["ranked", "tfidf", "ridf"]

# Stands in a paragraph for inline content that is not text. Its sentence is never quoted.
NOT_TEXT = "\ufffc"


@dataclass(frozen=True, kw_only=True)
class Article:
    """The readable part of a page. `language` is an ISO 639-1 code; `title` may be empty.

    `description` is the publisher's own blurb, which is never quoted. The first `standfirst`
    paragraphs are the standfirst. `gaps` are the places in `paragraphs` before which the page has
    prose, a quotation or an embedded post that was left out.
    """

    title: str
    language: str
    paragraphs: list[str]
    is_fact_check: bool = False
    description: str = ""
    standfirst: int = 0
    gaps: tuple[int, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Summary:
    """Sentences of an article, in its order, and its most telling words.

    `confidence` is the estimated chance, from 0 to 1, that the sentences state the point and have
    no filler. It is None for the methods `tfidf` and `ridf`.
    """

    sentences: list[str]
    keywords: list[str]
    confidence: float | None = None
