"""The errors that cross package boundaries. Each message is one line, fit to show a user."""


class TldrbotError(Exception):
    """Something failed for a known cause. Commands print it and exit with `exit_status`."""

    exit_status = 1


class SettingsError(TldrbotError):
    """A setting or an argument is wrong; running again will not help."""

    exit_status = 2


class StorageError(TldrbotError):
    """The database cannot be trusted or written, so nothing may be posted."""


class Skip(TldrbotError):
    """There is nothing to summarize here. `reason` is a short stable name, such as `paywall`."""

    exit_status = 3

    def __init__(self, reason: str, detail: str = "") -> None:
        super().__init__(reason, detail)
        self.reason = reason
        self.detail = detail

    def __str__(self) -> str:
        return f"{self.reason}: {self.detail}" if self.detail else self.reason


class ReadFailed(TldrbotError):
    """A link could not be read. `retry_after` is in seconds, and None when the fault will last."""

    def __init__(self, reason: str, detail: str, retry_after: float | None = None) -> None:
        super().__init__(reason, detail, retry_after)
        self.reason = reason
        self.detail = detail
        self.retry_after = retry_after

    def __str__(self) -> str:
        return f"{self.reason}: {self.detail}"


def stopped() -> ReadFailed:
    return ReadFailed("stopped", "the reading was stopped before it was finished", 0)
