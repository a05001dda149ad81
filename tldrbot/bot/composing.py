"""From an article to the comment that a community would get."""

from tldrbot.bot.pipeline.comment import Quotation, percent_saved
from tldrbot.bot.pipeline.rules import check_article
from tldrbot.errors import Skip
from tldrbot.settings.community import CommunitySettings
from tldrbot.summarizer.statistics import Background
from tldrbot.summarizer.summary import summarize_for_posting
from tldrbot.values import Article


def quote(
    article: Article, *, url: str, post_title: str, settings: CommunitySettings, corpus: Background
) -> Quotation:
    """Raises `Skip` unless the summary is worth posting."""
    check_article(article, settings)
    summary = summarize_for_posting(
        article,
        corpus=corpus,
        method=settings.method,
        sentences=settings.sentences,
        max_characters=settings.max_characters,
        title=post_title,
    )
    reduction = percent_saved(article, summary)
    if reduction < settings.min_reduction:
        detail = f"{reduction}% shorter, and min_reduction is {settings.min_reduction}"
        raise Skip("little-saved", detail)
    return Quotation(
        title=article.title or post_title, url=url, summary=summary, reduction=reduction
    )
