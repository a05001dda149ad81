"""Learning from the forum what the bot has already written, when the ledger cannot be sure."""

import logging
from dataclasses import dataclass

from tldrbot.bot.communities.registry import CommunityRegistry
from tldrbot.bot.pipeline.manners import LIFETIME_SECONDS, fresh_seconds
from tldrbot.bot.pipeline.outcomes import Outcomes
from tldrbot.bot.pipeline.own_comments import OUTDATED_NOTE, hashes_in, is_blanked, is_summary
from tldrbot.bot.reporting.telemetry import label
from tldrbot.clock import Clock
from tldrbot.forums.errors import CommunityClosed, ForumError, Refused, Unavailable
from tldrbot.forums.protocol import Forum
from tldrbot.forums.values import Comment
from tldrbot.store.entries import Changes, Entry, State
from tldrbot.store.forum_status import ForumStatus
from tldrbot.store.ledger import Ledger

log = logging.getLogger(__name__)

_HISTORY_SECONDS = 24 * 3600
_SETTLED_AT_ONCE = 20


@dataclass(frozen=True, kw_only=True)
class Recovery:
    forum: Forum
    ledger: Ledger
    communities: CommunityRegistry
    outcomes: Outcomes
    status: ForumStatus
    clock: Clock

    def recover_history(self) -> None:
        """At every start, in case the database is new or restored from a backup."""
        self._hash_migrated()
        settings = map(self.communities.settings, self.communities.records)
        seconds = max([_HISTORY_SECONDS, *map(fresh_seconds, settings)])
        for comment in self.forum.own_comments(since=self.clock.now() - seconds):
            self.adopt(comment)

    def recover_thread(self, post_id: str) -> None:
        for comment in self.forum.own_comments_under(post_id):
            self.adopt(comment)

    def settle_unknown(self, *, by: float, wait_seconds: float) -> bool:
        """Look for the comments whose sending had no clear end. Returns whether there was any."""
        due = self.ledger.unclear(since_before=by - wait_seconds, by=by, limit=_SETTLED_AT_ONCE)
        if not due:
            return False
        # A comment is never older than what it answers, and both times are by the forum's clock.
        for comment in self.forum.own_comments(since=min(entry.created for entry in due) - 1):
            self.adopt(comment)
        for entry in due:
            self._settle(entry)
        return True

    def adopt(self, comment: Comment) -> None:
        """Make the ledger agree that this own comment exists."""
        post_id, summons_id = comment.post_id, comment.parent_id or ""
        with self.ledger.transaction():
            entry = self.ledger.get(post_id, summons_id) or self.ledger.add(
                post_id, summons_id, community=comment.community, created=comment.created
            )
            if entry.comment_id:
                return
            was_sent_here = entry.sent_at is not None
            changes: Changes = {"comment_id": comment.id, "sent_at": comment.created, "retry_at": 0}
            if not was_sent_here:
                changes |= {"is_summary": is_summary(comment), "body": "", "confidence": None}
                changes |= {"chosen_by": "", "quoted": "", "awaits": ""}
            if is_blanked(comment):
                # If a sentence was struck, nothing says which, so that summary is not written anew.
                changes |= {"is_blanked": True, "is_outdated": comment.body == OUTDATED_NOTE}
            changes["reason"] = (entry.reason if was_sent_here else "") or "recovered"
            if adopted := self.outcomes.finish(entry, State.REPLIED, **changes):
                self.note_disappearance(adopted, comment)
        if was_sent_here and not (comment.deleted or comment.removed):
            self.after_reply(entry, comment)

    def after_reply(self, entry: Entry, comment: Comment) -> None:
        """Pinning gets one try, after the reply is recorded, so that no failure causes another."""
        self.status.note_reply("", self.clock.now())
        if entry.kind == "post" and self.communities.settings(entry.community).sticky:
            try:
                self.forum.pin(comment)
            except ForumError as error:
                log.warning("%s: the summary is not pinned: %s", label(entry), error)

    def note_disappearance(self, entry: Entry, comment: Comment) -> None:
        """A summary that someone else took down is never posted again."""
        if not (comment.deleted or (comment.removed and not entry.is_removed)):
            return
        reason = "deleted-elsewhere" if comment.deleted else "removed-by-moderator"
        if entry.is_summary:
            self.ledger.withdrawals.add(entry.post_id, reason, delete=False)
        if comment.deleted:
            self.outcomes.finish(entry, State.RETRACTED, reason=reason)
        else:
            # A removed comment can be approved again, so it stays under watch.
            self.outcomes.finish(entry, State.REPLIED, reason=reason, is_removed=True)

    def _hash_migrated(self) -> None:
        """Store the hashes that older formats lack: of links, and of the sentences of drafts."""
        with self.ledger.transaction():
            for entry in self.ledger.unhashed():
                self.ledger.note(entry, site=entry.site, source_hash=entry.source_hash)
        for draft in self.ledger.in_state(State.REVIEW):
            if not draft.quoted:
                hashes = hashes_in(draft.body, self.communities.settings(draft.community))
                self.ledger.note(draft, quoted=" ".join(hashes))

    def _settle(self, entry: Entry) -> None:
        current = self.ledger.current(entry)
        if current is None or current.state is not State.SENDING:
            return
        try:
            # The history can lag or be cut short, so its silence alone proves nothing.
            comment = self.forum.find_reply(
                entry.post_id,
                parent_id=entry.summons_id or None,
                sent_at=entry.sent_at or 0,
                comments_before=entry.post.comment_count if entry.post else 0,
            )
        except (Unavailable, Refused, CommunityClosed) as error:
            self._stay_unsure(entry, str(error))
            return
        if comment:
            self.adopt(comment)
        elif self.ledger.move(entry, State.SENDING, State.READY, sent_at=None, retry_at=0):
            log.info("%s: the comment was not stored, so it may be sent again", label(entry))

    def _stay_unsure(self, entry: Entry, problem: str) -> None:
        if self.clock.now() - (entry.unclear_since or 0) < LIFETIME_SECONDS:
            log.warning("%s: cannot tell yet whether the comment exists: %s", label(entry), problem)
            self.outcomes.put_off(entry, problem)
            return
        with self.ledger.transaction():
            if entry.is_summary:
                # It may stand where the bot cannot see it, so no summons may bring a second.
                self.ledger.withdrawals.add(entry.post_id, "unconfirmed", delete=False)
            self.outcomes.finish(entry, State.FAILED, reason="unconfirmed", detail=problem)
