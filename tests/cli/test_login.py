import io
import socket
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from queue import Queue
from urllib.parse import parse_qs, urlsplit

import pytest
import typer
import urllib3

from tldrbot.cli.login import VARIABLE, login
from tldrbot.errors import SettingsError, TldrbotError
from tldrbot.forums.reddit.client import RedditForum
from tldrbot.sandbox.reddit.oauth import REFRESH_TOKEN
from tldrbot.sandbox.reddit.server import RedditSandbox
from tldrbot.sandbox.world import World

SAVED = f"{VARIABLE}={REFRESH_TOKEN}\n"
ENV_FILE = Path("tldrbot.env")


class Terminal:
    """What the command prints, and an operator who consents and pastes the answer."""

    def __init__(self):
        self.text = ""
        self.urls = Queue()
        self.edit = lambda address: address

    def echo(self, text):
        self.text += f"{text}\n"
        for line in text.splitlines():
            if line.startswith("http"):
                self.urls.put(line)

    def consent(self):
        self.url = self.urls.get(timeout=10)
        return urllib3.request("GET", self.url, redirect=False).headers["location"]

    def __iter__(self):
        yield self.edit(self.consent())


@pytest.fixture
def sandbox(clock, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with RedditSandbox(World(clock)) as sandbox:
        for key in ("client_id", "client_secret", "oauth_url", "reddit_url"):
            monkeypatch.setenv(f"TLDRBOT_REDDIT__{key.upper()}", sandbox.settings[key])
        yield sandbox


@pytest.fixture
def terminal(sandbox, monkeypatch):
    terminal = Terminal()
    monkeypatch.setattr(typer, "echo", terminal.echo)
    monkeypatch.setattr("sys.stdin", terminal)
    return terminal


def test_a_pasted_address_gives_a_private_token_that_works(terminal, sandbox, clock):
    terminal.edit = lambda address: f'  "{address}#_"\r\n'
    login(paste=True)
    assert ENV_FILE.read_text() == SAVED
    assert ENV_FILE.stat().st_mode & 0o777 == 0o600
    assert list(Path().iterdir()) == [ENV_FILE]
    assert "u/tldrbot" in terminal.text
    assert REFRESH_TOKEN not in terminal.text
    assert sandbox.settings["client_secret"] not in terminal.text
    assert parse_qs(urlsplit(terminal.url).query)["duration"] == ["permanent"]
    settings = sandbox.settings | {"password": None, "refresh_token": REFRESH_TOKEN}
    assert {f.level for f in RedditForum(clock=clock, **settings).check_account()} == {"ok"}


def test_the_redirect_is_caught_and_stray_visits_are_not(terminal):
    with socket.create_server(("127.0.0.1", 0)) as free:
        uri = f"http://127.0.0.1:{free.getsockname()[1]}"

    def browse():
        answer = terminal.consent()
        visits = [f"{uri}/favicon.ico", f"{uri}/?state=other&code=1", answer]
        return [urllib3.request("GET", address).status for address in visits]

    with ThreadPoolExecutor() as browser:
        statuses = browser.submit(browse)
        login(redirect_uri=uri)
    assert statuses.result() == [400, 400, 200]
    assert ENV_FILE.read_text() == SAVED


def test_a_taken_port_falls_back_to_pasting(terminal):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        login(redirect_uri=f"http://127.0.0.1:{taken.getsockname()[1]}")
    assert ENV_FILE.read_text() == SAVED


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("state=", "state=é", "not Reddit's answer"),
        ("code=", "other=", "not Reddit's answer"),
        ("code=", "error=access_denied&code=", "no consent"),
        ("code=", "code=used", "works only once"),
    ],
)
def test_a_wrong_answer_saves_nothing(terminal, old, new, message):
    terminal.edit = lambda address: address.replace(old, new)
    with pytest.raises(TldrbotError, match=message):
        login(paste=True)
    assert not list(Path().iterdir())


def test_closed_input_ends_the_command(terminal, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO())
    with pytest.raises(TldrbotError, match="paste the whole address"):
        login(paste=True)


def test_consent_from_another_account_is_not_saved(terminal, monkeypatch):
    monkeypatch.setenv("TLDRBOT_REDDIT__USERNAME", "other_bot")
    with pytest.raises(TldrbotError, match="logged in as u/tldrbot, not u/other_bot"):
        login(paste=True)
    assert not ENV_FILE.exists()


def test_the_file_beside_the_settings_keeps_its_other_lines(terminal):
    Path("config").mkdir()
    Path("config/tldrbot.yaml").touch()
    saved = "config" / ENV_FILE
    saved.write_bytes(f"\ufeffexport {VARIABLE} = old\r\n# Mine\r\nOTHER=1".encode())
    login(paste=True)
    assert saved.read_text() == f"# Mine\nOTHER=1\n{SAVED}"
    assert saved.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("place", ["absent/tldrbot.env", "."])
def test_an_unwritable_file_is_named_before_the_browser_is_needed(terminal, place):
    with pytest.raises(SettingsError, match="--env-file"):
        login(env_file=Path(place), paste=True)
    assert not terminal.text


def test_a_missing_client_secret_is_named(terminal, monkeypatch):
    monkeypatch.delenv("TLDRBOT_REDDIT__CLIENT_SECRET")
    with pytest.raises(SettingsError, match="TLDRBOT_REDDIT__CLIENT_SECRET"):
        login(paste=True)
