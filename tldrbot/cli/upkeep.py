"""`tldrbot pause`, `resume` and `backup`. All are safe while the daemon runs."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

import typer

from tldrbot.cli.options import ConfigOption, load_settings
from tldrbot.cli.records import existing_database
from tldrbot.errors import SettingsError, TldrbotError

if TYPE_CHECKING:
    from tldrbot.config.operator import OperatorSettings
    from tldrbot.store.communities import Communities

CommunityArgument = Annotated[
    str | None,
    typer.Argument(help="NAME on Reddit or NAME@HOST on Lemmy. Default: everywhere."),
]


def pause(community: CommunityArgument = None, config: ConfigOption = None) -> None:
    """Stop posting. Polling and retraction go on."""
    from tldrbot.store.communities import EVERYWHERE, Communities
    from tldrbot.store.database import Database

    settings = load_settings(config)
    with Database(settings.database) as database:
        store = Communities(database)
        place = _place(community, settings, store) if community is not None else EVERYWHERE
        store.pause(place)
    typer.echo(f"Posting is paused {_where(place)}. Posts wait until they are too old.")


def resume(community: CommunityArgument = None, config: ConfigOption = None) -> None:
    """Post again, after `pause`."""
    from tldrbot.store.communities import EVERYWHERE, Communities
    from tldrbot.store.database import Database

    settings = load_settings(config)
    with Database(settings.database) as database:
        store = Communities(database)
        place = _place(community, settings, store) if community is not None else EVERYWHERE
        for paused in [place] if community else store.pauses():
            store.resume(paused)
        if EVERYWHERE in store.pauses():
            raise TldrbotError("posting is still paused everywhere; run `tldrbot resume` alone")
    typer.echo(f"Posting is on {_where(place)}.")


def backup(
    file: Annotated[Path, typer.Argument(help="The copy to write. An earlier one is replaced.")],
    config: ConfigOption = None,
) -> None:
    """Copy the database."""
    settings = load_settings(config)
    if file.resolve() == settings.database:
        raise SettingsError(f"{file} is the database itself; name another file")
    with existing_database(settings, read_only=True) as database:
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
    from tldrbot.store.database import Database, StorageError
    from tldrbot.store.lock import is_in_use

    if not file.exists():
        return
    try:
        Database(file, read_only=True).close()
    except StorageError:
        raise SettingsError(f"{file} exists and is not a backup; name another file") from None
    if is_in_use(file):
        raise SettingsError(f"a tldrbot is running on {file}; name another file")


def _place(typed: str, settings: "OperatorSettings", store: "Communities") -> tuple[str, str]:
    from tldrbot.config.community_files import community_files
    from tldrbot.forums.registry import communities_meant

    for forum, name in communities_meant(typed):
        files = community_files(settings.communities, forum).files
        if name in files or name in store.of(forum) or (forum, name) in store.pauses():
            return forum, name
    raise SettingsError(f"no community {typed.strip()!r} has opted in; `tldrbot status` lists them")


def _where(place: tuple[str, str]) -> str:
    return f"in {'/'.join(place)}" if any(place) else "everywhere"
