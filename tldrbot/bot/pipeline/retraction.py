"""Watching the bot's standing comments, and deleting those that are no longer wanted."""

import logging

from tldrbot.bot.context import Desk
from tldrbot.bot.pipeline import recovery
from tldrbot.bot.reporting.telemetry import label
from tldrbot.bot.services import Services
from tldrbot.errors import TldrbotError
from tldrbot.forums.errors import CommunityClosed, OutcomeUnknown, Refused, Unavailable
from tldrbot.forums.protocol import Forum
from tldrbot.forums.values import Comment
from tldrbot.store.entries import Entry, State

log = logging.getLogger(__name__)

WATCH_SECONDS = 7 * 24 * 3600
_LOOKUPS_PER_WATCH = 3
_LEAST_PER_WATCH = 20
_PASSES_IN_A_SINGLE_RUN = 3
_DELETE_RETRY_POLLS = 2


def watch(desk: Desk) -> None:
    """Look at the comments that most need it: young ones often, old ones seldom."""
    size = desk.forum.lookup_size
    limit = max(_LEAST_PER_WATCH, _LOOKUPS_PER_WATCH * size)
    entries = desk.ledger.least_checked(
        desk.roster.open_names(),
        sent_since=desk.now() - WATCH_SECONDS,
        limit=limit * (_PASSES_IN_A_SINGLE_RUN if desk.pace.once else 1),
    )
    for start in range(0, len(entries), size):
        if not desk.has_spare_quota():
            return
        batch = entries[start : start + size]
        with desk.services.database.transaction():
            # First, so that a look-up that always fails does not stay at the front.
            for entry in batch:
                desk.ledger.update(entry, checked_at=desk.now())
        _inspect(desk, batch)


def _inspect(desk: Desk, entries: list[Entry]) -> None:
    comments = desk.forum.comments([entry.comment_id for entry in entries if entry.comment_id])
    posts = desk.forum.posts(list(dict.fromkeys(entry.post_id for entry in entries)))
    for entry in entries:
        post = posts.get(entry.post_id)
        comment = comments.get(entry.comment_id or "")
        if entry.post_id in posts and (post is None or post.deleted):
            desk.ledger.withdraw(entry.post_id, "post-deleted", delete=True)
        elif comment and (comment.deleted or comment.removed):
            recovery.note_disappearance(desk, entry, comment)
        elif comment and _is_voted_down(desk, entry, comment):
            if entry.is_summary:
                desk.ledger.withdraw(entry.post_id, "low-score", delete=True)
            else:
                _delete(desk, entry, "low-score")


def _is_voted_down(desk: Desk, entry: Entry, comment: Comment) -> bool:
    threshold = desk.roster.settings(entry.community).delete_below_score
    return threshold is not None and comment.score < threshold


def delete_withdrawn(desk: Desk) -> bool:
    """Returns whether there was anything to delete."""
    entries = desk.ledger.to_delete(by=desk.pace.due_by())
    for entry in entries:
        _delete(desk, entry, desk.ledger.withdrawal(entry.post_id) or "")
    return bool(entries)


def _delete(desk: Desk, entry: Entry, reason: str) -> None:
    """Deleting is safe to repeat, so every failure is simply tried again later."""
    try:
        desk.forum.delete(entry.comment_id or "")
    except (Unavailable, OutcomeUnknown, Refused, CommunityClosed) as error:
        is_passing = isinstance(error, Unavailable | OutcomeUnknown)
        seconds = _DELETE_RETRY_POLLS * desk.services.settings.poll_seconds if is_passing else 3600
        log.warning("%s: cannot delete the comment yet: %s", label(entry), error)
        desk.ledger.update(entry, due_at=desk.now() + seconds)
    else:
        desk.finish(entry, State.RETRACTED, reason)


def retract_now(services: Services, forum: Forum, post_id: str) -> int:
    """For the operator, whether or not a daemon runs. Returns how many comments were deleted."""
    desk = Desk(services, forum, once=False)
    if desk.ledger.thread(post_id):
        # Before any request, so that the daemon finishes the job if the forum cannot be reached.
        desk.ledger.withdraw(post_id, "asked-by-operator", delete=True)
    forum.log_in()
    recovery.recover_thread(desk, post_id)
    if not desk.ledger.thread(post_id):
        raise TldrbotError(f"the bot has no record of post {post_id}, and no comment under it")
    desk.ledger.withdraw(post_id, "asked-by-operator", delete=True)
    standing = [
        entry
        for entry in desk.ledger.thread(post_id)
        if entry.state is State.REPLIED and entry.comment_id
    ]
    for entry in standing:
        forum.delete(entry.comment_id or "")
        desk.finish(entry, State.RETRACTED, "asked-by-operator")
    return len(standing)
