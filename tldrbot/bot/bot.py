"""One forum's bot: its recurring jobs, and what becomes of the forum's errors."""

import logging
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from tldrbot.bot.context import Services
from tldrbot.bot.rate_limits import Backoff
from tldrbot.bot.stages import Stages
from tldrbot.forums.errors import ForumError, LoginRefused, RateLimited, Unavailable
from tldrbot.forums.protocol import Forum
from tldrbot.store.clock_steps import follow_clock_step
from tldrbot.store.entries import State

log = logging.getLogger(__name__)

_REPLY_TICK_SECONDS = 0.25
_REPLY_SLICE_SECONDS = 1  # Then the other jobs get their turn.
_SETTINGS_TICK_SECONDS = 15
_WATCH_POLLS = 4
_VITAL_STEPS = ("login", "polling")
_LEAST_CLOCK_STEP_SECONDS = 5


@dataclass(frozen=True)
class Job:
    name: str
    seconds: float
    run: Callable[[], object]


class Bot:
    """One thread runs all the jobs. They raise only `LoginRefused` and `StorageError`.

    With `only_post`, it comments under no other post.
    """

    def __init__(
        self, services: Services, forum: Forum, *, once: bool = False, only_post: str = ""
    ) -> None:
        self.name = forum.name
        self.heartbeat = 0  # Rises for as long as the jobs keep running.
        self._services, self._forum, self._clock = services, forum, services.clock
        self._stages = stages = Stages(services, forum, once=once, only_post=only_post)
        self._poll_seconds = services.settings.poll_seconds
        self._backoffs: dict[str, Backoff] = defaultdict(lambda: Backoff(self._poll_seconds))
        self._account = ""
        self._is_logged_in = False
        self._clock_offset = self._clock.now() - self._clock.monotonic()
        # A clock that was set back while the bot was stopped shows as stored times in the future.
        # One that was set ahead looks like time passing, so it cannot be noticed.
        last = stages.status.record
        step = min(
            self._clock.now() - max(last.started_at, last.polled_at or 0, last.limited_at), 0
        )
        if step < -_LEAST_CLOCK_STEP_SECONDS:
            follow_clock_step(services.database, self.name, self._clock, step)
        stages.limits.follow_clock_step(step)
        stages.status.note(login_refused=False, problem="", failing_steps={})
        stages.limits.announce_waits()
        stages.communities.read_files()
        stages.readings.resume_after_crash()

    @property
    def problem(self) -> str:
        """Why the forum cannot be polled, if it cannot."""
        return self._stages.status.record.problem

    def jobs(self) -> list[Job]:
        """In the order of a first pass: settings and opt-outs must be known before any reply."""
        poll = self._poll_seconds
        return [
            Job("invitations", self._stages.pages.period, self._follow_invitations),
            Job("settings", min(poll, _SETTINGS_TICK_SECONDS), self._check_settings),
            Job("posts", poll, self._poll),
            Job("scores", poll * _WATCH_POLLS, self._watch),
            Job("replies", _REPLY_TICK_SECONDS, self._reply_for_a_while),
        ]

    def run_pass(self) -> None:
        """Run each job once, and go on until all that is due has been read, sent or put off."""
        for job in self.jobs():
            job.run()
        self._finish_due()

    def finish_queued(self) -> None:
        """Work off the queue without polling, once the inbox has had its say."""
        self._read_inbox()
        self._finish_due()
        self.stop()

    def stop(self) -> None:
        """Call it after the last job. It may run on another thread."""
        self._stages.readings.put_back()

    def _finish_due(self) -> None:
        while not self._services.stopping.is_set():
            if not self._advance() and not self._stages.readings.await_any(_REPLY_TICK_SECONDS):
                return

    def _follow_invitations(self) -> None:
        self._attempt("invitations", self._stages.inbox.follow_invitations)

    def _check_settings(self) -> None:
        self._attempt("settings", self._stages.pages.check_due)

    def _read_inbox(self) -> None:
        self._attempt("inbox", lambda: self._stages.inbox.read(self._account))

    def _poll(self) -> None:
        stages = self._stages
        stages.communities.read_files()
        self._read_inbox()
        self._attempt("polling", self._poll_listings)
        stages.manners.release_due()
        with stages.ledger.transaction():
            for entry in stages.screening.stale():
                stages.outcomes.decline(entry, stages.screening.expiry(entry))
        stages.readings.cancel_unwanted()

    def _poll_listings(self) -> None:
        self._stages.intake.poll()
        # The forum is up, so whatever failed was one post's own fault, or is over.
        self._backoffs["replying"].forgive()

    def _watch(self) -> None:
        self._attempt("scores", self._stages.upkeep.watch)
        self._attempt("digests", self._stages.digests.send_due)

    def _reply_for_a_while(self) -> None:
        deadline = self._clock.monotonic() + _REPLY_SLICE_SECONDS
        while self._advance() and self._clock.monotonic() < deadline:
            pass

    def _advance(self) -> bool:
        """Move queued work on by one stage. Returns whether anything moved."""
        stages = self._stages
        moved = [
            self._attempt("recovery", self._settle_unknown),
            self._attempt("deleting", stages.upkeep.delete_withdrawn),
            self._attempt("correcting", stages.corrections.blank_wrong),
            stages.readings.collect(),
            self._attempt("drafting", self._start_drafts),
            self._attempt(
                "clearing", lambda: stages.clearance.take_drafts(stages.readings.drafted)
            ),
            self._attempt("replying", self._send),
            self._attempt("notices", self._tell_moderators),
        ]
        return any(moved) and not self._services.stopping.is_set()

    def _settle_unknown(self) -> bool:
        return self._stages.recovery.settle_unknown(
            by=self._stages.limits.due_by(),
            wait_seconds=self._services.settings.resend_after_seconds,
        )

    def _start_drafts(self) -> bool:
        return self._stages.queue.start_due(self._active_with(State.WAITING))

    def _send(self) -> bool:
        limits = self._stages.limits
        if not (limits.may_write() and limits.has_spare_quota()):
            return False
        return self._stages.sending.send_ready(self._active_with(State.READY))

    def _tell_moderators(self) -> bool:
        if not self._stages.limits.has_spare_quota():
            return False
        return self._stages.review.tell_next(self._active_with(State.REVIEW), self._account)

    def _active_with(self, state: State) -> list[str]:
        stages = self._stages
        return [
            name
            for name in stages.ledger.communities_with(state)
            if stages.pages.catch_up(name) and not stages.communities.hold(name)
        ]

    def _log_in(self) -> None:
        self._account = self._account or self._forum.log_in()
        self._stages.status.note(account=self._account)
        try:
            self._stages.recovery.recover_history()
        except Unavailable as error:
            raise Unavailable(f"cannot read the account's own comments: {error}") from None
        self._is_logged_in = True
        log.info("%s: logged in as %s", self.name, self._account)

    def _follow_clock(self) -> None:
        """Stored times are by the wall clock, so they move with it when it is set."""
        offset = self._clock.now() - self._clock.monotonic()
        step, self._clock_offset = offset - self._clock_offset, offset
        if abs(step) < _LEAST_CLOCK_STEP_SECONDS:
            return
        log.warning("%s: the clock was set by %+.0f s, or the machine slept", self.name, step)
        follow_clock_step(self._services.database, self.name, self._clock, step)
        self._stages.limits.follow_clock_step(step)
        # A wrong clock may have hidden posts and own comments, or made the ledger forget them.
        self._stages.intake.sweep_next()
        self._is_logged_in = False

    def _attempt(self, step: str, work: Callable[[], object]) -> bool:
        """Returns whether calling again at once could get more done."""
        self._follow_clock()
        if not self._is_logged_in:
            self._guarded("login", self._log_in)
        return self._is_logged_in and self._guarded(step, work)

    def _guarded(self, step: str, work: Callable[[], object]) -> bool:
        status, limits, backoff = self._stages.status, self._stages.limits, self._backoffs[step]
        self.heartbeat += 1
        if (
            self._services.stopping.is_set()
            or not limits.may_read()
            or self._clock.monotonic() < backoff.until
        ):
            return False
        try:
            moved = bool(work())
        except LoginRefused as error:
            status.note(login_refused=True, problem=str(error))
            raise
        except RateLimited as limit:
            backoff.until = self._clock.monotonic() + limits.obey(limit)
            return False
        except ForumError as error:
            seconds = backoff.fail(self._clock.monotonic())
            pause = f" (next try in {seconds:.0f} s or more)" if seconds >= 1 else ""
            log.warning("%s: %s failed%s: %s", self.name, step, pause, error)
            if step in _VITAL_STEPS:
                status.note(problem=str(error))
            elif seconds:
                status.note_step(step, str(error))
            return seconds == 0
        if backoff.failures:
            log.info("%s: %s works again", self.name, step)
            backoff.failures = 0
            status.note_step(step, "")
        if step in _VITAL_STEPS:
            status.note(problem="")
        limits.note_spent_quota()
        return moved
