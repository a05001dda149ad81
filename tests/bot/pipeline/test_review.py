import re
from dataclasses import replace

import pytest

from tests.bot.rig import other_story, quotes
from tldrbot.bot.pipeline import review
from tldrbot.bot.pipeline.notices import notice
from tldrbot.bot.pipeline.own_comments import STRUCK_NOTE
from tldrbot.errors import ReadFailed
from tldrbot.forums.registry import FORUMS
from tldrbot.sandbox.faults import Fault

HOUR = 3600


def drafted(rig, settings="review: all"):
    rig.opt_in("news", settings)
    post = rig.post()
    rig.run()
    return post, rig.drafts()[-1]


def test_what_is_approved_is_what_is_posted_once_long_after_the_age_limit(rig):
    rig.world.communities[rig.news].moderators.append("second")
    post, draft = drafted(rig)
    rig.restart(after=23 * HOUR)
    assert (rig.comments(), rig.outcome(post)) == ([], ("review", ""))
    notice = rig.world.letters[0].body
    rig.opt_in("news", "review: all\nsentences: 1")
    rig.write("moderator", f"Approve {draft.upper()}, thanks!")
    rig.write("second", f"approve {draft}")
    rig.run()
    rig.write("second", f"approve {draft}")
    rig.restart()
    [comment] = rig.comments(post)
    assert comment.body in notice
    assert rig.links.asked == [post.url]


@pytest.mark.parametrize("author", ["stranger", "poster", "former", "elsewhere"])
def test_only_a_current_moderator_of_that_community_can_approve(rig, author):
    rig.opt_in("other", moderators=["elsewhere"])
    moderators = rig.world.communities[rig.news].moderators
    moderators.append("former")
    post, draft = drafted(rig)
    moderators.remove("former")
    rig.write(author, f"approve {draft}")
    rig.run()
    assert (rig.comments(), rig.outcome(post)) == ([], ("review", ""))


def test_a_modmail_answer_needs_no_id_and_no_author_but_the_right_subreddit(reddit):
    reddit.opt_in("other")
    post, _ = drafted(reddit)
    subject = f"re: {reddit.world.letters[0].subject}"
    reddit.write("", "approve", subject=subject, community="other")
    reddit.run()
    assert not reddit.comments()
    reddit.write("", "approve", subject=subject, community="news")
    reddit.run()
    assert len(reddit.comments(post)) == 1


def test_an_answer_must_show_which_draft_it_means(rig):
    post, draft = drafted(rig)
    rig.write("moderator", "approve")
    rig.write("moderator", f"don't approve {draft}")
    rig.write("moderator", f"> Answer `approve {draft}`\n\nHm.")
    rig.run()
    assert not rig.comments()
    rig.write("moderator", f"> Answer `approve {draft}` or `reject {draft}`.\n\napprove")
    rig.run()
    assert len(rig.comments(post)) == 1


def test_a_rejection_ends_it_also_for_a_summons(rig):
    post, draft = drafted(rig)
    rig.summon(post)
    rig.run()
    rig.write("moderator", f"reject {draft}")
    rig.write("moderator", f"approve {draft}")
    rig.run()
    rig.summon(post, "another")
    rig.run()
    assert (rig.comments(), rig.outcome(post)) == ([], ("skipped", "rejected"))
    assert rig.drafts() == [draft]


def test_a_draft_lapses_after_a_day(rig):
    post, draft = drafted(rig)
    rig.clock.sleep(24 * HOUR)
    rig.write("moderator", f"approve {draft}")
    rig.run()
    assert (rig.comments(), rig.outcome(post)) == ([], ("skipped", "lapsed"))


@pytest.mark.parametrize("is_fresh", [True, False])
def test_an_approval_does_not_carry_over_to_another_link(rig, is_fresh):
    post, draft = drafted(rig)
    rig.run(after=30 if is_fresh else 5 * HOUR)
    post.url = "https://news.example/another"
    rig.write("moderator", f"approve {draft}")
    rig.run()
    assert not rig.comments()
    assert rig.outcome(post) == (("review", "") if is_fresh else ("skipped", "lapsed"))
    assert len(rig.drafts()) == 1 + is_fresh


def test_the_operator_and_a_moderator_cannot_both_decide(rig):
    post, draft = drafted(rig)
    seen_by_the_operator = rig.ledger.draft(draft)
    rig.write("moderator", f"reject {draft}")
    rig.run()
    with pytest.raises(review.NotWaiting):
        review.approve(rig.ledger, rig.clock, seen_by_the_operator)
    assert rig.outcome(post) == ("skipped", "rejected")


@pytest.mark.parametrize(
    ("settings", "outcome"),
    [
        ("min_confidence: 100", ("skipped", "unsure")),
        ("min_confidence: 100%\nreview: unsure", ("review", "")),
        ("min_confidence: 0\nreview: unsure", ("replied", "")),
        ("min_confidence: 100\nmethod: tfidf", ("replied", "")),
    ],
)
def test_a_summary_below_min_confidence_is_skipped_or_reviewed(reddit, settings, outcome):
    reddit.opt_in("news", settings)
    post = reddit.post()
    reddit.run()
    assert reddit.outcome(post) == outcome


