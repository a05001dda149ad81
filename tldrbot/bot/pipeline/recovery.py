"""Learning from the forum what the bot has already written, when the ledger cannot be sure."""

import logging

from tldrbot.bot.context import Desk
from tldrbot.bot.pinning import pin
from tldrbot.bot.pipeline.comment import is_summary
from tldrbot.bot.reporting.telemetry import label
from tldrbot.forums.errors import CommunityClosed, Refused, Unavailable
from tldrbot.forums.values import Comment
from tldrbot.store.entries import Entry, State

log = logging.getLogger(__name__)

_HISTORY_SECONDS = 24 * 3600
_SETTLED_AT_ONCE = 20


def recover_history(desk: Desk) -> None:
    """At every start, in case the database is new or restored from a backup."""
    ages = (desk.roster.settings(name).max_post_age_minutes * 60 for name in desk.roster.records)
    for comment in desk.forum.own_comments(since=desk.now() - max([_HISTORY_SECONDS, *ages])):
        adopt(desk, comment)


def recover_thread(desk: Desk, post_id: str) -> None:
    for comment in desk.forum.own_comments_under(post_id):
        adopt(desk, comment)


def settle_unknown(desk: Desk) -> bool:
    """Look for the comments whose sending had no clear end. Returns whether any was settled."""
    waited_by = desk.pace.due_by() - desk.services.settings.resend_after_seconds
    due = [
        entry
        for community in desk.ledger.communities_with(State.SENDING)
        for entry in desk.ledger.due(State.SENDING, community, by=waited_by, limit=_SETTLED_AT_ONCE)
    ][:_SETTLED_AT_ONCE]
    if not due:
        return False
    # A comment is never older than what it answers, and both times are by the forum's clock.
    for comment in desk.forum.own_comments(since=min(entry.created for entry in due) - 1):
        adopt(desk, comment)
    for entry in due:
        _settle(desk, entry)
    return True


def _settle(desk: Desk, entry: Entry) -> None:
    if not _is_unknown(desk, entry):
        return
    try:
        # The history can lag or be cut short, so its silence alone proves nothing.
        recover_thread(desk, entry.post_id)
    except (Unavailable, Refused, CommunityClosed) as error:
        log.warning("%s: cannot tell yet whether the comment exists: %s", label(entry), error)
        desk.ledger.update(entry, due_at=desk.now() + desk.services.settings.poll_seconds)
        return
    if _is_unknown(desk, entry):
        log.info("%s: the comment was not stored, so it may be sent again", label(entry))
        desk.ledger.update(entry, state=State.READY, sent_at=None, due_at=0)


def _is_unknown(desk: Desk, entry: Entry) -> bool:
    current = desk.ledger.get(entry.post_id, entry.summons_id)
    return current is not None and current.state is State.SENDING


def adopt(desk: Desk, comment: Comment) -> None:
    """Make the ledger agree that this own comment exists."""
    entry = desk.ledger.get(comment.post_id, comment.parent_id or "")
    if entry and entry.comment_id:
        return
    was_sent_here = entry is not None and entry.sent_at is not None
    entry = entry or desk.new_entry(
        post_id=comment.post_id,
        summons_id=comment.parent_id or "",
        community=comment.community,
        created=comment.created,
        # Until `finish` has run: a crash in between must not leave work that looks undone.
        state=State.REPLIED,
    )
    entry = desk.finish(
        entry,
        State.REPLIED,
        (entry.reason if was_sent_here else "") or "recovered",
        comment_id=comment.id,
        sent_at=comment.created,
        due_at=0,
        is_summary=entry.is_summary if was_sent_here else is_summary(comment),
        body=entry.body if was_sent_here else "",
    )
    note_disappearance(desk, entry, comment)
    if was_sent_here and not (comment.deleted or comment.removed):
        pin(desk, entry, comment)


def note_disappearance(desk: Desk, entry: Entry, comment: Comment) -> None:
    """A summary that someone else took down is never posted again."""
    if not (comment.deleted or comment.removed) or entry.reason == "removed-by-moderator":
        return
    reason = "deleted-elsewhere" if comment.deleted else "removed-by-moderator"
    if entry.is_summary:
        desk.ledger.withdraw(entry.post_id, reason, delete=False)
    # A removed comment can be approved again, so it stays under watch.
    desk.finish(entry, State.RETRACTED if comment.deleted else State.REPLIED, reason)
