"""Polling: every post that a listing shows gets an entry in the ledger."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from tldrbot.bot.communities.registry import CommunityRegistry
from tldrbot.bot.pipeline.corrections import Corrections
from tldrbot.bot.pipeline.manners import fresh_seconds
from tldrbot.bot.reporting.telemetry import Telemetry
from tldrbot.clock import Clock
from tldrbot.forums.errors import CommunityClosed, RateLimited, Refused, Unavailable
from tldrbot.forums.protocol import Forum
from tldrbot.forums.values import Post
from tldrbot.store.entries import about
from tldrbot.store.forum_status import ForumStatus
from tldrbot.store.ledger import Ledger

log = logging.getLogger(__name__)

# A post that is approved late can return to its old place, below posts that are known. So now
# and then a listing is read right back to the age limit.
_POLLS_BETWEEN_SWEEPS = 10
_FAILURES_OF_AN_OUTAGE = 3
_NEVER = -1


@dataclass(kw_only=True)
class Intake:
    forum: Forum
    ledger: Ledger
    communities: CommunityRegistry
    corrections: Corrections
    status: ForumStatus
    telemetry: Telemetry
    clock: Clock
    _polls: int = 0
    _read_in: dict[str, int] = field(default_factory=dict)  # The last poll that read each one.
    _failures: Counter[str] = field(default_factory=Counter)

    def poll(self) -> None:
        """Raises `Unavailable` only if no listing at all could be read."""
        self._polls += 1
        open_names = self.communities.open_names()
        self._read_in = {name: self._read_in.get(name, _NEVER) for name in open_names}
        # Those that keep failing go last, where they cannot pass for an outage. Those that a rate
        # limit cut off go first.
        names = sorted(open_names, key=lambda name: (self._failures[name], self._read_in[name]))
        size = self.forum.listing_size
        errors: list[Unavailable] = []
        any_read = not names
        for turn, start in enumerate(range(0, len(names), size)):
            if len(errors) >= _FAILURES_OF_AN_OUTAGE and not any_read:
                break
            group = names[start : start + size]
            is_sweep = (self._polls + turn) % _POLLS_BETWEEN_SWEEPS == 1
            is_first = any(self._read_in[name] == _NEVER for name in group)
            try:
                self._read(group, sweep=is_sweep or is_first)
            except RateLimited:
                if any_read:
                    self._note_poll()
                raise
            except (Unavailable, Refused) as error:
                self._note_failure(group, str(error))
                errors.append(Unavailable(f"cannot list {_named(group)}: {error}"))
            else:
                any_read = True
                self._note_success(group)
        if not any_read:
            raise errors[0]
        for failure in errors:
            log.warning("%s: %s", self.forum.name, failure)
        self._note_poll()

    def sweep_next(self) -> None:
        """Make the next poll read every listing back to the age limit."""
        self._read_in = {}

    def _note_failure(self, group: Sequence[str], problem: str) -> None:
        self._failures.update(group)
        for name in group:
            if self._failures[name] >= _FAILURES_OF_AN_OUTAGE:
                self.communities.change(name, listing_problem=problem)

    def _note_success(self, group: Sequence[str]) -> None:
        for name in group:
            self._read_in[name] = self._polls
            del self._failures[name]
            self.communities.change(name, listing_problem="")

    def _note_poll(self) -> None:
        quota = self.forum.quota()
        remaining = quota.remaining if quota else None
        self.status.note(polled_at=self.clock.now(), quota_remaining=remaining)

    def _read(self, group: Sequence[str], *, sweep: bool) -> None:
        since = self.clock.now() - max(fresh_seconds(self.communities.settings(n)) for n in group)
        # Listings bring the counts of comments for many posts in one request. Every poll has those
        # of the newest posts, and a sweep reads back to the oldest that waits for some.
        waiting = [
            entry.created - 1
            for entry in (self.ledger.awaiting() if sweep else ())
            if entry.community in group
        ]
        try:
            with self.telemetry.stage_seconds.labels("poll").time():
                posts = self.forum.new_posts(
                    group,
                    since=min([since, *waiting]),
                    is_known=lambda post_id: not sweep and self.ledger.get(post_id) is not None,
                )
        except CommunityClosed as closed:
            if len(group) == 1:
                self.communities.close(group[0], closed)
            else:
                self._read(group[: len(group) // 2], sweep=sweep)
                self._read(group[len(group) // 2 :], sweep=sweep)
            return
        self._record({post.id: post for post in posts if post.community in group})

    def _record(self, posts: dict[str, Post]) -> None:
        # All or nothing: a half-recorded listing would end the next poll's paging too soon.
        with self.ledger.transaction():
            known = self.ledger.of_posts(posts)
            for post in posts.values():
                if entry := known.get(post.id):
                    self.corrections.follow_listed(entry, post)
                else:
                    self.ledger.add(
                        post.id, community=post.community, created=post.created, **about(post)
                    )


def _named(group: Sequence[str]) -> str:
    return group[0] if len(group) == 1 else f"{group[0]} and {len(group) - 1} more"