@pytest.mark.parametrize(("mode", "is_posted"), [("off", True), ("unsure", True), ("all", False)])
def test_a_summons_needs_no_confidence_but_does_not_get_round_review(reddit, mode, is_posted):
    reddit.opt_in("news", f"min_confidence: 100\nreview: {mode}")
    post = reddit.post(age=86400)
    reddit.summon(post), reddit.summon(post, "another")
    reddit.run()
    assert sum(bool(quotes(each)) for each in reddit.comments()) == is_posted
    assert len(reddit.drafts()) == (not is_posted)


def test_review_that_is_switched_on_holds_the_queue_back(reddit):
    post = reddit.post()
    reddit.world.faults.inject("reply", Fault("write-limit"))
    reddit.run()
    reddit.world.edit_settings("news", "review: all")
    reddit.run(after=90)
    assert (reddit.comments(), reddit.outcome(post)) == ([], ("review", ""))


def test_moderators_who_do_not_answer_get_a_few_notices_and_then_one_an_hour(reddit):
    reddit.opt_in("news", "review: all")
    for _ in range(12):
        reddit.post()
        reddit.run()
    assert len(reddit.world.letters) == 5
    reddit.run(after=HOUR)
    assert (len(reddit.world.letters), len(reddit.drafts())) == (6, 12)


@pytest.mark.parametrize("fault", ["write-limit", "server-error", "forbidden"])
def test_a_notice_that_fails_holds_up_no_reply_and_is_sent_later(rig, fault):
    rig.opt_in("news", "review: all")
    rig.post()
    rig.world.faults.always = lambda asked: Fault(fault) if asked == "message" else None
    rig.run()
    elsewhere = rig.post(rig.opt_in("other"))
    rig.run(after=5)
    rig.run(after=700)
    assert len(rig.comments(elsewhere)) == 1
    rig.world.faults.clear()
    rig.run(after=HOUR)
    assert len(rig.drafts()) == 1


def last_answer(rig):
    return rig.world.letters[-1].body.replace("\\", "")


def test_a_rejection_with_a_reason_is_answered_and_stands(rig):
    rig.world.communities[rig.news].moderators.append("second")
    post, draft = drafted(rig)
    rig.write("moderator", f"reject {draft} - too graphic")
    rig.write("second", f"approve {draft}")
    rig.run()
    assert (rig.comments(), rig.outcome(post)) == ([], ("skipped", "rejected"))
    assert "it was rejected" in last_answer(rig)


def test_a_rejection_that_comes_too_late_says_how_to_take_the_comment_down(rig):
    post, draft = drafted(rig)
    for verb in ("approve", "reject"):
        rig.write("moderator", f"{verb} {draft}")
        rig.run()
    rig.write("moderator", re.search("`(.*?)`", last_answer(rig))[1])
    rig.run()
    assert [comment.deleted for comment in rig.comments(post)] == [True]


def test_a_subject_and_a_quotation_that_name_different_drafts_get_a_question(reddit):
    (_, first), (_, second) = drafted(reddit), drafted(reddit)
    body = f"> Draft {second} for a post\n\napprove"
    reddit.write("moderator", body, subject=f"re: tldrbot: please review draft {first}")
    reddit.run()
    assert (reddit.comments(), "Which draft" in last_answer(reddit)) == ([], True)


def test_approve_all_covers_only_what_the_sender_had_been_sent(rig):
    rig.opt_in("news", "review: all")
    rig.opt_in("other", "review: all", moderators=["elsewhere"])
    rig.post(rig.backend.community("other"))
    posts = [drafted(rig)[0] for _ in range(7)]
    rig.write("moderator", "approve all")
    rig.run()
    assert [comment.post_id for comment in rig.comments()] == [post.id for post in posts[:5]]
    assert "Still waiting: 2" in rig.world.letters[6].body.replace("\\", "")


@pytest.mark.parametrize("rig", ["lemmy-0.19"], indirect=True)
def test_a_new_moderator_must_see_the_drafts_before_approving_all(rig):
    (first, _), (_, spared) = drafted(rig), drafted(rig)
    rig.world.communities[rig.news].moderators.append("new")
    for text in ("approve all", "drafts"):
        rig.write("new", text)
        rig.run()
    assert not rig.comments()
    assert rig.ledger.draft(spared).body in rig.world.letters[-1].body
    rig.write("new", f"approve all except {spared}")
    rig.run()
    assert [comment.post_id for comment in rig.comments()] == [first.id]


def test_strangers_are_shown_no_drafts(rig):
    _, draft = drafted(rig)
    rig.write("stranger", "drafts")
    rig.run()
    assert draft not in last_answer(rig)


