"""Posting the comments that are ready, each at most once."""

import logging
import threading
from dataclasses import dataclass, replace

from tldrbot.bot.communities.settings_pages import SettingsPages
from tldrbot.bot.pipeline.clearance import Clearance
from tldrbot.bot.pipeline.outcomes import Outcomes
from tldrbot.bot.pipeline.recovery import Recovery
from tldrbot.bot.pipeline.screening import Screening
from tldrbot.bot.rate_limits import RateLimits
from tldrbot.bot.reporting.telemetry import label
from tldrbot.clock import Clock
from tldrbot.errors import Skip
from tldrbot.forums.errors import CommunityClosed, ForumError, OutcomeUnknown, Refused, Unavailable
from tldrbot.forums.protocol import Forum
from tldrbot.forums.values import Post
from tldrbot.store.entries import Entry, State
from tldrbot.store.ledger import Ledger

log = logging.getLogger(__name__)

_BATCH = 20
# One look-up serves several replies, but only for as long as it can count as "just before".
_LOOKUP_FRESH_SECONDS = 2
# Refusals that are no fault of the bot's or the forum's.
_OTHERS_CHOICES = {"locked", "archived", "deleted", "removed", "blocked", "slur-filter"}


@dataclass(frozen=True, kw_only=True)
class Sending:
    forum: Forum
    ledger: Ledger
    pages: SettingsPages
    screening: Screening
    clearance: Clearance
    outcomes: Outcomes
    recovery: Recovery
    limits: RateLimits
    clock: Clock
    stopping: threading.Event

    def send_ready(self, communities: list[str]) -> bool:
        """Returns whether any entry moved on."""
        batch = self._next_batch(communities)[: min(_BATCH, self.forum.lookup_size)]
        if not batch:
            return False
        try:
            posts = self.forum.posts(list(dict.fromkeys(entry.post_id for entry in batch)))
        except Unavailable as error:
            self._put_off(batch[0], error)
            raise
        looked_at = self.clock.monotonic()
        for entry in batch:
            problem = self.pages.refresh(entry.community)
            if self.stopping.is_set() or self.clock.monotonic() - looked_at > _LOOKUP_FRESH_SECONDS:
                break
            if problem or entry.post_id not in posts:
                self.outcomes.put_off(entry, problem)
            elif (post := posts[entry.post_id]) is None:
                # Perhaps deleted. As a removal it is reconsidered if a listing shows it again.
                gone = entry.post and replace(entry.post, removed=True)
                self.outcomes.decline(self.ledger.note(entry, post=gone) or entry, Skip("removed"))
            elif entry.kind != "post" or not self.screening.manners.is_in_gap(entry.community):
                self._attempt(entry, post)
        return True

    def _next_batch(self, communities: list[str]) -> list[Entry]:
        """Corrections, then the communities in turn, starting with the one served longest ago."""
        by = self.limits.due_by()
        turns: list[tuple[float, int, float, float, Entry]] = [
            (entry.retry_at, -1, 0, entry.created, entry)
            for entry in self.ledger.open_corrections()
            if entry.state is State.READY
            and entry.retry_at <= by
            and entry.community in communities
        ]
        for name in communities:
            due = self._due_in(name, by)
            served_at = self.ledger.last_sent_at(name) if due else 0
            turns += [
                (entry.retry_at, turn, served_at, entry.created, entry)
                for turn, entry in enumerate(due)
            ]
        return [turn[-1] for turn in sorted(turns, key=lambda turn: turn[:-1])]

    def _due_in(self, community: str, by: float) -> list[Entry]:
        manners = self.screening.manners
        if not (room := manners.room_this_hour(community)):
            return []
        due = self.ledger.due(
            State.READY,
            community,
            by=by,
            limit=_BATCH,
            except_kinds=["correction", "post"] if manners.is_in_gap(community) else ["correction"],
        )
        return [entry for entry in due if not self.screening.must_wait(entry)][:room]

    def _attempt(self, entry: Entry, post: Post) -> None:
        try:
            if self._may_be_answered_already(entry, post):
                self.recovery.recover_thread(post.id)
            entry = self.ledger.current(entry) or entry
            if entry.state is State.READY and (cleared := self.clearance.last_check(entry, post)):
                (self._edit if entry.kind == "correction" else self._send)(cleared, post)
        except Skip as skip:
            # As it is now, so that a later listing can show that it was approved or unlocked.
            noted = self.ledger.note(entry, post=post if entry.post else None)
            self.outcomes.decline(noted or entry, skip)
            if post.deleted:
                self.outcomes.forget_post(post.id)
        except CommunityClosed as closed:
            self.pages.communities.close(entry.community, closed)
        except Refused as refused:
            state = State.SKIPPED if refused.reason in _OTHERS_CHOICES else State.FAILED
            if state is State.FAILED:
                self._note_fault(refused)
            self.outcomes.finish(
                entry, state, reason=refused.reason, by_forum=True, detail=str(refused)
            )
        except (Unavailable, OutcomeUnknown) as error:
            # The look-up has just worked, so this is no outage. An edit is safe to repeat.
            log.warning("%s will be tried again: %s", label(entry), error)
            self._put_off(entry, error)

    def _put_off(self, entry: Entry, error: ForumError) -> None:
        self._note_fault(error)
        self.outcomes.put_off(entry, str(error))

    def _note_fault(self, error: ForumError) -> None:
        self.limits.status.note_reply(str(error), self.clock.now())

    def _may_be_answered_already(self, entry: Entry, post: Post) -> bool:
        """By a run that this ledger does not remember, and beyond the reach of the history."""
        predates_run = post.created < self.limits.status.record.started_at
        return entry.kind != "post" or (predates_run and post.comment_count > 0)

    def _send(self, entry: Entry, post: Post) -> None:
        # Committed before the request: whatever happens next, a later run looks before it sends.
        # The post's count of comments is kept, since a higher one will be evidence.
        now = self.clock.now()
        sending = self.ledger.move(
            entry, State.READY, State.SENDING, sent_at=now, unclear_since=now, retry_at=0, post=post
        )
        if sending is None:
            return
        try:
            with self.outcomes.telemetry.stage_seconds.labels("reply").time():
                comment = self.forum.reply(
                    post, entry.body, parent_id=entry.summons_id or None, language=entry.language
                )
        except OutcomeUnknown as error:
            self.ledger.note(sending, unclear_since=self.clock.now(), fault=str(error))
            self._note_fault(error)
            log.warning(
                "%s: the outcome is unknown and will be looked into: %s", label(entry), error
            )
        except ForumError as error:
            if isinstance(error, Refused) and error.reason == "posted-unseen":
                self.outcomes.finish(sending, State.REPLIED, reason=error.reason)
                return
            self.ledger.move(
                sending, State.SENDING, State.READY, sent_at=None, retry_at=entry.retry_at, fault=""
            )
            raise
        else:
            self.outcomes.finish(
                sending,
                State.REPLIED,
                reason=entry.reason,
                detail=entry.detail,
                comment_id=comment.id,
            )
            self.recovery.after_reply(entry, comment)

    def _edit(self, correction: Entry, post: Post) -> None:
        summary = self.ledger.summary(post.id)
        if summary is None or summary.comment_id is None:
            raise Skip("withdrawn")
        self.forum.edit(summary.comment_id, correction.body, language=correction.language)
        with self.ledger.transaction():
            self.ledger.note(
                summary,
                is_outdated=False,
                is_blanked=False,
                retry_at=0,
                post=replace(post, text="", blurb=""),
                site=correction.site,
                source_hash=correction.source_hash,
                final_url=correction.final_url,
                language=correction.language,
                body=correction.body,
                related=correction.related,
                related_line=correction.related_line,
                confidence=correction.confidence,
                chosen_by=correction.chosen_by,
                quoted=correction.quoted,
                left_out=correction.left_out,
            )
            self.outcomes.finish(correction, State.CORRECTED)
