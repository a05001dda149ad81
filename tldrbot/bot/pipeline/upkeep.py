"""Watching the bot's standing comments, and deleting those that are no longer wanted."""

import logging
from dataclasses import dataclass

from tldrbot.bot.communities.registry import CommunityRegistry
from tldrbot.bot.pipeline.corrections import Corrections
from tldrbot.bot.pipeline.outcomes import Outcomes
from tldrbot.bot.pipeline.recovery import Recovery
from tldrbot.bot.rate_limits import RateLimits
from tldrbot.bot.reporting.telemetry import label
from tldrbot.clock import Clock
from tldrbot.errors import TldrbotError
from tldrbot.forums.errors import CommunityClosed, OutcomeUnknown, Refused, Unavailable
from tldrbot.forums.protocol import Forum
from tldrbot.forums.values import Comment, Post
from tldrbot.store.entries import Entry, State
from tldrbot.store.ledger import Ledger

log = logging.getLogger(__name__)

WATCH_SECONDS = 7 * 24 * 3600
_LOOKUPS_PER_WATCH = 3
_LEAST_PER_WATCH = 20
_PASSES_IN_A_SINGLE_RUN = 3
_DELETE_RETRY_POLLS = 2
# A post that is not found may only be hidden for a while, and then nobody sees its summary either.
_GONE_AFTER_SECONDS = 24 * 3600


@dataclass(frozen=True, kw_only=True)
class Upkeep:
    forum: Forum
    ledger: Ledger
    communities: CommunityRegistry
    outcomes: Outcomes
    corrections: Corrections
    recovery: Recovery
    limits: RateLimits
    clock: Clock

    def watch(self) -> None:
        """Look at the comments that most need it: young ones often, old ones seldom."""
        size = self.forum.lookup_size
        limit = max(_LEAST_PER_WATCH, _LOOKUPS_PER_WATCH * size)
        entries = self.ledger.least_checked(
            self.communities.open_names(),
            sent_since=self.clock.now() - WATCH_SECONDS,
            limit=limit * (_PASSES_IN_A_SINGLE_RUN if self.limits.once else 1),
        )
        for start in range(0, len(entries), size):
            if not self.limits.has_spare_quota():
                return
            batch = entries[start : start + size]
            with self.ledger.transaction():
                # First, so that a look-up that always fails does not stay at the front.
                for entry in batch:
                    self.ledger.note(entry, checked_at=self.clock.now())
            self._inspect(batch)

    def delete_withdrawn(self) -> bool:
        """Returns whether there was anything to delete."""
        entries = self.ledger.withdrawals.to_delete(by=self.limits.due_by())
        for entry in entries:
            self._delete(entry, self.ledger.withdrawals.reason(entry.post_id) or "")
        return bool(entries)

    def retract_now(self, post_id: str) -> int:
        """For the operator, whether or not a daemon runs. Returns how many it deleted."""
        if self.ledger.thread(post_id):
            # Before any request, so that the daemon finishes the job if the forum is out of reach.
            self.ledger.withdrawals.add(post_id, "asked-by-operator", delete=True)
        self.forum.log_in()
        self.recovery.recover_thread(post_id)
        if not self.ledger.thread(post_id):
            raise TldrbotError(f"the bot has no record of post {post_id}, and no comment under it")
        self.ledger.withdrawals.add(post_id, "asked-by-operator", delete=True)
        thread = self.ledger.thread(post_id)
        standing = [entry for entry in thread if entry.state is State.REPLIED and entry.comment_id]
        for entry in standing:
            self.forum.delete(entry.comment_id or "")
            self.outcomes.finish(entry, State.RETRACTED, reason="asked-by-operator")
        return len(standing)

    def _inspect(self, entries: list[Entry]) -> None:
        comments = self.forum.comments([entry.comment_id for entry in entries if entry.comment_id])
        posts = self.forum.posts(list(dict.fromkeys(entry.post_id for entry in entries)))
        for entry in entries:
            post = posts.get(entry.post_id)
            comment = comments.get(entry.comment_id or "")
            if entry.post_id in posts and self._note_whereabouts(entry, post):
                self.ledger.withdrawals.add(entry.post_id, "post-deleted", delete=True)
                self.outcomes.forget_post(entry.post_id)
            elif comment and (comment.deleted or comment.removed):
                self.recovery.note_disappearance(entry, comment)
            elif comment:
                self._weigh(entry, comment)
                if post:
                    self.corrections.check_recovered(entry, comment, post)
        for post in filter(None, posts.values()):
            self.corrections.follow(post)

    def _note_whereabouts(self, entry: Entry, post: Post | None) -> bool:
        """Returns whether the post is gone for good."""
        now = self.clock.now()
        if post is None and entry.post_missing_since is not None:
            return now - entry.post_missing_since > _GONE_AFTER_SECONDS
        is_hidden, since = post is None or post.removed, None if post else now
        if (is_hidden, since) != (entry.is_post_hidden, entry.post_missing_since):
            self.ledger.note(entry, is_post_hidden=is_hidden, post_missing_since=since)
        return post is not None and post.deleted

    def _weigh(self, entry: Entry, comment: Comment) -> None:
        votes = comment.score, comment.upvotes, comment.downvotes
        if votes != (entry.score, entry.upvotes, entry.downvotes):
            self.ledger.note(
                entry, score=comment.score, upvotes=comment.upvotes, downvotes=comment.downvotes
            )
        if entry.is_removed:
            self.ledger.note(entry, is_removed=False, reason="")
        threshold = self.communities.settings(entry.community).delete_below_score
        if threshold is None or comment.score >= threshold:
            return
        if entry.is_summary:
            self.ledger.withdrawals.add(entry.post_id, "low-score", delete=True)
        else:
            self._delete(entry, "low-score")

    def _delete(self, entry: Entry, reason: str) -> None:
        """Deleting is safe to repeat, so every failure is simply tried again later."""
        try:
            self.forum.delete(entry.comment_id or "")
        except (Unavailable, OutcomeUnknown, Refused, CommunityClosed) as error:
            is_passing = isinstance(error, Unavailable | OutcomeUnknown)
            seconds = _DELETE_RETRY_POLLS * self.limits.poll_seconds if is_passing else 3600
            log.warning("%s: cannot delete the comment yet: %s", label(entry), error)
            self.ledger.note(entry, retry_at=self.clock.now() + seconds)
        else:
            self.outcomes.finish(entry, State.RETRACTED, reason=reason)
