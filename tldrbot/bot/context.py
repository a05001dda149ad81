"""What every part of one forum's bot works with, and the one place where outcomes are recorded."""

from dataclasses import replace
from typing import Any

from tldrbot.bot.communities.registry import CommunityRegistry
from tldrbot.bot.rate_limits import RateLimits
from tldrbot.bot.services import Services
from tldrbot.forums.protocol import Forum
from tldrbot.store.entries import Entry, State
from tldrbot.store.inbox import InboxRecords
from tldrbot.store.ledger import Ledger
from tldrbot.store.retention import ERASED_TEXT

_SHORTEST_WAIT_SECONDS = 1
_LONGEST_WAIT_POLLS = 10


class Desk:
    def __init__(self, services: Services, forum: Forum, *, once: bool) -> None:
        self.services = services
        self.forum = forum
        self.now = services.clock.now
        self.ledger = Ledger(services.database, forum.name, services.clock)
        self.correspondence = InboxRecords(services.database, forum.name)
        self.roster = CommunityRegistry(services, forum.name)
        self.pace = RateLimits(services, forum, once=once)
        self.account = ""

    def has_spare_quota(self) -> bool:
        return self.pace.has_spare_quota(len(self.roster.records))

    def new_entry(self, **fields: Any) -> Entry:
        entry = Entry(forum=self.forum.name, seen_at=self.now(), updated_at=self.now(), **fields)
        self.ledger.add(entry)
        return entry

    def put_off(self, entry: Entry) -> None:
        """After a fault that may be this entry's own. The older it is, the longer it waits."""
        poll_seconds = self.services.settings.poll_seconds
        seconds = min((self.now() - entry.seen_at) / 2, _LONGEST_WAIT_POLLS * poll_seconds)
        self.ledger.update(entry, due_at=self.now() + max(seconds, _SHORTEST_WAIT_SECONDS))

    def finish(
        self, entry: Entry, state: State, reason: str = "", detail: str = "", **changes: Any
    ) -> Entry:
        # A detail may quote the forum, and only rows that hold a post are swept for text.
        changes["detail"] = detail if entry.post else ""
        if entry.post and entry.post.text:
            changes["post"] = replace(entry.post, text="")
        if state in (State.SKIPPED, State.FAILED):
            changes.update(body="", sent_at=None)
        if reason in ("deleted", "post-deleted"):
            # What was deleted on the forum must be deleted here too.
            changes.update(ERASED_TEXT)
        entry = self.ledger.update(entry, state=state, reason=reason, **changes)
        self.services.telemetry.record(entry)
        return entry
