import pytest

from tldrbot.errors import SettingsError
from tldrbot.forums.registry import FORUMS
from tldrbot.settings.community_files import community_files
from tldrbot.settings.files import read_settings_file


def listing(folder, forum, *names):
    (folder / forum).mkdir()
    for name in names:
        (folder / forum / name).touch()
    return community_files(folder, FORUMS[forum])


def test_names_are_lower_case_and_stray_files_are_ignored(tmp_path):
    strays = [".news.yaml", "news.yaml~", "#news.yaml#", "news.yaml.bak", "README.md"]
    found = listing(tmp_path, "reddit", "WorldNews.YML", "news.yaml", *strays)
    assert {name: path.name for name, path in found.files.items()} == {
        "worldnews": "WorldNews.YML",
        "news": "news.yaml",
    }
    assert found.problems == []


def test_a_bad_name_or_a_clash_does_not_stop_the_others(tmp_path):
    names = ["News@Lemmy.example.yaml", "nohost.yaml", "a@b.example.yaml", "A@b.example.yml"]
    found = listing(tmp_path, "lemmy", *names)
    assert list(found.files) == ["news@lemmy.example"]
    clash, bad_name = found.problems
    assert "same community" in clash
    assert "nohost.yaml" in bad_name
    assert "NAME@HOST.yaml" in bad_name


def test_a_missing_folder_is_empty_but_an_unreadable_one_is_an_error(tmp_path):
    assert community_files(tmp_path, FORUMS["reddit"]).files == {}
    (tmp_path / "reddit").touch()
    with pytest.raises(SettingsError, match="cannot be read"):
        community_files(tmp_path, FORUMS["reddit"])


@pytest.mark.parametrize(
    ("content", "cause"),
    [("nsfw: no".encode("utf-16"), "save it as UTF-8"), (b"#" * 100_001, "100,000 characters")],
    ids=["utf-16", "oversized"],
)
def test_an_unusable_file_is_refused(tmp_path, content, cause):
    (tmp_path / "news.yaml").write_bytes(content)
    with pytest.raises(SettingsError, match=f"news.yaml: .*{cause}"):
        read_settings_file(tmp_path / "news.yaml")


def test_a_file_that_vanished_is_an_error(tmp_path):
    with pytest.raises(SettingsError, match="cannot be read"):
        read_settings_file(tmp_path / "news.yaml")
