"""What one visit to an address gives."""

from dataclasses import dataclass

from tldrbot.values import Article


@dataclass(frozen=True)
class Found:
    """An article, and the address that its page claims as its own."""

    article: Article
    canonical_url: str | None


@dataclass(frozen=True)
class Moved:
    """The server or the page sends its visitors on to `url`."""

    url: str
