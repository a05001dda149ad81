"""Why an entry is in its state, in words."""

import math
from collections.abc import Iterator

from tldrbot.bot.reporting.waits import Cause, Wait, waits_of
from tldrbot.clock import Clock, utc_text
from tldrbot.settings.operator import OperatorSettings
from tldrbot.store.database import Database
from tldrbot.store.entries import OPEN_STATES, SILENT_STATES, Entry, State
from tldrbot.store.reports import ANSWERED, outcome_of


def explain_entry(
    entry: Entry, *, database: Database, settings: OperatorSettings, clock: Clock
) -> list[str]:
    """Lines of plain text, which may quote the forum."""
    lines = [_purpose(entry), entry.cause.sentence, detail_line(entry.cause.sentence, entry.detail)]
    if entry.state is State.RETRACTED:
        lines.append(f"It was taken down at {utc_text(entry.updated_at)}.")
    if entry.state in OPEN_STATES:
        now = clock.now()
        lines += _next_steps(entry, waits_of(entry, database, settings, now), settings, now)
    lines.append(_chooser(entry.chosen_by))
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


def _chooser(method: str) -> str:
    if method == "model":
        return "The language model chose the sentences."
    return method and f"The built-in method `{method}` chose the sentences."


def _next_steps(
    entry: Entry, waits: list[Wait], operator: OperatorSettings, now: float
) -> Iterator[str]:
    draft = entry.draft_id
    if draft and entry.state is State.READY:
        yield f"Draft {draft} is approved."
    lasting = [wait for wait in waits if not wait.is_over]
    for wait in lasting:
        seconds = max((wait.until or now) - now, 0)
        if wait.cause is Cause.CONFIRMATION:
            yield (
                "The forum gave no clear answer to the reply. After"
                f" {operator.resend_after_seconds:g} s the bot looks for its comment, and sends it"
                " again only if there is none."
            )
        elif wait.cause is Cause.REVIEW:
            yield (
                f"Draft {draft} waits for approval, and lapses within {math.ceil(seconds / 3600)}"
                f" h. A moderator answers `approve {draft}` or `reject {draft}`, or the operator"
                f" runs `tldrbot approve {draft}`."
            )
        elif wait.cause is not Cause.TURN or len(lasting) == 1:
            more = f" {seconds:,.0f} s more" if seconds else ""
            yield f"It waits{more} for {wait.what}."
    if entry.fault and not any(wait.fault == entry.fault for wait in lasting):
        yield f"The last attempt failed: {entry.fault}"
