import gzip
import json
import os
import signal
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing
from pathlib import Path

import pytest

from tests.daemon.stage import PATIENCE, ended, trap
from tldrbot.sandbox.faults import Fault
from tldrbot.sandbox.news import sample_pages
from tldrbot.sandbox.server import Response
from tldrbot.sandbox.world import PASSWORD

LEMMY_NEWS = "news@lemmy.example"


@pytest.mark.parametrize("forum", ["reddit", "lemmy"])
def test_the_demo_prints_its_comments_and_the_skipped_page(forum, tmp_path):
    command = [sys.executable, "-m", "tldrbot", "demo", "--once", "--forum", forum]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert done.stdout.count("**TL;DR**") == 6
    assert "skipped (repeat)" in done.stdout
    assert "Also here on this story" in done.stdout
    assert "skipped (paywall)" in done.stdout
    assert not list(tmp_path.iterdir())


def test_help_loads_no_heavy_library():
    code = "import sys, tldrbot.cli.app; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "typer" in loaded.split()
    assert not {"numpy", "praw", "trafilatura", "flask", "pydantic"} & set(loaded.split())


def test_a_dry_run_prints_and_a_real_run_still_replies_once_on_both_forums(stage, world):
    lemmy = stage.forum("lemmy")
    stage.opt_in(lemmy, LEMMY_NEWS)
    stage.post_sample(world, "news")
    stage.post_sample(lemmy, LEMMY_NEWS)
    dry = stage.run("run", "--once", "--dry-run")
    assert (dry.returncode, dry.stdout.count("**TL;DR**")) == (0, 2)
    assert not stage.database.exists()
    assert not world.bot_comments()
    for _ in range(2):
        assert stage.run("run", "--once").returncode == 0
        assert (len(world.bot_comments()), len(lemmy.bot_comments())) == (1, 1)
    assert json.loads(stage.run("status", "--json").stdout)["corpus"] == {"en": 1}


def test_real_pages_get_one_comment_each_and_a_second_run_adds_none(stage, world, data):
    stage.opt_in(world, "news", "max_comments_per_hour: 1000\nmin_confidence: 10")
    pages = sorted((data / "pages" / "fundus").glob("*.html.gz"))[:110]
    for number, page in enumerate(pages):
        body = gzip.decompress(page.read_bytes())
        world.add_post("news", stage.site.add(f"/story/{number}", body, "text/html"))
    counts = []
    for _ in range(2):
        assert stage.run("run", "--once", timeout=600).returncode == 0
        counts.append([len(world.bot_comments(post_id)) for post_id in world.posts])
    assert counts[0] == counts[1]
    assert max(counts[0]) == 1
    assert sum(counts[0]) >= 90


@pytest.mark.parametrize("stored", [True, False])
def test_a_kill_during_the_reply_ends_in_exactly_one_comment(stage, world, stored):
    stage.settings["resend_after_seconds"] = 0
    stage.post_sample(world, "news")
    replying = trap(world, "reply", Fault("hang", stored=stored))
    daemon = stage.start("run")
    assert replying.wait(PATIENCE)
    daemon.kill()
    ended(daemon)
    assert stage.run("run", "--once").returncode == 0
    assert len(world.bot_comments()) == 1


def test_sigterm_does_not_wait_for_a_request_and_a_second_daemon_is_refused(stage, world):
    listing = trap(world, "list", Fault("hang"))
    daemon = stage.start("run")
    assert listing.wait(PATIENCE)
    second = stage.run("run", "--once")
    assert (second.returncode, "already running" in second.stderr) == (1, True)
    daemon.send_signal(signal.SIGTERM)
    stopped = ended(daemon)
    assert stopped.returncode == 0
    assert stopped.stderr.endswith("stopped\n")


def test_three_stops_while_a_site_is_slow_lose_none_of_its_posts(stage, world, monkeypatch):
    stage.opt_in(world, "news", "repeats: yes")
    for number in range(10):
        world.add_post("news", stage.site.add(f"/story-{number}", sample_pages()[0].body))
    is_waiting = threading.Event()

    class Hanging(dict):
        def get(self, *_):
            is_waiting.set()
            return Response(delivery="hang")

    with monkeypatch.context() as patch:
        patch.setattr(stage.site, "_responses", Hanging())
        for _ in range(3):
            is_waiting.clear()
            daemon = stage.start("run")
            assert is_waiting.wait(PATIENCE)
            daemon.terminate()
            assert ended(daemon).returncode == 0
    stage.run("run", "--once")
    assert len(world.bot_comments()) == 10


