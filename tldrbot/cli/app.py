"""The `tldrbot` command. Each sub-command imports what it needs only when it runs."""

import os
import sys
import threading
from typing import Annotated

import typer

from tldrbot.cli import (
    check,
    corpus,
    decisions,
    demo,
    init,
    login,
    posts,
    report,
    run,
    status,
    summarize,
    trial,
    upkeep,
)
from tldrbot.errors import TldrbotError
from tldrbot.text import one_line

_LAST_JOIN_SECONDS = 0.1

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    # Its tracebacks can show local variables, and so passwords.
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    demo.demo,
    summarize.summarize,
    init.init,
    login.login,
    trial.trial,
    check.check,
    run.run,
    status.status,
    report.report,
    posts.why,
    decisions.approve,
    decisions.reject,
    decisions.redo,
    posts.retract,
    upkeep.pause,
    upkeep.resume,
    upkeep.backup,
):
    app.command()(command)
app.add_typer(corpus.app, name="corpus")


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"tldrbot {version('tldrbot')}")
        raise typer.Exit


@app.callback()
def _root(
    _version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """A TL;DR bot for Lemmy and Reddit that quotes three sentences, or stays silent."""


def main() -> None:
    exit_status = 0
    try:
        app(prog_name="tldrbot")
    except SystemExit as ending:
        exit_status = int(ending.code or 0)
    except TldrbotError as error:
        typer.echo(f"tldrbot: {one_line(str(error))}", err=True)
        exit_status = error.exit_status
    if _has_stuck_thread():
        # Python would wait for its request to time out. The ledger already holds the intent.
        sys.stdout.flush()
        os._exit(exit_status)
    sys.exit(exit_status)


def _has_stuck_thread() -> bool:
    """Python joins a pool's threads at exit, even those that are marked as daemons."""
    awaited = [each for each in threading.enumerate() if each.name.startswith("ThreadPoolExecutor")]
    for thread in awaited:
        thread.join(_LAST_JOIN_SECONDS)
    return any(thread.is_alive() for thread in awaited)
