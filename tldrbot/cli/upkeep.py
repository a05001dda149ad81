"""`tldrbot pause`, `resume` and `backup`. All are safe while the daemon runs."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from tldrbot.bot.commands import table
from tldrbot.cli import records
from tldrbot.cli.options import ConfigOption, load_settings
from tldrbot.cli.terminal import say, warn
from tldrbot.errors import SettingsError, TldrbotError

CommunityArgument = Annotated[
    str | None, typer.Argument(help="As `tldrbot status` names it. Default: everywhere.")
]


@table.PAUSE.describes
def pause(community: CommunityArgument = None, config: ConfigOption = None) -> None:
    from tldrbot.store.communities import EVERYWHERE, Communities
    from tldrbot.store.database import Database

    settings, place = load_settings(config), EVERYWHERE
    records.check_bot_is_here(settings, config)
    if community is not None:
        with records.database_or_empty(settings.database) as database:
            place = records.known_community(community, settings, database)
    is_first_use = not settings.database.exists()
    with Database(settings.database, create=is_first_use) as database:
        Communities(database).pause(place)
        database.verify()
    if is_first_use:
        warn(f"There was no database at {settings.database}, so the pause is in a new one.")
    say(f"Posting is paused {_where(place)}. Posts wait until they are too old.")


@table.RESUME.describes
def resume(community: CommunityArgument = None, config: ConfigOption = None) -> None:
    from tldrbot.forums.registry import FORUMS
    from tldrbot.store.communities import EVERYWHERE, Communities

    settings, place = load_settings(config), EVERYWHERE
    records.check_bot_is_here(settings, config)
    with records.database_or_empty(settings.database) as database:
        store = Communities(database)
        if community is not None:
            place = records.known_community(community, settings, database)
        for paused in [place] if community else store.pauses():
            store.resume(paused)
        if EVERYWHERE in store.pauses():
            raise TldrbotError("posting is still paused everywhere; run `tldrbot resume` alone")
        held = [
            f"{forum}/{name}"
            for forum in FORUMS
            for name, record in store.of(forum).items()
            if record.paused_by_moderators and place in (EVERYWHERE, (forum, name))
        ]
    if held:
        say(f"Your pause is lifted {_where(place)}. The moderators' stands in {', '.join(held)}.")
    else:
        say(f"Posting is on {_where(place)}.")


def backup(
    file: Annotated[Path, typer.Argument(help="The copy to write. An earlier one is replaced.")],
    config: ConfigOption = None,
) -> None:
    """Copy the database."""
    settings = load_settings(config)
    if file.resolve() == settings.database:
        raise SettingsError(f"{file} is the database itself; name another file")
    with records.existing_database(settings, read_only=True) as database:
        database.verify()
        try:
            _check_replaceable(file)
            file.parent.mkdir(parents=True, exist_ok=True)
            # Written beside its place, so that a failure leaves the earlier backup whole.
            with TemporaryDirectory(dir=file.parent) as folder:
                copy = Path(folder, file.name)
                copy.touch(mode=0o600)
                database.copy_to(copy)
                copy.replace(file)
        except OSError as error:
            raise TldrbotError(
                f"cannot write {file}: {error.strerror}; name another file"
            ) from None
    typer.echo(f"Wrote {file}")


def _check_replaceable(file: Path) -> None:
    from tldrbot.errors import StorageError
    from tldrbot.store.database import Database
    from tldrbot.store.lock import is_in_use

    if not file.exists():
        return
    try:
        Database(file, read_only=True).close()
    except StorageError:
        raise SettingsError(f"{file} exists and is not a backup; name another file") from None
    if is_in_use(file):
        raise SettingsError(f"a tldrbot is running on {file}; name another file")


def _where(place: tuple[str, str]) -> str:
    return f"in {'/'.join(place)}" if any(place) else "everywhere"
