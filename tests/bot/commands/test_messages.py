import re
from dataclasses import replace

import pytest

from tests.bot.rig import quotes, sample_article
from tldrbot.articles.reader import Story
from tldrbot.forums.errors import Unavailable
from tldrbot.sandbox.faults import Fault
from tldrbot.store.communities import EVERYWHERE, Communities
from tldrbot.store.forum_status import load_forum_records
from tldrbot.store.inbox import reader_replies

DAY = 86400


def answers(rig):
    return [letter.body.replace("\\", "") for letter in rig.world.letters]


def summarized(rig):
    post = rig.post()
    rig.run()
    return rig.comments(post)[0]


def is_posting(rig):
    post = rig.post()
    rig.run()
    return bool(rig.comments(post))


def unread(rig):
    return load_forum_records(rig.database)[rig.forum_name].unread_messages


def test_anyone_gets_help_but_an_echo_soon_gets_silence(rig):
    for _ in range(6):
        rig.write("echo", "Help")
        rig.run()
    assert ["opt out" in answer for answer in answers(rig)] == [True] * 3


def test_a_moderator_gets_the_settings_in_force_and_the_weeks_figures(rig):
    rig.world.edit_settings(rig.news, "sentences: 2")
    rig.post(), rig.post(nsfw=True)
    rig.run()
    rig.write("moderator", f"status {rig.news}")
    rig.write("stranger", f"status {rig.news}")
    rig.run()
    told, refused = answers(rig)
    assert "sentences: 2" in told
    assert "2 posts" in told
    assert "sentences" not in refused


def test_moderators_pause_and_resume_but_cannot_lift_the_operators_pause(rig):
    post = rig.post()
    rig.write("moderator", "pause news")
    rig.write("stranger", "resume news")
    rig.run()
    rig.restart()
    assert not rig.comments()
    Communities(rig.database).pause(EVERYWHERE)
    rig.write("moderator", f"resume {rig.news}")
    rig.run()
    assert (rig.comments(), "operator" in answers(rig)[-1]) == ([], True)
    Communities(rig.database).resume(EVERYWHERE)
    rig.run()
    assert len(rig.comments(post)) == 1


def test_a_stranger_cannot_pause(rig):
    rig.post()
    rig.write("stranger", f"pause {rig.news}")
    rig.run()
    assert len(rig.comments()) == 1


def test_the_settings_in_a_status_are_those_in_force(rig):
    rig.defaults = {}
    rig.operator = {"ceilings": {"sentences": 2}}
    rig.opt_in("news", "sentences: 5\nfooter: off\ndelete_below_score: off\nmethod: model")
    rig.write("moderator", "status")
    rig.run()
    gap = 0 if rig.forum_name == "reddit" else 60
    lines = answers(rig)[0].replace("&#95;", "_").splitlines()
    for line in ("sentences: 2", "footer: off", "header: default", "delete_below_score: off"):
        assert f"- {line}" in lines
    assert f"- comment_gap_seconds: {gap}" in lines
    assert any(line.startswith("- method: ranked") for line in lines)


def test_the_bots_own_suggestion_can_be_pasted_back(rig):
    rig.write("moderator", "Hi, pause news")
    assert not is_posting(rig)
    rig.write("moderator", re.search("`(.*?)`", answers(rig)[0])[0])
    assert is_posting(rig)


def test_a_pause_needs_no_name_unless_the_sender_moderates_several(rig):
    rig.write("moderator", "pause")
    assert not is_posting(rig)
    rig.opt_in("other")
    rig.write("moderator", "resume")
    assert not is_posting(rig)
    assert "resume NAME" in answers(rig)[-1]


def test_what_is_not_understood_stays_unread_and_a_moderator_is_told(rig):
    comment = summarized(rig)
    rig.write("journalist", "Your bot misquoted my article")
    rig.answer(comment, "moderator", "Could you delete this?")
    rig.write("moderator", "Are you there?")
    rig.run()
    rig.restart()
    assert (unread(rig), [each.read for each in rig.world.inbox]) == (3, [False] * 3)
    doubt, hint = answers(rig)
    assert ("did not delete" in doubt, "no command" in hint) == (True, True)
    assert not comment.deleted
    rig.world.inbox[0].read = True
    rig.run()
    assert unread(rig) == 2


