"""The work behind `tldrbot summarize`: from each source to its summary, or to its error."""

import os
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from tldrbot.cli.options import load_settings
from tldrbot.cli.sources import article_in, is_link, read_bytes
from tldrbot.clock import SystemClock
from tldrbot.daemon.logs import start_logging
from tldrbot.drafting import rules
from tldrbot.drafting.choosers.model.chooser import open_model
from tldrbot.drafting.choosers.task import Chosen, Task
from tldrbot.drafting.corpus_file import CorpusFile
from tldrbot.drafting.request import Request, Venue
from tldrbot.drafting.service import Drafter
from tldrbot.drafting.setup import open_reader
from tldrbot.drafting.steps import Steps, finish, result_of
from tldrbot.errors import SettingsError, TldrbotError
from tldrbot.settings.model import NO_SERVER
from tldrbot.settings.sections import FetchSettings
from tldrbot.summarizer.arguments import as_article
from tldrbot.values import Article, JobRunner, Method, P, R

_LINKS_AT_ONCE = 16


@dataclass(frozen=True, kw_only=True)
class Options:
    """With a `venue`, the result is that community's comment, and its settings decide."""

    method: Method
    sentences: int
    max_characters: int | None
    title: str
    language: str | None
    explain: bool
    corpus: CorpusFile | None
    venue: Venue | None


@dataclass(frozen=True, kw_only=True)
class Result:
    title: str
    language: str
    kind: str
    chosen: Chosen
    comment: str = ""
    needs_review: bool = False


class _ThisProcess:
    """For one file of the user's own, which needs no workers and no limit of time."""

    size = 1

    def submit(self, function: Callable[P, R], /, *args: P.args, **kwargs: P.kwargs) -> Future[R]:
        future: Future[R] = Future()
        try:
            future.set_result(function(*args, **kwargs))
        except TldrbotError as error:
            future.set_exception(error)
        return future


def summarize_each(
    sources: list[str], options: Options, config: Path | None
) -> Generator[Result | TldrbotError, None, None]:
    """In the order of the sources. Several run on all cores, each within the workers' limits."""
    has_links = any(map(is_link, sources))
    with _drafter(options, config, in_workers=has_links or len(sources) > 1) as drafter:
        if len(sources) == 1:
            yield _outcome(sources[0], options, drafter)
            return
        threads = ThreadPoolExecutor(drafter.workers.size + (_LINKS_AT_ONCE if has_links else 1))
        try:
            yield from threads.map(lambda source: _outcome(source, options, drafter), sources)
        finally:
            threads.shutdown(wait=False, cancel_futures=True)  # Ctrl-C must not wait for the rest.


@contextmanager
def _drafter(options: Options, config: Path | None, *, in_workers: bool) -> Iterator[Drafter]:
    clock, fetch = SystemClock(), FetchSettings()
    if in_workers:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        fetch = load_settings(config).fetch.model_copy(update={"workers": cores or 1})
    with ExitStack() as stack:
        reader, workers = stack.enter_context(open_reader(fetch, clock))
        runner: JobRunner = workers if in_workers else _ThisProcess()
        model = None
        if options.method == "model":
            settings = load_settings(config)
            if not settings.model.url:
                raise SettingsError(NO_SERVER)
            start_logging(settings.log_format)  # The log says why the built-in method stood in.
            model = stack.enter_context(open_model(settings, runner, clock))
        yield Drafter(reader=reader, workers=runner, corpus=options.corpus, model=model)


def _outcome(source: str, options: Options, drafter: Drafter) -> Result | TldrbotError:
    try:
        return finish(_summarize(source, options, drafter))
    except TldrbotError as error:
        return error


def _summarize(source: str, options: Options, drafter: Drafter) -> Steps[Result]:
    url = source.strip() if is_link(source) else ""
    request = (
        None
        if options.venue is None
        else Request(
            venue=options.venue,
            now=SystemClock().now(),
            url=url,
            title=options.title,
            explain=options.explain,
        )
    )
    if not url:
        job = drafter.workers.submit(
            article_in, read_bytes(source), source, options.language, title=options.title
        )
        article = yield from result_of(job)
    elif request:
        article = (yield from drafter.read(request)).article
    else:
        article = (yield from drafter.fetch(url)).article
    if options.language:
        article = as_article(article, language=options.language)
    if request is None:
        return _result(article, options, (yield from drafter.choose(_task(article, options))))
    draft = yield from drafter.write(request, article)
    is_held = rules.is_held(draft, request.venue.settings)
    return replace(
        _result(article, options, draft.chosen), comment=draft.body, needs_review=is_held
    )


def _task(article: Article, options: Options) -> Task:
    return Task(
        article=article,
        method=options.method,
        sentences=options.sentences,
        max_characters=options.max_characters,
        corpus=options.corpus,
        post_title=options.title,
        standalone=False,
        explain=options.explain,
    )


def _result(article: Article, options: Options, chosen: Chosen) -> Result:
    title = article.title or options.title
    return Result(title=title, language=article.language, kind=article.kind, chosen=chosen)
