"""Random histories of posts, faults and crashes: none may end in a duplicate or a lost post."""

import os
from collections import Counter
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from tests.bot.rig import open_rig, quotes, sample_article
from tests.forums.backends import BACKENDS
from tldrbot.bot.pipeline import review
from tldrbot.bot.pipeline.own_comments import OUTDATED_NOTE
from tldrbot.bot.pipeline.recovery import Recovery
from tldrbot.drafting import service
from tldrbot.drafting.choosers import built_in
from tldrbot.drafting.stories import signature_of
from tldrbot.errors import ReadFailed, StorageError
from tldrbot.forums.errors import LoginRefused
from tldrbot.sandbox.clock import FakeClock
from tldrbot.sandbox.faults import Fault
from tldrbot.store.entries import OPEN_STATES, State
from tldrbot.store.ledger import Ledger

HISTORIES = int(os.environ.get("SIMULATED_HISTORIES", "12"))
BURST = int(os.environ.get("SIMULATED_BURST", "1"))  # Multiplies the number of new posts.
DAY = 86400
LAG = 200  # Above resend_after_seconds.
UNCLEAR = st.sampled_from(["server-error", "drop", "truncate", "html", "empty"])
READS = st.sampled_from(["login", "list", "lookup", "history", "thread", "community", "inbox"])
COMMUNITIES = st.sampled_from(["news", "other", "reviewed"])
SETTINGS = (
    "max_post_age_minutes: 1 day\nmax_comments_per_hour: 100000\nmin_confidence: 0\nnsfw: yes"
)


class Crash(BaseException):
    """Like a kill, it runs no error handler."""


