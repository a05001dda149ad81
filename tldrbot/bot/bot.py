"""One forum's bot: its recurring jobs, and what becomes of the forum's errors."""

import logging
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from tldrbot.bot.communities.settings_pages import SettingsPages
from tldrbot.bot.context import Desk
from tldrbot.bot.inbox.messages import Inbox
from tldrbot.bot.pipeline import eligibility, recovery, retraction, sending
from tldrbot.bot.pipeline.drafting import Drafting
from tldrbot.bot.pipeline.intake import Intake
from tldrbot.bot.rate_limits import Backoff
from tldrbot.bot.services import Services
from tldrbot.forums.errors import ForumError, LoginRefused, RateLimited, Unavailable
from tldrbot.forums.protocol import Forum
from tldrbot.store.entries import State

log = logging.getLogger(__name__)

_REPLY_TICK_SECONDS = 0.25
_REPLY_SLICE_SECONDS = 1  # Then the other jobs get their turn.
_SETTINGS_TICK_SECONDS = 15
_WATCH_POLLS = 4
_VITAL_STEPS = ("login", "polling")


@dataclass(frozen=True)
class Job:
    name: str
    seconds: float
    run: Callable[[], object]


class Bot:
    """One thread runs all the jobs. They raise only `LoginRefused` and `StorageError`."""

    def __init__(
        self,
        services: Services,
        forum: Forum,
        *,
        once: bool = False,
    ) -> None:
        self.name = forum.name
        self._desk = Desk(services, forum, once=once)
        self._pages = SettingsPages(self._desk)
        self._intake = Intake(self._desk)
        self._inbox = Inbox(self._desk)
        self._drafting = Drafting(self._desk)
        self._poll_seconds = services.settings.poll_seconds
        self._backoffs: dict[str, Backoff] = defaultdict(lambda: Backoff(self._poll_seconds))
        self._is_logged_in = False
        self.heartbeat = 0  # Rises for as long as the jobs keep running.
        self._desk.pace.note(started_at=self._desk.now(), login_refused=False, problem="")
        self._desk.pace.announce_waits()
        self._desk.roster.read_files()

    @property
    def problem(self) -> str:
        """Why the forum cannot be polled, if it cannot."""
        return self._desk.pace.pulse.problem

    def jobs(self) -> list[Job]:
        """In the order of a first pass: settings and opt-outs must be known before any reply."""
        poll = self._poll_seconds
        return [
            Job("invitations", self._pages.period, self._follow_invitations),
            Job("settings", min(poll, _SETTINGS_TICK_SECONDS), self._check_settings),
            Job("posts", poll, self._poll),
            Job("scores", poll * _WATCH_POLLS, self._watch),
            Job("replies", _REPLY_TICK_SECONDS, self._reply_for_a_while),
        ]

    def run_pass(self) -> None:
        """Run each job once, and go on until all that is due has been read, sent or put off."""
        for job in self.jobs():
            job.run()
        while not self._desk.services.stopping.is_set():
            if not self._advance() and not self._drafting.await_reading(_REPLY_TICK_SECONDS):
                return

    def _follow_invitations(self) -> None:
        self._attempt("invitations", self._inbox.follow_invitations)

    def _check_settings(self) -> None:
        self._attempt("settings", self._pages.check_due)

    def _poll(self) -> None:
        self._desk.roster.read_files()
        self._attempt("inbox", self._inbox.read)
        self._attempt("polling", self._poll_listings)
        eligibility.expire_stale(self._desk)

    def _poll_listings(self) -> None:
        self._intake.poll()
        # The forum is up, so whatever failed was one post's own fault, or is over.
        self._backoffs["replying"].forgive()

    def _watch(self) -> None:
        self._attempt("scores", lambda: retraction.watch(self._desk))

    def _reply_for_a_while(self) -> None:
        deadline = self._desk.now() + _REPLY_SLICE_SECONDS
        while self._advance() and self._desk.now() < deadline:
            pass

    def _advance(self) -> bool:
        """Move queued work on by one stage. Returns whether anything moved."""
        moved = [
            self._attempt("recovery", lambda: recovery.settle_unknown(self._desk)),
            self._attempt("deleting", lambda: retraction.delete_withdrawn(self._desk)),
            self._attempt("drafting", self._start_drafts),
            self._drafting.compose_finished(),
            self._attempt("replying", self._send),
        ]
        return any(moved) and not self._desk.services.stopping.is_set()

    def _start_drafts(self) -> bool:
        return sum(map(self._drafting.start_due, self._active_with(State.WAITING))) > 0

    def _send(self) -> bool:
        desk = self._desk
        if not (desk.pace.may_write() and desk.has_spare_quota()):
            return False
        return sending.send_ready(desk, self._active_with(State.READY))

    def _active_with(self, state: State) -> list[str]:
        return [
            name
            for name in self._desk.ledger.communities_with(state)
            if self._pages.catch_up(name) and not self._desk.roster.hold(name)
        ]

    def _log_in(self) -> None:
        desk = self._desk
        desk.account = desk.account or desk.forum.log_in()
        try:
            recovery.recover_history(desk)
        except Unavailable as error:
            raise Unavailable(f"cannot read the account's own comments: {error}") from None
        self._is_logged_in = True
        log.info("%s: logged in as %s", self.name, desk.account)

    def _attempt(self, step: str, work: Callable[[], object]) -> bool:
        """Returns whether calling again at once could get more done."""
        if not self._is_logged_in:
            self._guarded("login", self._log_in)
        return self._is_logged_in and self._guarded(step, work)

    def _guarded(self, step: str, work: Callable[[], object]) -> bool:
        desk, backoff = self._desk, self._backoffs[step]
        self.heartbeat += 1
        if (
            desk.services.stopping.is_set()
            or not desk.pace.may_read()
            or desk.now() < backoff.until
        ):
            return False
        try:
            moved = bool(work())
        except LoginRefused as error:
            desk.pace.note(login_refused=True, problem=str(error))
            raise
        except RateLimited as limit:
            desk.pace.obey(limit)
            backoff.until = desk.now() + limit.seconds
            return False
        except ForumError as error:
            seconds = backoff.fail(desk.now())
            pause = f" (next try in {seconds:.0f} s or more)" if seconds >= 1 else ""
            log.warning("%s: %s failed%s: %s", self.name, step, pause, error)
            if step in _VITAL_STEPS:
                desk.pace.note(problem=str(error))
            return seconds == 0
        if backoff.failures:
            log.info("%s: %s works again", self.name, step)
            backoff.failures = 0
        if step in _VITAL_STEPS:
            desk.pace.note(problem="")
        desk.pace.note_spent_quota()
        return moved
