"""Outcomes and readers' response, added up. They are numbers only, so they outlast the text."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from tldrbot.store.database import Database
from tldrbot.store.reports import OUTCOME, Selection

_IS_POST = "kind = 'post'"
_IS_SUMMARY = "is_summary AND state IN ('replied', 'retracted')"
_COLUMNS = f"""
    total({_IS_POST}), total({_IS_SUMMARY}),
    total({_IS_POST} AND state = 'skipped'), total({_IS_POST} AND state = 'failed'),
    total(state = 'review'), total(kind = 'correction' AND state = 'corrected'),
    total({_IS_SUMMARY} AND (state = 'retracted' OR is_removed)),
    total(good_bot), total(bad_bot),
    total(iif({_IS_SUMMARY}, score, 0)), total({_IS_SUMMARY} AND score IS NOT NULL)
"""


@dataclass(frozen=True)
class Figures:
    """`summaries` includes the retracted ones, and no pointer or refusal."""

    posts: int = 0
    summaries: int = 0
    skipped: int = 0
    failed: int = 0
    in_review: int = 0
    corrected: int = 0
    retracted: int = 0
    good_bot: int = 0
    bad_bot: int = 0
    mean_score: float | None = None


@dataclass(frozen=True)
class Subtotal:
    """The entries that are alike in all that a report groups by."""

    community: str  # As FORUM/NAME.
    site: str
    tenth: int | None  # Of the confidence, from 0 to 9.
    outcome: str
    reason: str
    by_forum: bool
    entries: int
    sums: Sequence[float]


def read_subtotals(database: Database, selection: Selection) -> list[Subtotal]:
    """One pass over the ledger serves every grouping."""
    rows = database.query(
        "SELECT forum || '/' || community, site, min(CAST(confidence * 10 AS INTEGER), 9),"
        f" {OUTCOME}, reason, by_forum, count(*), {_COLUMNS}"
        f" FROM entries WHERE {selection.condition} GROUP BY 1, 2, 3, 4, 5, 6",
        vars(selection),
    )
    return [
        Subtotal(community, site, tenth, outcome, reason, bool(by_forum), entries, sums)
        for community, site, tenth, outcome, reason, by_forum, entries, *sums in rows
    ]


def add_up(subtotals: Sequence[Subtotal]) -> Figures:
    if not subtotals:
        return Figures()
    *counts, score, scored = map(sum, zip(*(each.sums for each in subtotals), strict=True))
    return replace(Figures(*map(int, counts)), mean_score=score / scored if scored else None)
