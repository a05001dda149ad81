"""Whether an entry may get its comment. Asked before the reading, and again before the reply.

The rules that need only the post are in `drafting/rules.py`. These need the ledger too.
"""

from dataclasses import dataclass

from tldrbot.bot.communities.registry import CommunityRegistry
from tldrbot.bot.pipeline.manners import LIFETIME_SECONDS, Manners
from tldrbot.bot.pipeline.outcomes import Expired
from tldrbot.bot.reporting.waits import Cause, Obstacles
from tldrbot.clock import Clock
from tldrbot.drafting import rules
from tldrbot.errors import Skip
from tldrbot.forums.values import Post
from tldrbot.store.entries import UNSENT_STATES, Entry, State
from tldrbot.store.forum_status import ForumStatus
from tldrbot.store.inbox import InboxRecords
from tldrbot.store.ledger import Ledger


@dataclass(frozen=True, kw_only=True)
class Screening:
    ledger: Ledger
    communities: CommunityRegistry
    manners: Manners
    opt_outs: InboxRecords
    status: ForumStatus
    clock: Clock

    def check_answerable(self, entry: Entry, post: Post | None) -> Post:
        """The conditions for any comment at all."""
        if post is None:
            raise self.expiry(entry)
        rules.check_open(post)
        if self.manners.is_too_old(entry):
            raise self.expiry(entry)
        if entry.asker and self.opt_outs.has_opted_out(entry.asker):
            raise Skip("asker-opted-out")
        return post

    def check_wanted(self, entry: Entry, post: Post) -> None:
        """The further conditions for a summary."""
        settings = self.communities.settings(entry.community)
        if self.ledger.withdrawals.reason(post.id):
            raise Skip("withdrawn")
        rules.check_post(post, settings, is_asked=entry.kind != "post")
        if entry.final_url:
            rules.check_link(entry.final_url, settings)
        if self.opt_outs.has_opted_out(post.author):
            raise Skip("opted-out")
        summary = self.ledger.summary(post.id) if entry.kind == "correction" else None
        is_redo = summary is not None and not summary.is_outdated
        if not is_redo and self.ledger.withdrawals.is_rejected(entry):
            raise Skip("rejected")

    def must_wait(self, entry: Entry) -> bool:
        """Whether another entry of the same post goes first, so that there is one summary."""
        return entry.kind != "correction" and any(
            self._goes_first(other, entry)
            for other in self.ledger.thread(entry.post_id)
            if other.id != entry.id and other.kind != "correction"
        )

    def stale(self) -> list[Entry]:
        """Whatever grew too old while it waited."""
        found, now = [], self.clock.now()
        names = {name for state in UNSENT_STATES for name in self.ledger.communities_with(state)}
        for name in sorted(names):
            record = self.communities.records.get(name)
            if record and not record.checked_at and record.page_settings is None:
                continue  # Its unread settings may allow older posts.
            minutes = self.communities.settings(name).max_post_age_minutes
            found += self.ledger.unsent_before(
                name, posts=now - minutes * 60, others=now - LIFETIME_SECONDS
            )
        return [
            entry
            for entry in found
            if (entry.post is None and entry.kind != "correction") or self.manners.is_too_old(entry)
        ]

    def expiry(self, entry: Entry) -> Expired:
        """The outcome of an entry that is too old, which names what kept it waiting."""
        limit = f"the limit is {self.manners.lifetime(entry) // 60} minutes"
        wait = next(self._obstacles(entry.community).waits(entry))
        # The queue cannot be blamed for a post that never joined it.
        has_queued = entry.post and (entry.is_screened or entry.state is not State.WAITING)
        match wait.cause:
            case Cause.REVIEW:
                return Expired("lapsed", entry.fault or "nobody approved it within a day")
            case Cause.COMMENTS:
                return Expired("few-comments", "")
            case Cause.LINK_FAULT:
                return Expired(entry.reason, entry.detail, State.FAILED)
            case Cause.FORUM_FAULT if has_queued or entry.fault:
                return Expired("forum-error", wait.fault, State.FAILED)
        if wait.cause is Cause.HOLD or (has_queued and wait.cause is not Cause.TURN):
            return Expired("too-old", f"{limit}, and it waited for {wait.what}")
        return Expired("too-old", limit)

    def _obstacles(self, community: str) -> Obstacles:
        now, gap = self.clock.now(), self.manners.gap(community)
        recent = self.ledger.unasked_sent_at(community, since=now - gap)
        return Obstacles(
            now=now,
            forum=self.status.record,
            settings=self.communities.settings(community),
            hold=self.communities.hold(community),
            is_capped=not self.manners.room_this_hour(community),
            gap_ends_at=max(recent, default=0) + gap,
        )

    def _goes_first(self, other: Entry, entry: Entry) -> bool:
        if other.is_summary and other.state in (State.SENDING, State.REVIEW):
            return True
        if entry.kind == "post":
            return False
        if other.state is State.REPLIED:
            return other.is_outdated
        if other.kind == "post" and other.state in UNSENT_STATES:
            # A summons does not sit out the waits of an unasked comment, unless that is approved.
            is_kept_back = other.awaits or self.manners.is_in_gap(other.community)
            return bool(other.approved_at) or not is_kept_back
        is_older = (other.created, other.summons_id) < (entry.created, entry.summons_id)
        return is_older and other.state in (State.WAITING, State.READING)
