import gzip
import json
from importlib.resources import files

import pytest
import typer
from typer.testing import CliRunner

import tldrbot
from tests.bot.rig import open_rig
from tests.summarizer.passages import STORY, TEXT
from tldrbot.cli.sources import MAX_INPUT_BYTES
from tldrbot.cli.summarize import summarize
from tldrbot.clock import SystemClock
from tldrbot.errors import TldrbotError
from tldrbot.sandbox.server import LoopbackServer, Response
from tldrbot.store.corpus import StoredCorpus
from tldrbot.store.database import Database
from tldrbot.summarizer.corpus import Window

SAMPLES = files("tldrbot.sandbox") / "samples"
PAGE = min(SAMPLES.iterdir(), key=lambda file: file.name).read_bytes()
BACKGROUND = [f"Lighthouse gale bolts crowns harbour {number}" for number in range(9)]


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    app = typer.Typer()
    app.command()(summarize)
    return lambda *words, stdin=None: CliRunner().invoke(app, list(map(str, words)), input=stdin)


def test_plain_text_from_a_file_or_standard_input(run, tmp_path):
    (file := tmp_path / "story.txt").write_text(TEXT, encoding="utf-8-sig", newline="\r\n")
    summary = tldrbot.summarize(TEXT)
    expected = "\n\n".join([*summary.sentences, f"Keywords: {', '.join(summary.keywords)}\n"])
    assert run(file).stdout == run("-", stdin=TEXT).stdout == expected


def test_a_fact_check_is_quoted_only_by_the_bare_methods_and_with_a_warning(run):
    marked = PAGE.replace(b"<title>", b"<title>Fact check: ")
    assert json.loads(run("-", "--json", stdin=marked).stdout)["reason"] == "fact-check"
    assert "may lack its verdict" in run("-", "--method", "tfidf", stdin=marked).stderr
    assert not run("-", "--method", "tfidf", stdin=PAGE).stderr


def test_the_title_of_a_plain_text_can_show_that_it_is_a_fact_check(run):
    title = "Fact check: did the council vote for a barrier?"
    assert json.loads(run("-", "--json", "--title", title, stdin=TEXT).stdout)["skipped"]
    with pytest.raises(tldrbot.Skip, match="fact-check"):
        tldrbot.summarize(TEXT, title=title)


def test_a_page_from_a_file_standard_input_or_a_link(run, tmp_path, monkeypatch):
    (file := tmp_path / "saved").write_bytes(PAGE)
    article = tldrbot.extract(PAGE)
    summary = tldrbot.summarize(article, method="ridf", sentences=2)
    monkeypatch.setenv("TLDRBOT_FETCH__ALLOW_NETWORKS", '["127.0.0.1/32"]')
    monkeypatch.setenv("TLDRBOT_FETCH__PER_HOST_DELAY_SECONDS", "0")
    with LoopbackServer(lambda _: Response(200, PAGE, {"Content-Type": "text/html"})) as site:
        for source in (file, "-", f"{site.url}/news/a-long-story"):
            result = run(source, "--json", "--method", "RIDF", "--sentences", 2, stdin=PAGE)
            assert json.loads(result.stdout) == {
                "title": article.title,
                "language": "en",
                "method": "ridf",
                "chosen_by": "ridf",
                "sentences": summary.sentences,
                "keywords": summary.keywords,
                "confidence": None,
            }


def test_many_sources_keep_their_order_and_a_bad_one_costs_its_own_line(run, tmp_path, monkeypatch):
    (folder := tmp_path / "saved" / "b").mkdir(parents=True)
    (folder / "page.HTML.gz").write_bytes(gzip.compress(PAGE))
    (folder.parent / "a.txt.gz").write_bytes(gzip.compress(PAGE)[:50])
    (folder.parent / "c.txt").write_text("TOWER DOWN.")
    (folder.parent / "d.gz").write_bytes(gzip.compress(b"x" * 2 * MAX_INPUT_BYTES))
    (folder.parent / ".hidden").touch()
    monkeypatch.setenv("TLDRBOT_FETCH__ALLOW_NETWORKS", '["127.0.0.1/32"]')
    with LoopbackServer(lambda _: Response(404, b"")) as site:
        result = run(f"{site.url}/gone", "saved", "-", "--json", stdin=TEXT)
        alone = run(f"{site.url}/gone", "--json")
    lines = [json.loads(line) for line in result.stdout.splitlines()]
    assert [(line.pop("source"), line.get("reason")) for line in lines] == [
        (f"{site.url}/gone", "dead-link"),
        ("saved/a.txt.gz", "unreadable-file"),
        ("saved/b/page.HTML.gz", None),
        ("saved/c.txt", "no-usable-sentence"),
        ("saved/d.gz", "too-large"),
        ("-", None),
    ]
    assert lines[0] == json.loads(alone.stdout)
    assert lines[2] == json.loads(run("-", "--json", stdin=PAGE).stdout)
    assert str(result.exception).startswith("2 summarized, 2 skipped, 2 failed")


