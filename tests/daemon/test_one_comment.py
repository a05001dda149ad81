"""The daemon, the trial, the preview and the command line write the same comment."""

import json
import re
import signal

import lxml.html
import pytest
import requests

from tests.bot.rig import sample_article
from tests.daemon.stage import PATIENCE, ended, trap

TITLE = "Why do the fishing boats object to Harwick's barrier, and who pays?"


def previewed(address, **form):
    with requests.Session() as browser:
        empty = lxml.html.fromstring(browser.get(f"{address}/preview", timeout=PATIENCE).text)
        form["form_token"] = empty.xpath("//input[@name='form_token']/@value")[0]
        page = browser.post(f"{address}/preview", form, timeout=PATIENCE).text
    return lxml.html.fromstring(page).xpath("//*[@id='result']//pre/text()")[0]


@pytest.mark.parametrize(("forum", "name"), [("reddit", "news"), ("lemmy", "news@lemmy.example")])
def test_all_four_callers_give_the_same_comment_for_the_same_post(stage, forum, name):
    world, community = stage.forum(forum), f"{forum}/{name}"
    stage.opt_in(world, name, "min_confidence: 0")
    # Without a headline of its own, the page's comment shows whether the post's title was used.
    page = "".join(f"<p>{each}</p>" for each in sample_article().paragraphs)
    url = stage.site.add("/story", f"<html><body><article>{page}</article></body></html>".encode())
    post = world.add_post(name, url, title=TITLE)

    stage.settings["web"] = {"listen": "127.0.0.1:0"}
    stage.run("pause")
    has_polled = trap(world, "list")
    daemon = stage.start("run")
    address = next(
        found[0] for line in daemon.stderr if (found := re.search(r"http://[\d.:]+", line))
    )
    assert has_polled.wait(PATIENCE)
    shown = previewed(address, url=post.url, title=TITLE, community=community)
    daemon.send_signal(signal.SIGTERM)
    ended(daemon)

    done = stage.run("summarize", url, "--community", community, "--title", TITLE, "--json")
    typed = json.loads(done.stdout)["comment"]
    tried = json.loads(stage.run("trial", community, "--json").stdout)["posts"][0]["comment"]
    assert "fishing boats" in typed

    stage.run("resume")
    stage.run("run", "--once")
    assert [typed, tried, shown] == [world.bot_comments()[0].body] * 3
