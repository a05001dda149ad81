"""`tldrbot trial`: what the bot would have said in a community."""

import glob
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tldrbot.cli.options import ConfigOption, DaysOption, JsonOption, load_settings
from tldrbot.cli.terminal import progress_bar, say, warn
from tldrbot.cli.trial_output import print_posts, print_totals, trial_as_json
from tldrbot.errors import SettingsError, TldrbotError

if TYPE_CHECKING:
    from tldrbot.bot.context import Services
    from tldrbot.bot.trial.results import Trial
    from tldrbot.forums.protocol import Forum
    from tldrbot.settings.operator import OperatorSettings


def trial(
    community: Annotated[
        str, typer.Argument(metavar="FORUM/NAME", help="The community. It need not have opted in.")
    ],
    days: DaysOption = 7,
    proposed: Annotated[
        Path | None,
        typer.Option(
            "--settings", metavar="FILE", help="Moderators' settings to try, in place of today's."
        ),
    ] = None,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a page to send to the moderators.")
    ] = None,
    compare: Annotated[
        bool,
        typer.Option(
            "--compare",
            help="Send each article to the language model too, and show both choices.",
        ),
    ] = False,
    as_json: JsonOption = False,
    config: ConfigOption = None,
) -> None:
    """Show what the bot would have said in a community. It posts nothing."""
    from tldrbot.bot.communities.files import read_layer
    from tldrbot.bot.trial.replay import run_trial

    settings = load_settings(config, logins=True)
    forum_name, name = _community_meant(community, settings)
    layer = read_layer(proposed) if proposed else None
    if compare and not settings.model.url:
        raise SettingsError("--compare needs a language model's server; set model.url")
    if html:
        _check_target(html)
    with _reading_only(settings, forum_name) as (services, forum), progress_bar() as progress:
        result = run_trial(
            services, forum, name, days=days, proposed=layer, progress=progress, compare=compare
        )
    if as_json:
        typer.echo(json.dumps(trial_as_json(result), indent=2))
    else:
        if not html:
            print_posts(result)
        print_totals(result)
    if result.gap:
        warn(f"The trial is incomplete: {result.gap}.")
    if html:
        _write_page(result, html)
        (warn if as_json else say)(f"Wrote {html}")


def _community_meant(typed: str, settings: "OperatorSettings") -> tuple[str, str]:
    from tldrbot.forums.registry import FORUMS, communities_meant

    meant = communities_meant(typed)
    for forum, name in meant:
        if forum in settings.logins:
            return forum, name
    forms = " or ".join(
        f"{name}/{kind.file_name.partition('.')[0]}" for name, kind in FORUMS.items()
    )
    if not meant:
        raise SettingsError(f"{typed!r} names no community; write {forms}")
    raise SettingsError(
        f"a trial of {'/'.join(meant[0])} needs a `{meant[0][0]}` login in the file that --config"
        f" names (`tldrbot init` writes one); communities are written {forms}"
    )


@contextmanager
def _reading_only(settings: "OperatorSettings", name: str) -> Iterator[tuple["Services", "Forum"]]:
    from tldrbot.bot.dry_run import DryRunForum
    from tldrbot.daemon.wiring import open_services, scratch_copy
    from tldrbot.forums.registry import FORUMS

    database = settings.database
    with (
        scratch_copy(database) as copy,
        open_services(
            settings.model_copy(update={"database": copy}), dry_run=True, original=settings
        ) as services,
    ):
        # A client keeps its login token beside the database. Where the bot has files already that
        # saves a login, and elsewhere the trial leaves none behind.
        home = database if any(database.parent.glob(f"{glob.escape(database.name)}*")) else copy
        client = FORUMS[name].connect(
            settings.logins[name],
            clock=services.clock,
            database=home,
            read_only=True,
            allow_networks=settings.fetch.allow_networks,
        )
        yield services, DryRunForum(client, services.clock)


def _check_target(page: Path) -> None:
    """Before the trial, which can take minutes."""
    try:
        if page.is_file() and page.suffix.lower() not in (".html", ".htm"):
            raise SettingsError(f"{page} exists and is not named .html; name another file")
        page.parent.mkdir(parents=True, exist_ok=True)
        is_new = not page.exists()
        page.open("a").close()
        if is_new:
            page.unlink()
    except OSError as error:
        raise SettingsError(f"cannot write {page}: {error.strerror}; name another file") from None


def _write_page(result: "Trial", page: Path) -> None:
    from tldrbot.web.trial_page import trial_page

    try:
        page.write_text(trial_page(result), "utf-8", errors="replace")
    except OSError as error:
        raise TldrbotError(f"cannot write {page}: {error.strerror}") from None
