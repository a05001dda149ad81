"""The first page: health, communities, and the outcomes of the last day."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from flask import render_template

from tldrbot.bot.context import Services
from tldrbot.bot.reporting.report import read_report
from tldrbot.bot.reporting.status import CommunityStatus, read_status
from tldrbot.store.entries import State
from tldrbot.store.reports import Selection, count_entries, list_entries
from tldrbot.web.axes import Axis, linear_axis
from tldrbot.web.records import Records

_RECENT_POSTS = 15
_BOTTOM_TO_TOP = (State.REPLIED, State.RETRACTED, State.FAILED, State.SKIPPED)


@dataclass(frozen=True, kw_only=True)
class _Segment:
    state: State
    count: int
    top: float
    height: float


@dataclass(frozen=True)
class _OutcomePlot:
    axis: Axis
    bars: list[list[_Segment]]  # One for each hour, oldest first.


def overview_page(services: Services, records: Records) -> str:
    now = services.clock.now()
    everything = Selection(since=records.dry_run_since or 0)
    with records.open() as database:
        status = read_status(database, services.settings, now)
        day = read_report(database, now, days=records.days_shown(1, now))
        recent = list_entries(database, everything, limit=_RECENT_POSTS)
        total = count_entries(database, everything)
        usage = records.model_usage(database, since=now)
    return render_template(
        "overview.html",
        now=now,
        status=status,
        day=day,
        communities={
            forum.name: sorted(forum.communities, key=_urgency) for forum in status.forums
        },
        plot=_outcome_plot(day.by_hour),
        recent=recent,
        total=total,
        usage=usage,
        most_requests=services.settings.model.max_requests_per_day,
    )


def _urgency(community: CommunityStatus) -> tuple[bool, bool, int, str]:
    return community.state == "active", not community.warnings, -community.queued, community.name


def _outcome_plot(by_hour: Sequence[Mapping[str, int]]) -> _OutcomePlot:
    tallest = max(sum(hour.get(state, 0) for state in _BOTTOM_TO_TOP) for hour in by_hour)
    axis = linear_axis(0, tallest, least_step=1)
    return _OutcomePlot(axis, [_stacked(hour, axis) for hour in by_hour])


def _stacked(counts: Mapping[str, int], axis: Axis) -> list[_Segment]:
    segments, total = [], 0
    for state in _BOTTOM_TO_TOP:
        if count := counts.get(state):
            total += count
            top, height = axis.percent(total), axis.percent(count)
            segments.append(_Segment(state=state, count=count, top=top, height=height))
    return segments
