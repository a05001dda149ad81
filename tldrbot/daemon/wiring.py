"""Building the parts from the operator's settings. Only here are the forums known by name."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from pydantic import SecretStr

from tldrbot.articles.reader import Reader
from tldrbot.bot.services import Services
from tldrbot.bot.telemetry import Telemetry
from tldrbot.clock import Clock, SystemClock
from tldrbot.errors import SettingsError
from tldrbot.forums.lemmy.client import LemmyForum
from tldrbot.forums.protocol import Forum
from tldrbot.forums.reddit.client import RedditForum
from tldrbot.settings.operator import OperatorSettings
from tldrbot.store.corpus import StoredCorpus
from tldrbot.store.database import Database
from tldrbot.store.entries import Entry
from tldrbot.summarizer.corpus import Window


def make_forums(settings: OperatorSettings, clock: Clock, *, read_only: bool) -> list[Forum]:
    """At least one. `read_only` also holds back the writes that a client makes for itself."""
    forums: list[Forum] = []
    if reddit := settings.reddit:
        forums.append(
            RedditForum(
                clock=clock,
                client_id=reddit.client_id,
                client_secret=reddit.client_secret.get_secret_value(),
                username=reddit.username,
                password=_revealed(reddit.password),
                refresh_token=_revealed(reddit.refresh_token),
                oauth_url=reddit.oauth_url,
                reddit_url=reddit.reddit_url,
            )
        )
    if lemmy := settings.lemmy:
        forums.append(
            LemmyForum(
                clock=clock,
                url=lemmy.url,
                username=lemmy.username,
                password=lemmy.password.get_secret_value(),
                token_file=settings.database.with_name(f"{settings.database.name}.token"),
                read_only=read_only,
            )
        )
    if not forums:
        raise SettingsError(
            "no forum login is set up; fill in `lemmy` or `reddit` in the file that --config names"
            " (`tldrbot init` writes one)"
        )
    return forums


@contextmanager
def open_services(
    settings: OperatorSettings, on_outcome: Callable[[Entry], None] = lambda _: None
) -> Iterator[Services]:
    clock = SystemClock()
    window = Window(settings.corpus.window_days, settings.corpus.max_documents)
    with (
        Database(settings.database) as database,
        Reader(clock=clock, **dict(settings.fetch)) as reader,
    ):
        yield Services(
            settings=settings,
            clock=clock,
            database=database,
            corpus=StoredCorpus(database, window=window, clock=clock),
            reader=reader,
            telemetry=Telemetry(on_outcome),
        )


def _revealed(secret: SecretStr | None) -> str | None:
    return secret.get_secret_value() if secret else None
