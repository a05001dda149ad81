"""Whether an entry may get its comment. Asked before the reading, and again before the reply."""

from dataclasses import dataclass

from tldrbot.bot.communities.registry import CommunityRegistry
from tldrbot.bot.pipeline import rules
from tldrbot.bot.pipeline.outcomes import Expired
from tldrbot.clock import Clock
from tldrbot.errors import Skip
from tldrbot.forums.values import Post
from tldrbot.store.entries import OUTDATED, UNSENT_STATES, Entry, State
from tldrbot.store.forum_status import ForumStatus
from tldrbot.store.inbox import InboxRecords
from tldrbot.store.ledger import Ledger

# Of a summons, a correction, and a draft under review.
LIFETIME_SECONDS = 24 * 3600


@dataclass(frozen=True)
class Eligibility:
    ledger: Ledger
    communities: CommunityRegistry
    opt_outs: InboxRecords
    status: ForumStatus
    clock: Clock

    def check_answerable(self, entry: Entry, post: Post | None) -> Post:
        """The conditions for any comment at all."""
        if post is None:
            raise self.expiry(entry)
        rules.check_open(post)
        if self.clock.now() - (entry.held_at or entry.created) > self._lifetime(entry):
            raise self.expiry(entry)
        if entry.asker and self.opt_outs.has_opted_out(entry.asker):
            raise Skip("asker-opted-out")
        return post

    def check_wanted(self, entry: Entry, post: Post) -> None:
        """The further conditions for a summary."""
        settings = self.communities.settings(entry.community)
        if self.ledger.withdrawal(post.id):
            raise Skip("withdrawn")
        if settings.trigger == "mention" and entry.kind == "post":
            raise Skip("mention-only")
        rules.check_post(post, settings)
        if entry.final_url:
            rules.check_link(entry.final_url, settings)
        if self.opt_outs.has_opted_out(post.author):
            raise Skip("opted-out")
        if entry.kind != "correction" and any(
            (other.reason, other.source_hash) == ("rejected", entry.source_hash)
            for other in self.ledger.thread(post.id)
        ):
            raise Skip("rejected")

    def must_wait(self, entry: Entry) -> bool:
        """While the post's summary may exist already, or a summons can soon point to it."""
        return entry.kind != "correction" and any(
            _goes_first(other, entry)
            for other in self.ledger.thread(entry.post_id)
            if other.summons_id != entry.summons_id and other.kind != "correction"
        )

    def room_this_hour(self, community: str) -> int:
        """How many more comments the community's hourly cap allows."""
        limit = self.communities.settings(community).max_comments_per_hour
        return max(limit - self.ledger.count_sent(community, since=self.clock.now() - 3600), 0)

    def stale(self) -> list[Entry]:
        """Whatever grew too old while it waited."""
        found, now = [], self.clock.now()
        for state in UNSENT_STATES:
            for community in self.ledger.communities_with(state):
                record = self.communities.records.get(community)
                if record and not record.checked_at and record.page_settings is None:
                    continue  # Its unread settings may allow older posts.
                minutes = self.communities.settings(community).max_post_age_minutes
                found += self.ledger.stale(
                    state, community, posts=now - minutes * 60, others=now - LIFETIME_SECONDS
                )
        return found

    def expiry(self, entry: Entry) -> Expired:
        """The outcome of an entry that is too old, which names what kept it waiting."""
        if entry.state is State.REVIEW:
            return Expired("lapsed", entry.fault or "nobody approved it within a day")
        limit = f"the limit is {self._lifetime(entry) // 60} minutes"
        record = self.status.record
        if hold := self.communities.hold(entry.community):
            return Expired("too-old", f"{limit}, and it waited ({hold.reason}): {hold.detail}")
        if entry.state is State.WAITING and entry.failed_reads and entry.post:
            return Expired(entry.reason, entry.detail, State.FAILED)
        if entry.post and entry.fault:
            return Expired("forum-error", entry.fault, State.FAILED)
        if entry.post is None or (entry.state is State.WAITING and not entry.due_at):
            return Expired("too-old", limit)
        if not self.room_this_hour(entry.community):
            limit += ", and it waited for the community's hourly cap"
        elif record.reply_problem and record.last_failed_reply_at >= entry.seen_at:
            return Expired("forum-error", record.reply_problem, State.FAILED)
        elif record.limited_at >= entry.seen_at:
            limit += ", and it waited for the forum's rate limit"
        return Expired("too-old", limit)

    def _lifetime(self, entry: Entry) -> int:
        if entry.kind == "post" and entry.held_at is None:
            return self.communities.settings(entry.community).max_post_age_minutes * 60
        return LIFETIME_SECONDS


def _goes_first(other: Entry, entry: Entry) -> bool:
    if other.is_summary and other.state in (State.SENDING, State.REVIEW):
        return True
    if entry.kind == "post":
        return False
    if other.state is State.REPLIED:
        return other.source_hash == OUTDATED
    if other.kind == "post":
        return other.state in UNSENT_STATES
    is_older = (other.created, other.summons_id) < (entry.created, entry.summons_id)
    return is_older and other.state in (State.WAITING, State.READING)
