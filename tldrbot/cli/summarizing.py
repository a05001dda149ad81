"""The work behind `tldrbot summarize`: from each source to its summary, or to its error."""

import os
from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from tldrbot.cli.options import load_settings
from tldrbot.cli.sources import article_in, is_link, read_bytes
from tldrbot.clock import SystemClock
from tldrbot.errors import TldrbotError
from tldrbot.summarizer.arguments import as_article
from tldrbot.summarizer.summary import ExplainedSentence, choose_summary, summarize
from tldrbot.values import Article, Method, Summary

if TYPE_CHECKING:
    from tldrbot.articles.reader import Reader
    from tldrbot.bot.pipeline.quoting import CorpusFile
    from tldrbot.forums.protocol import Markdown
    from tldrbot.settings.community import CommunitySettings
    from tldrbot.summarizer.statistics import Background
    from tldrbot.workers.pool import Workers

_LINKS_AT_ONCE = 16


@dataclass(frozen=True)
class Community:
    settings: "CommunitySettings"
    markdown: "Markdown"


@dataclass(frozen=True, kw_only=True)
class Request:
    """It is sent to the workers, so every part must pickle."""

    method: Method
    sentences: int
    max_characters: int | None
    language: str | None
    explain: bool
    corpus: "CorpusFile | None"
    community: Community | None


@dataclass(frozen=True, kw_only=True)
class Result:
    title: str
    language: str
    is_fact_check: bool
    summary: Summary
    explanation: list[ExplainedSentence]
    comment: str = ""
    needs_review: bool = False


def summarize_each(
    sources: list[str], request: Request, config: Path | None
) -> Generator[Result | TldrbotError, None, None]:
    """In the order of the sources, on all cores, and each within the workers' limits."""
    with _reader(config) as (reader, workers):
        links = _LINKS_AT_ONCE if any(map(is_link, sources)) else 1
        threads = ThreadPoolExecutor(workers.size + links)
        try:
            yield from threads.map(
                lambda source: _in_worker(source, request, reader, workers), sources
            )
        finally:
            threads.shutdown(wait=False, cancel_futures=True)  # Ctrl-C must not wait for the rest.


def summarize_one(source: str, request: Request, config: Path | None) -> Result | TldrbotError:
    """The user's own file is read in this process, which is quicker and has no limit of time."""
    if is_link(source):
        with _reader(config) as (reader, workers):
            return _in_worker(source, request, reader, workers)
    try:
        return _of_content(read_bytes(source), source, request)
    except TldrbotError as error:
        return error


@contextmanager
def _reader(config: Path | None) -> Iterator[tuple["Reader", "Workers"]]:
    from tldrbot.drafting.setup import open_reader

    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    fetch = load_settings(config).fetch.model_copy(update={"workers": cores or 1})
    with open_reader(fetch, SystemClock()) as parts:
        yield parts


def _in_worker(
    source: str, request: Request, reader: "Reader", workers: "Workers"
) -> Result | TldrbotError:
    try:
        if not is_link(source):
            return workers.submit(_of_content, read_bytes(source), source, request).result()
        url = source.strip()
        _check_link(url, request.community)
        story = reader.submit(url).result()
        _check_link(story.url, request.community)
        return workers.submit(_of_article, story.article, url, request).result()
    except TldrbotError as error:
        return error


def _check_link(url: str, community: Community | None) -> None:
    if community:
        from tldrbot.bot.pipeline.rules import check_link

        check_link(url, community.settings)


def _of_content(content: bytes, source: str, request: Request) -> Result:
    return _of_article(article_in(content, source, request.language), "", request)


def _of_article(article: Article, url: str, request: Request) -> Result:
    if request.language:
        article = as_article(article, language=request.language)
    if request.community:
        from tldrbot.bot.pipeline.rules import check_article

        check_article(article, request.community.settings)
    with request.corpus.open() if request.corpus else nullcontext() as corpus:
        summary, explanation = _choose(article, request, corpus)
    result = Result(
        title=article.title,
        language=article.language,
        is_fact_check=article.is_fact_check,
        summary=summary,
        explanation=explanation if request.explain else [],
    )
    return _with_comment(result, article, url, request.community) if request.community else result


def _choose(
    article: Article, request: Request, corpus: "Background | None"
) -> tuple[Summary, list[ExplainedSentence]]:
    method, sentences, most = request.method, request.sentences, request.max_characters
    if not request.explain and not request.community:
        return summarize(
            article, corpus=corpus, method=method, sentences=sentences, max_characters=most
        ), []
    explained = choose_summary(
        article,
        corpus=corpus,
        method=method,
        sentences=sentences,
        max_characters=most,
        standalone=request.community is not None,
        explain=True,
    )
    return explained.summary, explained.sentences


def _with_comment(result: Result, article: Article, url: str, community: Community) -> Result:
    from tldrbot.bot.pipeline.comment import summary_comment
    from tldrbot.bot.pipeline.quoting import quotation_of
    from tldrbot.bot.pipeline.rules import needs_review

    settings, untitled = community.settings, "" if url else "the text"
    quoted = quotation_of(article, result.summary, url=url, post_title=untitled, settings=settings)
    return replace(
        result,
        comment=summary_comment(community.markdown, quoted, settings),
        needs_review=needs_review(result.summary.confidence, settings),
    )