def test_the_language_and_the_length_can_be_set(run):
    options = ("--json", "--language", "DE-at", "--max-characters", 300, "--method", "tfidf")
    result = json.loads(run("-", *options, stdin=PAGE).stdout)
    assert result["language"] == "de"
    assert 0 < sum(map(len, result["sentences"])) <= 300
    assert "--language must be" in str(run("-", "--language", "German", stdin=TEXT).exception)


def test_a_community_gets_the_bots_own_comment_or_its_silence(run, clock, tmp_path):
    with open_rig("lemmy-0.19", clock, tmp_path) as rig:
        rig.opt_in("news", "sentences: 2\nheader: '{title}'")
        rig.world.edit_settings(rig.news, "spoiler: yes")
        rig.run()
        options = ("--community", f"lemmy/{rig.news}", "--config", "tldrbot.yaml")
        printed = run("-", *options, stdin=PAGE).stdout
        assert run("-", *options, stdin=TEXT).exception.reason == "too-short"
        rig.post()
        rig.run()
        assert printed == f"{rig.comments()[0].body}\n"
    assert "has opted in" in str(run("-", "--community", "nwes", stdin=PAGE).exception)


def test_a_skip_is_json_too(run):
    result = run("-", "--json", stdin="TOWER DOWN.")
    assert json.loads(result.stdout)["reason"] == "no-usable-sentence"
    assert result.exception.exit_status == 3


def test_explain_shows_every_sentence_as_plain_text(run):
    text = f"{TEXT}\n\nWho [bold]pays[/bold] \x1bcfor it?"
    shown = " ".join(run("-", "--explain", stdin=text).stdout.split())
    assert all(sentence in shown for sentence in STORY)
    assert "Who [bold]pays[/bold] cfor it?" in shown
    assert (shown.count("taken: "), shown.count("barred: question")) == (3, 1)
    rows = json.loads(run("-", "--explain", "--json", stdin=text).stdout)["explanation"]
    assert (len(rows), sum(row["chosen"] for row in rows)) == (8, 3)


def test_a_folder_json_lines_and_a_database_are_the_same_corpus(run, tmp_path):
    (folder := tmp_path / "folder").mkdir()
    (lines := tmp_path / "set.jsonl").write_text(
        "\n".join(json.dumps({"text": text}) for text in BACKGROUND)
    )
    with Database(database := tmp_path / "bot.db") as opened:
        stored = StoredCorpus(opened, window=Window(30, 1000), clock=SystemClock())
        for number, text in enumerate(BACKGROUND):
            (folder / f"{number}.txt").write_text(text)
            stored.add(tldrbot.Article(title="", language="en", paragraphs=[text]))
    before = database.read_bytes()
    command = ("-", "--method", "tfidf", "--sentences", 1)
    outputs = {run(*command, "--corpus", p, stdin=TEXT).stdout for p in (folder, lines, database)}
    assert len(outputs) == 1
    assert outputs.isdisjoint({"", run(*command, stdin=TEXT).stdout})
    assert database.read_bytes() == before


@pytest.mark.parametrize(
    ("words", "stdin", "message"),
    [
        (["news.example/story"], None, "link that starts with https://"),
        (["."], None, "cannot read ."),
        (["-"], "Brücke".encode("latin-1"), "save it as UTF-8"),
        (["-"], b"x" * (MAX_INPUT_BYTES + 1), "too-large"),
        (["-", "--corpus", "nowhere"], TEXT, "cannot read nowhere"),
        (["-", "--corpus", "."], TEXT, "no document could be read"),
    ],
    ids=["no scheme", "folder", "encoding", "size", "no corpus", "empty corpus"],
)
def test_bad_input_names_its_cause(run, words, stdin, message):
    error = run(*words, stdin=stdin).exception
    assert isinstance(error, TldrbotError)
    assert message in str(error)