class Simulation(RuleBasedStateMachine):
    def __init__(self, backend, totals):
        super().__init__()
        self.totals = totals
        self.stack = ExitStack()
        folder = Path(self.stack.enter_context(TemporaryDirectory()))
        self.rig = self.stack.enter_context(open_rig(backend, FakeClock(), folder))
        self.world = self.rig.world
        self.world.history_lag = LAG
        for short in ("news", "other"):
            self.rig.opt_in(short, SETTINGS)
        self.reviewed = self.rig.opt_in("reviewed", f"{SETTINGS}\nreview: all")
        self.unique = self.rig.opt_in("unique", f"{SETTINGS}\nrepeats: no\ncomment_gap_seconds: 60")
        self.posts, self.summonses, self.reposts = [], [], []
        self.approved = {OUTDATED_NOTE}
        self.rejected = set()
        self.may_delete = False  # A summary whose correction fails is deleted.
        self.was_a_day_ahead = False
        self.forgotten = set()  # The ids of the summonses from before a loss of the database.

    @rule(short=COMMUNITIES, count=st.integers(1, 3), flaky=st.booleans())
    def new_posts(self, short, count, flaky):
        # A listing reaches back only so far.
        unseen = len(self.posts) - len(self.rig.ledger.of_posts(post.id for post in self.posts))
        for _ in range(min(count * BURST, 600 - unseen)):
            self.posts.append(self.rig.post(self.rig.backend.community(short)))
        if flaky and self.posts:
            self.rig.links.answers[self.posts[-1].url] = [ReadFailed("timeout", "slow", 0)]

    @rule(kind=UNCLEAR, stored=st.booleans())
    def unclear_reply(self, kind, stored):
        self.world.faults.inject("reply", Fault(kind, stored=stored))
        self.new_posts("news", 1, flaky=False)
        self.run(1)

    @rule(
        spelling=st.sampled_from(["", "?utm_source=feed"]),
        fault=st.none() | UNCLEAR,
        stored=st.booleans(),
    )
    def repost(self, spelling, fault, stored):
        self.reposts.append(self.rig.post(self.unique, url=f"https://news.example/one{spelling}"))
        if fault:
            self.world.faults.inject("reply", Fault(fault, stored=stored))

    @rule(kind=UNCLEAR)
    def unclear_reply_under_a_post_that_turns_nsfw(self, kind):
        self.unclear_reply(kind, stored=True)
        self.posts[-1].nsfw = True

    @precondition(lambda self: self.rig.comments())
    @rule(whole_community=st.booleans())
    def gone_for_a_while(self, whole_community):
        post = self.world.posts[self.rig.comments()[-1].post_id]
        if post.community == self.unique:
            return  # Then a repost rightly gets the summary.
        thing, flag = (
            (self.world.communities[post.community], "deleted")
            if whole_community
            else (post, "removed")
        )
        before = getattr(thing, flag)
        setattr(thing, flag, True)
        self.run(120)
        setattr(thing, flag, before)

    @rule()
    def clean_restart(self):
        if self.rig.bot:
            self.rig.bot.stop()
        self.rig.bot = None

    @rule(kind=st.sampled_from(["write-limit", "rate-limit"]))
    def limited_reply(self, kind):
        self.world.faults.inject("reply", Fault(kind))

    @rule(operation=READS, kind=UNCLEAR | st.just("rate-limit"), times=st.integers(1, 4))
    def failing_read(self, operation, kind, times):
        self.world.faults.inject(operation, *[Fault(kind)] * times)

    @rule()
    def outage(self):
        self.world.faults.always = lambda _: Fault("server-error")
        self.run(30)
        self.world.faults.always = lambda _: None

    @rule()
    def credentials_withdrawn_for_a_while(self):
        self.world.login_valid = False
        with suppress(LoginRefused):
            self.run(30)
        self.world.login_valid, self.rig.bot = True, None

    @rule(short=COMMUNITIES, banned=st.booleans(), closed=st.sampled_from([None, None, "private"]))
    def standing_changes(self, short, banned, closed):
        community = self.world.communities[self.rig.backend.community(short)]
        community.bot_banned, community.closed = banned, closed

    @precondition(lambda self: self.posts)
    @rule(data=st.data(), change=st.sampled_from(["locked", "removed"]))
    def moderate(self, data, change):
        setattr(self.posts[data.draw(st.integers(0, len(self.posts) - 1))], change, True)

    @precondition(lambda self: self.posts)
    @rule()
    def summon(self):
        post = self.posts[-1]
        if sum(summons.post_id == post.id for summons in self.summonses) < 2:
            self.summonses.append(self.rig.summon(post, f"reader{len(self.summonses)}"))

    @rule(seconds=st.sampled_from([1, 30, 121, 400]))
    def run(self, seconds):
        self.rig.run(seconds)

    @rule(writes=st.integers(0, 8), after=st.booleans())
    def crash_at_a_ledger_write(self, writes, after):
        """The writes before and after the request are the intent and the record."""
        self.new_posts("news", 1, flaky=False)
        update, left = Ledger.move, [writes]

        def fatal(*args, **changes):
            if args[2] is args[3]:
                return update(*args, **changes)
            left[0] -= 1
            if left[0] >= 0 or after:
                entry = update(*args, **changes)
            if left[0] < 0:
                raise Crash
            return entry

        with pytest.MonkeyPatch.context() as patch, suppress(Crash):
            patch.setattr(Ledger, "move", fatal)
            self.run(30)
        self.rig.bot = None

    @rule()
    def lose_database(self):
        self.rig.clock.sleep(LAG)
        self.rig.lose_database()
        self.forgotten |= {each.id for each in self.summonses}

    @rule()
    def lose_database_under_the_live_bot(self):
        self.run(1)
        self.new_posts("news", 1, flaky=False)
        for path in self.rig.folder.glob("tldrbot.db*"):
            path.unlink()
        before = len(self.rig.comments())
        with suppress(StorageError):
            self.run(30)
        assert len(self.rig.comments()) == before, "posted without a database"
        self.lose_database()

    @rule(error=st.sampled_from([0, 300, -300, DAY, -DAY]))
    def set_the_clock(self, error):
        if self.rig.bot is None and error > self.rig.bot_clock.error:
            self.rig.start()  # Between runs, a step ahead cannot be told from time going by.
        self.rig.bot_clock.error = error
        self.was_a_day_ahead |= error == DAY
        self.run(1)

    @rule(column=st.sampled_from(["file_settings", "page_settings"]))
    def spoil_stored_settings(self, column):
        sql = f"UPDATE communities SET {column} = ? WHERE name = ?"
        self.rig.database.execute(sql, ['{"sentences": 0}', self.rig.news])
        self.rig.bot = None

    @precondition(lambda self: self.posts)
    @rule(data=st.data(), fault=st.none() | UNCLEAR, stored=st.booleans())
    def edit_a_link(self, data, fault, stored):
        self.may_delete = True
        self.posts[data.draw(st.integers(0, len(self.posts) - 1))].url += "-edited"
        if fault:
            self.world.faults.inject("edit", Fault(fault, stored=stored))

    @precondition(lambda self: self.rig.comments())
    @rule(command=st.sampled_from(["redo", "redo without 2"]))
    def ask_for_a_redo(self, command):
        self.may_delete = True
        self.rig.answer(self.rig.comments()[-1], "moderator", command)

    @rule(verbs=st.lists(st.sampled_from(["approve", "reject"]), min_size=1, max_size=2))
    def review_a_draft(self, verbs):
        self.new_posts("reviewed", 1, flaky=False)
        self.run(30)
        for draft in self.rig.ledger.in_state(State.REVIEW)[:1]:
            for verb in verbs:
                self.decide(verb, draft)

    def decide(self, verb, draft):
        self.rig.write("moderator", f"{verb} {draft.draft_id}")
        if verb == "approve":
            self.approved.add(draft.body)
        else:
            self.rejected.add(draft.post_id)

    @invariant()
    def nothing_unapproved_is_posted(self):
        for post_id in self.world.communities[self.reviewed].post_ids:
            for comment in self.world.bot_comments(post_id):
                assert comment.body in self.approved or not quotes(comment), "unapproved"

    @invariant()
    def nothing_is_posted_twice(self):
        comments = self.rig.comments()
        places = Counter((each.post_id, each.parent_id) for each in comments)
        summaries = Counter(each.post_id for each in comments if "TL;DR" in each.body)
        assert max([0, *places.values(), *summaries.values()]) <= 1, "duplicate"
        assert sum(len(self.rig.comments(post)) for post in self.reposts) <= 1, "duplicate article"

    def teardown(self):
        with self.stack:
            self.world.faults.clear()
            for community in self.world.communities.values():
                community.bot_banned, community.closed = False, None
            self.set_the_clock(0)
            for _ in range(5):
                self.run(1000)
                for draft in self.rig.ledger.in_state(State.REVIEW):
                    self.approved.add(draft.body)
                    review.approve(self.rig.ledger, self.rig.bot_clock, draft)
                self.run(1)
            self.totals["posts"] += len(self.posts) + len(self.reposts)
            self.totals["comments"] += len(self.rig.comments())
            self.nothing_is_posted_twice()
            self.nothing_unapproved_is_posted()
            self.nothing_is_lost()

    def nothing_is_lost(self):
        assert not self.reposts or any(map(self.rig.standing, self.reposts)), "lost article"
        assert self.rig.standing() == self.rig.comments() or self.may_delete, "deleted"
        answered = {comment.parent_id for comment in self.rig.comments()}
        if self.was_a_day_ahead:
            answered |= self.forgotten  # A new database leaves a read summons of that age alone.
        for post in self.posts:
            thread = self.rig.ledger.thread(post.id)
            story = [(each.kind, each.state.value, each.reason) for each in thread]
            # A correction waits a day for a removed post to return.
            due = [each for each in thread if not (post.removed and each.kind == "correction")]
            assert not [each for each in due if each.state in OPEN_STATES], f"unfinished: {story}"
            if not (post.locked or post.removed or post.id in self.rejected):
                assert any("TL;DR" in each.body for each in self.rig.comments(post)), (
                    f"lost: {story}"
                )
                summaries = [each.body for each in self.rig.standing(post) if quotes(each)]
                assert all(f"({post.url})" in body for body in summaries), f"outdated: {story}"
                waiting = {each.id for each in self.summonses if each.post_id == post.id}
                assert waiting <= answered, f"unanswered: {story}"


