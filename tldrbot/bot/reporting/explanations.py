"""Why an entry stands where it does, in words."""

from tldrbot.bot.communities.registry import hold_on, settings_of
from tldrbot.clock import Clock
from tldrbot.config.operator import OperatorSettings
from tldrbot.store.communities import Communities, CommunityRecord
from tldrbot.store.database import Database
from tldrbot.store.entries import Entry, State
from tldrbot.store.forum_status import load_forum_records
from tldrbot.store.ledger import Ledger


def explain_entry(
    entry: Entry, *, database: Database, settings: OperatorSettings, clock: Clock
) -> list[str]:
    """Lines of plain text, which may quote the forum."""
    lines = [entry.cause.sentence, entry.detail]
    if entry.state is State.SENDING:
        lines.append(
            "The forum gave no clear answer to the reply. After `resend_after_seconds` the bot"
            " looks for its comment, and sends it again only if there is none."
        )
    elif entry.state is State.READING:
        lines.append("The article is being read.")
    elif entry.state in (State.WAITING, State.READY):
        lines.append(_awaited(entry, database, settings, clock))
    return [line for line in lines if line]


def _awaited(entry: Entry, database: Database, operator: OperatorSettings, clock: Clock) -> str:
    store, now = Communities(database), clock.now()
    record = store.of(entry.forum).get(entry.community)
    settings = settings_of(operator, record or CommunityRecord(forum="", name=""))
    if hold := hold_on(record, settings, store.pauses()):
        return f"It waits ({hold.reason}): {hold.detail}"
    pulse = load_forum_records(database).get(entry.forum)
    if pulse and (wait := max(pulse.reads_wait_until, pulse.writes_wait_until) - now) > 0:
        return f"It waits {wait:.0f} s more for the forum's rate limit."
    if entry.due_at > now:
        return f"It is tried again in {entry.due_at - now:.0f} s."
    sent = Ledger(database, entry.forum, clock).count_sent(entry.community, since=now - 3600)
    if sent >= settings.max_comments_per_hour:
        return f"It waits its turn: `max_comments_per_hour` is {settings.max_comments_per_hour}."
    return "It is in the queue."
