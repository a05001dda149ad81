import json

import pytest
from lxml import html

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
        ("news", "--days", "nan"): "above 0",
    }
    for arguments, message in wrong.items():
        done = stage.run("trial", *arguments)
        assert (done.returncode, message in done.stderr) == (2, True)
    assert not world.requests
