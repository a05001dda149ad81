"""Holding drafts for the moderators' approval, telling them, and taking their decision."""

import logging
import secrets
from dataclasses import dataclass

from tldrbot.bot.communities.registry import CommunityRegistry
from tldrbot.bot.pipeline.manners import LIFETIME_SECONDS
from tldrbot.bot.pipeline.notices import notice
from tldrbot.bot.pipeline.outcomes import Outcomes
from tldrbot.bot.pipeline.screening import Screening
from tldrbot.clock import Clock
from tldrbot.drafting import rules
from tldrbot.errors import Skip, TldrbotError
from tldrbot.forums.errors import CommunityClosed, OutcomeUnknown, RateLimited, Refused, Unavailable
from tldrbot.forums.protocol import Forum
from tldrbot.store.entries import Entry, State
from tldrbot.store.inbox import InboxRecords
from tldrbot.store.ledger import Ledger

log = logging.getLogger(__name__)

NOTICE = "notice"
_ID_LETTERS = "abcdefghjkmnpqrstuvwxyz"  # Without those that look like digits.
# After this many notices without a decision, the moderators get one an hour.
_UNANSWERED_NOTICES = 5
_HOUR = 3600
_MOST_UNTOLD = 200


class NotWaiting(TldrbotError):
    """The draft has been decided, or has lapsed."""


def approve(ledger: Ledger, clock: Clock, draft: Entry) -> None:
    """Queue exactly this text. Of two decisions at once, only one takes effect."""
    now = clock.now()
    if now - (draft.held_at or 0) > LIFETIME_SECONDS:
        raise NotWaiting(f"Draft {draft.draft_id} has lapsed.")
    if not ledger.move(draft, State.REVIEW, State.READY, approved_at=now, fault=""):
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
    return NotWaiting(f"Draft {draft.draft_id} no longer waits: it was decided, or has lapsed.")


@dataclass(frozen=True, kw_only=True)
class Review:
    forum: Forum
    ledger: Ledger
    communities: CommunityRegistry
    screening: Screening
    outcomes: Outcomes
    records: InboxRecords
    clock: Clock

    def is_needed(self, entry: Entry) -> bool:
        """Whether a summary must be approved first. Raises `Skip` if it is too unsure to show."""
        if entry.approved_at:
            return False
        settings = self.communities.settings(entry.community)
        return rules.needs_review(entry.confidence, settings, is_asked=self._is_asked(entry))

    def hold(self, entry: Entry) -> None:
        while self.ledger.draft(draft_id := _new_id()):
            pass
        now = self.clock.now()
        if held := self.ledger.move(
            entry, entry.state, State.REVIEW, draft_id=draft_id, held_at=now, tell_at=0
        ):
            self.outcomes.telemetry.record(held)

    def tell_next(self, communities: list[str], account: str) -> bool:
        """Send one notice, so that the replies get their turn. Returns whether one was due."""
        waiting = [(self.records.sent(NOTICE, name), name) for name in communities]
        for ages, name in sorted(waiting, key=lambda each: len(each[0])):
            allowed = max(_UNANSWERED_NOTICES - len(ages), min(ages, default=0) >= _HOUR)
            if allowed and (untold := self._untold(name)):
                self._tell(name, untold, account, is_rush=len(untold) > allowed)
                return True
        return False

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
        # In a rush, one notice carries as many as fit, and the newest come first.
        offered = untold[::-1] if is_rush else untold[:1]
        subject, markup, drafts = notice(self.forum.markdown, offered, account)
        # Recorded first, so that a notice that may have arrived is not repeated within the hour.
        with self.ledger.transaction():
            self.records.note_sent(NOTICE, community)
            self._tell_again(drafts, after=_HOUR)
        try:
            self.forum.tell_moderators(community, subject, markup, everyone=True)
        except (RateLimited, Unavailable, OutcomeUnknown, Refused, CommunityClosed) as error:
            # Not raised: a limit on messages, or one community's fault, holds up nothing else.
            fault, seconds = f"the moderators may not know of the draft: {error}", float(_HOUR)
            log.warning("%s/%s: %s", self.forum.name, community, fault)
            if isinstance(error, RateLimited | Unavailable):
                self.records.forget_sent(NOTICE, community, only_last=True)
                stated = error.seconds if isinstance(error, RateLimited) else 0
                drafts, seconds = untold, max(min(stated, _HOUR), self.outcomes.poll_seconds)
            self._tell_again(drafts, after=seconds, fault=fault)
        else:
            self._tell_again(drafts, after=2 * LIFETIME_SECONDS)

    def _tell_again(self, drafts: list[Entry], *, after: float, fault: str = "") -> None:
        with self.ledger.transaction():
            for draft in drafts:
                self.ledger.note(draft, tell_at=self.clock.now() + after, fault=fault)


def _new_id() -> str:
    """Two letters and four digits, which no word of a command looks like."""
    letters = secrets.choice(_ID_LETTERS) + secrets.choice(_ID_LETTERS)
    return f"{letters}{secrets.randbelow(10_000):04}"
