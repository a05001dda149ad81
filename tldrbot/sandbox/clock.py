"""A clock that moves only when told to."""


class FakeClock:
    def __init__(self, start: float = 1_800_000_000.0) -> None:
        self._now = start
        self._elapsed = 0.0

    def now(self) -> float:
        return self._now

    def monotonic(self) -> float:
        return self._elapsed

    def sleep(self, seconds: float) -> None:
        self._now += seconds
        self._elapsed += seconds

    def step(self, seconds: float) -> None:
        """Set the clock forward or back, with no time passing."""
        self._now += seconds
