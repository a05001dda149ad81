"""What became of the posts of a period. Every page, command and metric counts through here."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from tldrbot.reasons import Reason, Stage, reason_of
from tldrbot.store.database import Database
from tldrbot.store.entries import OPEN_STATES, SILENT_STATES
from tldrbot.store.figures import RECENT_HOURS, Figures, Subtotal, add_up, read_subtotals
from tldrbot.store.reports import Selection

DAY_SECONDS = 24 * 3600
NO_SITE = "(none)"  # Text posts, and posts from before sites were recorded.
_TENTHS = (*(f"{low}-{low + 9}%" for low in range(0, 90, 10)), "90-100%")


@dataclass(frozen=True, kw_only=True)
class ReasonCount:
    code: str
    stage: Stage
    sentence: str
    count: int


@dataclass(frozen=True, kw_only=True)
class Group:
    name: str
    figures: Figures
    reasons: list[ReasonCount]


@dataclass(frozen=True, kw_only=True)
class Report:
    """The commonest outcomes and reasons come first, as do the busiest communities and sites."""

    days: float
    outcomes: dict[str, int]  # `replied` and `retracted` count only summaries.
    reasons: list[ReasonCount]  # Of skips and failures.
    total: Figures
    by_community: list[Group]
    by_site: list[Group]
    by_confidence: list[Group]  # In tenths, lowest first. It has only what has a confidence.
    by_hour: list[dict[str, int]]  # The outcomes of each of the last 24 hours, oldest first.

    @property
    def skip_reasons(self) -> dict[str, int]:
        """By code alone, whether a site or the forum gave it."""
        counts: Counter[str] = Counter()
        for reason in self.reasons:
            counts[reason.code] += reason.count
        return dict(counts.most_common())

    @property
    def worst_sites(self) -> list[Group]:
        """All the sites, in the order for a table that may be cut short."""
        return sorted(self.by_site, key=_trouble, reverse=True)


def period(now: float, *, days: float, forum: str = "", community: str = "") -> Selection:
    return Selection(since=now - days * DAY_SECONDS, forum=forum, community=community)


def read_report(
    database: Database, now: float, *, days: float, forum: str = "", community: str = ""
) -> Report:
    """A comment counts on the day it was sent, and any other post when its state last changed."""
    selection = period(now, days=days, forum=forum, community=community)
    subtotals = read_subtotals(database, selection, now=now)
    rated = [each for each in subtotals if each.tenth is not None]
    return Report(
        days=days,
        outcomes=_outcomes(subtotals),
        reasons=_reasons(subtotals),
        total=add_up(subtotals),
        by_community=_busiest_first(_groups(subtotals, lambda each: each.community)),
        by_site=_busiest_first(_groups(subtotals, lambda each: each.site or NO_SITE)),
        by_confidence=_groups(rated, lambda each: _TENTHS[each.tenth or 0]),
        by_hour=[
            _outcomes([each for each in subtotals if each.hours_ago == hours_ago])
            for hours_ago in reversed(range(RECENT_HOURS))
        ],
    )


def _groups(subtotals: list[Subtotal], name_of: Callable[[Subtotal], str]) -> list[Group]:
    members = defaultdict(list)
    for each in subtotals:
        members[name_of(each)].append(each)
    return [
        Group(name=name, figures=add_up(members[name]), reasons=_reasons(members[name]))
        for name in sorted(members)
    ]


def _busiest_first(groups: list[Group]) -> list[Group]:
    return sorted(groups, key=lambda group: (group.figures.posts, _trouble(group)), reverse=True)


def _trouble(group: Group) -> tuple[int, int, int]:
    """A bad summary weighs more than a missing one, and the community's own rules are no fault."""
    unserved = sum(each.count for each in group.reasons if each.stage is not Stage.RULES)
    return group.figures.retracted + group.figures.disliked, unserved, group.figures.posts


def _outcomes(subtotals: list[Subtotal]) -> dict[str, int]:
    counts: Counter[str] = Counter()
    for each in subtotals:
        if each.outcome not in OPEN_STATES:
            counts[each.outcome] += each.entries
    return dict(counts.most_common())


def _reasons(subtotals: list[Subtotal]) -> list[ReasonCount]:
    codes: Counter[tuple[str, bool]] = Counter()
    for each in subtotals:
        if each.outcome in SILENT_STATES:
            codes[each.reason, each.by_forum] += each.entries
    counts: Counter[Reason] = Counter()
    for (code, by_forum), count in codes.items():
        counts[reason_of(code, by_forum=by_forum)] += count
    return [
        ReasonCount(code=reason.code, stage=reason.stage, sentence=reason.sentence, count=count)
        for reason, count in counts.most_common()
    ]
