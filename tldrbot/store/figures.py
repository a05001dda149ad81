"""Outcomes and readers' response, added up. They are numbers only, so they outlast the text."""

from dataclasses import dataclass, replace

from tldrbot.store.database import Database
from tldrbot.store.entries import CORRECTION
from tldrbot.store.reports import GROUPS, Grouping, Selection

_IS_POST = "summons_id = ''"
_IS_SUMMARY = "is_summary AND state IN ('replied', 'retracted')"
_COLUMNS = f"""
    total({_IS_POST}), total({_IS_SUMMARY}),
    total({_IS_POST} AND state = 'skipped'), total({_IS_POST} AND state = 'failed'),
    total(state = 'review'), total(summons_id = '{CORRECTION}' AND state = 'corrected'),
    total({_IS_SUMMARY} AND (state = 'retracted' OR reason = 'removed-by-moderator')),
    total(good_bot), total(bad_bot), avg(iif({_IS_SUMMARY}, score, NULL))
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


def read_figures(
    database: Database, selection: Selection, by: Grouping = "all"
) -> dict[str, Figures]:
    """By group. An empty key is an unknown group."""
    rows = database.query(
        f"SELECT {GROUPS[by]}, {_COLUMNS} FROM entries WHERE {selection.condition}"
        " GROUP BY 1 ORDER BY 1",
        vars(selection),
    )
    return {
        group: replace(Figures(*map(int, counts)), mean_score=score)
        for group, *counts, score in rows
    }
