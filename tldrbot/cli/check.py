"""`tldrbot check`: find what is wrong with a set-up before the bot runs on it."""

from collections.abc import Iterable
from typing import Annotated

import typer

from tldrbot.cli.options import ConfigOption, load_settings
from tldrbot.cli.terminal import warn
from tldrbot.clock import SystemClock
from tldrbot.errors import SettingsError, TldrbotError
from tldrbot.forums.values import Finding
from tldrbot.text import one_line

_COLOURS = {"ok": "green", "warning": "yellow", "error": "red"}


def check(
    config: ConfigOption = None,
    offline: Annotated[
        bool, typer.Option("--offline", help="Check the files only; call no server.")
    ] = False,
    model: Annotated[
        bool, typer.Option("--model", help="Set the language model a short exam instead.")
    ] = False,
) -> None:
    """Check the settings, the logins, the language model and the bot's standing."""
    from tldrbot.bot.reporting import setup_checks
    from tldrbot.cli import check_model
    from tldrbot.daemon.wiring import make_forums
    from tldrbot.forums.registry import FORUMS

    if model and offline:
        raise SettingsError("--model calls the model's server; leave out --offline")
    settings, clock = load_settings(config, logins=not model), SystemClock()
    if model:
        check_model.set_exam(settings, clock)
        return
    faults: list[Finding] = []
    try:
        for name in FORUMS:
            _sort_out(setup_checks.file_findings(settings, name), faults)
        _sort_out(check_model.settings_findings(settings), faults)
        has_wrong_file = any(fault.level == "error" for fault in faults)
        _sort_out(setup_checks.database_findings(settings), faults)
        if not offline:
            _sort_out(check_model.connection_findings(settings, clock), faults)
            for forum in make_forums(settings, clock, read_only=True):
                _sort_out(setup_checks.forum_findings(settings, forum, clock, warn), faults)
        elif not settings.logins:
            faults.append(setup_checks.NO_LOGIN)
    finally:
        # Errors come last, where they cannot scroll out of sight.
        for fault in sorted(faults, key=lambda fault: fault.level == "error"):
            _print(fault)
    if errors := sum(fault.level == "error" for fault in faults):
        kind = SettingsError if has_wrong_file else TldrbotError
        raise kind(f"{errors} error(s) to mend; see above")
    typer.echo("No errors.")


def _sort_out(findings: Iterable[Finding], faults: list[Finding]) -> None:
    """Print what is in order at once, and keep the rest in `faults`."""
    for finding in findings:
        if finding.level == "ok":
            _print(finding)
        else:
            faults.append(finding)


def _print(finding: Finding) -> None:
    level = typer.style(f"{finding.level:<7}", fg=_COLOURS[finding.level])
    typer.echo(f"{level} {one_line(finding.text)}")
