"""Holding drafts for the moderators' approval, telling them, and taking their decision."""

import logging
import secrets
from dataclasses import dataclass, field
from typing import Unpack

from tldrbot.bot.communities.registry import CommunityRegistry
from tldrbot.bot.pipeline.manners import LIFETIME_SECONDS
from tldrbot.bot.pipeline.notices import can_be_shown, notice
from tldrbot.bot.pipeline.outcomes import Outcomes
from tldrbot.bot.pipeline.screening import Screening
from tldrbot.clock import Clock
from tldrbot.drafting import rules
from tldrbot.errors import Skip, TldrbotError
from tldrbot.forums.errors import CommunityClosed, OutcomeUnknown, RateLimited, Refused, Unavailable
from tldrbot.forums.protocol import Forum
from tldrbot.store.entries import Changes, Entry, State
from tldrbot.store.inbox import InboxRecords, team_of
from tldrbot.store.ledger import Ledger

log = logging.getLogger(__name__)

NOTICE = "notice"
_ID_LETTERS = "abcdefghjkmnpqrstuvwxyz"  # Without those that look like digits.
# After this many notices without a decision, the moderators get one an hour.
_UNANSWERED_NOTICES = 5
_HOUR = 3600
# A draft that has waited this long is sent whatever that limit says, so that none lapses unseen.
_LONGEST_UNTOLD_SECONDS = 6 * _HOUR
_MOST_UNTOLD = 200
_FATES = {"rejected": "it was rejected", "lapsed": "it has lapsed"}


class NotWaiting(TldrbotError):
    """The draft has been decided, or has lapsed."""


def check_open(draft: Entry, clock: Clock) -> None:
    if draft.state is not State.REVIEW:
        raise _decided(draft)
    if clock.now() - (draft.held_at or 0) > LIFETIME_SECONDS:
        raise NotWaiting(f"Draft {draft.draft_id} has lapsed.")


def approve(ledger: Ledger, clock: Clock, draft: Entry, **edits: Unpack[Changes]) -> None:
    """Queue exactly this text. Of two decisions at once, only one takes effect."""
    check_open(draft, clock)
    changes: Changes = {**edits, "approved_at": clock.now(), "fault": ""}
    if not ledger.move(draft, State.REVIEW, State.READY, **changes):
        raise _decided(draft)


def reject(outcomes: Outcomes, draft: Entry) -> None:
    """Also stops a draft that is approved but not yet on its way."""
    is_open = draft.state in (State.REVIEW, State.READY)
    with outcomes.ledger.transaction():
        if not (is_open and outcomes.finish(draft, State.SKIPPED, reason="rejected")):
            raise _decided(draft)
        if draft.kind != "correction":
            outcomes.ledger.withdrawals.reject(draft)


def _decided(draft: Entry) -> NotWaiting:
    if draft.state in (State.SENDING, State.REPLIED, State.CORRECTED):
        fate = "it has been posted"
    else:
        fate = _FATES.get(draft.reason, "it has been decided, or its post has changed")
    return NotWaiting(f"Draft {draft.draft_id} no longer waits: {fate}.")


