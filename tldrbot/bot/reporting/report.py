"""What became of the posts of a period, and how readers took the summaries."""

from collections import Counter
from dataclasses import dataclass

from tldrbot.reasons import Reason, Stage
from tldrbot.store.database import Database
from tldrbot.store.figures import Figures, read_figures
from tldrbot.store.reports import Grouping, Selection, outcome_counts, reason_counts

DAY_SECONDS = 24 * 3600
NO_SITE = "(none)"  # Text posts, and posts from before sites were recorded.


@dataclass(frozen=True)
class ReasonCount:
    code: str
    stage: Stage
    sentence: str
    count: int


@dataclass(frozen=True, kw_only=True)
class Tally:
    """The commonest come first. `replied` and `retracted` count only summaries."""

    hourly: Counter[tuple[int, str]]  # By whole hours ago, and outcome.
    outcomes: dict[str, int]
    reasons: list[ReasonCount]  # Of skips and failures.

    @property
    def skip_reasons(self) -> dict[str, int]:
        """By code alone, whether a site or the forum gave it."""
        counts: Counter[str] = Counter()
        for reason in self.reasons:
            counts[reason.code] += reason.count
        return dict(counts.most_common())


@dataclass(frozen=True)
class Group:
    name: str
    figures: Figures
    reasons: list[ReasonCount]


@dataclass(frozen=True, kw_only=True)
class Report:
    """Communities and sites come busiest first, and tenths of confidence lowest first."""

    days: float
    outcomes: dict[str, int]
    reasons: list[ReasonCount]
    total: Figures
    by_community: list[Group]
    by_site: list[Group]
    by_confidence: list[Group]  # Only what has a confidence.


def read_tally(
    database: Database, now: float, *, days: float = 1, forum: str = "", community: str = ""
) -> Tally:
    selection = Selection(since=now - days * DAY_SECONDS, forum=forum, community=community)
    hourly = outcome_counts(database, selection, now)
    outcomes: Counter[str] = Counter()
    for (_, outcome), count in hourly.items():
        outcomes[outcome] += count
    reasons = _ranked(reason_counts(database, selection).get("", Counter()))
    return Tally(hourly=hourly, outcomes=dict(outcomes.most_common()), reasons=reasons)


def read_report(
    database: Database, now: float, *, days: float, forum: str = "", community: str = ""
) -> Report:
    """A post counts on the day when its state last changed."""
    selection = Selection(since=now - days * DAY_SECONDS, forum=forum, community=community)
    tally = read_tally(database, now, days=days, forum=forum, community=community)
    tenths = [each for each in _groups(database, selection, "confidence") if each.name != NO_SITE]
    return Report(
        days=days,
        outcomes=tally.outcomes,
        reasons=tally.reasons,
        total=read_figures(database, selection).get("", Figures()),
        by_community=_groups(database, selection, "community"),
        by_site=_groups(database, selection, "site"),
        by_confidence=[
            Group(_percent_range(int(each.name)), each.figures, each.reasons)
            for each in sorted(tenths, key=lambda each: int(each.name))
        ],
    )


def _groups(database: Database, selection: Selection, by: Grouping) -> list[Group]:
    reasons = reason_counts(database, selection, by)
    groups = [
        Group(name or NO_SITE, figures, _ranked(reasons.get(name, Counter())))
        for name, figures in read_figures(database, selection, by).items()
    ]
    return sorted(groups, key=lambda group: -group.figures.posts)


def _ranked(counts: Counter[Reason]) -> list[ReasonCount]:
    return [
        ReasonCount(reason.code, reason.stage, reason.sentence, count)
        for reason, count in counts.most_common()
    ]


def _percent_range(lowest: int) -> str:
    return f"{lowest}-{100 if lowest == 90 else lowest + 9}%"
