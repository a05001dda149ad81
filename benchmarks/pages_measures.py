"""The figures by which an extractor is judged on saved pages."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import lxml.html

import tldrbot
from training.saved_pages import SavedPage

Extractor = Callable[[SavedPage], tldrbot.Article | None]

# The range in which each figure must stay: from just under its measured value to the best there is.
MIXED_LIMITS = {
    "paragraphs lost": (0, 0.024),
    "openings lost": (0, 0.022),
    "articles accepted": (0.92, 1),
    "other pages refused": (0.89, 1),
}
NEWS_LIMITS = {
    "news accepted": (0.955, 1),
    "quotes in the body": (0.96, 1),
    "quotes in the body or standfirst": (0.985, 1),
    "standfirsts kept": (0.945, 1),
}

_LEAST_PLAIN_CHARACTERS = 120
_SENTENCE_END = re.compile(r"[.!?。！？][\"'”’“»«)」]*$")
_PLAIN = "//p[not(ancestor::*[self::li|self::dl|self::table|self::figure|self::blockquote])]"
# Enough letters to know a paragraph by, though a footnote's mark was taken out of it.
_KEY_LETTERS = 60


@dataclass(frozen=True)
class Share:
    count: int
    total: int

    @classmethod
    def of(cls, outcomes: Iterable[bool]) -> "Share":
        results = list(outcomes)
        return cls(sum(results), len(results))

    @property
    def value(self) -> float:
        return self.count / self.total

    def __str__(self) -> str:
        return f"{self.value:.1%} ({self.count} of {self.total})"


def past_limits(figures: dict[str, Share], limits: dict[str, tuple[float, float]]) -> list[str]:
    """The figures that are out of range. A limit without a figure raises `KeyError`."""
    return [
        f"{name}: {figures[name]}"
        for name, (low, high) in limits.items()
        if not low <= figures[name].value <= high
    ]


def letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text)).casefold()


def plain_paragraphs(page: SavedPage) -> list[str]:
    """Long, whole lines of the true body that are a plain `<p>` in the page, but for the last."""
    root = lxml.html.document_fromstring(page.content, lxml.html.HTMLParser(encoding="utf-8"))
    tagged = {letters(paragraph.text_content()) for paragraph in root.xpath(_PLAIN)}
    lines = [
        line
        for line in map(str.strip, page.body.splitlines())
        if len(line) >= _LEAST_PLAIN_CHARACTERS and _SENTENCE_END.search(line)
    ]
    return [line for line in lines if letters(line) in tagged][:-1]


def missing(paragraphs: Iterable[str], article: tldrbot.Article) -> list[bool]:
    """For each paragraph, whether the article lacks it."""
    text = letters("".join(article.paragraphs))
    return [
        key[:_KEY_LETTERS] not in text and key[-_KEY_LETTERS:] not in text
        for key in map(letters, paragraphs)
    ]


def judge_mixed_pages(pages: list[SavedPage], extractor: Extractor) -> dict[str, Share]:
    """The figures for WCXB. Its documentation may fairly be read or refused, and is left out."""
    results = [(page, extractor(page)) for page in pages if page.kind != "documentation"]
    articles = [(page, article) for page, article in results if page.kind == "article"]
    lost = [missing(plain_paragraphs(page), article) for page, article in articles if article]
    return {
        "paragraphs lost": Share.of(is_lost for story in lost for is_lost in story),
        "openings lost": Share.of(story[0] for story in lost if story),
        "articles accepted": Share.of(article is not None for _, article in articles),
        "other pages refused": Share.of(
            article is None for page, article in results if page.kind != "article"
        ),
    }


def judge_news(pages: list[SavedPage], extractor: Extractor) -> dict[str, Share]:
    """The figures for sets in which every page is a news story.

    aeb's true bodies omit the standfirst, so there the one that the extractor marks is excused.
    """
    read = [(page, article) for page in pages if (article := extractor(page))]
    in_body, in_story = [], []
    for page, article in read:
        marked = article.paragraphs[: article.standfirst] if page.set_name == "aeb" else []
        body, standfirst = letters(page.body), letters("".join(marked))
        for sentence in map(letters, quoted(article)):
            in_body.append(sentence in body)
            in_story.append(sentence in body or sentence in standfirst)
    return {
        "news accepted": Share(len(read), len(pages)),
        "quotes in the body": Share.of(in_body),
        "quotes in the body or standfirst": Share.of(in_story),
        "standfirsts kept": Share.of(
            not any(missing(page.standfirst, article))
            for page, article in read
            if page.standfirst and all(map(_SENTENCE_END.search, page.standfirst))
        ),
    }


def quoted(article: tldrbot.Article) -> list[str]:
    try:
        return tldrbot.summarize(article).sentences
    except tldrbot.Skip:
        return []
