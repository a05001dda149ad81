"""`tldrbot login`: obtain a refresh token for Reddit."""

import os
import re
import shlex
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tldrbot.cli.options import DEFAULT_CONFIG, ConfigOption
from tldrbot.clock import SystemClock
from tldrbot.errors import SettingsError, TldrbotError
from tldrbot.text import one_line

if TYPE_CHECKING:
    from tldrbot.forums.reddit.consent import Consent
    from tldrbot.forums.reddit.kind import RedditApp

VARIABLE = "TLDRBOT_REDDIT__REFRESH_TOKEN"
ENV_FILE_NAME = "tldrbot.env"
OPEN_THIS = """Log in to Reddit as the bot, then open this address and choose "Allow":

{url}

The app's redirect URI at Reddit must be exactly {redirect_uri} (see --redirect-uri)."""
PASTE_THIS = "The browser may then show an error page. Paste that page's whole address here:"
WAITING = "Waiting for the browser. If it is on another machine, start again with --paste."
NEXT_STEPS = """Saved a refresh token for u/{account} in {path}, which only you can read. To use it:
  in a shell:   set -a; . {quoted}; set +a
  with systemd: EnvironmentFile={path}
  with Docker:  --env-file {quoted}
Then run `tldrbot check`."""

_ASSIGNMENT = re.compile(rf"\s*(?:export\s+)?{VARIABLE}\s*=", re.IGNORECASE)


def login(
    config: ConfigOption = None,
    env_file: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help=f"Where to save the token. Default: {ENV_FILE_NAME}, beside the settings.",
        ),
    ] = None,
    redirect_uri: Annotated[
        str, typer.Option(metavar="URL", help="The redirect URI of your app at Reddit.")
    ] = "http://localhost:8080",
    paste: Annotated[
        bool, typer.Option("--paste", help="Paste the answer from a browser on another machine.")
    ] = False,
) -> None:
    """Obtain a Reddit refresh token, which also works with two-factor login."""
    from tldrbot.forums.reddit.consent import Consent
    from tldrbot.forums.reddit.tokens import Credentials

    if config is None and DEFAULT_CONFIG.exists():
        config = DEFAULT_CONFIG
    app = load_reddit_app(config)
    path = (env_file or (config.parent if config else Path()) / ENV_FILE_NAME).resolve()
    with _writing(path):
        # Find out now, before the operator has gone to the trouble of consenting.
        _other_lines(path)
        tempfile.TemporaryFile(dir=path.parent).close()
    credentials = Credentials(
        client_id=app.client_id,
        client_secret=app.client_secret.get_secret_value(),
        username=app.username,
        redirect_uri=redirect_uri,
        oauth_url=app.oauth_url,
        reddit_url=app.reddit_url,
    )
    consent = Consent(credentials, clock=SystemClock())
    authorization = consent.redeem(_answer_to(consent, redirect_uri, paste=paste))
    account = one_line(authorization.account)
    if app.username and app.username.lower() != account.lower():
        raise TldrbotError(
            f"the browser is logged in as u/{account}, not u/{one_line(app.username)}, so nothing "
            "was saved; switch accounts there and run `tldrbot login` again"
        )
    with _writing(path):
        _save(path, authorization.refresh_token)
    typer.echo(NEXT_STEPS.format(account=account, path=path, quoted=shlex.quote(str(path))))


def _answer_to(consent: "Consent", redirect_uri: str, *, paste: bool) -> str:
    from tldrbot.forums.reddit.redirect import listener_for

    listener = None if paste else listener_for(redirect_uri, consent.is_answered_by)
    typer.echo(OPEN_THIS.format(url=consent.url, redirect_uri=redirect_uri))
    if listener is None:
        typer.echo(PASTE_THIS)
        return next((line for line in sys.stdin if line.strip()), "")
    with listener:
        typer.echo(WAITING)
        return listener.wait()


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, UnicodeError) as error:
        cause = error.strerror if isinstance(error, OSError) else "it is not UTF-8 text"
        message = f"cannot write {path} ({cause}); name another file with --env-file"
        raise SettingsError(one_line(message)) from None


def _other_lines(path: Path) -> list[str]:
    lines = path.read_text(encoding="utf-8-sig").splitlines() if path.exists() else []
    return [line for line in lines if not _ASSIGNMENT.match(line)]


def _save(path: Path, token: str) -> None:
    """Write the token, replacing the file atomically because it may hold other secrets."""
    text = "\n".join([*_other_lines(path), f"{VARIABLE}={token}\n"])
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder, path.name)
        draft.touch(mode=0o600)
        with draft.open("w", encoding="utf-8") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)


def load_reddit_app(path: Path | None, environ: Mapping[str, str] = os.environ) -> "RedditApp":
    """Reddit's section, which needs no password or refresh token yet."""
    from tldrbot.forums.reddit.kind import RedditApp
    from tldrbot.forums.registry import LOGINS
    from tldrbot.settings.operator import load_login

    if app := load_login(path, "reddit", RedditApp, environ, forums=LOGINS):
        return app
    raise SettingsError(
        "no Reddit application is set up; "
        "set TLDRBOT_REDDIT__CLIENT_ID and TLDRBOT_REDDIT__CLIENT_SECRET"
    )
