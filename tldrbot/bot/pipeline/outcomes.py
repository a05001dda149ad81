"""The one place where an entry ends, or is put off."""

from dataclasses import dataclass, replace
from typing import Unpack

from tldrbot.bot.pipeline.comment import refusal
from tldrbot.bot.reporting.telemetry import Telemetry
from tldrbot.clock import Clock
from tldrbot.errors import ReadFailed, Skip
from tldrbot.forums.protocol import Markdown
from tldrbot.store.entries import OUTDATED, SILENT_STATES, Changes, Entry, State
from tldrbot.store.ledger import Ledger
from tldrbot.store.retention import ERASED_TEXT

_SHORTEST_WAIT_SECONDS = 1
_LONGEST_WAIT_POLLS = 10
# A summons that fails for one of these gets no answer at all.
_UNANSWERED = {"deleted", "removed", "locked", "archived", "asker-opted-out", "rejected"}
# A correction that ends so leaves a summary standing, even one with a sentence struck out.
_KEEPS_SUMMARY = {"rejected", "lapsed", "unchanged"}


class Expired(Skip):
    """An entry has waited too long. `state` is `failed` if a fault kept it waiting."""

    def __init__(self, reason: str, detail: str, state: State = State.SKIPPED) -> None:
        super().__init__(reason, detail)
        self.state = state


@dataclass(frozen=True)
class Outcomes:
    ledger: Ledger
    markdown: Markdown
    telemetry: Telemetry
    clock: Clock
    poll_seconds: float

    def put_off(self, entry: Entry, fault: str = "") -> None:
        """Try again later. The older the entry is, the longer it waits."""
        now = self.clock.now()
        seconds = min(abs(now - entry.seen_at) / 2, _LONGEST_WAIT_POLLS * self.poll_seconds)
        due_at = now + max(seconds, _SHORTEST_WAIT_SECONDS)
        self.ledger.note(entry, due_at=due_at, fault=fault if entry.post else "")

    def decline(self, entry: Entry, cause: Skip | ReadFailed) -> None:
        """End an entry without a summary. Whoever asked for one is told why."""
        if isinstance(cause, Expired):
            self.finish(entry, cause.state, reason=cause.reason, detail=cause.detail)
        elif entry.kind == "summons" and cause.reason not in _UNANSWERED:
            self.answer(entry, refusal(self.markdown, cause.reason), cause.reason, cause.detail)
        else:
            state = State.SKIPPED if isinstance(cause, Skip) else State.FAILED
            self.finish(entry, state, reason=cause.reason, detail=cause.detail)

    def answer(self, entry: Entry, body: str, reason: str, detail: str = "") -> None:
        """Queue a comment for a summons that is not a summary."""
        self.ledger.move(
            *(entry, entry.state, State.READY),
            reason=reason,
            detail=detail,
            body=body,
            is_summary=False,
            confidence=None,
            language=None,
            due_at=0,
        )

    def finish(self, entry: Entry, state: State, **given: Unpack[Changes]) -> Entry | None:
        """None if another writer has changed the entry meanwhile."""
        changes: Changes = {"reason": "", "by_forum": False, "detail": "", "fault": "", **given}
        if entry.post is None:
            # A detail may quote the forum, and only rows that hold a post are swept for text.
            changes["detail"] = ""
        elif entry.post.text:
            changes["post"] = replace(entry.post, text="")
        if state in SILENT_STATES:
            changes |= {"body": "", "sent_at": None}
        if changes["reason"] in ("deleted", "post-deleted"):
            # What was deleted on the forum must be deleted here too.
            changes |= ERASED_TEXT
        with self.ledger.transaction():
            ended = self.ledger.move(entry, entry.state, state, **changes)
            if ended and ended.kind == "correction" and state in SILENT_STATES:
                self._withdraw_if_wrong(ended)
        if ended:
            self.telemetry.record(ended)
        return ended

    def _withdraw_if_wrong(self, correction: Entry) -> None:
        """A summary that is known to be wrong, and could not be corrected, must go."""
        summary = self.ledger.summary(correction.post_id)
        if summary is None or self.ledger.withdrawal(summary.post_id):
            return
        if summary.source_hash == OUTDATED:
            self.ledger.withdraw(summary.post_id, "link-changed", delete=True)
        elif correction.left_out != summary.left_out and correction.reason not in _KEEPS_SUMMARY:
            self.ledger.withdraw(summary.post_id, "nothing-left", delete=True)