@pytest.fixture(autouse=True)
def each_summary_worked_out_once(monkeypatch):
    """Every link gives the same text, but each address passes for an article of its own."""
    choose, usual = built_in.choose_summary, {}

    def choose_once(article, **options):
        if options["leave_out"]:
            return choose(article, **options)
        return usual.get(article.title) or usual.setdefault(
            article.title, choose(article, **options)
        )

    def signature_by_address(article, corpus, *, keys):
        return signature_of(replace(article, paragraphs=list(keys)), corpus, keys=keys)

    monkeypatch.setattr(service, "signature_of", signature_by_address)
    digest = service.digest_of(sample_article(), ())
    monkeypatch.setattr(service, "digest_of", lambda *_: digest)
    monkeypatch.setattr(built_in, "choose_summary", choose_once)


def simulate(backend, histories):
    totals = Counter()
    run_state_machine_as_test(
        lambda: Simulation(backend, totals),
        settings=settings(
            max_examples=histories,
            stateful_step_count=25,
            phases=[Phase.generate],
            report_multiple_bugs=False,
            suppress_health_check=list(HealthCheck),
        ),
    )
    print(backend, dict(totals))


@pytest.mark.parametrize("backend", BACKENDS)
def test_no_history_ends_in_a_duplicate_or_a_lost_post(backend):
    simulate(backend, HISTORIES)


def test_the_simulation_fails_when_the_bot_resends_without_looking(monkeypatch):
    monkeypatch.setattr(Recovery, "adopt", lambda self, comment: None)
    with pytest.raises(AssertionError, match="duplicate"):
        simulate("reddit", 30)


def test_the_simulation_fails_when_the_bot_never_resends(monkeypatch):
    monkeypatch.setattr(Recovery, "settle_unknown", lambda self, **_: False)
    with pytest.raises(AssertionError, match="unfinished"):
        simulate("reddit", 30)
