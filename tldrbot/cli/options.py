"""The options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from tldrbot.config.operator import OperatorSettings

DEFAULT_CONFIG = Path("config/tldrbot.yaml")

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


def load_settings(config: Path | None, *, logins: bool = False) -> "OperatorSettings":
    from tldrbot.config.operator import load_operator_settings

    if config is None and DEFAULT_CONFIG.exists():
        config = DEFAULT_CONFIG
    return load_operator_settings(config, logins=logins)