@dataclass(frozen=True, kw_only=True)
class Review:
    forum: Forum
    ledger: Ledger
    communities: CommunityRegistry
    screening: Screening
    outcomes: Outcomes
    records: InboxRecords
    clock: Clock
    # The settings under which each community's drafts were last looked through.
    _settings_seen: dict[str, tuple[str, int]] = field(default_factory=dict)

    def is_needed(self, entry: Entry) -> bool:
        """Whether a summary must be approved first. Raises `Skip` if it is too unsure to show."""
        if entry.approved_at:
            return False
        settings = self.communities.settings(entry.community)
        return rules.needs_review(
            entry.confidence,
            settings,
            is_asked=self._is_asked(entry),
            is_disputed=entry.is_disputed,
        )

    def hold(self, entry: Entry) -> None:
        """A draft that could not be shown or posted as it is ends here, so nobody approves it."""
        if not can_be_shown(self.forum.markdown, entry.body):
            raise Skip("comment-too-long", "it leaves no room for its id in a message")
        if self.forum.would_alter(entry.community, entry.body):
            self.outcomes.finish(entry, State.SKIPPED, reason="slur-filter", by_forum=True)
            return
        while self.ledger.draft(draft_id := _new_id()):
            pass
        now = self.clock.now()
        if held := self.ledger.move(
            entry, entry.state, State.REVIEW, draft_id=draft_id, held_at=now, tell_at=0
        ):
            self.outcomes.telemetry.record(held)

    def tell_next(self, communities: list[str], account: str) -> bool:
        """Send one notice, so that the replies get their turn. Returns whether anything moved."""
        if sum(map(self._release_unneeded, communities)):
            return True
        waiting = [(self.records.sent(NOTICE, name), name) for name in communities]
        for ages, name in sorted(waiting, key=lambda each: len(each[0])):
            allowed = max(_UNANSWERED_NOTICES - len(ages), min(ages, default=0) >= _HOUR)
            if (allowed or self._is_overdue(name)) and (untold := self._untold(name)):
                self._tell(name, untold, account, is_rush=len(untold) > allowed)
                return True
        return False

    def _release_unneeded(self, community: str) -> int:
        """After a change of the settings, treat each draft as a new one would be treated."""
        settings = self.communities.settings(community)
        if self._settings_seen.get(community) == (settings.review, settings.min_confidence):
            return 0
        drafts = [
            each for each in self.ledger.in_state(State.REVIEW) if each.community == community
        ]
        with self.ledger.transaction():
            released = sum(map(self._release, drafts))
        self._settings_seen[community] = settings.review, settings.min_confidence
        return released

    def _release(self, draft: Entry) -> bool:
        try:
            return not self.is_needed(draft) and bool(
                self.ledger.move(draft, State.REVIEW, State.READY, fault="")
            )
        except Skip as skip:
            self.outcomes.decline(draft, skip)
            return True

    def _is_overdue(self, community: str) -> bool:
        now = self.clock.now()
        first = self.ledger.untold(community, by=now, limit=1)
        return any(now - (draft.held_at or 0) >= _LONGEST_UNTOLD_SECONDS for draft in first)

    def _is_asked(self, entry: Entry) -> bool:
        """A poster's `redo` is not enough, or they could strike a summary down to its filler."""
        if entry.kind != "correction":
            return entry.kind == "summons"
        if entry.asked_by in ("moderator", "operator"):
            return True
        summary = self.ledger.summary(entry.post_id)
        return summary is not None and summary.kind == "summons" and not entry.left_out

    def _untold(self, community: str) -> list[Entry]:
        untold = []
        for draft in self.ledger.untold(community, by=self.clock.now(), limit=_MOST_UNTOLD):
            try:
                post = self.screening.check_answerable(draft, draft.post)
                self.screening.check_wanted(draft, post)
            except Skip as skip:
                self.outcomes.decline(draft, skip)
            else:
                untold.append(draft)
        return untold

    def _tell(self, community: str, untold: list[Entry], account: str, *, is_rush: bool) -> None:
        # In a rush, one notice carries as many as fit, and the newest first unless time is short.
        in_turn = untold if self._is_overdue(community) else untold[::-1]
        offered = in_turn if is_rush else untold[:1]
        subject, markup, drafts = notice(self.forum.markdown, offered, account)
        # It is recorded first, so that a notice that may have arrived is not soon repeated.
        with self.ledger.transaction():
            self.records.note_sent(NOTICE, community)
            self._tell_again(drafts, after=_HOUR)
        try:
            reached = self.forum.tell_moderators(community, subject, markup, everyone=True)
        except (RateLimited, Unavailable, OutcomeUnknown, Refused, CommunityClosed) as error:
            # A limit on messages, or one community's fault, must hold up nothing else.
            fault, seconds = f"the moderators may not know of the draft: {error}", float(_HOUR)
            log.warning("%s/%s: %s", self.forum.name, community, fault)
            if isinstance(error, RateLimited | Unavailable):
                self.records.forget_sent(NOTICE, community, only_last=True)
                stated = error.seconds if isinstance(error, RateLimited) else 0
                drafts, seconds = untold, max(min(stated, _HOUR), self.outcomes.poll_seconds)
            self._tell_again(drafts, after=seconds, fault=fault)
        else:
            self._tell_again(drafts, after=2 * LIFETIME_SECONDS)
            for reader in [team_of(community)] if reached is None else reached:
                self.records.note_shown((draft.draft_id for draft in drafts), to=reader)

    def _tell_again(self, drafts: list[Entry], *, after: float, fault: str = "") -> None:
        with self.ledger.transaction():
            for draft in drafts:
                self.ledger.note(draft, tell_at=self.clock.now() + after, fault=fault)


def _new_id() -> str:
    """Two letters and four digits, which no word of a command looks like."""
    letters = secrets.choice(_ID_LETTERS) + secrets.choice(_ID_LETTERS)
    return f"{letters}{secrets.randbelow(10_000):04}"
