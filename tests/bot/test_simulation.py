"""Random histories of posts, faults and crashes: none may end in a duplicate or a lost post."""

import os
from collections import Counter
from contextlib import ExitStack, suppress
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

from tests.bot.rig import open_rig
from tests.forums.backends import BACKENDS
from tldrbot.bot.pipeline.recovery import Recovery
from tldrbot.errors import ReadFailed
from tldrbot.forums.errors import LoginRefused
from tldrbot.sandbox.clock import FakeClock
from tldrbot.sandbox.faults import Fault
from tldrbot.store.entries import OPEN_STATES
from tldrbot.store.ledger import Ledger

HISTORIES = int(os.environ.get("SIMULATED_HISTORIES", "12"))
LAG = 100  # Below resend_after_seconds, as the promise requires.
UNCLEAR = st.sampled_from(["server-error", "drop", "truncate", "html", "empty"])
READS = st.sampled_from(["login", "list", "lookup", "history", "thread", "community", "inbox"])
COMMUNITIES = st.sampled_from(["news", "other"])


class Crash(BaseException):
    """Like a kill, it runs no error handler."""


class Simulation(RuleBasedStateMachine):
    def __init__(self, backend):
        super().__init__()
        self.stack = ExitStack()
        folder = Path(self.stack.enter_context(TemporaryDirectory()))
        self.rig = self.stack.enter_context(open_rig(backend, FakeClock(), folder))
        self.world = self.rig.world
        self.world.history_lag = LAG
        for short in ("news", "other"):
            self.rig.opt_in(short, "max_post_age_minutes: 1 day\nmax_comments_per_hour: 1000")
        self.posts, self.summonses = [], []

    @rule(short=COMMUNITIES, count=st.integers(1, 3), flaky=st.booleans())
    def new_posts(self, short, count, flaky):
        for _ in range(count):
            self.posts.append(self.rig.post(self.rig.backend.community(short)))
        if flaky:
            self.rig.links.answers[self.posts[-1].url] = [ReadFailed("timeout", "slow", 0)]

    @rule(kind=UNCLEAR, stored=st.booleans())
    def unclear_reply(self, kind, stored):
        self.world.faults.inject("reply", Fault(kind, stored=stored))
        self.new_posts("news", 1, flaky=False)
        self.run(1)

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

    @invariant()
    def nothing_is_posted_twice(self):
        comments = self.rig.comments()
        places = Counter((each.post_id, each.parent_id) for each in comments)
        summaries = Counter(each.post_id for each in comments if "TL;DR" in each.body)
        assert max([0, *places.values(), *summaries.values()]) <= 1, "duplicate"

    def teardown(self):
        with self.stack:
            self.world.faults.clear()
            for community in self.world.communities.values():
                community.bot_banned, community.closed = False, None
            for _ in range(4):
                self.run(1000)
            self.nothing_is_posted_twice()
            self.nothing_is_lost()

    def nothing_is_lost(self):
        answered = {comment.parent_id for comment in self.rig.comments()}
        for post in self.posts:
            thread = self.rig.ledger.thread(post.id)
            assert not [entry for entry in thread if entry.state in OPEN_STATES], "unfinished"
            if not (post.locked or post.removed):
                assert any("TL;DR" in each.body for each in self.rig.comments(post)), "lost"
                waiting = {each.id for each in self.summonses if each.post_id == post.id}
                assert waiting <= answered, "unanswered"


def simulate(backend, histories):
    run_state_machine_as_test(
        lambda: Simulation(backend),
        settings=settings(
            max_examples=histories,
            stateful_step_count=25,
            phases=[Phase.generate],
            report_multiple_bugs=False,
            suppress_health_check=list(HealthCheck),
        ),
    )


@pytest.mark.parametrize("backend", BACKENDS)
def test_no_history_ends_in_a_duplicate_or_a_lost_post(backend):
    simulate(backend, HISTORIES)


def test_the_simulation_fails_when_the_bot_resends_without_looking(monkeypatch):
    monkeypatch.setattr(Recovery, "adopt", lambda self, comment: None)
    with pytest.raises(AssertionError, match="duplicate"):
        simulate("reddit", 30)


def test_the_simulation_fails_when_the_bot_never_resends(monkeypatch):
    monkeypatch.setattr(Recovery, "settle_unknown", lambda self, sent_by: False)
    with pytest.raises(AssertionError, match="unfinished"):
        simulate("reddit", 30)
