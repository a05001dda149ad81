"""Outcomes and readers' response, added up. They are numbers only, so they outlast the text."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from tldrbot.store.database import Database
from tldrbot.store.reports import DATE, IS_REMOVED, OUTCOME, Selection

RECENT_HOURS = 24

_IS_POST = "kind = 'post'"
_IS_SUMMARY = "is_summary AND state IN ('replied', 'retracted')"
# What each entry adds to each sum.
_SUMS = {
    "posts": _IS_POST,
    "summaries": _IS_SUMMARY,
    "skipped": f"{_IS_POST} AND state = 'skipped'",
    "failed": f"{_IS_POST} AND state = 'failed'",
    "in_review": "state = 'review'",
    "corrected": "kind = 'correction' AND state = 'corrected'",
    "retracted": f"{OUTCOME} = 'retracted'",
    "removed": IS_REMOVED,
    "good_bot": "good_bot",
    "bad_bot": "bad_bot",
    "score": f"({_IS_SUMMARY}) * score",
    "scored": f"{_IS_SUMMARY} AND score IS NOT NULL",
    "upvotes": f"({_IS_SUMMARY}) * upvotes",
    "downvotes": f"({_IS_SUMMARY}) * downvotes",
    "with_votes": f"{_IS_SUMMARY} AND upvotes IS NOT NULL",
    "disliked": f"{_IS_SUMMARY} AND (bad_bot > good_bot OR ifnull(upvotes < downvotes, score < 1))",
}


@dataclass(frozen=True, kw_only=True)
class Figures:
    """`summaries` includes the retracted ones, and no pointer or refusal.

    The votes are without the account's own, and None where the forum gives only a score.
    """

    posts: int
    summaries: int
    skipped: int
    failed: int
    in_review: int
    corrected: int
    retracted: int
    removed: int  # Of the retracted, those that a moderator removed.
    good_bot: int
    bad_bot: int
    disliked: int  # Summaries with more votes down than up, or more "bad bot" than "good bot".
    mean_score: float | None
    upvotes: int | None
    downvotes: int | None

    @property
    def silent(self) -> int:
        return self.skipped + self.failed


@dataclass(frozen=True, kw_only=True)
class Subtotal:
    """The entries that are alike in all that a report groups by."""

    community: str  # As FORUM/NAME.
    site: str
    tenth: int | None  # Of the confidence, from 0 to 9.
    hours_ago: int  # All that is older than `RECENT_HOURS` has that number.
    outcome: str
    reason: str
    by_forum: bool
    entries: int
    sums: Sequence[int]  # In the order of `_SUMS`.


def read_subtotals(database: Database, selection: Selection, *, now: float) -> list[Subtotal]:
    """One pass over the ledger serves every grouping. What is dated after `now` counts as new."""
    sums = ", ".join(f"ifnull(sum({term}), 0)" for term in _SUMS.values())
    rows = database.query(
        "SELECT forum || '/' || community AS place, site,"
        " min(CAST(confidence * 10 AS INTEGER), 9) AS tenth,"
        f" min(max(CAST((:now - {DATE}) / 3600 AS INTEGER), 0), {RECENT_HOURS}) AS hours_ago,"
        f" {OUTCOME} AS outcome, reason, by_forum, count(*) AS entries, {sums}"
        f" FROM entries WHERE {selection.condition} GROUP BY 1, 2, 3, 4, 5, 6, 7",
        vars(selection) | {"now": now},
    )
    return [
        Subtotal(
            community=row["place"],
            site=row["site"],
            tenth=row["tenth"],
            hours_ago=row["hours_ago"],
            outcome=row["outcome"],
            reason=row["reason"],
            by_forum=bool(row["by_forum"]),
            entries=row["entries"],
            sums=row[-len(_SUMS) :],
        )
        for row in rows
    ]


def add_up(subtotals: Iterable[Subtotal]) -> Figures:
    rows = [[0] * len(_SUMS), *(each.sums for each in subtotals)]
    sums = dict(zip(_SUMS, map(sum, zip(*rows, strict=True)), strict=True))
    score, scored, with_votes = sums.pop("score"), sums.pop("scored"), sums.pop("with_votes")
    upvotes, downvotes = sums.pop("upvotes"), sums.pop("downvotes")
    return Figures(
        **sums,
        mean_score=score / scored if scored else None,
        upvotes=upvotes if with_votes else None,
        downvotes=downvotes if with_votes else None,
    )