def test_a_hanging_forum_does_not_delay_the_other(stage, world):
    lemmy = stage.forum("lemmy")
    stage.opt_in(lemmy, LEMMY_NEWS)
    stage.post_sample(lemmy, LEMMY_NEWS)
    world.faults.always = lambda _: Fault("hang")
    replying = trap(lemmy, "reply")
    stage.start("run")
    assert replying.wait(PATIENCE)


@pytest.mark.parametrize("arguments", [("run",), ("run", "--once"), ("check",)])
def test_a_refused_login_is_one_line_without_the_secret(stage, world, arguments):
    world.login_valid = False
    done = stage.run(*arguments)
    said = done.stdout + done.stderr
    assert done.returncode == 1
    assert sum("password" in line for line in said.splitlines()) == 1
    assert PASSWORD not in said
    assert "Traceback" not in said


def test_a_single_pass_that_cannot_poll_fails(stage, world):
    world.faults.always = lambda asked: Fault("server-error") if asked == "list" else None
    done = stage.run("run", "--once")
    assert done.returncode == 1
    assert done.stderr.splitlines()[-1].startswith("tldrbot: reddit: cannot list news")


def test_no_login_is_a_settings_error(stage):
    done = stage.run("run")
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)


def test_a_damaged_database_stops_the_posting(stage, world):
    stage.run("run", "--once")
    with closing(sqlite3.connect(stage.database)) as connection:
        sql = "SELECT rootpage FROM sqlite_schema WHERE name = 'opt_outs'"
        [(page,)] = connection.execute(sql)
    with stage.database.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)
    stage.post_sample(world, "news")
    done = stage.run("run", "--once")
    assert (done.returncode, "damaged" in done.stderr) == (1, True)
    assert not world.bot_comments()


def test_json_logs_are_one_object_a_line_and_text_stays_text(stage, world):
    stage.settings["log_format"] = "json"
    world.edit_settings("news", 'sentences: "\\e[2J\\nfake line"')
    stage.opt_in(world, "other")
    post = world.add_post("other", None)
    lines = [json.loads(line) for line in stage.run("run", "--once").stderr.splitlines()]
    [outcome] = [line for line in lines if line.get("post") == post.id]
    assert (outcome["outcome"], outcome["reason"]) == ("skipped", "self-post")
    assert all(line["message"].isprintable() for line in lines)


def test_a_page_that_is_slow_to_normalize_holds_up_no_other_post_and_no_stop(stage, world):
    word = "a" + "\u0301" * 245_000 + "\u0316" * 245_000
    page = sample_pages()[0].body.replace(b".</p>", f" {word}.</p>".encode(), 1)
    world.add_post("news", stage.site.add("/slow", page))
    ordinary = stage.post_sample(world, "news", 1)
    daemon = stage.start("run")
    assert any(f"{ordinary.id}" in line and "replied" in line for line in daemon.stderr)
    daemon.terminate()
    assert ended(daemon).returncode == 0


def test_sighup_is_answered_and_ignored(stage, world):
    stage.settings["poll_seconds"] = 0.2
    listing = trap(world, "list")
    daemon = stage.start("run")
    assert listing.wait(PATIENCE)
    daemon.send_signal(signal.SIGHUP)
    assert any("SIGHUP is ignored" in line for line in daemon.stderr)
    assert trap(world, "list").wait(PATIENCE)
    daemon.terminate()
    assert ended(daemon).returncode == 0


def test_closing_its_terminal_stops_the_daemon_cleanly(stage, world):
    listing, (window, terminal) = trap(world, "list"), os.openpty()
    daemon = stage.start("run", output=terminal)
    os.close(terminal)
    assert listing.wait(PATIENCE)
    os.close(window)
    daemon.send_signal(signal.SIGHUP)
    assert daemon.wait(PATIENCE) == 0


@pytest.mark.parametrize("lose", [Path.unlink, lambda path: os.truncate(path, 0)])
def test_a_daemon_that_loses_its_database_stops_and_the_next_posts_once(stage, world, lose):
    stage.settings["poll_seconds"] = 0.2
    listing = trap(world, "list")
    first = stage.start("run")
    assert listing.wait(PATIENCE)
    for path in stage.folder.glob("tldrbot.db*" if lose is Path.unlink else "tldrbot.db"):
        lose(path)
    stage.post_sample(world, "news")
    stopped = ended(first)
    assert (stopped.returncode, world.bot_comments()) == (1, [])
    assert "while in use" in stopped.stderr.splitlines()[-1]
    assert stage.run("run", "--once").returncode == 0
    assert len(world.bot_comments()) == 1
