"""Reading a community's last days from its forum."""

from dataclasses import dataclass
from functools import partial
from typing import Protocol

from tldrbot.bot.retries import Retries
from tldrbot.clock import utc_text
from tldrbot.forums.errors import ForumError
from tldrbot.forums.paging import is_last_needed
from tldrbot.forums.protocol import Forum
from tldrbot.forums.values import Post

_MOST_POSTS = 10_000


class Progress(Protocol):
    def show(self, activity: str, done: int = 0, total: int | None = None) -> None: ...

    def tell(self, news: str) -> None: ...


@dataclass(frozen=True)
class History:
    forum: Forum
    retries: Retries
    progress: Progress

    def posts(self, community: str, *, since: float) -> tuple[list[Post], str]:
        """The posts, oldest first, and why some may be missing if that is so."""
        found: dict[str, Post] = {}
        gaps: list[str] = []
        early_end = self._list_into(found, gaps, community, since)
        posts = sorted(found.values(), key=lambda post: -post.created)[::-1]
        if early_end and posts:
            early_end += f", so posts from before {utc_text(posts[0].created)} may be missing"
        return posts, "; ".join(filter(None, dict.fromkeys([*gaps, early_end])))

    def _list_into(
        self, found: dict[str, Post], gaps: list[str], community: str, since: float
    ) -> str:
        """Returns why the listing ended before `since`, if it did."""
        after, cursors = None, set[str]()
        while len(found) < _MOST_POSTS:
            self.progress.show("Listing posts", len(found))
            try:
                page = self.retries.ask(partial(self.forum.listing, community, after=after))
            except ForumError as error:
                if not found:
                    raise
                return f"the listing broke off ({error})"
            gaps.append(page.gap)
            recent = {post.id: post for post in page.posts if post.created >= since}
            found |= recent
            # Pinned posts can be of any age, so a few old ones do not end the listing.
            if page.posts and not recent and after:
                return ""
            if page.after is None:
                has_reached = page.posts and is_last_needed(page.posts, since, lambda _: False)
                return "the forum lists no older posts" if page.is_cut and not has_reached else ""
            if page.after in cursors:
                return "the forum's listing repeats itself"
            cursors.add(after := page.after)
        return f"a trial reads about {_MOST_POSTS:,} posts at most"
