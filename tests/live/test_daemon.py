"""The real daemon on a real Lemmy. All is checked on the community's server, as readers see it."""

import gzip
import json
import re
import shlex
import subprocess
import time

import pytest
from markdown_it import MarkdownIt

import tldrbot
from tests.daemon.stage import trap
from tests.live.backend import variable
from tldrbot.sandbox.faults import Fault
from tldrbot.sandbox.world import BOT, MODERATOR


def quotes(comment):
    lines = [line[1:] for line in comment.body.splitlines() if line.startswith(">")]
    shown = (MarkdownIt().parseInline(line)[0].children for line in lines)
    return [
        "".join(part.content for part in parts).replace("\u200b", "").strip() for parts in shown
    ]


def test_real_pages_are_quoted_word_for_word(local, data):
    articles = {}
    for path in sorted((data / "pages" / "aeb").glob("*.html.gz"))[:6]:
        page = gzip.decompress(path.read_bytes())
        post = local.world.add_post(local.news.name, local.site.add(f"/{path.stem}", page))
        articles[post.id] = page
    assert local.run("run", "--once").returncode == 0
    comments = local.world.bot_comments()
    assert len(comments) >= 3
    for comment in comments:
        text = " ".join(tldrbot.extract(articles[comment.post_id]).paragraphs)
        assert quotes(comment)
        # An opening "And" or "But" may be dropped, which gives the next word a capital.
        assert [quote for quote in quotes(comment) if quote[1:] not in text] == []


def test_the_sidebar_is_obeyed_and_a_moderating_bot_distinguishes(stage):
    stage.run_daemon()
    stage.news.moderators.append(BOT)
    stage.world.edit_settings(stage.news.name, "sentences: many")
    assert "many" in stage.until(lambda: stage.letters(MODERATOR))[0]
    stage.world.edit_settings(stage.news.name, "sentences: 2\nsticky: yes\nspoiler: yes")
    stage.until(lambda: "sentences: 2\n" in stage.ask(MODERATOR, f"status {stage.news.name}"))
    summary = stage.summary(stage.post())
    assert (len(quotes(summary)), "::: spoiler" in summary.body) == (2, True)
    stage.until(lambda: summary.pinned)


def test_a_summons_is_answered_and_only_the_right_people_delete(stage):
    stage.opt_in(stage.world, stage.news.name, "trigger: mentions")
    stage.run_daemon()
    post = stage.post()
    summons = stage.world.add_comment(post.id, "ada", f"{stage.mention} please")
    summary = stage.summary(post)
    assert (summary.parent_id, len(quotes(summary))) == (summons.id, 3)
    stage.world.add_comment(post.id, "bob", "delete", parent_id=summary.id)
    stage.until(lambda: "delete" in [notice.body for notice in stage.world.inbox])
    stage.polls(2)
    assert not summary.deleted
    stage.world.add_comment(post.id, MODERATOR, "delete", parent_id=summary.id)
    stage.until(lambda: summary.deleted)


def test_a_summary_goes_when_it_is_voted_down_or_its_post_is_deleted(stage):
    stage.run_daemon()
    disliked, regretted = stage.post(0), stage.post(1)
    first, second = stage.summary(disliked), stage.summary(regretted)
    first.score = -4
    regretted.deleted = True
    stage.until(lambda: first.deleted and second.deleted)


def test_opting_out_a_lock_and_a_ban_keep_the_bot_away(stage):
    stage.run_daemon()
    # The ban ends the bot's follow, and 0.19 hears of no unban in a community that nobody follows.
    stage.world.follow("reader", stage.news.name)
    assert "opted out" in stage.ask("ada", "opt out")
    stage.news.bot_banned = True
    stage.logs("banned")
    unwanted = [stage.post(0, author="ada"), stage.post(1, locked=True)]
    wanted = stage.post(2)
    assert stage.world.bot_comments() == []
    stage.news.bot_banned = False
    stage.summary(wanted)
    assert [stage.world.bot_comments(post.id) for post in unwanted] == [[], []]


def test_an_edited_link_and_a_redo_change_the_comment_in_place(stage):
    stage.run_daemon()
    post = stage.post(0)
    summary = stage.summary(post)
    post.url = link = stage.link(1)
    stage.until(lambda: link in summary.body and quotes(summary))
    struck = quotes(summary)[1]
    stage.world.add_comment(post.id, "poster", "redo without 2", parent_id=summary.id)
    stage.until(lambda: struck not in quotes(summary))
    assert quotes(summary)
    post.url = stage.site.add("/empty", "<title>Nothing</title>")
    stage.until(lambda: summary.deleted)
    assert [each.id for each in stage.world.bot_comments()] == [summary.id]


