"""What the reader and its extraction processes send each other."""

from dataclasses import dataclass

from tldrbot.errors import ReadFailed, Skip
from tldrbot.values import Article


@dataclass(frozen=True, kw_only=True)
class Job:
    body: bytes
    url: str
    content_type: str | None
    seconds: float


@dataclass(frozen=True)
class Found:
    article: Article
    canonical_url: str | None


@dataclass(frozen=True)
class Moved:
    """The server or the page sends its visitors on to `url`."""

    url: str


Outcome = Found | Moved | Skip | ReadFailed
