"""What drafting is asked for, and what it gives back."""

from dataclasses import dataclass

from tldrbot.drafting.choosers.task import Chosen
from tldrbot.forums.protocol import Markdown
from tldrbot.forums.values import Post
from tldrbot.settings.community import CommunitySettings
from tldrbot.store.corpus import Digest
from tldrbot.store.stories import Signature
from tldrbot.values import Article, Summary


@dataclass(frozen=True, kw_only=True)
class Venue:
    """Where a comment would appear. `account` is the bot's name there, if that is known."""

    settings: CommunitySettings
    markdown: Markdown
    account: str = ""


@dataclass(frozen=True, kw_only=True)
class Request:
    """A post, real or imagined. It is sent to the workers, so every part must pickle."""

    venue: Venue
    now: float
    url: str = ""  # What the comment links to.
    title: str = ""
    text: str = ""  # The post's own Markdown.
    blurb: str = ""
    is_text_post: bool = False  # Then `text` is summarized, and `url` is not read.
    is_asked: bool = False  # Someone asked for this summary.
    fresh: bool = False  # The page is fetched again, though the reader may remember it.
    left_out: frozenset[str] = frozenset()  # The `sentence_hash` of each struck sentence.
    explain: bool = False


def request_for(post: Post, venue: Venue, *, now: float) -> Request:
    return Request(
        venue=venue,
        now=now,
        url=post.url if post.kind == "link" else post.link_for_readers,
        title=post.title,
        text=post.text,
        blurb=post.blurb,
        is_text_post=post.kind != "link",
    )


@dataclass(frozen=True, kw_only=True)
class Source:
    """A text post has only its `article`, since nothing made from a forum's text may be kept."""

    article: Article
    final_url: str = ""
    digest: Digest | None = None  # What the corpus is to count.
    signature: Signature | None = None


@dataclass(frozen=True, kw_only=True)
class Draft:
    body: str
    language: str
    chosen: Chosen

    @property
    def summary(self) -> Summary:
        return self.chosen.summary
