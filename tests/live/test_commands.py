"""Moderators and readers write to the bot as people do, on a real Lemmy."""

import json
import re

from tldrbot.sandbox.world import MODERATOR


def test_ordinary_writing_is_obeyed_and_a_question_is_not(stage):
    stage.opt_in(stage.world, stage.news.name, "review: all")
    stage.run_daemon()
    posts = []
    for index in range(2):
        posts.append(stage.post(index))
        stage.until(lambda: len(stage.drafts_sent()) == len(posts))
    graphic, good = stage.drafts_sent()
    stage.ask(MODERATOR, f"Approve {graphic}?")
    assert "rejected" in stage.ask(MODERATOR, f"reject {graphic} - too graphic")
    stage.ask(MODERATOR, f"Hi,\n\napprove {good}\n\nThanks!")
    summary = stage.summary(posts[1])
    stage.world.add_comment(
        posts[1].id, MODERATOR, "Delete this, it is misleading", parent_id=summary.id
    )
    stage.until(lambda: summary.deleted)
    assert stage.world.bot_comments(posts[0].id) == []
    assert "opted out" in stage.ask("not_a_bot", "opt out")


def test_talk_about_the_bot_is_left_for_a_person_and_its_notice_can_be_copied(stage):
    world, complaint = stage.world, f"Can we please ban {stage.mention} ?"
    stage.run_daemon()
    post = stage.post()
    summary = stage.summary(post)
    world.add_comment(post.id, "ada", complaint)
    stage.until(lambda: complaint in [notice.body for notice in world.inbox])
    stage.polls(3)
    assert [notice.read for notice in world.inbox if notice.body == complaint] == [False]
    [command] = re.findall(r"`(@[^`]+)`", summary.body)
    world.add_comment(post.id, "poster", command, parent_id=summary.id)
    stage.until(lambda: summary.deleted)
    assert [each.id for each in world.bot_comments()] == [summary.id]


def test_moderators_see_the_votes_and_the_readers_replies(stage):
    stage.run_daemon()
    post = stage.post()
    summary = stage.summary(post)
    for voter, score in {"ada": 1, "bob": 1, "cy": -1}.items():
        summary.vote(voter, score)
    text = "This summary is wrong... bad bot"
    reply = stage.world.add_comment(post.id, "cy", text, parent_id=summary.id)

    def report():
        return json.dumps(json.loads(stage.run("report", "--json").stdout))

    stage.until(lambda: stage.polls(8) or '"upvotes": 2, "downvotes": 1' in report())
    assert re.search(r'"bad_bot": 1\b', report())
    assert reply.ap_id in stage.ask(MODERATOR, f"status {stage.news.name}")