def test_a_moderators_answers_have_no_daily_limit_but_an_echo_ends(reddit):
    for number in range(60):
        reddit.write("moderator", f"reject zz{number:04}")
        reddit.write("stranger", f"reject zz{number:04}")
    reddit.run()
    told = [letter.recipient for letter in reddit.world.letters]
    assert (told.count("moderator"), told.count("stranger")) == (60, 5)
    for _ in range(15):
        reddit.write("moderator", reddit.world.letters[-1].body)
        reddit.run()
    assert len(reddit.world.letters) == 65 + 10


def test_an_answer_that_cannot_be_sent_follows_later(rig):
    rig.write("moderator", "pause news")
    rig.world.faults.inject("message", Fault("write-limit"))
    assert not is_posting(rig)
    rig.run(after=120)
    assert ["paused" in answer for answer in answers(rig)] == [True]


@pytest.mark.parametrize("author", ["moderator", "poster", "reader"])
def test_a_delete_with_a_reason_is_obeyed_or_refused_but_always_answered(rig, author):
    comment = summarized(rig)
    rig.answer(comment, author, f"{rig.backend.mention} delete this, it is misleading")
    rig.run()
    is_allowed = author != "reader"
    assert (comment.deleted, rig.world.inbox[0].read) == (is_allowed, is_allowed)
    assert [letter.recipient for letter in rig.world.letters] == [author]


def test_the_command_that_the_notice_teaches_works(rig):
    comment = summarized(rig)
    rig.answer(comment, "poster", re.search("`(.*?)`", comment.body)[1])
    rig.run()
    assert comment.deleted


@pytest.mark.parametrize("text", ["opt out", "STOP"])
def test_a_reader_can_opt_out_whatever_their_name(rig, text):
    comment = summarized(rig)
    if text == "STOP":
        rig.write("Not_A_Bot", text)
    else:
        rig.answer(comment, "Not_A_Bot", text)
    post = rig.post(author="Not_A_Bot")
    rig.run()
    assert rig.outcome(post) == ("skipped", "opted-out")


def test_talk_about_the_bot_is_left_for_a_person(rig):
    comment = summarized(rig)
    for author in ("reader", "moderator"):
        rig.world.add_comment(comment.post_id, author, f"Can we please ban {rig.backend.mention}?")
    rig.run()
    assert (rig.comments(), unread(rig), answers(rig)) == ([comment], 2, [])


def test_an_old_subject_is_not_obeyed_again(reddit):
    reddit.write("moderator", "We are back from the break.", subject="resume news")
    reddit.run()
    reddit.clock.sleep(DAY)
    reddit.write("moderator", "pause news")
    reddit.run()
    reddit.clock.sleep(31 * DAY)
    reddit.services.forget_old()
    assert not reddit.world.inbox[0].read
    assert not is_posting(reddit)
    assert len(answers(reddit)) == 2


def test_a_pause_that_was_sent_while_the_bot_was_down_for_days_counts(rig):
    rig.run()
    rig.write("moderator", "pause news")
    rig.restart(after=3 * DAY)
    assert (is_posting(rig), len(answers(rig))) == (False, 1)


@pytest.mark.parametrize(("last", "posts"), [("pause", False), ("resume", True)])
def test_pauses_and_opt_outs_are_rebuilt_after_a_lost_database(rig, last, posts):
    rig.write("shy", "opt out")
    for verb in ("pause", last):
        rig.write("moderator", f"{verb} news")
        rig.run(after=2 * DAY)
    rig.lose_database()
    shy = rig.post(author="shy")
    assert (is_posting(rig), rig.comments(shy), len(answers(rig))) == (posts, [], 3)


def test_a_failed_look_up_lets_no_later_command_overtake(rig):
    rig.world.communities[rig.news].moderators.append("second")
    rig.opt_in("news", "review: all")
    post = rig.post()
    rig.run()
    rig.write("moderator", f"reject {rig.drafts()[0]}")
    rig.write("second", f"approve {rig.drafts()[0]}")

    def failing_once(forum):
        real = forum.moderators

        def moderators(_):
            forum.moderators = real
            raise Unavailable("down")

        forum.moderators = moderators
        return forum

    rig.wrap_forum = failing_once
    rig.restart()
    assert rig.outcome(post) == ("review", "")
    rig.run()
    assert (rig.outcome(post), rig.comments()) == (("skipped", "rejected"), [])


@pytest.mark.parametrize("text", ["redo without 2", "redo without 2. Who writes such things?"])
def test_a_redo_is_not_replayed_after_a_lost_database(rig, text):
    comment = summarized(rig)
    rig.answer(comment, "moderator", text)
    rig.run()
    corrected = comment.body
    rig.lose_database()
    rig.run()
    assert (comment.body, rig.requests("edit"), len(answers(rig))) == (corrected, 1, 1)


