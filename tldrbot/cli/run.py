"""`tldrbot run`: the daemon."""

from typing import TYPE_CHECKING, Annotated

import typer

from tldrbot.cli.options import ConfigOption, load_settings
from tldrbot.cli.terminal import print_comment

if TYPE_CHECKING:
    from tldrbot.store.entries import Entry

_WRITTEN = ("replied", "review", "corrected")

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

    on_outcome = print_written if dry_run else lambda _: None
    run_daemon(settings, once=once, dry_run=dry_run, on_outcome=on_outcome)


def print_written(entry: "Entry") -> None:
    """The comment, draft or correction that an outcome brought, if any."""
    from tldrbot.bot.reporting.telemetry import label

    is_earlier = entry.reason == "recovered" or entry.is_removed
    if entry.state in _WRITTEN and entry.body and not is_earlier:
        held = ", held for review" if entry.state == "review" else ""
        print_comment(f"{label(entry)}{held}", entry.body)
