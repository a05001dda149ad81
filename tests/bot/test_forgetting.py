from tldrbot.sandbox.faults import Fault
from tldrbot.store.model_usage import ModelRecords

HOUR, DAY = 3600, 86400


def stored_bytes(rig):
    return b"".join(path.read_bytes() for path in rig.folder.glob("tldrbot.db*")).lower()


def test_forum_text_leaves_the_file_within_48_hours_and_outcomes_later(rig):
    rig.world.notify("private", "xopter", body="opt out")
    details = {"title": "xtitle", "author": "xauthor", "url": "https://xhost.example/xpath"}
    post, skipped = rig.post(**details), rig.post(**details, nsfw=True)
    rig.summon(post, "xasker")
    rig.run()
    assert b"xtitle" in stored_bytes(rig)
    rig.clock.sleep(48 * HOUR)
    rig.services.forget_old()
    for word in (b"xtitle", b"xauthor", b"xpath", b"xasker", b"xopter"):
        assert word not in stored_bytes(rig)
    assert rig.ledger.get(post.id).site == "xhost.example"
    assert (rig.outcome(post), rig.outcome(skipped)) == (("replied", ""), ("skipped", "nsfw"))
    rig.clock.sleep(29 * DAY)
    rig.services.forget_old()
    assert (rig.outcome(post), rig.outcome(skipped)) == (None, None)
    shy = rig.post(author="xopter")
    rig.run()
    assert (len(rig.comments(post)), rig.outcome(shy)) == (2, ("skipped", "opted-out"))


def test_a_retraction_outlives_its_outcome(rig):
    post = rig.post()
    rig.run()
    rig.comments(post)[0].score = -9
    rig.run()
    rig.clock.sleep(90 * DAY)
    rig.services.forget_old()
    rig.summon(post)
    rig.run()
    assert "withdrawn" in rig.standing(post)[0].body


def test_queued_work_whose_text_is_erased_still_ends_in_an_outcome(rig):
    rig.opt_in("news", "max_post_age_minutes: 7 days")
    uncertain, queued = rig.post(age=2), rig.post(age=1)
    rig.world.faults.inject("reply", Fault("drop"), Fault("write-limit"))
    rig.run()
    rig.clock.sleep(3 * DAY)
    rig.services.forget_old()
    rig.restart()
    assert [rig.outcome(post) for post in (uncertain, queued)] == [("skipped", "too-old")] * 2


def test_a_post_dated_in_the_future_is_not_forgotten_and_answered_again(rig):
    post = rig.post(age=-40 * DAY)
    for _ in range(2):
        rig.run()
        rig.clock.sleep(31 * DAY)
        rig.services.forget_old()
    assert len(rig.comments(post)) == 1


def test_a_reading_that_outlasts_its_deleted_post_stores_nothing(reddit):
    post = reddit.post(title="xtitle", url="https://news.example/xpath", text="Worth a look.")
    reddit.run()
    reddit.answer(reddit.comments(post)[0], "moderator", "redo")
    reddit.links.on_read = lambda _: reddit.bot._stages.outcomes.forget_post(post.id)
    reddit.run()
    reddit.services.forget_old()
    assert len(reddit.links.asked) == 2
    assert not [word for word in (b"xtitle", b"xpath") if word in stored_bytes(reddit)]


def test_the_models_answers_go_after_a_week_though_it_is_never_asked_again(reddit):
    ModelRecords(reddit.database, reddit.clock).remember("hash", [1, 2])
    for days, kept in ((6, 1), (2, 0)):
        reddit.run(after=days * 86400)
        reddit.services.forget_old()
        assert len(reddit.database.query("SELECT * FROM model_answers")) == kept