def test_a_draft_is_posted_only_once_a_moderator_approves(stage):
    stage.opt_in(stage.world, stage.news.name, "review: all")
    stage.run_daemon()
    posts = []
    for index in range(3):
        posts.append(stage.post(index))
        stage.until(lambda: len(stage.drafts_sent()) == len(posts))
    approved, rejected, _ = stage.drafts_sent()
    assert "No draft" in stage.ask("ada", f"approve {rejected}")
    assert "rejected" in stage.ask(MODERATOR, f"reject {rejected}")
    assert stage.world.bot_comments() == []
    assert "approved" in stage.ask(MODERATOR, f"approve {approved}")
    assert stage.summary(posts[0]).body in stage.letters(MODERATOR)[0]
    assert stage.run("approve", posts[2].address).returncode == 0
    stage.summary(posts[2])
    assert stage.world.bot_comments(posts[1].id) == []


def test_moderators_can_talk_to_it_and_see_the_readers_response(stage):
    stage.run_daemon()
    assert "opt out" in stage.ask("ada", "help")
    assert "paused" in stage.ask(MODERATOR, f"pause !{stage.news.name}")
    post = stage.post()
    stage.world.notify("private", "bob", body="Your bot misquoted my article")
    stage.polls(4)
    assert stage.world.bot_comments() == []
    assert "active" in stage.ask(MODERATOR, f"resume {stage.news.name}")
    stage.world.add_comment(post.id, "ada", "Good bot", parent_id=stage.summary(post).id)
    stage.until(lambda: any(each.body == "Good bot" and each.read for each in stage.world.inbox))
    assert '"good bot" 1 ' in stage.ask(MODERATOR, f"status {stage.news.name}")
    unread = [
        notice.body
        for notice in stage.world.inbox
        if "misquoted" in notice.body and not notice.read
    ]
    assert unread == ["Your bot misquoted my article"]
    assert re.search(r'"good_bot": 1\b', stage.run("report", "--json").stdout)


def test_off_means_off_before_the_next_routine_reading(local):
    local.settings["poll_seconds"] = 20
    local.run_daemon()
    local.world.edit_settings(local.news.name, "enabled: no")
    time.sleep(60)
    local.post()
    local.polls(2)
    assert local.world.bot_comments() == []


def test_a_trial_and_a_dry_run_write_nothing(local):
    post = local.post()
    trial = local.run("trial", f"lemmy/{local.news.name}", "--json")
    assert len(json.loads(trial.stdout)["posts"]) == 1, trial.stderr
    assert local.run("check").returncode == 0
    assert "TL;DR" in local.run("run", "--once", "--dry-run").stdout
    writes = {request.path for request, _ in local.world.exchanges if request.method != "GET"}
    assert [path.rpartition("/")[2] for path in writes] == ["login"]
    assert local.world.bot_comments(post.id) == []


def test_the_slur_filter_alters_no_quotation(stage):
    stage.world.set_site(stage.world.server, slur_filter_regex=(r"\bbarrier\b", ""))
    stage.run_daemon()
    filtered = stage.world.add_post(stage.news.name, stage.link(0))
    stage.logs("slur-filter")
    stage.summary(stage.post(1))
    assert stage.world.bot_comments(filtered.id) == []


def test_comments_wait_out_the_rate_limit(local):
    home = local.world.home
    count = f"rate_limit_comment{home.pick('', '_max_requests')}"
    seconds = f"rate_limit_comment_{home.pick('per_second', 'interval_seconds')}"
    local.world.set_site(home, **{count: (1, 6), seconds: (20, 600)})
    posts = [local.post(index) for index in range(3)]
    local.run_daemon()
    assert len({local.summary(post).id for post in posts}) == 3
    statuses = [response.status for _, response in local.world.exchanges]
    assert 1 <= statuses.count(home.pick(400, 429)) <= 3


def test_the_bot_outlives_a_restart_of_the_server(local):
    restart = shlex.split(variable("LEMMY_LIVE_RESTART"))
    local.run_daemon()
    before = local.summary(local.post(0))
    subprocess.run(restart, check=True, stdout=subprocess.DEVNULL)
    after = local.summary(local.post(1))
    assert [each.id for each in local.world.bot_comments()] == [before.id, after.id]
    assert "HTTP 50" in local.log.read_text()


@pytest.mark.parametrize("stored", [True, False])
def test_a_bot_that_is_killed_in_mid_reply_posts_once(local, stored):
    local.settings["resend_after_seconds"] = 5
    sending = trap(local.world, "reply", Fault("hang", stored=stored))
    local.run_daemon()
    post = local.post()
    local.until(sending.is_set)
    local.daemon.kill()
    local.daemon.wait()
    local.run_daemon()
    local.summary(post)
    local.polls(4)
    assert len(local.world.bot_comments()) == 1
