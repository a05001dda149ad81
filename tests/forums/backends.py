"""Each kind of forum, as a real client talking to its stand-in over loopback HTTP."""

from collections.abc import Callable
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

from tldrbot.forums.lemmy.client import LemmyForum
from tldrbot.forums.protocol import Forum
from tldrbot.forums.reddit.client import RedditForum
from tldrbot.sandbox.lemmy.instance import HOST
from tldrbot.sandbox.lemmy.server import LemmySandbox
from tldrbot.sandbox.reddit.server import RedditSandbox
from tldrbot.sandbox.world import BOT, World

BACKENDS = ("reddit", "lemmy-0.19", "lemmy-1.0")


@dataclass(frozen=True, kw_only=True)
class Backend:
    name: str
    world: World
    sandbox: RedditSandbox | LemmySandbox
    new_forum: Callable[..., Forum]  # A fresh client, not logged in. Takes the client's options.
    mention: str
    suffix: str = ""

    def community(self, short):
        return short + self.suffix

    def user(self, short):
        return short + self.suffix


@contextmanager
def open_backend(name, clock, folder):
    """An empty forum with its rate limits lifted."""
    world = World(clock)
    if name == "reddit":
        with RedditSandbox(world, quota=None) as sandbox:
            yield Backend(
                name=name,
                world=world,
                sandbox=sandbox,
                new_forum=partial(RedditForum, clock=clock, **sandbox.settings),
                mention=f"u/{BOT}",
            )
        return
    with LemmySandbox(world, version=name.removeprefix("lemmy-"), comment_limit=None) as sandbox:
        token_file = folder / "lemmy-token.json"
        yield Backend(
            name=name,
            world=world,
            sandbox=sandbox,
            new_forum=partial(LemmyForum, clock=clock, token_file=token_file, **sandbox.settings),
            mention=f"@{BOT}@{HOST}",
            suffix=f"@{HOST}",
        )