def test_no_draft_of_a_flood_lapses_unseen(reddit):
    post, _ = drafted(reddit)
    first = reddit.ledger.get(post.id)
    with reddit.ledger.transaction():
        for number in range(299):
            fields = {name: getattr(first, name) for name in ("post", "body", "held_at")}
            reddit.ledger.add(
                f"copy{number}",
                community="news",
                created=first.created,
                state=first.state,
                draft_id=f"zz{number:04}",
                **fields,
            )
    for _ in range(7):
        reddit.run(after=HOUR)
    assert len(reddit.drafts()) == 300
    assert len(reddit.world.letters) <= 45


@pytest.mark.parametrize("settings", ["", "spoiler: yes\nfooter: '{reduction}% less: {keywords}'"])
def test_approval_without_a_sentence_posts_the_rest_with_a_true_percentage(rig, settings):
    post, draft = drafted(rig, f"review: all\n{settings}")
    shown = rig.ledger.draft(draft).body
    rig.write("moderator", f"approve {draft} without 3")
    rig.run()
    [comment] = rig.comments(post)
    third = [line for line in shown.splitlines() if line.startswith(">")][2]
    [before], [after] = (set(re.findall(r"(\d+)% [sl]", each)) for each in (shown, comment.body))
    assert int(after) > int(before)
    assert comment.body == shown.replace(f"\n\n{third}", "").replace(f"{before}%", f"{after}%")
    rig.opt_in("news")
    rig.answer(comment, "moderator", "redo")
    rig.run()
    assert third not in comment.body


@pytest.mark.parametrize("case", ["nothing left", "page changed", "page gone", "header changed"])
def test_approval_without_a_sentence_brings_a_new_draft_when_in_doubt(reddit, case):
    post, draft = drafted(reddit)
    answers = {"page changed": [other_story(post.url)], "page gone": [ReadFailed("dead-link", "")]}
    reddit.links.answers[post.url] = answers.get(case, [])
    if case == "header changed":
        reddit.opt_in("news", "review: all\nheader: In short")
    reddit.write("moderator", f"approve {draft} without {'1-3' if case == 'nothing left' else 3}")
    reddit.run()
    assert "new draft" in reddit.world.letters[1].body
    assert (reddit.comments(), len(reddit.drafts())) == ([], 2)


def test_a_draft_can_be_redone_by_its_id(rig):
    _, draft = drafted(rig)
    second = rig.ledger.draft(draft).quoted.split()[1]
    rig.write("moderator", f"redo {draft} without 2")
    rig.run()
    assert second not in rig.ledger.draft(rig.drafts()[1]).quoted


@pytest.mark.parametrize(("least", "outcome"), [(0, ("replied", "")), (100, ("skipped", "unsure"))])
def test_turning_review_off_releases_old_drafts_and_the_summonses_on_them(rig, least, outcome):
    post, _ = drafted(rig)
    summons = rig.summon(post)
    rig.run(after=3 * HOUR)
    rig.opt_in("news", f"min_confidence: {least}")
    rig.run()
    rig.run(after=600)
    assert (rig.outcome(post), rig.outcome(post, summons)[0]) == (outcome, "replied")
    assert sum(bool(quotes(comment)) for comment in rig.comments()) == 1


@pytest.mark.parametrize("verb", ["approve", "reject"])
def test_a_struck_sentence_is_down_while_its_correction_waits(rig, verb):
    post = rig.post()
    rig.run()
    [comment] = rig.comments(post)
    struck = quotes(comment)[1]
    rig.opt_in("news", "review: all")
    rig.answer(comment, "moderator", "redo without 2")
    rig.run()
    assert comment.body == STRUCK_NOTE
    rig.write("moderator", f"{verb} {rig.drafts()[0]}")
    rig.run()
    assert comment.deleted if verb == "reject" else quotes(comment) and struck not in comment.body


def test_a_rejection_outlasts_an_edited_link_and_follows_a_repost(rig):
    post, draft = drafted(rig)
    rig.write("moderator", f"reject {draft}")
    rig.run()
    rig.opt_in("news", "trigger: mention")
    for url in ("https://news.example/another", post.url):
        post.url = url
        rig.run()
    rig.summon(post), rig.summon(rig.post(url=post.url), "another")
    rig.run()
    assert not rig.comments()


@pytest.mark.parametrize("rig", ["lemmy-0.19"], indirect=True)
def test_a_draft_that_the_word_filter_would_alter_is_never_shown(rig):
    rig.backend.sandbox.instance.slur_filter = "quote"
    rig.opt_in("news", "review: all")
    post = rig.post()
    rig.run()
    assert (rig.outcome(post), rig.world.letters) == (("skipped", "slur-filter"), [])


@pytest.mark.parametrize("size", [4_700, 9_700, 9_900])
def test_a_notice_fits_together_with_its_subject(reddit, size):
    _, draft = drafted(reddit)
    markdown = FORUMS["lemmy"].markdown()
    drafts = [replace(reddit.ledger.draft(draft), body="x" * size)] * 3
    subject, markup, shown = notice(markdown, drafts, "tldrbot")
    assert markdown.fits(f"**{subject}**\n\n{markup}")
    assert markup.count("x" * size) == len(shown) > 0
