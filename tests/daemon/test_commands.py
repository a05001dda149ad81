import json
import shutil

from tests.daemon.stage import PATIENCE, trap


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
