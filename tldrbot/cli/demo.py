"""`tldrbot demo`: the real daemon, on a stand-in forum with fictional news."""

import json
import os
from enum import StrEnum
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

import typer

from tldrbot.cli.run import OnceOption, print_written
from tldrbot.cli.terminal import print_silence

if TYPE_CHECKING:
    from tldrbot.sandbox.news import NewsSite
    from tldrbot.sandbox.world import World
    from tldrbot.settings.operator import OperatorSettings
    from tldrbot.store.entries import Entry


class ForumName(StrEnum):
    REDDIT = "reddit"
    LEMMY = "lemmy"


def demo(
    once: OnceOption = False,
    forum: Annotated[
        ForumName, typer.Option(case_sensitive=False, help="The forum to stand in for.")
    ] = ForumName.REDDIT,
) -> None:
    """Watch the bot work. Needs no account and no network."""
    from tldrbot.clock import SystemClock
    from tldrbot.daemon.running import run_daemon
    from tldrbot.sandbox.lemmy.server import LemmySandbox
    from tldrbot.sandbox.news import NewsSite
    from tldrbot.sandbox.reddit.server import RedditSandbox
    from tldrbot.sandbox.world import World

    world = World(SystemClock())
    is_reddit = forum is ForumName.REDDIT
    community = "harwick" if is_reddit else "harwick@lemmy.example"
    world.add_community(community)
    sandbox = RedditSandbox(world) if is_reddit else LemmySandbox(world, version="0.19")
    with sandbox, NewsSite() as site, TemporaryDirectory(prefix="tldrbot-") as folder:
        count = _post_news(world, community, site)
        settings = _write_settings(Path(folder), forum, community, sandbox.settings)
        earlier = _import_earlier_news(settings)
        typer.echo(f"{count} fictional links are posted on an imitation of {forum.title()}.")
        typer.echo(f"The bot's corpus starts with {earlier} earlier news items.\n")
        run_daemon(settings, once=once, on_outcome=_print_outcome)


def _post_news(world: "World", community: str, site: "NewsSite") -> int:
    """The samples, then the first one again, and then another outlet's article on its story."""
    from tldrbot.sandbox.news import related_page, sample_pages

    pages = [*sample_pages(), related_page()]
    *samples, related = [(page.title, site.add(page.path, page.body)) for page in pages]
    repost = ("Council says yes to the barrier", f"{samples[0][1]}?utm_source=newsletter")
    posts = [*samples, repost, related]
    for place, (title, url) in enumerate(posts):
        world.add_post(community, url, title=title, age=len(posts) - place)
    return len(posts)


def _import_earlier_news(settings: "OperatorSettings") -> int:
    """As `tldrbot corpus import` would. With an empty corpus the bot links no related threads."""
    from tldrbot.bot.context import corpus_window
    from tldrbot.clock import SystemClock
    from tldrbot.sandbox.news import earlier_news
    from tldrbot.store.corpus import StoredCorpus
    from tldrbot.store.database import Database
    from tldrbot.values import Article

    articles = [Article(title="", language="en", paragraphs=[text]) for text in earlier_news()]
    with Database(settings.database) as database:
        corpus = StoredCorpus(database, window=corpus_window(settings), clock=SystemClock())
        return sum(corpus.add_all((article, ()) for article in articles))


def _write_settings(folder: Path, forum: str, community: str, login: object) -> "OperatorSettings":
    from tldrbot.forums.registry import LOGINS
    from tldrbot.settings.operator import load_operator_settings

    (folder / "communities" / forum).mkdir(parents=True)
    # Nobody wants to wait a minute for each of a demo's comments.
    (folder / "communities" / forum / f"{community}.yaml").write_text("comment_gap_seconds: 0")
    fetch = {"allow_networks": ["127.0.0.1/32"], "per_host_delay_seconds": 0.2}
    path = folder / "tldrbot.yaml"
    path.write_text(json.dumps({forum: login, "poll_seconds": 10, "fetch": fetch}), "utf-8")
    # Only the web page's variables: the others could hold a real login.
    environ = {
        name: value for name, value in os.environ.items() if name.startswith("TLDRBOT_WEB__")
    }
    return load_operator_settings(path, environ, forums=LOGINS)


def _print_outcome(entry: "Entry") -> None:
    from tldrbot.bot.reporting.telemetry import label

    print_written(entry)
    if entry.state in ("skipped", "failed") and entry.post:
        outcome = f"{entry.post.title}: {entry.state} ({entry.reason})"
        print_silence(label(entry), outcome, entry.cause.sentence)
