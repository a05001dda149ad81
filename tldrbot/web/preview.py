"""What the bot would make of a link or a text, by each method. Nothing here writes."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import get_args

from tldrbot.articles.urls import is_media
from tldrbot.bot.context import Services
from tldrbot.bot.pipeline.comment import summary_comment
from tldrbot.bot.pipeline.quoting import quote
from tldrbot.bot.pipeline.rules import check_link
from tldrbot.errors import ReadFailed, Skip
from tldrbot.forums.protocol import Markdown
from tldrbot.settings.community import CommunitySettings
from tldrbot.summarizer.statistics import Background
from tldrbot.summarizer.summary import ExplainedSentence, explain
from tldrbot.values import Article, Method

_LONGEST_WAIT_SECONDS = 60
_SHOWN_SENTENCES = 300


@dataclass(frozen=True, kw_only=True)
class Row:
    """One sentence of the article, as each method judged it."""

    number: int  # From 1, as the verdicts count.
    text: str
    paragraph: int
    judged: dict[Method, ExplainedSentence]

    @property
    def chosen_by(self) -> list[Method]:
        return [method for method, sentence in self.judged.items() if sentence.chosen]


@dataclass(frozen=True, kw_only=True)
class Preview:
    article: Article
    comments: dict[Method, str | Skip]  # The community's own method is the first.
    rows: list[Row]
    rows_left_out: int


def read_link(services: Services, url: str, settings: CommunitySettings) -> Article:
    """Raises `Skip` or `ReadFailed`, as the bot's own reading would."""
    if is_media(url):
        raise Skip("media")
    check_link(url, settings)
    fetch = services.settings.fetch
    seconds = min(fetch.timeout_seconds + fetch.extraction_seconds, _LONGEST_WAIT_SECONDS)
    try:
        story = services.reader.submit(url).result(seconds)
    except TimeoutError:
        raise ReadFailed("timeout", f"the page was not read in {seconds:g} s; try again") from None
    check_link(story.url, settings)
    return story.article


def preview_of(
    article: Article,
    *,
    url: str,
    settings: CommunitySettings,
    markdown: Markdown,
    corpus: Background,
) -> Preview:
    methods: list[Method] = list(dict.fromkeys((settings.method, *get_args(Method))))
    variants = [settings.model_copy(update={"method": method}) for method in methods]
    rows = _rows(article, variants, corpus)
    shown = [row for row in rows if row.number <= _SHOWN_SENTENCES or row.chosen_by]
    return Preview(
        article=article,
        comments={each.method: _comment(article, url, each, markdown, corpus) for each in variants},
        rows=shown,
        rows_left_out=len(rows) - len(shown),
    )


def _comment(
    article: Article, url: str, settings: CommunitySettings, markdown: Markdown, corpus: Background
) -> str | Skip:
    try:
        quotation = quote(article, url=url, post_title="", settings=settings, corpus=corpus)
        if not url:
            quotation = replace(quotation, title="the pasted text")
        return summary_comment(markdown, quotation, settings)
    except Skip as skip:
        return skip


def _rows(article: Article, variants: list[CommunitySettings], corpus: Background) -> list[Row]:
    columns: dict[Method, list[ExplainedSentence]] = {}
    for settings in variants:
        # The method's comment names the reason.
        with suppress(Skip):
            columns[settings.method] = explain(
                article,
                corpus=corpus,
                method=settings.method,
                sentences=settings.sentences,
                max_characters=settings.max_characters,
                standalone=True,
            ).sentences
    return [
        Row(
            number=number,
            text=judged[0].text,
            paragraph=judged[0].paragraph,
            judged=dict(zip(columns, judged, strict=True)),
        )
        for number, judged in enumerate(zip(*columns.values(), strict=True), start=1)
    ]
