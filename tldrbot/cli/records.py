"""Opening the database of a bot that may be running, and finding in it what the user names."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

import typer

from tldrbot.cli.options import DEFAULT_CONFIG, settings_file
from tldrbot.cli.terminal import warn
from tldrbot.clock import SystemClock
from tldrbot.errors import SettingsError, TldrbotError

if TYPE_CHECKING:
    from tldrbot.bot.reporting.lookup import FoundPost
    from tldrbot.settings.operator import OperatorSettings
    from tldrbot.store.database import Database

PostArgument = Annotated[
    str,
    typer.Argument(
        metavar="POST",
        help="The post's link or id, a draft's id, a link to the bot's comment, or the article's"
        " address.",
    ),
]


def existing_database(settings: "OperatorSettings", *, read_only: bool = False) -> "Database":
    from tldrbot.store.database import Database

    if not settings.database.exists():
        raise TldrbotError(
            f"there is no database at {settings.database}; run the bot first, or check --config"
        )
    return Database(settings.database, read_only=read_only, create=False)


@contextmanager
def database_or_empty(path: Path) -> Iterator["Database"]:
    """Looking at a bot that has not run yet must not leave a database behind."""
    from tldrbot.store.database import Database

    if path.exists():
        with Database(path, create=False) as database:
            yield database
    else:
        with TemporaryDirectory() as scratch, Database(Path(scratch, "empty.db")) as database:
            yield database


def check_bot_is_here(settings: "OperatorSettings", config: Path | None) -> None:
    """The database may be missing only where there are settings and the bot has never run."""
    path = settings.database
    if path.exists():
        return
    if settings_file(config) is None:
        raise TldrbotError(
            f"there is no settings file at {DEFAULT_CONFIG.absolute()} and no database at {path};"
            " go to the bot's folder, or name its settings with --config"
        )
    if any(Path(f"{path}{ending}").exists() for ending in (".lock", "-wal", "-shm")):
        raise TldrbotError(
            f"the database at {path} is gone; restore a backup, or start afresh with `tldrbot run`"
        )


def known_community(
    typed: str, settings: "OperatorSettings", database: "Database"
) -> tuple[str, str]:
    """Its forum and its name."""
    from tldrbot.forums.registry import FORUMS, communities_meant
    from tldrbot.settings.community_files import community_files
    from tldrbot.store.communities import Communities

    store = Communities(database)
    for forum, name in communities_meant(typed):
        found = community_files(settings.communities, FORUMS[forum])
        known = {*found.files, *found.clashes, *store.of(forum)}
        if name in known or (forum, name) in store.pauses():
            return forum, name
    raise SettingsError(f"no community {typed.strip()!r} has opted in; `tldrbot status` lists them")


def posts_meant(
    typed: str, settings: "OperatorSettings", database: "Database"
) -> tuple[list["FoundPost"], dict[str, str]]:
    """The recorded posts, or failing those, the id that the text would mean on each forum."""
    from tldrbot.bot.reporting.lookup import find_posts
    from tldrbot.forums.registry import FORUMS

    if found := find_posts(database, settings, typed):
        return found, {}
    ids = {
        name: post_id
        for name, kind in FORUMS.items()
        if (post_id := kind.post_id_in(typed, settings.logins.get(name)))
    }
    if ids:
        return [], ids
    address = typed.strip().strip("<>")
    if ("." not in address and "://" not in address) or " " in address:
        raise SettingsError(f"{typed} names no post; give its id, or its full address")
    ids = _ask_forums(address if "://" in address else f"https://{address}", settings)
    return [
        post
        for name, post_id in ids.items()
        for post in find_posts(database, settings, post_id)
        if (post.forum, post.post_id) == (name, post_id)
    ], ids


def recorded_posts(
    typed: str, settings: "OperatorSettings", database: "Database"
) -> list["FoundPost"]:
    """At least one."""
    found, _ = posts_meant(typed, settings, database)
    if not found:
        raise no_record(typed)
    return found


def no_record(typed: str) -> TldrbotError:
    return TldrbotError(
        f"there is no record of {typed}: no listing showed it to the bot, its outcome is older"
        " than keep_outcomes_days, or it is a share link in place of the post's full address"
    )


def only_one(typed: str, found: list["FoundPost"]) -> "FoundPost":
    if len(found) > 1:
        posts = ", ".join(f"{post.post_id} in {post.forum}/{post.community}" for post in found)
        raise SettingsError(f"{typed} could be several posts ({posts}); give the link of one")
    return found[0]


def _ask_forums(url: str, settings: "OperatorSettings") -> dict[str, str]:
    """A post from another server has a different id on the bot's, which only that one knows."""
    from tldrbot.daemon.wiring import make_forums
    from tldrbot.forums.errors import ForumError

    ids = {}
    for forum in make_forums(settings, SystemClock(), read_only=True) if settings.logins else []:
        try:
            if post_id := forum.post_id_at(url):
                ids[forum.name] = post_id
        except ForumError as error:
            warn(f"{forum.name} could not be asked about the link: {error}")
    return ids
