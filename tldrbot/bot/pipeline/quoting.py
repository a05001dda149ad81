"""From an article to the comment that a community would get. It all runs in a worker."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tldrbot.bot.pipeline.comment import Quotation, percent_saved, sentence_hash, summary_comment
from tldrbot.bot.pipeline.rules import check_article
from tldrbot.clock import SystemClock
from tldrbot.errors import Skip
from tldrbot.forums.protocol import Markdown
from tldrbot.forums.values import Post
from tldrbot.language import detect_language
from tldrbot.settings.community import CommunitySettings
from tldrbot.store.corpus import Digest, StoredCorpus, digest_of
from tldrbot.store.database import Database
from tldrbot.summarizer.corpus import Corpus, Window
from tldrbot.summarizer.statistics import Background
from tldrbot.summarizer.summary import choose_summary
from tldrbot.text import split_paragraphs
from tldrbot.values import Article, Summary


@dataclass(frozen=True)
class CorpusFile:
    """Where a worker finds the stored corpus. Without a path the corpus is empty."""

    path: Path | None
    window: Window

    @contextmanager
    def open(self) -> Iterator[Background]:
        if self.path is None:
            yield Corpus()
            return
        with Database(self.path, read_only=True) as database:
            yield StoredCorpus(database, window=self.window, clock=SystemClock())


@dataclass(frozen=True)
class Draft:
    body: str
    summary: Summary
    language: str


@dataclass(frozen=True)
class Written:
    """`digest` is what the corpus is to count, also if there is no draft."""

    draft: Draft | Skip
    digest: Digest | None


def write_draft(
    post: Post,
    article: Article | None,
    *,
    settings: CommunitySettings,
    markdown: Markdown,
    corpus: CorpusFile,
    keys: Collection[str] = (),
    left_out: Collection[str] = (),
) -> Written:
    """Without an article, the post's own text is summarized. `keys` are the story's."""
    # The forum's own text may not be kept, so the corpus counts only articles.
    digest = digest_of(article, keys) if article else None
    if article is None:
        paragraphs = split_paragraphs(markdown.prose(post.text))
        language = detect_language(paragraphs)
        article = Article(title=post.title, language=language, paragraphs=paragraphs)
    try:
        with corpus.open() as background:
            quotation = quote(
                article,
                url=post.url if post.kind == "link" else post.permalink,
                post_title=post.title,
                settings=settings,
                corpus=background,
                left_out=left_out,
            )
        body = summary_comment(markdown, quotation, settings)
    except Skip as skip:
        return Written(skip, digest)
    return Written(Draft(body, quotation.summary, article.language), digest)


def quote(
    article: Article,
    *,
    url: str,
    post_title: str,
    settings: CommunitySettings,
    corpus: Background,
    left_out: Collection[str] = (),
) -> Quotation:
    """Raises `Skip` unless the summary is worth posting. `left_out` has hashes of sentences."""
    check_article(article, settings)
    summary = choose_summary(
        article,
        corpus=corpus,
        method=settings.method,
        sentences=settings.sentences,
        max_characters=settings.max_characters,
        title=post_title,
        leave_out=(lambda sentence: sentence_hash(sentence) in left_out) if left_out else None,
    ).summary
    return quotation_of(article, summary, url=url, post_title=post_title, settings=settings)


def quotation_of(
    article: Article, summary: Summary, *, url: str, post_title: str, settings: CommunitySettings
) -> Quotation:
    reduction = percent_saved(article, summary)
    if reduction < settings.min_reduction:
        detail = f"{reduction}% shorter, and the least is {settings.min_reduction}%"
        raise Skip("little-saved", detail)
    return Quotation(
        title=article.title or post_title, url=url, summary=summary, reduction=reduction
    )
