"""Opening the records of a bot that may be running in another process."""

from typing import TYPE_CHECKING

from tldrbot.errors import TldrbotError

if TYPE_CHECKING:
    from tldrbot.config.operator import OperatorSettings
    from tldrbot.store.database import Database


def existing_database(settings: "OperatorSettings", *, read_only: bool = False) -> "Database":
    from tldrbot.store.database import Database

    if not settings.database.exists():
        raise TldrbotError(
            f"there is no database at {settings.database}; run the bot first, or check --config"
        )
    return Database(settings.database, read_only=read_only)
