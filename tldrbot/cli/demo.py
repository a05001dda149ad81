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
    from tldrbot.sandbox.news import NewsSite, sample_pages
    from tldrbot.sandbox.reddit.server import RedditSandbox
    from tldrbot.sandbox.world import World

    world = World(SystemClock())
    is_reddit = forum is ForumName.REDDIT
    community = "harwick" if is_reddit else "harwick@lemmy.example"
    world.add_community(community)
    sandbox = RedditSandbox(world) if is_reddit else LemmySandbox(world, version="0.19")
    with sandbox, NewsSite() as site, TemporaryDirectory(prefix="tldrbot-") as folder:
        pages = sample_pages()
        for place, page in enumerate(pages):
            url = site.add(page.path, page.body)
            world.add_post(community, url, title=page.title, age=len(pages) - place)
        settings = _write_settings(Path(folder), forum, community, sandbox.settings)
        typer.echo(f"{len(pages)} fictional stories are posted on a stand-in {forum.title()}.\n")
        run_daemon(settings, once=once, on_outcome=_print_outcome)


def _write_settings(folder: Path, forum: str, community: str, login: object) -> "OperatorSettings":
    from tldrbot.forums.registry import LOGINS
    from tldrbot.settings.operator import load_operator_settings

    (folder / "communities" / forum).mkdir(parents=True)
    (folder / "communities" / forum / f"{community}.yaml").touch()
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
