"""Every way in which a forum call can fail. Clients raise nothing else."""

from tldrbot.errors import TldrbotError


class ForumError(TldrbotError):
    pass


class LoginRefused(ForumError):
    """The credentials are wrong, withdrawn or too narrow, or the server is not this forum."""


class Unavailable(ForumError):
    """An outage, or an answer that makes no sense. A write that fails so was surely not stored."""


class OutcomeUnknown(ForumError):
    """A write may or may not have been stored."""


class RateLimited(ForumError):
    """Nothing was done. `writes_only` says that reading may go on during the wait."""

    def __init__(self, seconds: float, *, writes_only: bool) -> None:
        super().__init__(f"rate limited for {seconds:.0f} s")
        self.seconds = seconds
        self.writes_only = writes_only


class Refused(ForumError):
    """This one request will not succeed. `reason` is a short name, such as `locked`."""

    def __init__(self, reason: str, detail: str) -> None:
        super().__init__(detail)
        self.reason = reason


class CommunityClosed(ForumError):
    """The bot cannot work in a community: `reason` is `banned`, `private` or `missing`."""

    def __init__(self, reason: str, detail: str) -> None:
        super().__init__(detail)
        self.reason = reason
