"""A forum for dry runs: it reads the real one and writes nothing."""

from collections.abc import Sequence
from typing import Any, cast

from tldrbot.clock import Clock
from tldrbot.forums.protocol import Forum
from tldrbot.forums.values import Comment, Post

# Listed by what is allowed, so that a write added to `Forum` later cannot slip through.
_READS = {
    *("name", "markdown", "listing_size", "lookup_size", "log_in", "quota", "new_posts", "posts"),
    *("own_comments", "own_comments_under", "inbox", "settings_page", "confirm_open"),
    *("moderators", "moderated"),
}
_UNSENT = "unsent"


class _Rehearsal:
    def __init__(self, forum: Forum, clock: Clock) -> None:
        self._forum = forum
        self._clock = clock

    def __getattr__(self, name: str) -> Any:
        return getattr(self._forum, name) if name in _READS else lambda *_, **__: None

    def reply(self, post: Post, markup: str, *, parent_id: str | None, **_: object) -> Comment:
        return Comment(
            id=_UNSENT,
            post_id=post.id,
            parent_id=parent_id,
            community=post.community,
            created=self._clock.now(),
            permalink=post.permalink,
            body=markup,
        )

    def comments(self, ids: Sequence[str]) -> dict[str, Comment]:
        return self._forum.comments([each for each in ids if each != _UNSENT])


def rehearsal_of(forum: Forum, clock: Clock) -> Forum:
    return cast("Forum", _Rehearsal(forum, clock))
