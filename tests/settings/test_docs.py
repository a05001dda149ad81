"""The manual, the schema and the starter files say what the models do."""

import json
import re
from pathlib import Path

import pytest

from tldrbot.errors import SettingsError
from tldrbot.forums.registry import LOGINS
from tldrbot.settings.community import CommunitySettings
from tldrbot.settings.operator import load_operator_settings, with_logins
from tldrbot.settings.overrides import parse_overrides

ROOT = Path(__file__).parents[2]
MODERATORS = (ROOT / "docs/moderators.md").read_text(encoding="utf-8")
OPERATORS = (ROOT / "docs/settings.md").read_text(encoding="utf-8")
DEFAULTS = CommunitySettings().model_dump(mode="json")


def table(page):
    """Each key's default and meaning."""
    rows = re.findall(r"^\| `([\w.]+)` \| (?:`(.*?)` )?\| (.*) \|$", page, re.MULTILINE)
    return {key: (default, meaning) for key, default, meaning in rows}


def examples(page):
    return re.findall(r"```(?:yaml|tldrbot)\n(.*?)```", page, re.DOTALL)


def uncommented(path):
    return re.sub(r"(?m)^( *)# (?=\w+: )", r"\1", path.read_text(encoding="utf-8"))


@pytest.fixture
def load(tmp_path):
    def load(text, **environ):
        (tmp_path / "tldrbot.yaml").write_text(text, encoding="utf-8")
        return load_operator_settings(tmp_path / "tldrbot.yaml", environ, forums=LOGINS)

    return load


def test_the_moderators_table_has_every_key_with_its_default():
    page = "\n".join(f"{key}: {default}" for key, (default, _) in table(MODERATORS).items())
    assert parse_overrides(page) == DEFAULTS


@pytest.mark.parametrize("key", [key for key, value in DEFAULTS.items() if type(value) is int])
def test_the_moderators_table_has_the_true_bounds(key):
    bounds = re.search(r"[Ff]rom (-?\d+) to (\d+)", table(MODERATORS)[key][1])
    low, high = map(int, bounds.groups())
    for number in low, high:
        assert parse_overrides(f"{key}: {number}") == {key: number}
    for number in low - 1, high + 1:
        with pytest.raises(SettingsError):
            parse_overrides(f"{key}: {number}")


def test_the_operators_tables_have_every_key_with_its_default(load):
    rows = table(OPERATORS)
    keys = {key for key in with_logins(LOGINS).dotted_keys() if not key.startswith("defaults.")}
    assert set(rows) == keys
    sections = {}
    for dotted, (default, _) in rows.items():
        section, _, key = dotted.rpartition(".")
        sections.setdefault(section, []).append(f"{key}: {default}")
    top = sections.pop("")
    nested = ["\n  ".join([f"{name}:", *lines]) for name, lines in sections.items()]
    assert load("\n".join(top + nested)).model_dump() == load("").model_dump()


@pytest.mark.parametrize("example", examples(MODERATORS))
def test_the_recipes_set_what_they_show(example):
    assert set(parse_overrides(example)) == set(re.findall(r"(?m)^\w+", example))


@pytest.mark.parametrize("example", examples(OPERATORS))
def test_the_operators_examples_load(load, example):
    secrets = {"TLDRBOT_LEMMY__PASSWORD": "p"} if "lemmy" in example else {}
    assert load(example, **secrets).model_dump() != load("").model_dump()


def test_the_starter_files_show_the_defaults(load):
    starter = uncommented(ROOT / "config/tldrbot.yaml")
    assert load(starter).model_dump() == load("").model_dump()
    shown = {}
    for example in (ROOT / "config/communities").glob("*/*.example"):
        shown |= parse_overrides(uncommented(example))
    assert shown == DEFAULTS


def test_the_schema_is_the_models():
    schema = json.loads((ROOT / "docs/community.schema.json").read_text(encoding="utf-8"))
    assert schema == CommunitySettings.model_json_schema(), (
        "write CommunitySettings.model_json_schema() to docs/community.schema.json"
    )
