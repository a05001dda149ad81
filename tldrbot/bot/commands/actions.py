"""What the commands on a draft or a summary do to the ledger, whoever gave them.

Each returns the sentence that says what was done, or raises an error that says why not.
"""

from collections.abc import Collection, Sequence

from tldrbot.bot.commands.orders import LAST_SENTENCE
from tldrbot.bot.pipeline import corrections, review
from tldrbot.bot.pipeline.outcomes import Outcomes
from tldrbot.clock import Clock
from tldrbot.store.entries import Entry, Role, State
from tldrbot.store.ledger import Ledger


def approve(ledger: Ledger, clock: Clock, draft: Entry) -> str:
    if draft.state is State.READY:
        return f"Draft {draft.draft_id} is approved already."
    review.approve(ledger, clock, draft)
    return f"Draft {draft.draft_id} is approved."


def reject(outcomes: Outcomes, draft: Entry) -> str:
    review.reject(outcomes, draft)
    return f"Draft {draft.draft_id} is rejected, and will not be posted."


def delete(ledger: Ledger, post_id: str, *, asked_by: Role) -> str:
    ledger.withdrawals.add(post_id, f"asked-by-{asked_by}", delete=True)
    return "I am deleting my comments under that post, and will never summarize it again."


def redo(
    ledger: Ledger, clock: Clock, post_id: str, *, asked_by: Role, without: Collection[str] = ()
) -> str:
    """`without` has the hashes of the sentences to strike out."""
    corrections.redo(ledger, clock, post_id, asked_by=asked_by, without=without)
    if without:
        return "The page is queued to be read again, and what you struck out stays out."
    return "The page is queued to be read again."


def hashes_of(numbers: Sequence[int], quoted: Sequence[str]) -> list[str]:
    """The hashes of the quoted sentences with these numbers, which count from 1."""
    numbers = [len(quoted) if number == LAST_SENTENCE else number for number in numbers]
    if missing := [number for number in numbers if not 1 <= number <= len(quoted)]:
        raise corrections.NothingToRedo(
            f"The summary has no sentence {missing[0]}, so I left it as it is."
        )
    return [quoted[number - 1] for number in numbers]
