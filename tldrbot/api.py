"""The public `summarize`, which reads a text's structure before the summarizer chooses from it."""

from tldrbot.articles.extraction.structure.describe import describe
from tldrbot.summarizer.arguments import as_article
from tldrbot.summarizer.statistics import Background
from tldrbot.summarizer.summary import choose_summary
from tldrbot.values import Article, BuiltInMethod, Summary


def summarize(
    text_or_article: str | Article,
    *,
    title: str | None = None,
    language: str | None = None,
    corpus: Background | None = None,
    method: BuiltInMethod = "ranked",
    sentences: int = 3,
    max_characters: int | None = None,
) -> Summary:
    """Quote up to `sentences` sentences, in their order, of `max_characters` at most in all.

    `language` is an ISO 639-1 code, detected when absent. The corpus is only read, and may be
    empty or absent. `ranked` gives sentences that stand alone; `tfidf` and `ridf` give the
    highest scores and apply no other rule.

    Raises `Skip` when no sentence is usable, or when `ranked` finds the article unsafe to quote, as
    a fact check is. Raises `TypeError` or `ValueError` for a wrong argument, such as
    a text of more than 5,000,000 characters.
    """
    article = as_article(text_or_article, title=title, language=language)
    if isinstance(text_or_article, str) and method == "ranked":
        article = describe(article)
    return choose_summary(
        article,
        corpus=corpus,
        method=method,
        sentences=sentences,
        max_characters=max_characters,
        standalone=False,
    ).summary
