"""The one place where an entry ends, or is put off."""

from dataclasses import dataclass, replace
from typing import Unpack

from tldrbot.bot.pipeline.own_comments import pointer, refusal
from tldrbot.bot.pipeline.repeats import Repeat
from tldrbot.bot.reporting.telemetry import Telemetry
from tldrbot.clock import Clock
from tldrbot.errors import ReadFailed, Skip
from tldrbot.forums.protocol import Markdown
from tldrbot.store.entries import SILENT_STATES, Changes, Entry, State
from tldrbot.store.ledger import Ledger
from tldrbot.store.retention import ERASED_TEXT

_SHORTEST_WAIT_SECONDS = 1
_LONGEST_WAIT_POLLS = 10
# A summons that fails for one of these gets no answer at all.
_UNANSWERED = {"deleted", "removed", "locked", "archived", "asker-opted-out", "rejected"}


class Expired(Skip):
    """An entry has waited too long. `state` is `failed` if a fault kept it waiting."""

    def __init__(self, reason: str, detail: str, state: State = State.SKIPPED) -> None:
        super().__init__(reason, detail)
        self.state = state


@dataclass(frozen=True, kw_only=True)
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
        self.ledger.move(
            entry,
            entry.state,
            State.WAITING if entry.state is State.READING else entry.state,
            retry_at=now + max(seconds, _SHORTEST_WAIT_SECONDS),
            fault=fault,
        )

    def decline(self, entry: Entry, cause: Skip | ReadFailed) -> None:
        """End an entry without a summary. Whoever asked for one is told why."""
        if isinstance(cause, Expired):
            self.finish(entry, cause.state, reason=cause.reason, detail=cause.detail)
        elif isinstance(cause, Repeat):
            self._decline_repeat(entry, cause)
        elif entry.kind == "correction" and cause.reason == "removed":
            # To fail would cost the summary, and the post may be restored. It is looked up anew.
            if waiting := self.ledger.start_over(entry, post=None):
                self.put_off(waiting)
        elif entry.kind == "summons" and cause.reason not in _UNANSWERED:
            self.answer(entry, refusal(self.markdown, cause.reason), cause.reason, cause.detail)
        else:
            state = State.SKIPPED if isinstance(cause, Skip) else State.FAILED
            self.finish(entry, state, reason=cause.reason, detail=cause.detail)

    def answer(self, entry: Entry, body: str, reason: str, detail: str = "") -> None:
        """Queue a comment for a summons that is not a summary."""
        self.ledger.move(
            entry,
            entry.state,
            State.READY,
            reason=reason,
            detail=detail,
            body=body,
            is_summary=False,
            confidence=None,
            language=None,
            chosen_by="",
            quoted="",
            retry_at=0,
        )

    def finish(self, entry: Entry, state: State, **given: Unpack[Changes]) -> Entry | None:
        """None if another writer has changed the entry meanwhile."""
        changes: Changes = {"reason": "", "by_forum": False, "detail": "", "fault": "", **given}
        if entry.post and (entry.post.text or entry.post.blurb):
            changes["post"] = replace(entry.post, text="", blurb="")
        if state in SILENT_STATES:
            changes |= {"body": "", "related_line": "", "sent_at": None, "awaits": ""}
        if changes["reason"] in ("deleted", "post-deleted"):
            changes |= ERASED_TEXT
        with self.ledger.transaction():
            ended = self.ledger.move(entry, entry.state, state, **changes)
            if ended and ended.kind == "correction" and state in SILENT_STATES:
                self._withdraw_if_wrong(ended)
            if entry.post and entry.post.deleted:
                self.forget_post(entry.post_id)
        if ended:
            self.telemetry.record(ended)
        return ended

    def forget_post(self, post_id: str) -> None:
        """What its author deleted on the forum must be deleted here too."""
        with self.ledger.transaction():
            for entry in self.ledger.thread(post_id):
                self.ledger.note(entry, **ERASED_TEXT)

    def _decline_repeat(self, entry: Entry, repeat: Repeat) -> None:
        if entry.kind != "summons":
            self.finish(
                entry,
                State.SKIPPED,
                reason=repeat.reason,
                detail=repeat.detail,
                repeat_of=repeat.first_post_id,
            )
        elif repeat.comment:
            body = pointer(self.markdown, repeat.comment, is_elsewhere=True)
            self.answer(entry, body, repeat.reason, repeat.detail)
        else:
            self.put_off(entry)

    def _withdraw_if_wrong(self, correction: Entry) -> None:
        """A summary that is known to be wrong, and could not be corrected, must go."""
        summary = self.ledger.summary(correction.post_id)
        if summary is None or self.ledger.withdrawals.reason(summary.post_id):
            return
        if summary.is_outdated:
            self.ledger.withdrawals.add(summary.post_id, "link-changed", delete=True)
            if correction.reason == "rejected":
                self.ledger.withdrawals.reject(correction)
        elif correction.reason != "unchanged" and is_struck(summary, correction):
            self.ledger.withdrawals.add(summary.post_id, "nothing-left", delete=True)


def is_struck(summary: Entry, correction: Entry) -> bool:
    """Whether the summary on the forum has, or had, a sentence that its correction leaves out."""
    return summary.is_blanked or correction.left_out != summary.left_out
