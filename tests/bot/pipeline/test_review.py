import pytest

from tests.bot.rig import quotes
from tldrbot.bot.pipeline import review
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
