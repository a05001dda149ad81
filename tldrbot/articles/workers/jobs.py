"""What the reader and its extraction processes send each other."""

from dataclasses import dataclass

from tldrbot.articles.values import Found, Moved
from tldrbot.errors import ReadFailed, Skip


@dataclass(frozen=True, kw_only=True)
class Job:
    body: bytes
    url: str
    content_type: str | None
    seconds: float


Outcome = Found | Moved | Skip | ReadFailed
