import json
import re

import pytest

from tests.daemon.stage import PATIENCE, trap
from tldrbot.sandbox.faults import Fault
from tldrbot.sandbox.news import sample_pages


def draft_of(stage, post):
    """Its id and its text, as `why` shows them."""
    shown = stage.run("why", post.id).stdout
    return re.search(r"--- draft (\w+) ---\n(.*)\n\n", shown, re.DOTALL).groups()


@pytest.mark.parametrize(("forum", "name"), [("reddit", "news"), ("lemmy", "news@lemmy.example")])
def test_a_draft_is_posted_once_as_shown_and_only_if_approved(stage, forum, name):
    world = stage.forum(forum)
    stage.opt_in(world, name, "review: all")
    wanted, unwanted = (stage.post_sample(world, name, index) for index in range(2))
    assert "2 post(s) wait for a moderator's approval" in stage.run("run", "--once").stderr
    draft_id, text = draft_of(stage, wanted)
    assert "replied" in stage.run("approve", draft_id.upper()).stdout
    assert stage.run("reject", unwanted.url).returncode == 0
    again = stage.run("approve", unwanted.id)
    assert (again.returncode, "skipped rejected" in again.stderr) == (1, True)
    assert [(each.post_id, each.body) for each in world.bot_comments()] == [(wanted.id, text)]


def test_an_approval_outlasts_an_outage_and_reaches_a_running_daemon(stage, world):
    stage.settings["poll_seconds"] = 0.2
    stage.opt_in(world, "news", "review: all")
    first, second = (stage.post_sample(world, "news", index) for index in range(2))
    stage.run("run", "--once")
    world.faults.always = lambda _: Fault("server-error")
    assert "left to the next `tldrbot run`" in stage.run("approve", first.id).stdout
    replying = trap(world, "reply")
    stage.start("run")
    assert replying.wait(PATIENCE)
    replying = trap(world, "reply")
    assert "The running daemon will post it" in stage.run("approve", second.id).stdout
    assert replying.wait(PATIENCE)


def test_redo_edits_in_place_at_once_or_leaves_it_to_the_daemon(stage, world):
    post = stage.post_sample(world, "news")
    stage.run("run", "--once")
    [comment] = world.bot_comments()
    pages, original = sample_pages(), comment.body
    stage.site.add(pages[0].path, pages[1].body)
    link = f"https://www.reddit.com/r/news/comments/{post.id}/x/{comment.id}/"
    assert "corrected" in stage.run("redo", link).stdout
    assert comment.body != original
    stage.site.add(pages[0].path, pages[0].body)
    password = stage.settings["reddit"].pop("password")
    assert "no login here" in stage.run("redo", post.id).stdout
    stage.settings["reddit"]["password"] = password
    stage.run("run", "--once")
    assert world.bot_comments() == [comment]
    assert pages[0].title in comment.body
    report = json.loads(stage.run("report", "r/News", "--json").stdout)
    assert (report["total"]["summaries"], report["total"]["corrected"]) == (1, 2)
