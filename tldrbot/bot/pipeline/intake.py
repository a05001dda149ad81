"""Polling: every post that a listing shows gets an entry in the ledger."""

import logging
from collections import Counter
from collections.abc import Sequence
from itertools import count

from tldrbot.bot.context import Desk
from tldrbot.bot.pipeline import eligibility
from tldrbot.errors import Skip
from tldrbot.forums.errors import CommunityClosed, RateLimited, Refused, Unavailable
from tldrbot.forums.values import Post
from tldrbot.store.entries import State

log = logging.getLogger(__name__)

# A post that is approved late can return to its old place, below posts that are known. So now
# and then a listing is read right back to the age limit.
_POLLS_BETWEEN_SWEEPS = 10
_FAILURES_OF_AN_OUTAGE = 3
_NEVER = -1
# Moderators approve, unlock and flair posts after the fact.
_REVERSIBLE = {"removed", "locked", "flair-not-allowed"}


class Intake:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._polls = count()
        self._read_in: dict[str, int] = {}  # The last poll that read each community.
        self._failures: Counter[str] = Counter()

    def poll(self) -> None:
        """Raises `Unavailable` only if no listing at all could be read."""
        desk = self._desk
        self._read_in = {name: self._read_in.get(name, _NEVER) for name in desk.roster.open_names()}
        # Those that keep failing go last, where they cannot pass for an outage. Those that a rate
        # limit cut off go first.
        names = sorted(self._read_in, key=lambda name: (self._failures[name], self._read_in[name]))
        size, poll = desk.forum.listing_size, next(self._polls)
        errors: list[Unavailable] = []
        any_read = not names
        for turn, start in enumerate(range(0, len(names), size)):
            if len(errors) >= _FAILURES_OF_AN_OUTAGE and not any_read:
                break
            group = names[start : start + size]
            is_sweep = (poll + turn) % _POLLS_BETWEEN_SWEEPS == 0
            is_first = any(self._read_in[name] == _NEVER for name in group)
            try:
                self._read(group, sweep=is_sweep or is_first)
            except RateLimited:
                if any_read:
                    self._note_poll()
                raise
            except (Unavailable, Refused) as error:
                self._failures.update(group)
                errors.append(Unavailable(f"cannot list {_named(group)}: {error}"))
            else:
                any_read = True
                for name in group:
                    self._read_in[name] = poll
                    del self._failures[name]
        if not any_read:
            raise errors[0]
        for failure in errors:
            log.warning("%s: %s", desk.forum.name, failure)
        self._note_poll()

    def _note_poll(self) -> None:
        desk, quota = self._desk, self._desk.forum.quota()
        desk.pace.note(polled_at=desk.now(), quota_remaining=quota.remaining if quota else None)

    def _read(self, group: Sequence[str], *, sweep: bool) -> None:
        desk = self._desk
        minutes = max(desk.roster.settings(name).max_post_age_minutes for name in group)
        try:
            with desk.services.telemetry.stage_seconds.labels("poll").time():
                posts = desk.forum.new_posts(
                    group,
                    since=desk.now() - minutes * 60,
                    is_known=lambda post_id: not sweep and bool(desk.ledger.reasons([post_id])),
                )
        except CommunityClosed as closed:
            if len(group) == 1:
                desk.roster.close(group[0], closed)
            else:
                self._read(group[: len(group) // 2], sweep=sweep)
                self._read(group[len(group) // 2 :], sweep=sweep)
            return
        self._record([post for post in posts if post.community in group])

    def _record(self, posts: list[Post]) -> None:
        desk = self._desk
        # All or nothing: a half-recorded listing would end the next poll's paging too soon.
        with desk.services.database.transaction():
            reasons = desk.ledger.reasons(post.id for post in posts)
            for post in {post.id: post for post in posts}.values():
                if post.id not in reasons:
                    desk.new_entry(
                        post_id=post.id, community=post.community, created=post.created, post=post
                    )
                elif reasons[post.id] in _REVERSIBLE:
                    self._reconsider(post)

    def _reconsider(self, post: Post) -> None:
        desk = self._desk
        entry = desk.ledger.get(post.id)
        if entry is None or entry.state is not State.SKIPPED or entry.post is None:
            return
        if _reversible_marks(post) == _reversible_marks(entry.post):
            return
        try:
            eligibility.check_answerable(desk, entry, post)
        except Skip:
            return
        desk.ledger.update(entry, state=State.WAITING, reason="", detail="", post=post, due_at=0)


def _reversible_marks(post: Post) -> tuple[bool, bool, str]:
    return post.removed, post.locked, post.flair


def _named(group: Sequence[str]) -> str:
    return group[0] if len(group) == 1 else f"{group[0]} and {len(group) - 1} more"
