"""The waits that moderators ask for, and how old a post may grow."""

from collections.abc import Sequence
from dataclasses import dataclass

from tldrbot.bot.communities.registry import CommunityRegistry
from tldrbot.clock import Clock
from tldrbot.forums.registry import FORUMS
from tldrbot.forums.values import Post
from tldrbot.settings.community import CommunitySettings
from tldrbot.store.entries import Awaited, Entry
from tldrbot.store.ledger import Ledger

# Of a summons, a correction, a draft under review, and any wait that the moderators ask for.
LIFETIME_SECONDS = 24 * 3600


def gap_seconds(forum: str, settings: CommunitySettings) -> int:
    chosen = settings.comment_gap_seconds
    return FORUMS[forum].comment_gap_seconds if chosen is None else chosen


def fresh_seconds(settings: CommunitySettings) -> int:
    """For how long after its publication a post that has not waited yet can get a comment."""
    return (settings.delay_minutes + settings.max_post_age_minutes) * 60


def seconds_in_gaps(sent_at: Sequence[float], gap: float, *, start: float, end: float) -> float:
    """How much of the time from `start` to `end` lay within `gap` after one of these comments."""
    total, covered_until = 0.0, start
    for sent in sent_at:
        total += max(min(sent + gap, end) - max(sent, covered_until), 0)
        covered_until = max(covered_until, sent + gap)
    return total


@dataclass(kw_only=True)
class Manners:
    """`once` is a single pass, which keeps no gap between its comments."""

    forum: str
    ledger: Ledger
    communities: CommunityRegistry
    clock: Clock
    once: bool
    _looked_at: float = 0  # When `release_due` last ran.

    def awaited(self, entry: Entry, post: Post) -> Awaited:
        """What a post must still wait for. A summons and a correction wait for nothing."""
        if entry.kind != "post" or entry.held_at is not None:
            return ""
        settings = self.communities.settings(entry.community)
        if settings.delay_minutes and self.clock.now() < self._delay_end(entry):
            return "delay"
        if settings.min_comments and not entry.released_at:
            own = sum(other.comment_id is not None for other in self.ledger.thread(post.id))
            if post.comment_count - own < settings.min_comments:
                return "comments"
        return ""

    def release_due(self) -> None:
        """The listings keep the counts of comments up to date, so this makes no request."""
        now = self.clock.now()
        last_look, self._looked_at = min(self._looked_at, now), now
        with self.ledger.transaction():
            for entry in self.ledger.awaiting():
                awaits = self.awaited(entry, entry.post) if entry.post else entry.awaits
                if awaits == entry.awaits:
                    continue
                # Time for which the bot was stopped is no wait that the moderators asked for.
                # A delay that they have just shortened still held at the last look.
                delay_end = max(self._delay_end(entry), last_look)
                ended_at = delay_end if entry.awaits == "delay" else now
                self.ledger.note(entry, awaits=awaits, released_at=None if awaits else ended_at)

    def is_in_gap(self, community: str) -> bool:
        """Whether it is too soon for another comment that nobody asked for."""
        gap = self.gap(community)
        return bool(gap and self.ledger.unasked_sent_at(community, since=self.clock.now() - gap))

    def gap(self, community: str) -> int:
        return 0 if self.once else gap_seconds(self.forum, self.communities.settings(community))

    def room_this_hour(self, community: str) -> int:
        """How many more comments the community's hourly cap allows."""
        limit = self.communities.settings(community).max_comments_per_hour
        return max(limit - self.ledger.count_sent(community, since=self.clock.now() - 3600), 0)

    def lifetime(self, entry: Entry) -> int:
        if entry.kind == "post" and entry.held_at is None and not entry.awaits:
            return self.communities.settings(entry.community).max_post_age_minutes * 60
        return LIFETIME_SECONDS

    def is_too_old(self, entry: Entry) -> bool:
        """A wait that the moderators asked for does not count towards a post's age."""
        now = self.clock.now()
        if entry.kind != "post" or entry.held_at is not None:
            return now - (entry.approved_at or entry.held_at or entry.created) > LIFETIME_SECONDS
        start = entry.released_at or self._delay_end(entry)
        excess = now - start - self.lifetime(entry)
        gap = self.gap(entry.community)
        # Only a post that came in time has waited for the gaps.
        has_queued = entry.seen_at - start <= self.lifetime(entry) and not entry.awaits
        if gap and has_queued and 0 < excess < LIFETIME_SECONDS:
            sent_at = self.ledger.unasked_sent_at(entry.community, since=start - gap)
            excess -= seconds_in_gaps(sent_at, gap, start=start, end=now)
        return excess > 0

    def _delay_end(self, entry: Entry) -> float:
        return entry.created + self.communities.settings(entry.community).delay_minutes * 60
