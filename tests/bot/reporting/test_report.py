from tldrbot.bot.reporting.report import read_report
from tldrbot.errors import ReadFailed, Skip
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
