import pytest

from tests.bot.rig import other_story, quotes, sample_article
from tldrbot.bot.pipeline.own_comments import OUTDATED_NOTE, STRUCK_NOTE
from tldrbot.errors import ReadFailed, Skip
from tldrbot.sandbox.faults import Fault

NEW = "https://news.example/new"
DAY = 86400


def summarized(rig, **details):
    post = rig.post(**details)
    rig.run()
    rig.links.answers[NEW] = [other_story(NEW)] * 2
    return post, rig.comments(post)[0]


@pytest.mark.parametrize("later", [30, 3 * DAY])
def test_a_summary_follows_its_edited_link_in_place(rig, later):
    post, comment = summarized(rig)
    rig.clock.sleep(later)
    rig.services.forget_old()
    post.url = NEW
    rig.run()
    rig.restart()
    assert rig.comments() == [comment]
    assert NEW in comment.body
    assert "moth" in comment.body
    assert rig.requests("edit") == 1


def test_dropping_a_tracking_parameter_is_no_edit(rig):
    post, _ = summarized(rig, url="https://news.example/a?utm_source=feed")
    post.url = "https://news.example/a"
    rig.run()
    assert len(rig.links.asked) == 1


def test_a_summary_goes_if_the_new_link_gives_none_and_never_returns(rig):
    post, comment = summarized(rig)
    first, post.url, rig.links.answers[NEW] = post.url, NEW, [Skip("paywall")]
    rig.run()
    assert rig.outcome(post) == ("retracted", "link-changed")
    post.url = first
    rig.answer(comment, "moderator", "redo")
    rig.run()
    assert (rig.comments(), comment.deleted) == ([comment], True)


def test_old_quotes_come_down_and_a_summons_waits_while_the_new_link_fails(rig):
    post, comment = summarized(rig)
    post.url = NEW
    rig.links.answers[NEW].insert(0, ReadFailed("timeout", "slow", 60))
    rig.summon(post)
    rig.run()
    assert (rig.comments(), comment.body) == ([comment], OUTDATED_NOTE)
    rig.run(after=61)
    assert "moth" in comment.body
    assert comment.id in rig.comments()[1].body


def test_a_blanked_summary_is_corrected_even_after_the_database_is_lost(rig):
    post, comment = summarized(rig)
    post.url = NEW
    rig.links.answers[NEW].insert(0, ReadFailed("timeout", "slow", 60))
    rig.run()
    rig.lose_database()
    rig.run()
    assert (rig.comments(), "moth" in comment.body) == ([comment], True)


@pytest.mark.parametrize("stored", [True, False])
def test_an_edit_with_no_clear_end_is_repeated(rig, stored):
    post, comment = summarized(rig)
    post.url = NEW
    rig.world.faults.inject("edit", Fault("drop", stored=stored))
    rig.run()
    rig.restart()
    assert (rig.comments(), "moth" in comment.body) == ([comment], True)


def test_a_summary_given_to_a_summons_is_corrected_too(rig):
    rig.opt_in("news", "trigger: mention")
    post = rig.post()
    rig.summon(post)
    rig.run()
    post.url, rig.links.answers[NEW] = NEW, [other_story(NEW)]
    rig.run()
    [comment] = rig.comments()
    assert "moth" in comment.body


def test_a_text_post_that_is_rewritten_is_no_longer_quoted_as_it_was(reddit):
    reddit.opt_in("news", "self_posts: yes")
    post, comment = summarized(reddit, url=None, text="\n\n".join(sample_article().paragraphs))
    post.text = "\n\n".join(sample_article(1).paragraphs)
    reddit.run()
    assert "moth" in comment.body


def test_a_skipped_post_is_reconsidered_when_its_link_changes(rig):
    post = rig.post()
    rig.links.answers[post.url] = [ReadFailed("dead-link", "404")]
    rig.run()
    post.url = NEW
    rig.run()
    assert rig.outcome(post) == ("replied", "")


