import re

import pytest

from tests.bot.rig import other_story
from tldrbot.bot.reporting.report import read_report
from tldrbot.bot.reporting.week import week_in_words
from tldrbot.errors import ReadFailed, Skip
from tldrbot.forums.registry import FORUMS
from tldrbot.sandbox.faults import Fault


def test_a_refusal_and_a_pointer_are_no_summaries(reddit):
    summarized, walled = reddit.post(), reddit.post()
    reddit.links.answers[walled.url] = [Skip("paywall"), Skip("paywall")]
    reddit.run()
    reddit.summon(summarized), reddit.summon(walled)
    reddit.run()
    report = read_report(reddit.database, reddit.clock.now(), days=7)
    assert report.outcomes == {"answered": 2, "replied": 1, "skipped": 1}
    assert (report.total.posts, report.total.summaries) == (2, 1)


def test_a_sites_refusal_is_counted_apart_from_the_forums(reddit):
    reddit.links.answers[reddit.post().url] = [ReadFailed("forbidden", "HTTP 403")]
    reddit.post()
    reddit.world.faults.inject("reply", Fault("forbidden"))
    reddit.run()
    tally = read_report(reddit.database, reddit.clock.now(), days=1)
    assert {(each.stage, each.count) for each in tally.reasons} == {("fetching", 1), ("forum", 1)}
    assert len({each.sentence for each in tally.reasons}) == 2
    assert tally.skip_reasons == {"forbidden": 2}


def test_the_report_groups_by_community_site_and_confidence(reddit):
    sport = reddit.opt_in("sport")
    liked, sure = reddit.post(), reddit.post(sport)
    reddit.post(url="https://www.pics.example/a.png")
    reddit.run()
    reddit.ledger.note(reddit.ledger.get(liked.id), confidence=0.55, score=9, good_bot=2)
    reddit.ledger.note(reddit.ledger.get(sure.id), confidence=1.0, score=1, bad_bot=1)
    now = reddit.clock.now()
    report = read_report(reddit.database, now, days=7)
    assert (report.total.mean_score, report.total.good_bot, report.total.bad_bot) == (5, 2, 1)
    assert [(each.name, each.figures.posts) for each in report.by_community] == [
        ("reddit/news", 2),
        ("reddit/sport", 1),
    ]
    assert {each.name: [r.code for r in each.reasons] for each in report.by_site} == {
        "news.example": [],
        "pics.example": ["media"],
    }
    assert [(each.name, each.figures.mean_score) for each in report.by_confidence] == [
        ("50-59%", 9),
        ("90-100%", 1),
    ]
    one = read_report(reddit.database, now, days=7, forum="reddit", community=sport)
    assert (one.outcomes, one.reasons, one.total.bad_bot) == ({"replied": 1}, [], 1)
    assert read_report(reddit.database, now + 8 * 86400, days=7).total.posts == 0


# Reddit shows a removal only to moderators.
@pytest.mark.parametrize("rig", ["lemmy-0.19"], indirect=True)
def test_an_old_summary_that_is_removed_or_retracted_is_no_new_reply(rig):
    removed, disliked = rig.post(), rig.post()
    rig.run()
    rig.clock.sleep(30 * 3600)
    rig.comments(removed)[0].removed = True
    rig.comments(disliked)[0].score = -50
    rig.links.story_at = other_story
    rig.post()
    rig.run()
    now = rig.clock.now()
    assert read_report(rig.database, now, days=1).outcomes == {"replied": 1}
    assert read_report(rig.database, now, days=7).outcomes == {"retracted": 2, "replied": 1}
    labels = {"forum": "lemmy", "outcome": "retracted", "reason": "removed-by-moderator"}
    assert rig.services.telemetry.registry.get_sample_value("tldrbot_outcomes_total", labels)


def test_the_weeks_message_has_the_votes_and_links_to_the_worst_summary(rig):
    liked, disliked = rig.post(), rig.post()
    rig.run()
    [good], [bad] = rig.comments(liked), rig.comments(disliked)
    good.score, bad.score, bad.downvotes = 5, 0, 3
    rig.run(after=600)
    message = "\n\n".join(
        week_in_words(
            rig.database,
            FORUMS[rig.forum_name].markdown(),
            forum=rig.forum_name,
            community=rig.news,
            now=rig.clock.now(),
        )
    )
    is_lemmy = rig.forum_name == "lemmy"
    assert "2 posts, 2 summaries" in message
    assert ("without my own: 6 up, 3 down" if is_lemmy else "includes my own vote") in message
    [(url, votes)] = re.findall(r"\]\((\S+)\): (.*)", message)
    assert url.rstrip("/").endswith(f"/{bad.id}")
    assert votes == ("2 up, 3 down" if is_lemmy else "score 0")
