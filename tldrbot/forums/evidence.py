"""Whether a thread's listing is complete enough to prove that a comment was not stored."""

from collections.abc import Sequence

from tldrbot.forums.errors import Unavailable
from tldrbot.forums.values import Comment


def require_complete(
    listed: Sequence[Comment], *, count: int, count_before: int, sent_at: float
) -> None:
    """Raise `Unavailable` unless the listed comments account for the post's own `count`.

    A forum counts a comment as it stores it, whereas a listing can lag or hide things. Some
    threads always count more than they show, so it is also enough to account for the growth since
    `count_before`, which was read just before `sent_at`.
    """
    standing = [each for each in listed if not (each.deleted or each.removed)]
    if count <= len(standing):
        return
    # Each comment that is gone may have left the count meanwhile, and so concealed a new one.
    most_growth = count - count_before + len(listed) - len(standing)
    if 0 <= most_growth <= sum(each.created > sent_at for each in standing):
        return
    raise Unavailable(f"the post counts {count} comments, but the forum lists {len(standing)}")
