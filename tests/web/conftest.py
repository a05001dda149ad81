from contextlib import ExitStack

import pytest

from tests.articles.helper import make_reader
from tests.bot.rig import InlineWorkers
from tests.web.helper import Site, StuckReader
from tldrbot.bot.context import Services
from tldrbot.forums.lemmy.markdown import LemmyMarkdown
from tldrbot.forums.reddit.markdown import RedditMarkdown
from tldrbot.sandbox.news import NewsSite
from tldrbot.settings.operator import OperatorSettings
from tldrbot.store.corpus import StoredCorpus
from tldrbot.store.database import Database
from tldrbot.summarizer.corpus import Window
from tldrbot.web.server import serving


@pytest.fixture
def markdowns():
    return {"reddit": RedditMarkdown(), "lemmy": LemmyMarkdown()}


@pytest.fixture
def make_services(tmp_path, clock):
    def make(*, reader=None, workers=None, chooser=None, web=None, dry_run=False, **settings):
        web = {"listen": "127.0.0.1:0", **(web or {})}
        return Services(
            settings=OperatorSettings.model_validate({"web": web, **settings}),
            clock=clock,
            database=database,
            corpus=StoredCorpus(database, window=Window(30, 50_000), clock=clock),
            reader=reader or StuckReader(),
            workers=workers or InlineWorkers(),
            model=chooser,
            dry_run=dry_run,
        )

    with Database(tmp_path / "tldrbot.db") as database:
        yield make


@pytest.fixture
def serve(make_services, markdowns):
    def start(**options):
        services = make_services(**options)
        return Site(stack.enter_context(serving(services, markdowns)), services)

    with ExitStack() as stack:
        yield start


@pytest.fixture
def site(serve):
    return serve()


@pytest.fixture
def news():
    with NewsSite() as news:
        yield news


@pytest.fixture
def reading_site(serve, clock):
    """With the real workers and fetcher, which may reach loopback."""
    with make_reader(clock, workers=1) as reader:
        yield serve(reader=reader, workers=reader.workers)
