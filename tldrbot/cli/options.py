"""The options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tldrbot.errors import SettingsError

if TYPE_CHECKING:
    from tldrbot.settings.operator import OperatorSettings

DEFAULT_CONFIG = Path("config/tldrbot.yaml")
_MOST_DAYS = 36_500

ConfigOption = Annotated[
    Path | None,
    typer.Option(
        "--config",
        "-c",
        envvar="TLDRBOT_CONFIG",
        metavar="FILE",
        help=f"The operator's settings. Default: {DEFAULT_CONFIG}, if it exists.",
    ),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def _within_range(days: float) -> float:
    if not 0 < days <= _MOST_DAYS:
        raise typer.BadParameter(f"give a number above 0, and at most {_MOST_DAYS:,}")
    return days


DaysOption = Annotated[
    float, typer.Option(callback=_within_range, metavar="N", help="How many days to look back.")
]


def language_of(typed: str) -> str:
    """For a --language option."""
    from tldrbot.summarizer.arguments import language_code

    try:
        return language_code(typed)
    except ValueError as error:
        raise SettingsError(f"--{error}") from None


def settings_file(config: Path | None) -> Path | None:
    return config or (DEFAULT_CONFIG if DEFAULT_CONFIG.exists() else None)


def load_settings(config: Path | None, *, logins: bool = False) -> "OperatorSettings":
    from tldrbot.forums.registry import LOGINS
    from tldrbot.settings.operator import load_operator_settings

    return load_operator_settings(settings_file(config), logins=logins, forums=LOGINS)


def load_settings_with_any_logins(config: Path | None) -> "OperatorSettings":
    """Incomplete logins are left out, as the secrets may be only in the service's environment."""
    try:
        return load_settings(config, logins=True)
    except SettingsError:
        return load_settings(config)
