"""What became of the posts of a period, and how readers took the summaries."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from tldrbot.reasons import Reason, Stage, reason_of
from tldrbot.store.database import Database
from tldrbot.store.entries import OPEN_STATES, SILENT_STATES
from tldrbot.store.figures import Figures, Subtotal, add_up, read_subtotals
from tldrbot.store.reports import Selection, outcome_counts, reason_counts

DAY_SECONDS = 24 * 3600
NO_SITE = "(none)"  # Text posts, and posts from before sites were recorded.
_TENTHS = (*(f"{low}-{low + 9}%" for low in range(0, 90, 10)), "90-100%")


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
    reasons = _ranked(reason_counts(database, selection))
    return Tally(hourly=hourly, outcomes=dict(outcomes.most_common()), reasons=reasons)


def read_report(
    database: Database, now: float, *, days: float, forum: str = "", community: str = ""
) -> Report:
    """A post counts on the day when its state last changed."""
    selection = Selection(since=now - days * DAY_SECONDS, forum=forum, community=community)
    subtotals = read_subtotals(database, selection)
    outcomes: Counter[str] = Counter()
    for each in subtotals:
        if each.outcome not in OPEN_STATES:
            outcomes[each.outcome] += each.entries
    rated = [each for each in subtotals if each.tenth is not None]
    return Report(
        days=days,
        outcomes=dict(outcomes.most_common()),
        reasons=_reasons(subtotals),
        total=add_up(subtotals),
        by_community=_busiest_first(_groups(subtotals, lambda each: each.community)),
        by_site=_busiest_first(_groups(subtotals, lambda each: each.site or NO_SITE)),
        by_confidence=_groups(rated, lambda each: _TENTHS[each.tenth or 0]),
    )


def _groups(subtotals: list[Subtotal], name_of: Callable[[Subtotal], str]) -> list[Group]:
    members = defaultdict(list)
    for each in subtotals:
        members[name_of(each)].append(each)
    return [Group(name, add_up(members[name]), _reasons(members[name])) for name in sorted(members)]


def _busiest_first(groups: list[Group]) -> list[Group]:
    return sorted(groups, key=lambda group: -group.figures.posts)


def _reasons(subtotals: list[Subtotal]) -> list[ReasonCount]:
    counts: Counter[Reason] = Counter()
    for each in subtotals:
        if each.outcome in SILENT_STATES:
            counts[reason_of(each.reason, by_forum=each.by_forum)] += each.entries
    return _ranked(counts)


def _ranked(counts: Counter[Reason]) -> list[ReasonCount]:
    return [
        ReasonCount(reason.code, reason.stage, reason.sentence, count)
        for reason, count in counts.most_common()
    ]
