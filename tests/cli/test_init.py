from pathlib import Path

import pytest
import typer
from typer.testing import CliRunner

from tldrbot.cli.init import init
from tldrbot.errors import SettingsError, TldrbotError
from tldrbot.forums.registry import FORUMS, LOGINS
from tldrbot.settings.community_files import CommunityFiles, community_files
from tldrbot.settings.operator import load_operator_settings

REPO_CONFIG = Path(__file__).parents[2] / "config"


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("TLDRBOT_CONFIG", raising=False)
    app = typer.Typer()
    app.command()(init)
    return lambda *arguments: CliRunner().invoke(app, arguments, catch_exceptions=False)


def test_the_starter_loads_and_opts_no_community_in(run):
    result = run()
    settings = load_operator_settings(Path("config/tldrbot.yaml"), {}, forums=LOGINS)
    assert (settings.reddit, settings.lemmy) == (None, None)
    for forum in ("reddit", "lemmy"):
        assert (settings.communities / forum).is_dir()
        assert community_files(settings.communities, FORUMS[forum]) == CommunityFiles()
    assert "tldrbot check --config config/tldrbot.yaml" in result.stdout


def test_the_repository_holds_the_same_starter(run):
    run()
    written = [path for path in Path("config").rglob("*") if path.is_file()]
    assert len(written) == 3
    for path in written:
        assert path.read_text() == (REPO_CONFIG / path.relative_to("config")).read_text()


@pytest.mark.parametrize(
    ("arguments", "written"),
    [
        (["a/b"], "a/b/tldrbot.yaml"),
        (["."], "tldrbot.yaml"),
        (["a/bot.yml"], "a/bot.yml"),
        (["--config", "a/bot.yaml"], "a/bot.yaml"),
    ],
)
def test_the_place_can_be_chosen(run, arguments, written):
    run(*arguments)
    assert load_operator_settings(Path(written), {}, forums=LOGINS).communities.is_dir()


def test_the_variable_that_other_commands_read_chooses_the_place(run, monkeypatch):
    monkeypatch.setenv("TLDRBOT_CONFIG", "etc/bot.yaml")
    run()
    assert Path("etc/bot.yaml").is_file()


def test_nothing_is_overwritten(run):
    run()
    Path("config/tldrbot.yaml").write_text("poll_seconds: 5")
    assert "Wrote" not in run().stdout
    assert Path("config/tldrbot.yaml").read_text() == "poll_seconds: 5"


def test_a_place_that_cannot_be_written_is_named(run):
    Path("taken").touch()
    with pytest.raises(TldrbotError, match="cannot write taken/"):
        run("taken")


@pytest.mark.parametrize("arguments", [["a", "--config", "b.yaml"], ["--config", "."]])
def test_an_unclear_place_is_refused(run, arguments):
    with pytest.raises(SettingsError):
        run(*arguments)
    assert not list(Path().iterdir())
