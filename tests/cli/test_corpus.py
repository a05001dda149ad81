import json
import math

import pytest
from typer.testing import CliRunner

from tldrbot.cli.corpus import app
from tldrbot.errors import SettingsError, TldrbotError

RECORDS = [
    {"text": "The boycott grew, and boycotts spread. Boycott!", "lang": "en"},
    {"text": "The weather was somewhat mild.", "lang": "en", "date": "1987-02-26"},
    {"text": "The ferry was somewhat late.", "lang": "en", "url": "https://a.example/ferry"},
    {"text": "The ferry was very late.", "lang": "en", "url": "https://a.example/ferry?fbclid=1"},
    {"text": "The moth was found.", "lang": "en"},
    {"text": "Der Boykott wuchs.", "lang": "de"},
    {"title": "[bold]No text"},
]


@pytest.fixture
def run(tmp_path):
    (config := tmp_path / "tldrbot.yaml").write_text("database: bot.db\n")
    return lambda *words: CliRunner().invoke(
        app, [*map(str, words), "--config", str(config)], catch_exceptions=False
    )


@pytest.fixture
def archive(tmp_path):
    (file := tmp_path / "archive.jsonl").write_text("\n".join(map(json.dumps, RECORDS)))
    return file


def test_import_counts_each_outcome_and_a_second_one_adds_nothing(run, archive):
    result = run("import", archive)
    assert (result.exit_code, result.stdout) == (0, "5 added, 1 repeated, 1 unreadable\n")
    assert f"{archive}:7: " in result.stderr
    assert "7/7" in result.stderr
    assert run("import", archive).stdout == "0 added, 6 repeated, 1 unreadable\n"


def test_import_fails_when_nothing_can_be_read(run, tmp_path):
    (empty := tmp_path / "empty").mkdir()
    with pytest.raises(TldrbotError, match="no document could be read"):
        run("import", empty)
    with pytest.raises(TldrbotError, match="check the path"):
        run("import", tmp_path / "nowhere")


def test_stats_show_each_language(run, archive):
    run("import", archive)
    sizes = json.loads(run("stats", "--json").stdout)
    assert [(code, size["documents"]) for code, size in sizes.items()] == [("en", 4), ("de", 1)]
    german = ["de", "1", "3", sizes["de"]["oldest"], sizes["de"]["newest"]]
    assert run("stats").stdout.splitlines()[2].split() == german


def test_looking_at_an_empty_corpus_creates_no_database(run, tmp_path):
    assert "corpus import" in run("stats").stdout
    assert json.loads(run("stats", "--json").stdout) == {}
    assert json.loads(run("term", "moth", "--json").stdout)["documents"] == 0
    assert not (tmp_path / "bot.db").exists()


def test_term_shows_the_statistics_of_the_words_stem(run, archive):
    run("import", archive)
    predicted = -math.log2(1 - math.exp(-3 / 4))
    assert json.loads(run("term", "Boycotts", "--json").stdout) == pytest.approx(
        {"word": "Boycotts", "term": "boycott", "language": "en", "documents": 4, "df": 1, "f": 3}
        | {"idf": 2, "predicted_idf": predicted, "residual_idf": 2 - predicted}
        | {"alpha": 3 / 8, "beta": 2}
    )
    assert ["IDF", "2.000"] in [
        line.split()[:2] for line in run("term", "boycott").stdout.split("\n")
    ]
    assert json.loads(run("term", "Boykott", "--language", "DE", "--json").stdout)["df"] == 1


def test_undefined_statistics_are_null(run, archive):
    run("import", archive)
    never_repeated = json.loads(run("term", "somewhat", "--json").stdout)
    unseen = json.loads(run("term", "zebra", "--json").stdout)
    assert (never_repeated["alpha"], never_repeated["beta"]) == (None, 0)
    assert (unseen["df"], unseen["idf"]) == (0, None)


@pytest.mark.parametrize("words", [["two words"], ["..."], ["moth", "--language", "English"]])
def test_term_refuses_wrong_arguments(run, words):
    with pytest.raises(SettingsError):
        run("term", *words)
