"""Outcomes by hour, as stacked bars."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from tldrbot.store.entries import State
from tldrbot.web.axes import Axis, linear_axis

_BOTTOM_TO_TOP = (State.REPLIED, State.RETRACTED, State.FAILED, State.SKIPPED)


@dataclass(frozen=True, kw_only=True)
class Segment:
    state: State
    count: int
    top: float
    height: float


@dataclass(frozen=True)
class OutcomePlot:
    axis: Axis
    bars: list[list[Segment]]  # One for each hour, oldest first.


def outcome_plot(counts: Mapping[tuple[int, str], int], *, hours: int) -> OutcomePlot:
    by_hour: list[Counter[str]] = [Counter() for _ in range(hours)]
    for (hours_ago, state), count in counts.items():
        if state in _BOTTOM_TO_TOP:
            by_hour[max(hours - 1 - hours_ago, 0)][state] += count
    axis = linear_axis(0, max(each.total() for each in by_hour), least_step=1)
    return OutcomePlot(axis, [_stacked(each, axis) for each in by_hour])


def _stacked(counts: Counter[str], axis: Axis) -> list[Segment]:
    segments, total = [], 0
    for state in _BOTTOM_TO_TOP:
        if count := counts[state]:
            total += count
            top, height = axis.percent(total), axis.percent(count)
            segments.append(Segment(state=state, count=count, top=top, height=height))
    return segments
