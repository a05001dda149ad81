"""Which waiting entries are read next, and which end or are answered without a reading."""

import logging
from dataclasses import dataclass
from itertools import chain, zip_longest

from tldrbot.bot.pipeline.comment import pointer
from tldrbot.bot.pipeline.corrections import Corrections
from tldrbot.bot.pipeline.eligibility import Eligibility
from tldrbot.bot.pipeline.outcomes import Outcomes
from tldrbot.bot.pipeline.readings import Readings
from tldrbot.bot.rate_limits import RateLimits
from tldrbot.bot.reporting.telemetry import label
from tldrbot.errors import Skip
from tldrbot.forums.errors import Unavailable
from tldrbot.forums.protocol import Forum
from tldrbot.forums.values import Post
from tldrbot.store.entries import Entry, State
from tldrbot.store.ledger import SCREENED, Ledger

log = logging.getLogger(__name__)

_SCREENED_AT_ONCE = 200
_DRAFTS_AHEAD = 32  # In one community. More would only grow old in the queue of replies.
_PATIENT_POLLS = 4  # Then an entry that waits for another is no longer asked at every turn.


@dataclass(frozen=True)
class Drafting:
    forum: Forum
    ledger: Ledger
    eligibility: Eligibility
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
            and entry.due_at <= by
            and entry.community in communities
        ]
        queues = [self._next_to_read(name) for name in communities if self.readings.has_room()]
        for entry in chain(corrections, filter(None, chain(*zip_longest(*queues)))):
            if self.readings.has_room(entry.site) and not self._waits(entry):
                moved += 1
                if post := self._post_to_read(entry):
                    self.readings.start(entry, post)
        return moved > 0

    def _screen(self, community: str) -> int:
        """Apply the rules to new entries at once, however long their reading must wait."""
        new = self.ledger.due(State.WAITING, community, by=0, limit=_SCREENED_AT_ONCE)
        new = [entry for entry in new if entry.kind != "correction" and not self._waits(entry)]
        # Only a summons can cost a request, which must not hold the database's lock.
        passed = [each for each in new if each.kind == "summons" and self._post_to_read(each)]
        if new:
            with self.ledger.transaction():
                passed += [each for each in new if each.kind == "post" and self._post_to_read(each)]
                for entry in passed:
                    self.ledger.note(entry, due_at=SCREENED)
        return len(new)

    def _next_to_read(self, community: str) -> list[Entry]:
        room = _DRAFTS_AHEAD - self.ledger.count(State.READY, community)
        if room <= 0 or not self.eligibility.room_this_hour(community):
            return []
        due = self.ledger.due(
            *(State.WAITING, community),
            by=self.limits.due_by(),
            limit=_DRAFTS_AHEAD,
            except_sites=self.readings.busy_sites(),
        )
        return [entry for entry in due if entry.kind != "correction"]

    def _waits(self, entry: Entry) -> bool:
        if not self.eligibility.must_wait(entry):
            return False
        if self.limits.due_by() - entry.seen_at > _PATIENT_POLLS * self.limits.poll_seconds:
            self.outcomes.put_off(entry)
        return True

    def _post_to_read(self, entry: Entry) -> Post | None:
        """None if the entry was ended, answered or put off instead."""
        try:
            if entry.kind == "correction" and entry.post is None:
                self._look_up(entry)
                return None
            post = self.eligibility.check_answerable(entry, entry.post)
            if entry.kind != "correction" and (summary := self.ledger.summary(post.id)):
                self._point_to(summary, entry, post)
                return None
            self.eligibility.check_wanted(entry, post)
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
        if correction.post_id not in posts:
            raise Unavailable("the forum does not show the post")
        post = posts[correction.post_id]
        if post is None or post.deleted or post.removed:
            raise Skip("removed")
        self.corrections.follow(post)

    def _point_to(self, summary: Entry, entry: Entry, post: Post) -> None:
        if entry.kind == "post":
            raise Skip("already-summarized")
        if self.ledger.withdrawal(entry.post_id):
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
        if not self.eligibility.must_wait(entry):
            self.outcomes.answer(entry, pointer(self.forum.markdown, comment), "already-summarized")
