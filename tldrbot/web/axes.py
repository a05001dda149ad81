"""Axes for the plots. Places are percentages, so a plot stretches while its text does not."""

import math
from dataclasses import dataclass

_MOST_STEPS = 5


@dataclass(frozen=True, kw_only=True)
class Axis:
    low: float
    high: float
    ticks: list[float]
    is_logarithmic: bool = False

    def percent(self, value: float) -> float:
        scale = math.log if self.is_logarithmic else float
        return round(
            100 * (scale(value) - scale(self.low)) / (scale(self.high) - scale(self.low)), 2
        )

    def marks(self) -> list[tuple[float, str]]:
        ticks = [tick for tick in self.ticks if self.low <= tick <= self.high]
        return [(self.percent(tick), _short(tick)) for tick in ticks]


def linear_axis(low: float, high: float, *, least_step: float) -> Axis:
    """From `low` to the first round tick that reaches `high`."""
    wanted = max((high - low) / _MOST_STEPS, least_step)
    power = 10 ** math.floor(math.log10(wanted))
    step = next(each * power for each in (1, 2, 5, 10) if each * power >= wanted)
    first = math.floor(low / step)
    ticks = [step * count for count in range(first, max(math.ceil(high / step), first + 1) + 1)]
    return Axis(low=low, high=ticks[-1], ticks=ticks)


def logarithmic_axis(low: float, high: float) -> Axis:
    """Its ticks start at 1. It spans at least a factor of ten, so that one is in sight."""
    high = max(high, 10 * low)
    ticks = [10**power for power in range(math.ceil(math.log10(high)) + 1)]
    return Axis(low=low, high=high, ticks=ticks, is_logarithmic=True)


def _short(value: float) -> str:
    for suffix, size in (("M", 1e6), ("k", 1e3)):
        if value >= size:
            return f"{value / size:g}{suffix}"
    return f"{value:g}".replace("-", "−")
