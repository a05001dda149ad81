import pytest
from lxml import html

from tests.bot.rig import open_rig
from tests.forums.backends import BACKENDS
from tldrbot.bot.dry_run import DryRunForum
from tldrbot.bot.trial.replay import run_trial
from tldrbot.errors import ReadFailed, SettingsError, Skip
from tldrbot.forums.errors import CommunityClosed, Unavailable
from tldrbot.forums.values import Listing
from tldrbot.sandbox.faults import Fault
from tldrbot.web.trial_page import trial_page

HOUR, DAY = 3600, 86400


class Progress:
    def __init__(self):
        self.news = []
        self.tell = self.news.append

    def show(self, *_):
        pass


@pytest.fixture
def rig(request, clock, tmp_path):
    with open_rig(getattr(request, "param", "reddit"), clock, tmp_path) as rig:
        rig.start()
        rig.progress = Progress()
        rig.client = DryRunForum(rig.backend.new_forum(), clock)
        yield rig


def try_out(rig, proposed=None, community=None):
    name = community or rig.news
    return run_trial(
        rig.services, rig.client, name, days=7, proposed=proposed, progress=rig.progress
    )


def outcomes(trial):
    """Oldest first."""
    return [each.reason.code if each.reason else each.outcome for each in trial.verdicts[::-1]]


@pytest.mark.parametrize("rig", BACKENDS, indirect=True)
def test_every_post_of_the_period_is_judged_across_pages_and_rate_limits(rig):
    rig.post(age=30 * DAY, pinned=True)
    rig.post(age=8 * DAY)
    posts = [rig.post(url=None, age=6 * DAY - number) for number in range(130)]
    posts.append(rig.post(age=5 * DAY))
    rig.world.faults.inject("list", Fault("rate-limit", seconds=90), Fault("server-error"))
    trial = try_out(rig)
    assert [each.post.id for each in trial.verdicts] == [post.id for post in posts[::-1]]
    assert outcomes(trial) == ["self-post"] * 130 + ["replied"]
    assert not trial.gap
    assert "rate limit" in rig.progress.news[0]


def test_the_comment_is_the_bots_own_and_opt_outs_count(rig):
    rig.world.notify("private", "shy", body="opt out")
    rig.post(author="shy", age=5)
    rig.run()
    post = rig.post()
    trial = try_out(rig)
    assert outcomes(trial) == ["opted-out", "replied"]
    rig.run()
    assert rig.comments(post)[0].body == trial.verdicts[0].draft.body


def test_todays_settings_are_the_file_and_the_page_and_a_proposal_replaces_both(rig):
    rig.opt_in("news", "deny_title_words: rumour\nenabled: no")
    rig.world.edit_settings("news", "review: all")
    rig.post(title="A rumour", age=2 * DAY)
    rig.post(age=DAY, archived=True)
    today = try_out(rig)
    assert outcomes(today) == ["title-word-denied", "review"]
    assert "switch the bot off" in today.notes[0]
    assert outcomes(try_out(rig, {})) == ["replied", "replied"]
    rig.world.edit_settings("news", "reveiw: all")
    assert "did you mean review?" in try_out(rig).notes[0]
    rig.opt_in("news", "nsfw: maybe")
    with pytest.raises(SettingsError, match=r"news\.yaml"):
        try_out(rig)


def test_the_hourly_cap_falls_as_it_would_have(rig):
    for minutes in (0, 1, 2, 40, 45, 50, 200):
        rig.post(age=DAY - minutes * 60)
    trial = try_out(rig, {"max_comments_per_hour": 2, "max_post_age_minutes": 30})
    held = [place for place, outcome in enumerate(outcomes(trial)) if outcome == "hourly-cap"]
    assert held == [2, 5]
    assert "The setting <code>max_comments_per_hour</code>" in trial_page(trial)


def test_a_passing_fault_is_tried_again_and_failing_sites_are_ranked(rig):
    answers = {
        "https://slow.example/a": ReadFailed("timeout", "", 5),
        "https://dead.example/a": ReadFailed("dead-link", ""),
        "https://paid.example/a": Skip("paywall"),
        "https://www.paid.example/b": Skip("paywall"),
    }
    for url, answer in answers.items():
        rig.links.answers[rig.post(url=url).url] = [answer]
    trial = try_out(rig)
    assert outcomes(trial) == ["replied", "dead-link", "paywall", "paywall"]
    sites = [(each.site, each.unread) for each in trial.failing_sites]
    assert sites == [("paid.example", 2), ("dead.example", 1)]


@pytest.mark.parametrize(
    ("ending", "gap"),
    [
        (Listing(posts=[], after=None, is_cut=True), "lists no older posts"),
        (Listing(posts=[], after="more"), "repeats itself"),
        (Unavailable("HTTP 503"), "HTTP 503"),
    ],
)
def test_a_listing_that_ends_early_is_called_incomplete(rig, ending, gap):
    rig.post(url=None)
    first = rig.client.listing("news", after=None).posts

    def listing(_community, *, after):
        if after and isinstance(ending, Exception):
            raise ending
        return ending if after else Listing(posts=first, after="more")

    rig.client.listing = listing
    trial = try_out(rig)
    assert (len(trial.verdicts), gap in trial.gap) == (1, True)
    assert "incomplete" in html.fromstring(trial_page(trial)).find(".//header").text_content()


def test_a_missing_community_is_an_error(rig):
    with pytest.raises(CommunityClosed):
        try_out(rig, community="nwes")
