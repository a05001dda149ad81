"""Why an entry is in its state, in words."""

import math
from collections.abc import Iterator

from tldrbot.bot.communities.registry import hold_on, settings_of
from tldrbot.bot.pipeline.manners import LIFETIME_SECONDS
from tldrbot.clock import Clock
from tldrbot.settings.operator import OperatorSettings
from tldrbot.store.communities import Communities, CommunityRecord
from tldrbot.store.database import Database
from tldrbot.store.entries import OPEN_STATES, SILENT_STATES, Entry, State
from tldrbot.store.forum_status import load_forum_records
from tldrbot.store.reports import ANSWERED, count_sent, outcome_of


def explain_entry(
    entry: Entry, *, database: Database, settings: OperatorSettings, clock: Clock
) -> list[str]:
    """Lines of plain text, which may quote the forum."""
    lines = [_purpose(entry), entry.cause.sentence, detail_line(entry.cause.sentence, entry.detail)]
    if entry.state in OPEN_STATES:
        lines += _next_steps(entry, database, settings, clock.now())
        lines.append(entry.fault and f"The last attempt failed: {entry.fault}")
    return [line for line in lines if line]


def detail_line(sentence: str, detail: str) -> str:
    """Empty if the detail only repeats the reason's sentence."""
    return "" if detail.casefold().rstrip(".") in sentence.casefold() else f"Detail: {detail}"


def _purpose(entry: Entry) -> str:
    if outcome_of(entry) == ANSWERED:
        return "The answer to this summons is not a summary."
    if entry.state is State.REPLIED and entry.is_outdated:
        return "The post has changed since, so this summary is to be corrected or deleted."
    if entry.kind != "correction":
        return ""
    if entry.state is State.CORRECTED:
        return "The summary was edited in place."
    if entry.state in SILENT_STATES:
        return "The summary was not edited."
    return "This is to replace the post's summary, by an edit in place."


def _next_steps(
    entry: Entry, database: Database, operator: OperatorSettings, now: float
) -> Iterator[str]:
    if entry.state is State.READING:
        yield "The article is being read."
        return
    if entry.state is State.SENDING:
        yield (
            f"The forum gave no clear answer to the reply. After {operator.resend_after_seconds:g}"
            " s the bot looks for its comment, and sends it again only if there is none."
        )
        return
    if entry.state is State.REVIEW:
        hours = max(math.ceil(((entry.held_at or now) + LIFETIME_SECONDS - now) / 3600), 0)
        yield (
            f"Draft {entry.draft_id} waits for approval, and lapses within {hours} h. A moderator"
            f" answers `approve {entry.draft_id}` or `reject {entry.draft_id}`, or the operator"
            f" runs `tldrbot approve {entry.draft_id}`."
        )
    elif entry.draft_id:
        yield f"Draft {entry.draft_id} is approved."
    yield _obstacle(entry, database, operator, now)


def _obstacle(entry: Entry, database: Database, operator: OperatorSettings, now: float) -> str:
    store = Communities(database)
    record = store.of(entry.forum).get(entry.community)
    settings = settings_of(operator, record or CommunityRecord(forum="", name=""))
    if hold := hold_on(record, settings, store.pauses()):
        return f"It waits ({hold.reason}): {hold.detail}"
    if entry.state is State.REVIEW:
        return ""
    forum = load_forum_records(database).get(entry.forum)
    if forum and (wait := max(forum.reads_wait_until, forum.writes_wait_until) - now) > 0:
        return f"It waits {wait:.0f} s more for the forum's rate limit."
    if entry.retry_at > now:
        return f"It is tried again in {entry.retry_at - now:.0f} s."
    cap = settings.max_comments_per_hour
    sent = count_sent(database, entry.forum, entry.community, since=now - 3600)
    if sent >= cap and entry.kind != "correction":
        return f"It waits its turn: the community's hourly cap of {cap:,} is reached."
    return "It is in the queue."
