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
    sandbox: RedditSandbox | LemmySandbox | None  # None on a real server.
    new_forum: Callable[..., Forum]  # A fresh client, not logged in. Takes the client's options.
    mention: str
    page_size: int = 50
    link: str = "https://paper.example/story"
    community: Callable[[str], str] = str  # The full name, from a short one.
    user: Callable[[str], str] = str


@contextmanager
def open_backend(name, clock, folder, comment_limit=None):
    """An empty forum with its rate limits lifted, unless Lemmy is given a `comment_limit`."""
    world = World(clock)
    if name == "reddit":
        with RedditSandbox(world, quota=None) as sandbox:
            yield Backend(
                name=name,
                world=world,
                sandbox=sandbox,
                new_forum=partial(RedditForum, clock=clock, **sandbox.settings),
                mention=f"u/{BOT}",
                page_size=100,
            )
        return
    with LemmySandbox(
        world, version=name.removeprefix("lemmy-"), comment_limit=comment_limit
    ) as sandbox:
        token_file = folder / "lemmy-token.json"
        yield Backend(
            name=name,
            world=world,
            sandbox=sandbox,
            new_forum=partial(LemmyForum, clock=clock, token_file=token_file, **sandbox.settings),
            mention=f"@{BOT}@{HOST}",
            community=f"{{}}@{HOST}".format,
            user=f"{{}}@{HOST}".format,
        )
