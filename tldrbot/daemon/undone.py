"""What a run that has ended left for the next one, and why."""

from collections import Counter

from tldrbot.bot.communities.registry import hold_on, settings_of
from tldrbot.clock import Clock
from tldrbot.settings.operator import OperatorSettings
from tldrbot.store.communities import Communities, CommunityRecord
from tldrbot.store.database import Database
from tldrbot.store.entries import OPEN_STATES, Entry, State
from tldrbot.store.forum_status import ForumRecord, load_forum_records
from tldrbot.store.ledger import Ledger

_NAMED_COMMUNITIES = 3


def work_left(database: Database, settings: OperatorSettings, clock: Clock) -> list[str]:
    """One line for each forum, community and cause."""
    lines, store = [], Communities(database)
    for name, forum in load_forum_records(database).items():
        records, ledger = store.of(name), Ledger(database, name, clock)
        lines += [f"{name}: {line}" for line in _not_read(forum, records, clock.now())]
        entries = [entry for state in OPEN_STATES for entry in ledger.in_state(state)]
        for community in sorted({entry.community for entry in entries}):
            record = records.get(community)
            chosen = settings_of(settings, record or CommunityRecord(forum=name, name=community))
            cap = chosen.max_comments_per_hour
            if hold := hold_on(record, chosen, store.pauses()):
                shared = f"the community ({hold.reason}): {hold.detail}"
            elif ledger.count_sent(community, since=clock.now() - 3600) >= cap:
                shared = f"the hourly cap (max_comments_per_hour is {cap})"
            else:
                shared = "the forum's rate limit" if _met_limit(forum, clock.now()) else ""
            causes = Counter(
                _cause(each, shared) for each in entries if each.community == community
            )
            lines += [
                f"{name}/{community}: {count} post(s) wait for {cause}"
                for cause, count in causes.most_common()
            ]
    return lines


def _met_limit(forum: ForumRecord, now: float) -> bool:
    waits_until = max(forum.reads_wait_until, forum.writes_wait_until)
    return waits_until > now or forum.limited_at >= forum.started_at


def _not_read(forum: ForumRecord, records: dict[str, CommunityRecord], now: float) -> list[str]:
    lines = [f"{step} failed: {problem}" for step, problem in forum.failing_steps.items()]
    if forum.reads_wait_until > max(forum.started_at, forum.polled_at or 0):
        seconds = max(forum.reads_wait_until - now, 0)
        lines.append(f"the rate limit may have kept posts unseen; it lifts in {seconds:.0f} s")
    unread = sorted(name for name, record in records.items() if not record.checked_at)
    if unread:
        more = " and others" if len(unread) > _NAMED_COMMUNITIES else ""
        names = ", ".join(unread[:_NAMED_COMMUNITIES])
        lines.append(f"{len(unread)} settings page(s) are still to be read ({names}{more})")
    for name, record in records.items():
        if problem := record.closed_detail or record.listing_problem:
            lines.append(f"{name} was not read: {problem}")
    return lines


def _cause(entry: Entry, shared: str) -> str:
    """`shared` is what holds up the entry's whole community, if anything does."""
    if entry.state is State.REVIEW:
        return "a moderator's approval"
    if entry.state is State.SENDING:
        return "a look at whether the comment arrived"
    if shared:
        return shared
    if entry.fault:
        return f"another try at the forum ({entry.fault})"
    if entry.failed_reads and entry.state is State.WAITING:
        return f"another try at the link ({entry.reason})"
    return "the next run"