@pytest.mark.parametrize(("author", "obeyed"), [("poster", 1), ("moderator", 1), ("reader", 0)])
def test_redo_reads_the_page_again_for_the_poster_or_a_moderator(rig, author, obeyed):
    post, comment = summarized(rig)
    rig.links.answers[post.url] = [other_story(post.url)]
    rig.answer(comment, author, "Redo, please")
    rig.run()
    assert rig.links.asked_afresh == [post.url] * obeyed
    assert (rig.comments(), "moth" in comment.body) == ([comment], obeyed)


def test_a_struck_sentence_stays_out(rig):
    _, comment = summarized(rig)
    struck = []
    for command in ("redo without 2", "redo without sentence 2"):
        struck.append(quotes(comment)[1])
        rig.answer(comment, "moderator", command)
        rig.run()
    rig.answer(comment, "poster", "redo")
    rig.restart()
    assert quotes(comment)
    assert not set(struck) & set(quotes(comment))
    assert rig.requests("edit") == 2


def test_a_number_that_names_no_sentence_changes_nothing_and_is_answered(rig):
    _, comment = summarized(rig)
    rig.answer(comment, "moderator", "redo without 7")
    rig.run()
    assert "no sentence 7" in rig.world.letters[0].body
    assert rig.requests("edit") == 0


@pytest.mark.parametrize(("command", "stays"), [("redo", True), ("redo without 1", False)])
def test_a_redo_that_fails_removes_only_a_summary_known_to_be_wrong(rig, command, stays):
    post, comment = summarized(rig)
    rig.links.answers[post.url] = [ReadFailed("dead-link", "404")]
    rig.answer(comment, "moderator", command)
    rig.run()
    assert comment.deleted != stays


@pytest.mark.parametrize("verb", ["approve", "reject"])
def test_under_review_a_struck_sentence_comes_down_at_once_and_stays_down(rig, verb):
    _, comment = summarized(rig)
    struck = quotes(comment)[1]
    rig.opt_in("news", "review: all")
    rig.answer(comment, "moderator", "redo without 2")
    rig.run()
    assert comment.body == STRUCK_NOTE
    rig.write("moderator", f"{verb} {rig.drafts()[0]}")
    rig.run()
    assert (bool(quotes(comment)), comment.deleted) == (verb == "approve", verb == "reject")
    assert struck not in comment.body


def test_each_correction_keeps_its_own_entry(reddit):
    post, comment = summarized(reddit)
    for _ in range(2):
        reddit.answer(comment, "moderator", "redo without 2")
        reddit.run()
    states = [entry.state for entry in reddit.ledger.thread(post.id)]
    assert states == ["replied", "corrected", "corrected"]


def test_a_deleted_post_leaves_no_text_in_its_corrections(rig):
    post, comment = summarized(rig)
    rig.answer(comment, "moderator", "redo without 2")
    rig.run()
    post.deleted = True
    rig.run()
    assert [(each.post, each.body) for each in rig.ledger.thread(post.id)] == [(None, "")] * 2


def test_a_correction_does_not_date_the_reply_anew(reddit):
    post, comment = summarized(reddit)
    reddit.answer(comment, "moderator", "redo without 2")
    reddit.run(after=20 * 3600)
    summary = reddit.ledger.summary(post.id)
    assert summary.left_out
    assert summary.updated_at == summary.sent_at == comment.created


@pytest.mark.parametrize("verb", ["approve", "reject"])
def test_under_review_an_edited_link_shows_neither_old_nor_unapproved_quotes(rig, verb):
    post, comment = summarized(rig)
    rig.opt_in("news", "review: all")
    post.url = NEW
    rig.run()
    assert comment.body == OUTDATED_NOTE
    rig.write("moderator", f"{verb} {rig.drafts()[0]}")
    rig.run()
    assert "moth" in comment.body if verb == "approve" else comment.deleted


@pytest.mark.parametrize("is_remembered", [True, False])
def test_a_summons_is_not_pointed_to_an_old_summary_of_another_link(rig, is_remembered):
    post, comment = summarized(rig)
    rig.clock.sleep(10 * DAY)
    if not is_remembered:
        rig.lose_database()
    for _ in range(120):
        rig.post(age=DAY)
    post.url = NEW
    rig.summon(post)
    rig.run()
    assert "moth" in comment.body
    assert comment.id in rig.comments()[1].body
