"""Axes for the plots. Places are percentages, so a plot stretches while its text does not."""

import math
from dataclasses import dataclass

_MOST_STEPS = 5


@dataclass(frozen=True)
class Axis:
    ticks: list[float]
    is_logarithmic: bool = False

    def percent(self, value: float) -> float:
        scale = math.log if self.is_logarithmic else float
        low, high = scale(self.ticks[0]), scale(self.ticks[-1])
        return round(100 * (scale(value) - low) / (high - low), 2)

    def marks(self) -> list[tuple[float, str]]:
        return [(self.percent(tick), _short(tick)) for tick in self.ticks]


def linear_axis(low: float, high: float, *, least_step: float) -> Axis:
    """Round ticks that span `low` to `high`."""
    wanted = max((high - low) / _MOST_STEPS, least_step)
    power = 10 ** math.floor(math.log10(wanted))
    step = next(each * power for each in (1, 2, 5, 10) if each * power >= wanted)
    first = math.floor(low / step)
    last = max(math.ceil(high / step), first + 1)
    return Axis([step * count for count in range(first, last + 1)])


def logarithmic_axis(low: float, high: float) -> Axis:
    first = math.floor(math.log10(low))
    last = max(math.ceil(math.log10(high)), first + 1)
    return Axis([10**power for power in range(first, last + 1)], is_logarithmic=True)


def _short(value: float) -> str:
    for suffix, size in (("M", 1e6), ("k", 1e3)):
        if value >= size:
            return f"{value / size:g}{suffix}"
    return f"{value:g}".replace("-", "−")
