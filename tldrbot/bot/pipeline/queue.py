"""Which waiting entries are read next, and which end or are answered without a reading."""

import logging
from dataclasses import dataclass
from itertools import chain, zip_longest

from tldrbot.bot.pipeline.corrections import Corrections
from tldrbot.bot.pipeline.outcomes import Outcomes
from tldrbot.bot.pipeline.own_comments import pointer
from tldrbot.bot.pipeline.readings import Readings
from tldrbot.bot.pipeline.repeats import Repeats
from tldrbot.bot.pipeline.screening import Screening
from tldrbot.bot.rate_limits import RateLimits
from tldrbot.bot.reporting.telemetry import label
from tldrbot.errors import Skip
from tldrbot.forums.errors import Unavailable
from tldrbot.forums.protocol import Forum
from tldrbot.forums.values import Post
from tldrbot.store.entries import Entry, EntryKind, State
from tldrbot.store.ledger import Ledger

log = logging.getLogger(__name__)

_SCREENED_AT_ONCE = 200
_DRAFTS_AHEAD = 32  # In one community. More would only grow old in the queue of replies.
_PATIENT_POLLS = 4  # Then an entry that waits for another is no longer asked at every turn.


@dataclass(frozen=True, kw_only=True)
class Queue:
    forum: Forum
    ledger: Ledger
    screening: Screening
    repeats: Repeats
    outcomes: Outcomes
    corrections: Corrections
    readings: Readings
    limits: RateLimits

    def start_due(self, communities: list[str]) -> bool:
        """The communities take turns. Returns whether any entry moved on."""
        moved = sum(map(self._screen, communities))
        by = self.limits.due_by()
        corrections = [
            entry
            for entry in self.ledger.open_corrections()
            if entry.state is State.WAITING
            and entry.retry_at <= by
            and entry.community in communities
        ]
        queues = [self._next_to_read(name) for name in communities if self.readings.has_room(name)]
        for entry in chain(corrections, filter(None, chain(*zip_longest(*queues)))):
            if self.readings.may_start(entry) and not self._waits(entry):
                moved += 1
                if post := self._post_to_read(entry, is_its_turn=True):
                    self.readings.start(entry, post)
        return moved > 0

    def _screen(self, community: str) -> int:
        """Apply the rules to new entries at once, however long their reading must wait."""
        new = self.ledger.unscreened(community, by=self.limits.due_by(), limit=_SCREENED_AT_ONCE)
        new = [entry for entry in new if not self._waits(entry)]
        # Only a summons can cost a request, which must not hold the database's lock.
        passed = [each for each in new if each.kind == "summons" and self._post_to_read(each)]
        if new:
            with self.ledger.transaction():
                passed += [each for each in new if each.kind == "post" and self._post_to_read(each)]
                for entry in passed:
                    self.ledger.note(entry, is_screened=True)
        return len(new)

    def _next_to_read(self, community: str) -> list[Entry]:
        if not self.screening.manners.room_this_hour(community):
            return []

        def due(*except_kinds: EntryKind) -> list[Entry]:
            return self.ledger.due(
                State.WAITING,
                community,
                by=self.limits.due_by(),
                limit=_DRAFTS_AHEAD,
                except_sites=self.readings.busy_sites(),
                except_kinds=except_kinds,
            )

        is_full = self.ledger.count(State.READY, community) >= _DRAFTS_AHEAD
        return [*([] if is_full else due("summons", "correction")), *due("post", "correction")]

    def _waits(self, entry: Entry) -> bool:
        if not self.screening.must_wait(entry):
            return False
        if self.limits.due_by() - entry.seen_at > _PATIENT_POLLS * self.limits.poll_seconds:
            self.outcomes.put_off(entry)
        return True

    def _post_to_read(self, entry: Entry, *, is_its_turn: bool = False) -> Post | None:
        """None if the entry was ended, answered or put off instead."""
        try:
            if entry.kind == "correction" and entry.post is None:
                self._look_up(entry)
                return None
            post = self.screening.check_answerable(entry, entry.post)
            if entry.kind != "correction" and (summary := self.ledger.summary(post.id)):
                self._point_to(summary, entry, post)
                return None
            self.screening.check_wanted(entry, post)
            if awaits := self.screening.manners.awaited(entry, post):
                self.ledger.note(entry, awaits=awaits, is_screened=True)
                return None
            if is_its_turn:
                self.repeats.check(entry)
        except Skip as skip:
            self.outcomes.decline(entry, skip)
            return None
        except Unavailable as error:
            log.warning("%s will be tried again: %s", label(entry), error)
            self.outcomes.put_off(entry, str(error))
            return None
        return post

    def _look_up(self, correction: Entry) -> None:
        """A `redo` names only the post, whose text may have been erased since."""
        posts = self.forum.posts([correction.post_id])
        post = posts.get(correction.post_id)
        if post is None:
            raise Unavailable("the forum does not show the post")
        if post.deleted:
            self.outcomes.forget_post(post.id)
            raise Skip("deleted")
        if post.removed:
            raise Skip("removed")
        self.corrections.follow(post)
        if current := self.ledger.current(correction):
            self.ledger.note(current, post=post)

    def _point_to(self, summary: Entry, entry: Entry, post: Post) -> None:
        if entry.kind == "post":
            raise Skip("already-summarized")
        if self.ledger.withdrawals.reason(entry.post_id):
            raise Skip("withdrawn")
        if summary.comment_id is None:
            raise Skip("already-summarized")
        comment = self.forum.comments([summary.comment_id]).get(summary.comment_id)
        if comment is None:
            raise Unavailable("the forum does not show the summary")
        if comment.removed or comment.deleted:
            raise Skip("withdrawn")
        # An old summary is no longer watched, so its link may have changed unnoticed.
        self.corrections.check_recovered(summary, comment, post)
        self.corrections.follow(post)
        if not self.screening.must_wait(entry):
            self.outcomes.answer(entry, pointer(self.forum.markdown, comment), "already-summarized")
