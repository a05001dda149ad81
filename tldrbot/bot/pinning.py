"""Pinning a summary, where the moderators ask for it."""

import logging

from tldrbot.bot.context import Desk
from tldrbot.bot.reporting.telemetry import label
from tldrbot.forums.errors import ForumError
from tldrbot.forums.values import Comment
from tldrbot.store.entries import Entry

log = logging.getLogger(__name__)


def pin(desk: Desk, entry: Entry, comment: Comment) -> None:
    """One try, after the reply is recorded, so that no failure here can cause another."""
    if entry.summons_id or not desk.roster.settings(entry.community).sticky:
        return
    try:
        desk.forum.pin(comment)
    except ForumError as error:
        log.warning("%s: the summary is not pinned: %s", label(entry), error)
