"""Posting the comments that are ready, each at most once."""

import logging
from dataclasses import replace

from tldrbot.bot.context import Desk
from tldrbot.bot.pinning import pin
from tldrbot.bot.pipeline import eligibility, recovery
from tldrbot.bot.reporting.telemetry import label
from tldrbot.errors import Skip
from tldrbot.forums.errors import CommunityClosed, ForumError, OutcomeUnknown, Refused, Unavailable
from tldrbot.forums.values import Post
from tldrbot.store.entries import Entry, State

log = logging.getLogger(__name__)

_BATCH = 20
# One look-up serves several replies, but only for as long as it can count as "just before".
_LOOKUP_FRESH_SECONDS = 2
_OTHERS_CHOICES = {"locked", "archived", "deleted", "removed", "blocked"}


def send_ready(desk: Desk, communities: list[str]) -> bool:
    """Returns whether any entry moved on."""
    batch = _next_batch(desk, communities)[: min(_BATCH, desk.forum.lookup_size)]
    if not batch:
        return False
    try:
        posts = desk.forum.posts(list(dict.fromkeys(entry.post_id for entry in batch)))
    except Unavailable:
        desk.put_off(batch[0])
        raise
    looked_at = desk.now()
    for entry in batch:
        if desk.services.stopping.is_set() or desk.now() - looked_at > _LOOKUP_FRESH_SECONDS:
            break
        if entry.post_id not in posts:
            desk.put_off(entry)
        elif (post := posts[entry.post_id]) is None:
            # Perhaps deleted. As a removal it is reconsidered if a listing shows it again.
            gone = entry.post and replace(entry.post, removed=True)
            desk.finish(desk.ledger.update(entry, post=gone), State.SKIPPED, "removed")
        else:
            _attempt(desk, entry, post)
    return True


def _next_batch(desk: Desk, communities: list[str]) -> list[Entry]:
    """The communities take turns, so that a busy one does not starve the quiet ones."""
    turns: list[tuple[float, int, float, Entry]] = []
    for community in communities:
        limit = desk.roster.settings(community).max_comments_per_hour
        room = limit - desk.ledger.count_sent(community, since=desk.now() - 3600)
        if room > 0:
            due = desk.ledger.due(State.READY, community, by=desk.pace.due_by(), limit=_BATCH)
            free = [entry for entry in due if not eligibility.must_wait(desk, entry)][:room]
            turns += [(entry.due_at, turn, entry.created, entry) for turn, entry in enumerate(free)]
    return [turn[-1] for turn in sorted(turns, key=lambda turn: turn[:-1])]


def _attempt(desk: Desk, entry: Entry, post: Post) -> None:
    try:
        if _may_be_answered_already(desk, entry, post):
            recovery.recover_thread(desk, post.id)
        current = desk.ledger.get(entry.post_id, entry.summons_id)
        if current and current.state is State.READY and _is_still_right(desk, current, post):
            _send(desk, current, post)
    except Skip as skip:
        if entry.post:
            # As it is now, so that a later listing can show that it was approved or unlocked.
            entry = desk.ledger.update(entry, post=post)
        eligibility.decline(desk, entry, State.SKIPPED, skip.reason, skip.detail)
    except CommunityClosed as closed:
        desk.roster.close(entry.community, closed)
    except Refused as refused:
        state = State.SKIPPED if refused.reason in _OTHERS_CHOICES else State.FAILED
        desk.finish(entry, state, refused.reason, str(refused))
    except Unavailable as error:
        # The look-up has just worked, so this is no outage.
        log.warning("%s will be tried again: %s", label(entry), error)
        desk.put_off(entry)


def _may_be_answered_already(desk: Desk, entry: Entry, post: Post) -> bool:
    """By a run that this ledger does not remember, and beyond the reach of the history."""
    predates_run = post.created < desk.pace.pulse.started_at
    return bool(entry.summons_id) or (predates_run and post.comment_count > 0)


def _is_still_right(desk: Desk, entry: Entry, post: Post) -> bool:
    """The post, the settings and the thread may all have changed since the draft was made."""
    if desk.roster.hold(entry.community) or eligibility.must_wait(desk, entry):
        return False
    if entry.post is None:
        raise Skip("too-old")
    eligibility.check_answerable(desk, entry, post)
    if entry.summons_id:
        summons = desk.forum.comments([entry.summons_id]).get(entry.summons_id)
        if summons and (summons.deleted or summons.removed):
            raise Skip("deleted")
    if entry.is_summary:
        eligibility.check_wanted(desk, entry, post)
        edited = (post.url, post.text) != (entry.post.url, entry.post.text)
        if edited or eligibility.standing_summary(desk, post.id):
            desk.ledger.update(entry, state=State.WAITING, post=post, body="", final_url="")
            return False
    return True


def _send(desk: Desk, entry: Entry, post: Post) -> None:
    # Committed before the request: whatever happens next, a later run looks before it sends.
    sending = desk.ledger.update(entry, state=State.SENDING, sent_at=desk.now(), due_at=desk.now())
    try:
        with desk.services.telemetry.stage_seconds.labels("reply").time():
            comment = desk.forum.reply(
                post, entry.body, parent_id=entry.summons_id or None, language=entry.language
            )
    except OutcomeUnknown as error:
        desk.ledger.update(sending, due_at=desk.now())
        log.warning("%s: the outcome is unknown and will be looked into: %s", label(entry), error)
    except ForumError as error:
        if isinstance(error, Refused) and error.reason == "posted-unseen":
            desk.finish(sending, State.REPLIED, error.reason, due_at=0)
            return
        desk.ledger.update(sending, state=State.READY, sent_at=None, due_at=entry.due_at)
        raise
    else:
        desk.finish(
            sending, State.REPLIED, entry.reason, entry.detail, comment_id=comment.id, due_at=0
        )
        pin(desk, entry, comment)
