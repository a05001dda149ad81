"""`tldrbot run`: the daemon."""

from typing import TYPE_CHECKING, Annotated

import typer

from tldrbot.cli.options import ConfigOption, load_settings

if TYPE_CHECKING:
    from tldrbot.store.entries import Entry

_EARLIER_COMMENTS = ("recovered", "removed-by-moderator")

OnceOption = Annotated[
    bool, typer.Option("--once", help="Do the work that is due now, then exit. No web page.")
]


def run(
    config: ConfigOption = None,
    once: OnceOption = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Print the comments in place of posting them.")
    ] = False,
) -> None:
    """Poll the communities and reply, until stopped."""
    settings = load_settings(config, logins=True)

    from tldrbot.daemon.running import run_daemon

    on_outcome = print_comment if dry_run else lambda _: None
    run_daemon(settings, once=once, dry_run=dry_run, on_outcome=on_outcome)


def print_comment(entry: "Entry") -> None:
    from tldrbot.bot.reporting.telemetry import label
    from tldrbot.text import one_line

    if entry.state == "replied" and entry.body and entry.reason not in _EARLIER_COMMENTS:
        lines = [f"--- {label(entry)} ---", *entry.body.splitlines(), ""]
        typer.echo("\n".join(map(one_line, lines)))
