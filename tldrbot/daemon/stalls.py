"""Noticing a job that never ends."""

from dataclasses import dataclass, field

# Far beyond any honest job, each of whose requests has a deadline.
STALL_SECONDS = 600


@dataclass
class StallDetector:
    _last_change: dict[str, tuple[int, float]] = field(default_factory=dict)

    def has_stalled(self, name: str, heartbeat: int, now: float) -> bool:
        if name not in self._last_change or self._last_change[name][0] != heartbeat:
            self._last_change[name] = (heartbeat, now)
        return now - self._last_change[name][1] > STALL_SECONDS
