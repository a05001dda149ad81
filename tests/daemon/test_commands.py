import json
import os
import shutil

import pytest
from typer.testing import CliRunner

from tests.daemon.stage import PATIENCE, trap
from tldrbot.cli.app import app
from tldrbot.clock import SystemClock
from tldrbot.reasons import all_reasons
from tldrbot.sandbox.faults import Fault
from tldrbot.sandbox.lemmy.shapes import post_address
from tldrbot.store.database import Database
from tldrbot.store.entries import State
from tldrbot.store.forum_status import ForumStatus
from tldrbot.store.ledger import Ledger
from tldrbot.store.lock import exclusive_use


def test_why_names_the_rule_for_a_link_or_an_id(stage, world):
    stage.opt_in(world, "news", "deny_title_words: rumour")
    post = stage.post_sample(world, "news", title="A \x1b[2Jwild rumour")
    stage.run("run", "--once")
    for name in (post.id, f"t3_{post.id}", f"https://old.reddit.com/r/news/comments/{post.id}/x/"):
        said = stage.run("why", name).stdout
        assert "skipped (title-word-denied)" in said
        assert "deny_title_words" in said
        assert "\x1b" not in said
    assert (stage.run("why", "zzz").returncode, stage.run("why", "a b").returncode) == (1, 2)


def test_pause_and_resume_steer_a_running_daemon(stage, world):
    stage.settings["poll_seconds"] = 0.2
    assert stage.run("pause", "r/News").returncode == 0
    assert stage.run("pause", "nwes").returncode == 2
    post = stage.post_sample(world, "news")
    listing = trap(world, "list")
    stage.start("run")
    assert listing.wait(PATIENCE)
    status = json.loads(stage.run("status", "--json").stdout)
    assert (status["running"], status["healthy"]) == (True, True)
    assert status["forums"][0]["communities"][0]["state"] == "paused"
    assert "paused" in stage.run("why", post.id).stdout
    assert not world.bot_comments()
    replying = trap(world, "reply")
    stage.run("resume")
    assert replying.wait(PATIENCE)


def test_retract_deletes_at_once_or_leaves_it_to_the_daemon(stage, world):
    posts = [stage.post_sample(world, "news", index) for index in range(2)]
    stage.run("run", "--once")
    first, second = (world.bot_comments(post.id)[0] for post in posts)
    assert stage.run("retract", posts[0].id).returncode == 0
    password = stage.settings["reddit"].pop("password")
    assert stage.run("retract", posts[1].id).returncode == 0
    assert (first.deleted, second.deleted) == (True, False)
    stage.settings["reddit"]["password"] = password
    stage.run("run", "--once")
    assert world.bot_comments() in ([first, second], [second, first])
    assert second.deleted
    assert "2 retracted" in stage.run("status").stdout


def test_a_backup_taken_while_it_runs_restores_the_opt_outs(stage, world):
    world.notify("private", "shy", body="opt out")
    listing = trap(world, "list")
    daemon = stage.start("run")
    assert listing.wait(PATIENCE)
    for _ in range(2):
        assert stage.run("backup", "backups/one.db").returncode == 0
    daemon.kill()
    daemon.wait()
    for path in stage.folder.glob("tldrbot.db*"):
        path.unlink()
    shutil.copy(stage.folder / "backups" / "one.db", stage.database)
    world.inbox.clear()
    shy = stage.post_sample(world, "news", author="shy")
    stage.run("run", "--once")
    assert "opted-out" in stage.run("why", shy.id).stdout


def test_a_backup_replaces_only_a_backup(stage, world):
    assert stage.run("backup", "copy.db").returncode == 1
    stage.run("run", "--once")
    (stage.folder / "notes.txt").write_text("Keep these notes, please." * 9)
    assert [stage.run("backup", name).returncode for name in ("notes.txt", "tldrbot.db")] == [2, 2]
    assert (stage.folder / "notes.txt").read_text().startswith("Keep")


def test_check_names_each_problem_and_offline_calls_no_forum(stage, world):
    stage.settings["ceilings"] = {"sentences": 3}
    stage.opt_in(world, "news", "sentences: 5")
    assert "ceilings lower sentences" in stage.run("check", "--offline").stdout
    assert not world.requests
    assert stage.run("check").returncode == 0
    stage.opt_in(world, "hostile")
    world.communities["hostile"].bot_banned = True
    world.edit_settings("news", "sentenses: 2")
    online = stage.run("check")
    assert online.returncode == 1
    assert "did you mean sentences?" in online.stdout
    assert "banned" in online.stdout
    stage.opt_in(world, "news", "nsfw: no\ndeny_flair: x")
    offline = stage.run("check", "--offline")
    assert offline.returncode == 2
    assert "news.yaml: line 2" in offline.stdout
    assert not world.letters