def test_a_number_is_not_applied_to_a_summary_that_its_writer_never_saw(reddit):
    comment = summarized(reddit)
    reddit.answer(comment, "moderator", "redo without 2")
    reddit.run()
    late = reddit.answer(comment, "poster", "redo without 2")
    late.created = reddit.world.inbox[-1].created = late.created - 10
    reddit.run()
    assert (reddit.requests("edit"), "changed after" in answers(reddit)[-1]) == (1, True)


@pytest.mark.parametrize("header", ["> Quoted from {title}", "Q&A: {title}"])
def test_redo_strikes_the_right_sentence_under_any_header(rig, header):
    rig.opt_in("news", f"header: '{header}'\nmin_confidence: 0")
    comment = summarized(rig)
    *_, first, second, _ = quotes(comment)
    rig.answer(comment, "moderator", "redo without 2")
    rig.run()
    assert (first in quotes(comment), second in quotes(comment)) == (True, False)


def test_redo_strikes_a_sentence_with_an_ampersand(rig):
    article = sample_article()
    paragraphs = [each.replace(" the ", " the R&D ") for each in article.paragraphs]
    story = replace(article, paragraphs=type(article.paragraphs)(paragraphs))
    rig.links.story_at = lambda url: Story(story, url, (url,))
    rig.opt_in("news", "min_confidence: 0")
    comment = summarized(rig)
    number, struck = next(each for each in enumerate(quotes(comment), 1) if "&" in each[1])
    rig.answer(comment, "moderator", f"redo without {number}")
    rig.run()
    assert (struck in comment.body, comment.deleted) == (False, False)


@pytest.mark.parametrize(("author", "stays"), [("poster", False), ("moderator", True)])
def test_only_a_moderator_can_strike_a_summary_down_below_min_confidence(reddit, author, stays):
    comment = summarized(reddit)
    reddit.opt_in("news", "min_confidence: 100")
    reddit.answer(comment, author, "redo without 1")
    reddit.run()
    assert comment.deleted != stays


def test_a_pile_of_unread_messages_hides_no_command(rig):
    for number in range(130):
        rig.write(f"reader{number}", "Hello there, who runs this?")
    rig.run()
    rig.write("poster", "opt out")
    post = rig.post()
    rig.run()
    assert rig.outcome(post) == ("skipped", "opted-out")


def test_a_subject_is_a_command_but_not_when_a_chat_repeats_it(reddit):
    reddit.write("poster", "I do not want these", subject="Opt out")
    first = reddit.post()
    reddit.run()
    reddit.write("poster", "opt in", subject="re: Opt out")
    reddit.write("poster", "Cheers", subject="re: Opt out")
    second = reddit.post()
    reddit.run()
    assert [len(reddit.comments(post)) for post in (first, second)] == [0, 1]


def test_readers_replies_are_recorded_once_without_their_text(rig):
    comment = summarized(rig)
    texts = ["Good bot!", "This summary is wrong… bad bot", "Not a good bot"]
    replies = [rig.answer(comment, f"reader{at}", text) for at, text in enumerate(texts)]
    rig.answer(comment, "moderator", "redo")
    rig.run()
    rig.restart()
    recorded = reader_replies(rig.database, since=0, forum=rig.forum_name, community=rig.news)
    assert [(each.comment_id, each.verdict) for each in recorded] == [
        (reply.id, verdict) for reply, verdict in zip(replies, ["good", "bad", ""], strict=True)
    ]
    assert all(each.comment_id in each.permalink for each in recorded)
    entry = rig.ledger.summary(comment.post_id)
    assert (entry.good_bot, entry.bad_bot, unread(rig)) == (1, 1, 2)
    rig.clock.sleep(31 * DAY)
    rig.services.forget_old()
    assert not reader_replies(rig.database, since=0)


def test_a_complaint_under_a_subject_that_is_a_command_stays_unread(reddit):
    reddit.write("journalist", "Your bot misquoted my article", subject="Help")
    reddit.run()
    assert (len(answers(reddit)), unread(reddit)) == (1, 1)


def test_a_moderator_who_speaks_to_the_bot_in_a_thread_is_told_that_it_did_nothing(rig):
    comment = summarized(rig)
    rig.world.add_comment(comment.post_id, "moderator", f"{rig.backend.mention} get rid of that")
    rig.run()
    assert (rig.standing(), unread(rig), "no command" in answers(rig)[0]) == ([comment], 1, True)
