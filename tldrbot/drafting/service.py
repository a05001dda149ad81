"""The one way from a link or a text to a draft comment.

The daemon, the trial, the preview and the command line all come through here. Every method
returns steps, which raise `Skip` where the bot stays silent and `ReadFailed` after a fault.
"""

from concurrent.futures import Future
from dataclasses import dataclass, replace
from functools import partial
from typing import Protocol

from tldrbot.articles.story_cache import Story
from tldrbot.articles.urls import story_key
from tldrbot.drafting import rules
from tldrbot.drafting.choosers.built_in import choose_built_in
from tldrbot.drafting.choosers.task import Chooser, Chosen, Task
from tldrbot.drafting.comment import summary_comment
from tldrbot.drafting.corpus_file import CorpusFile, open_corpus
from tldrbot.drafting.request import Draft, Request, Source
from tldrbot.drafting.steps import Steps, result_of
from tldrbot.drafting.stories import signature_of
from tldrbot.errors import Skip
from tldrbot.store.corpus import digest_of
from tldrbot.values import Article, JobRunner


class LinkReader(Protocol):
    def submit(self, url: str, *, fresh: bool = False) -> Future[Story]: ...

    def cancel(self, url: str) -> None: ...


@dataclass(frozen=True, kw_only=True)
class Drafter:
    """Without a `model`, a community that wants one gets the built-in choice."""

    reader: LinkReader
    workers: JobRunner
    corpus: CorpusFile | None = None
    model: Chooser | None = None

    def read(self, request: Request, *, to_remember: bool = False) -> Steps[Source]:
        """With `to_remember`, an article comes with its digest and its signature."""
        if request.is_text_post:
            return Source(article=(yield from result_of(self.workers.submit(_own_text, request))))
        settings = request.venue.settings
        rules.check_link(request.url, settings)
        story = yield from self.fetch(request.url, fresh=request.fresh)
        rules.check_link(story.url, settings)
        if not to_remember:
            return Source(article=story.article, final_url=story.url)
        return (yield from result_of(self.workers.submit(_remembered, story, self.corpus)))

    def read_pasted(self, text: str, *, title: str = "") -> Steps[Article]:
        """Text or HTML that a person gave in place of a link. `title` is the post's."""
        return (yield from result_of(self.workers.submit(_pasted, text, title=title)))

    def fetch(self, url: str, *, fresh: bool = False) -> Steps[Story]:
        """The page alone, under no community's rules."""
        future = self.reader.submit(url, fresh=fresh)
        return (yield from result_of(future, cancel=partial(self.reader.cancel, url)))

    def write(self, request: Request, article: Article) -> Steps[Draft]:
        """Whether the draft is sure enough to go out is for `rules.is_held` to say."""
        yield from self.check(request, article)
        chosen = yield from self.choose(self.task(request, article))
        return (yield from self.word(request, article, chosen))

    def check(self, request: Request, article: Article) -> Steps[None]:
        job = self.workers.submit(rules.check_article, article, request.venue.settings)
        yield from result_of(job)

    def task(self, request: Request, article: Article) -> Task:
        settings = request.venue.settings
        return Task(
            article=article,
            method=settings.method,
            sentences=settings.sentences,
            max_characters=settings.max_characters,
            corpus=self.corpus,
            post_title=request.title,
            post_text="" if request.is_text_post else request.text,
            blurb=request.blurb,
            left_out=request.left_out,
            explain=request.explain,
        )

    def choose(self, task: Task) -> Steps[Chosen]:
        built_in = yield from result_of(self.workers.submit(choose_built_in, task))
        if task.method == "model" and self.model:
            return (yield from self.model.choose(task, built_in))
        if isinstance(built_in, Skip):
            raise built_in
        return built_in

    def word(self, request: Request, article: Article, chosen: Chosen) -> Steps[Draft]:
        job = self.workers.submit(_comment, request, article, replace(chosen, explanation=[]))
        return Draft(body=(yield from result_of(job)), language=article.language, chosen=chosen)


def _own_text(request: Request) -> Article:
    prose = request.venue.markdown.prose(request.text)
    return _pasted(prose, title=request.title, may_have_headline=False)


def _pasted(text: str, *, title: str, may_have_headline: bool = True) -> Article:
    # Imported here, so that only the workers load the extraction libraries.
    from tldrbot.articles.pasted import read_pasted

    return read_pasted(text, title=title, may_have_headline=may_have_headline)


def _remembered(story: Story, corpus: CorpusFile | None) -> Source:
    article = story.article
    copied = [story_key(article.original_url)] if article.original_url else []
    with open_corpus(corpus) as background:
        signature = signature_of(article, background, keys=[*story.keys, *copied])
    return Source(
        article=article,
        final_url=story.url,
        digest=digest_of(article, story.keys),
        signature=signature,
    )


def _comment(request: Request, article: Article, chosen: Chosen) -> str:
    rules.check_summary(chosen.summary, article, request)
    return summary_comment(request, article, chosen)