def test_check_ends_with_its_errors_and_waits_out_a_rate_limit(stage, world):
    stage.opt_in(world, "alpha", "deny_domains: [example.com/opinion]")
    world.edit_settings("news", "allow_domains: [example.com/world]")
    (stage.folder / "communities/reddit/news.yml").touch()
    world.faults.inject("history", Fault("rate-limit", seconds=1))
    done = stage.run("check")
    lines = done.stdout.splitlines()
    levels = [line.split()[0] for line in lines]
    assert levels == sorted(levels, key=["ok", "warning", "error"].index)
    assert (done.returncode, levels.count("error"), "keep only one" in lines[-1]) == (2, 1, True)
    assert "in deny_urls" in done.stdout
    assert "in allow_urls" in done.stdout
    assert "rate limit" in done.stderr


@pytest.mark.parametrize("command", ["pause", "resume", "status", "report"])
def test_in_the_wrong_folder_it_says_where_it_looked(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("TLDRBOT_CONFIG", raising=False)
    error = CliRunner().invoke(app, [command]).exception
    assert str(tmp_path / "config" / "tldrbot.yaml") in str(error)
    assert str(tmp_path / "tldrbot.db") in str(error)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("size", [None, 0, 5000])
def test_pause_fails_on_a_deleted_or_truncated_database(stage, size):
    with exclusive_use(stage.database):
        Database(stage.database).close()
    if size is None:
        stage.database.unlink()
    else:
        os.truncate(stage.database, size)
    done = CliRunner().invoke(app, ["pause", "--config", str(stage.write_settings())])
    assert (done.stdout, "restore a backup" in str(done.exception)) == ("", True)


def test_a_single_run_says_what_it_left_and_status_cuts_no_reason(stage, world):
    stage.opt_in(world, "news", "max_comments_per_hour: 1")
    for index in range(3):
        stage.post_sample(world, "news", index)
    world.faults.inject("list", Fault("rate-limit", seconds=1))
    dry = stage.run("run", "--once", "--dry-run")
    assert dry.stdout.count("**TL;DR**") == 1
    assert "1 replied (not sent)" in dry.stderr
    assert "reddit/news: 2 post(s) wait for the hourly cap" in dry.stderr
    assert "unseen" not in dry.stderr
    world.faults.inject("list", Fault("rate-limit", seconds=300))
    assert "the rate limit may have kept posts unseen" in stage.run("run", "--once").stderr
    codes = [reason.code for reason in all_reasons()[:12]]
    with Database(stage.database) as database:
        ledger = Ledger(database, "reddit", SystemClock())
        for code in codes:
            ledger.add(code, community="news", created=0, state=State.SKIPPED, reason=code)
        ForumStatus(database, "reddit").note_step("inbox", "HTTP 500 \x1b[2J")
    said = stage.run("status").stdout
    assert all(f" {code} " in said for code in codes)
    assert "warning: reddit: reading the inbox fails: HTTP 500 [2J" in said


def test_why_and_retract_take_other_links_but_retract_only_one_post(stage):
    world, name = stage.forum("lemmy"), "news@lemmy.example"
    stage.opt_in(world, name, "repeats: yes")
    first, second = (stage.post_sample(world, name) for _ in range(2))
    stage.run("run", "--once")
    assert stage.run("why", f"{first.url}?utm_source=x").stdout.count(": replied") == 2
    unclear = stage.run("retract", first.url)
    assert (unclear.returncode, "several posts" in unclear.stderr) == (2, True)
    assert stage.run("retract", f"{stage.site.url}/post/{first.id}").returncode == 1
    [comment] = world.bot_comments(second.id)
    link = f"{stage.settings['lemmy']['url']}/comment/{comment.id}"
    assert stage.run("retract", link).returncode == 0
    assert [each for each in world.bot_comments() if each.deleted] == [comment]


def test_a_link_on_another_instance_is_looked_up_once_its_text_is_erased(stage):
    world, name = stage.forum("lemmy"), "news@other.example"
    stage.opt_in(world, name)
    post = world.add_post(name, None)
    with Database(stage.database) as database:
        ledger = Ledger(database, "lemmy", SystemClock())
        ledger.add(post.id, community=name, created=0, state=State.SKIPPED, reason="self-post")
    assert "(self-post)" in stage.run("why", post_address(post)).stdout
