"""When to stop reading a listing of new posts."""

from collections.abc import Callable, Sequence

from tldrbot.forums.values import Post

# A listing is only roughly in time order (pinned, federated and late-approved posts), so one
# known or old post proves nothing about the next page.
_RUN_LENGTH = 10


def is_last_needed(page: Sequence[Post], since: float, is_known: Callable[[str], bool]) -> bool:
    return all(post.created < since or is_known(post.id) for post in page[-_RUN_LENGTH:])
