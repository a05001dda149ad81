"""`tldrbot init`: write a starter configuration."""

import os
import shlex
from importlib.resources import files
from pathlib import Path
from typing import Annotated

import typer

from tldrbot.cli.options import DEFAULT_CONFIG
from tldrbot.errors import SettingsError, TldrbotError
from tldrbot.text import one_line

CONFIG_NAME = "tldrbot.yaml"
EXAMPLES = (
    "communities/lemmy/community.yaml.example",
    "communities/reddit/community.yaml.example",
)
NEXT_STEPS = """
Next:
  1. Fill in the Lemmy or Reddit login in {config}.
     Keep secrets in the environment, such as TLDRBOT_LEMMY__PASSWORD.
  2. Add a file for each community whose moderators want the bot. It may be empty.
       {communities}/lemmy/NAME@HOST.yaml
       {communities}/reddit/NAME.yaml
  3. Check the set-up:       tldrbot check{option}
  4. See what it would post: tldrbot run{option} --once --dry-run"""


def init(
    folder: Annotated[
        Path | None,
        typer.Argument(help="The folder to write it in, if not `config`.", show_default=False),
    ] = None,
    config: Annotated[
        Path | None,
        typer.Option(
            "--config", "-c", metavar="FILE", help="The file to write, in place of a folder."
        ),
    ] = None,
) -> None:
    """Write a starter configuration. Files that exist are kept."""
    target = _target(folder, config)
    _write(CONFIG_NAME, target)
    for example in EXAMPLES:
        _write(example, target.parent / example)
    typer.echo(
        NEXT_STEPS.format(
            config=target,
            communities=target.parent / "communities",
            option=f" --config {shlex.quote(str(target))}",
        )
    )


def _target(folder: Path | None, config: Path | None) -> Path:
    if folder and config:
        raise SettingsError("give either a folder or --config FILE, not both")
    if folder:
        return folder if folder.suffix.lower() in (".yaml", ".yml") else folder / CONFIG_NAME
    return config or Path(os.environ.get("TLDRBOT_CONFIG") or DEFAULT_CONFIG)


def _write(name: str, target: Path) -> None:
    content = files("tldrbot.settings").joinpath("starter", name).read_bytes()
    try:
        if target.is_dir():
            raise SettingsError(one_line(f"{target} is a folder; name a file in it instead"))
        if os.path.lexists(target):
            typer.echo(f"Kept  {target}, which already exists")
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        with target.open("xb") as file:
            file.write(content)
    except OSError as error:
        message = f"cannot write {target} ({error.strerror}); choose a folder that you can write to"
        raise TldrbotError(one_line(message)) from None
    typer.echo(f"Wrote {target}")
