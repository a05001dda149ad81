"""`tldrbot check`, the exam, and the model's settings."""

import pytest

from tldrbot.drafting.choosers.model.exam import exam_articles
from tldrbot.errors import SettingsError
from tldrbot.forums.registry import LOGINS
from tldrbot.sandbox.server import json_response
from tldrbot.settings.operator import load_operator_settings
from tldrbot.store.model_usage import model_usage

LABELS = {text: label for each in exam_articles() for text, label in each.labels.items()}


def by_the_labels(chat):
    labelled = [(LABELS[text], number) for number, text in chat.sentences.items()]
    point, good = ([n for label, n in labelled if label == wanted] for wanted in "PG")
    return [*point[:1], *good[:1]]


def test_a_model_that_picks_well_passes_and_is_asked_each_time(stage, stand_in, database):
    stand_in.usual = by_the_labels
    first, second = stage.run("check", "--model"), stage.run("check", "--model")
    assert "The model got 8 of 8 right" in first.stdout
    assert "Use this model" in second.stdout
    assert model_usage(database).requests == len(stand_in.chats) >= 16
    assert any("(…)" in chat.texts[0] for chat in stand_in.chats)


def test_a_model_that_takes_the_opening_fails(stage):
    assert "Do not use this model" in stage.run("check", "--model").stdout
    assert not stage.database.exists()


def test_check_tries_the_connection_unless_offline(stage, stand_in):
    assert (stage.run("check", "--offline").returncode, stand_in.chats) == (0, [])
    stage.opt_in(stage.forum(), "news")
    assert f"the model at {stand_in.base} answers" in stage.run("check").stdout
    stand_in.usual = json_response({"error": "sk-very-secret is wrong"}, 401)
    done = stage.run("check")
    assert (done.returncode, "check model.key" in done.stdout) == (1, True)
    assert "secret" not in done.stdout + done.stderr


def test_the_method_without_a_server_is_an_error(stage):
    del stage.settings["model"]
    stage.opt_in(stage.forum(), "news", "method: model")
    done = stage.run("check", "--offline")
    assert (done.returncode, "news.yaml: `method: model` needs" in done.stdout) == (2, True)


def load(**keys):
    environ = {f"TLDRBOT_MODEL__{key.upper()}": value for key, value in keys.items()}
    return load_operator_settings(None, environ, forums=LOGINS).model


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        (" localhost:11434/v1/ ", "http://localhost:11434/v1"),
        ("Models.example.com/v1/chat/completions", "https://models.example.com/v1"),
        ("http://gpu-box:8000/v1", "http://gpu-box:8000/v1"),
    ],
)
def test_an_address_is_understood_as_typed(typed, url):
    assert load(url=typed).url == url


@pytest.mark.parametrize(
    "keys",
    [
        {"url": "http://gpu-box:8000/v1", "key": "secret"},
        {"url": "https://me:secret@example.com/v1"},
        {"url": "https://example.com/v1?key=secret"},
        {"url": "https://example.com/v1", "key": "secret\nHost: other"},
    ],
)
def test_a_key_that_would_leak_is_refused_and_not_shown(keys):
    with pytest.raises(SettingsError) as caught:
        load(**keys)
    assert "secret" not in str(caught.value)
