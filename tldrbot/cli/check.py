"""`tldrbot check`: find what is wrong with a set-up before the bot runs on it."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated

import typer

from tldrbot.cli.options import ConfigOption, load_settings
from tldrbot.clock import SystemClock
from tldrbot.errors import SettingsError, TldrbotError
from tldrbot.text import one_line

if TYPE_CHECKING:
    from tldrbot.forums.values import Finding

_COLOURS = {"ok": "green", "warning": "yellow", "error": "red"}


def check(
    config: ConfigOption = None,
    offline: Annotated[
        bool, typer.Option("--offline", help="Check the files only; call no forum.")
    ] = False,
) -> None:
    """Check the settings, the login and the bot's standing in each community."""
    from tldrbot.bot.reporting import setup_checks
    from tldrbot.daemon.wiring import make_forums
    from tldrbot.forums.registry import FORUMS

    settings = load_settings(config, logins=True)
    wrong_files = sum(_report(setup_checks.file_findings(settings, forum)) for forum in FORUMS)
    other_errors = _report(setup_checks.database_findings(settings))
    if not offline:
        clock = SystemClock()
        for forum in make_forums(settings, clock, read_only=True):
            other_errors += _report(setup_checks.forum_findings(settings, forum, clock.now()))
    elif not settings.logins:
        _report([setup_checks.NO_LOGIN])
    if errors := wrong_files + other_errors:
        raise (SettingsError if wrong_files else TldrbotError)(
            f"{errors} error(s) to mend; see above"
        )
    typer.echo("No errors.")


def _report(findings: "Iterable[Finding]") -> int:
    """Returns how many were errors."""
    errors = 0
    for finding in findings:
        level = typer.style(f"{finding.level:<7}", fg=_COLOURS[finding.level])
        typer.echo(f"{level} {one_line(finding.text)}")
        errors += finding.level == "error"
    return errors
