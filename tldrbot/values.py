"""The values that the stages hand to each other."""

from dataclasses import dataclass
from typing import Literal

Method = Literal["ranked", "tfidf", "ridf"]


@dataclass(frozen=True, kw_only=True)
class Article:
    """The readable part of a page. `language` is an ISO 639-1 code; `title` may be empty."""

    title: str
    language: str
    paragraphs: list[str]
    is_fact_check: bool = False


@dataclass(frozen=True, kw_only=True)
class Summary:
    """Sentences of an article, in its order, and its most telling words."""

    sentences: list[str]
    keywords: list[str]
