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
NEXT_STEPS = """
Next:
  1. Fill in the {forums} login in {config}.
     Keep secrets in the environment, such as TLDRBOT_LEMMY__PASSWORD.
  2. See what it would have said in a community, and write a page for its moderators:
       tldrbot trial FORUM/NAME --html trial.html{option}
  3. Add a file for each community whose moderators want the bot. It may be empty.
{files}
  4. Check the set-up:       tldrbot check{option}
  5. See what it would post: tldrbot run{option} --once --dry-run"""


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
    from tldrbot.forums.registry import FORUMS

    target, names = _target(folder, config), sorted(FORUMS)
    _write(CONFIG_NAME, target)
    for name in names:
        example = f"communities/{name}/community.yaml.example"
        _write(example, target.parent / example)
    typer.echo(
        NEXT_STEPS.format(
            config=target,
            forums=" or ".join(map(str.title, names)),
            files="\n".join(
                f"       {target.parent / 'communities' / name}/{FORUMS[name].file_name}"
                for name in names
            ),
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
