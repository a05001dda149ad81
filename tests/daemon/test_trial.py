import json
import signal
import threading

import pytest
from lxml import html

from tests.daemon.stage import PATIENCE, ended
from tldrbot.sandbox.model import ModelStandIn
from tldrbot.sandbox.server import LoopbackServer, Response
from tldrbot.store.database import Database
from tldrbot.store.model_usage import model_usage

HOUR, DAY = 3600, 86400
WRITES = {"reply", "edit", "pin", "delete", "message"}


@pytest.mark.parametrize(("forum", "name"), [("reddit", "news"), ("lemmy", "news@lemmy.example")])
def test_the_command_needs_only_a_login_and_leaves_only_its_page(stage, forum, name):
    world = stage.forum(forum)
    world.add_community(name)
    title = "<script>alert(1)</script> \x1b[2J"
    stage.post_sample(world, name, age=DAY, title=title)
    world.add_post(name, f"{stage.site.url}/gone", title=title, age=HOUR)
    done = stage.run("trial", f"{forum}/{name}", "--json", "--html", "trial.html")
    result = json.loads(done.stdout)
    assert [post["outcome"] for post in result["posts"]] == ["failed", "replied"]
    assert (result["complete"], result["reasons"]) == (True, {"dead-link": 1})
    assert {path.name for path in stage.folder.iterdir()} == {"tldrbot.yaml", "trial.html"}
    assert WRITES.isdisjoint(operation for _, operation in world.requests)
    page = html.parse(stage.folder / "trial.html")
    assert not page.xpath("//script | //link | //*[@src]")
    assert page.xpath("//h3/a/@href") == [result["posts"][1]["permalink"]]
    quotes = [quote.text_content().strip() for quote in page.xpath("//blockquote")]
    assert quotes == result["posts"][1]["sentences"]


def test_wrong_arguments_are_refused_before_any_request(stage, world):
    (stage.folder / "bad.yaml").write_text("sentenses: 2")
    wrong = {
        ("lemmy/news@lemmy.example",): "needs a `lemmy` login",
        ("lemmy/news",): "lemmy/NAME@HOST",
        ("news", "--settings", "bad.yaml"): "bad.yaml: line 1",
        ("news", "--html", "tldrbot.yaml"): "name another file",
        ("news", "--compare"): "set model.url",
        ("news", "--days", "nan"): "above 0",
    }
    for arguments, message in wrong.items():
        done = stage.run("trial", *arguments)
        assert (done.returncode, message in done.stderr) == (2, True)
    assert not world.requests


def test_a_comparison_asks_the_model_and_stores_only_what_that_cost(stage, world):
    stage.opt_in(world, "news")
    stage.post_sample(world, "news")
    Database(stage.database).close()
    before = stage.database.read_bytes()
    with ModelStandIn() as model:
        stage.settings["model"] = {"url": model.base, "name": "stand-in"}
        assert stage.run("trial", "news").returncode == 0
        assert (model.chats, stage.database.read_bytes()) == ([], before)
        (post,) = json.loads(stage.run("trial", "news", "--json", "--compare").stdout)["posts"]
    assert (post["chosen_by"], post["other"]["chosen_by"]) == ("ranked", "model")
    with Database(stage.database, read_only=True) as database:
        assert model_usage(database).requests == len(model.chats)
        for table in ("entries", "stories", "corpus_buckets"):
            assert not database.query(f"SELECT * FROM {table}")


def test_a_stopped_trial_leaves_no_copy_of_the_database(stage, world, monkeypatch):
    scratch = stage.folder / "scratch"
    scratch.mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))
    asked, released = threading.Event(), threading.Event()

    def hang(_request):
        asked.set()
        released.wait(PATIENCE)
        return Response(404, b"")

    stage.opt_in(world, "news")
    Database(stage.database).close()
    with LoopbackServer(hang) as site:
        world.add_post("news", f"{site.url}/slow")
        process = stage.start("trial", "news")
        assert asked.wait(PATIENCE)
        assert list(scratch.rglob("*.db"))
        process.terminate()
        done = ended(process)
        released.set()
    assert (done.returncode, done.stderr) == (128 + signal.SIGTERM, "")
    assert not list(scratch.iterdir())
