"""The inbox: summonses, requests to delete, opt-outs and invitations."""

import logging

from tldrbot.bot.context import Desk
from tldrbot.bot.inbox import commands
from tldrbot.bot.pipeline import recovery
from tldrbot.bot.pipeline.eligibility import SUMMONS_LIFETIME_SECONDS
from tldrbot.forums.errors import CommunityClosed, ForumError, OutcomeUnknown, Refused, Unavailable
from tldrbot.forums.values import Message, Post
from tldrbot.store.entries import State

log = logging.getLogger(__name__)

_CONFIRMATIONS = {
    True: 'You have opted out, so I will leave your posts alone. Send "opt in" to undo that.',
    False: 'You have opted back in. Send "opt out" to undo that.',
}


class Inbox:
    """Handling a message twice does no harm, so each is marked only after it is handled."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._accept_invitations = desk.forum.accepts_invitations

    def read(self) -> None:
        desk = self._desk
        messages = desk.forum.inbox(since=desk.now() - SUMMONS_LIFETIME_SECONDS)
        handled = [message for message in messages if self._deal_with(message)]
        if unread := [message for message in handled if message.unread]:
            desk.forum.mark_read(unread)

    def follow_invitations(self) -> None:
        """The forum's own list decides, so a removal or a lost database needs no message."""
        desk = self._desk
        desk.roster.set_invited(desk.forum.moderated() if self._accept_invitations else ())

    def _deal_with(self, message: Message) -> bool:
        desk = self._desk
        if desk.correspondence.is_handled(message.id):
            return True
        try:
            self._dispatch(message)
        except (Unavailable, OutcomeUnknown) as error:
            log.warning(
                "%s: message %s is tried again for a day: %s", desk.forum.name, message.id, error
            )
            if desk.now() - message.created < SUMMONS_LIFETIME_SECONDS:
                return False
        except (Refused, CommunityClosed) as error:
            log.warning("%s: message %s is dropped: %s", desk.forum.name, message.id, error)
        desk.correspondence.mark_handled(message.id, desk.now())
        return True

    def _dispatch(self, message: Message) -> None:
        author = message.author
        if message.kind == "invitation":
            self._on_invitation(message.community)
        elif author is None or _same(author, self._desk.account):
            return
        elif message.kind == "private" and not message.from_bot:
            self._on_private(message, author)
        elif message.kind in ("reply", "mention") and commands.is_delete(message.body):
            self._on_delete(message, author)
        elif message.kind == "mention":
            self._on_summons(message, author)

    def _on_invitation(self, community: str) -> None:
        desk = self._desk
        if not self._accept_invitations:
            log.info(
                "%s/%s sent an invitation; accept_invitations is off", desk.forum.name, community
            )
        elif desk.forum.accept_invitation(community):
            invited = [name for name, record in desk.roster.records.items() if record.invited]
            desk.roster.set_invited([community, *invited])

    def _on_private(self, message: Message, author: str) -> None:
        desk = self._desk
        opted_out = commands.opts_out(message.body)
        if opted_out is None or not desk.correspondence.set_opted_out(author, opted_out):
            return
        log.info("%s: a user opted %s", desk.forum.name, "out" if opted_out else "back in")
        if message.unread:
            try:
                desk.forum.answer(message, f"{_CONFIRMATIONS[opted_out]} I am a bot.")
            except ForumError as error:
                log.warning("%s: the confirmation may be lost: %s", desk.forum.name, error)

    def _on_delete(self, message: Message, author: str) -> None:
        desk = self._desk
        post = self._post_of(message)
        if post and post.author and _same(post.author, author):
            reason = "asked-by-author"
        elif any(_same(name, author) for name in desk.forum.moderators(message.community)):
            reason = "asked-by-moderator"
        else:
            log.info(
                '%s: ignored a stranger\'s "delete" in post %s', desk.forum.name, message.post_id
            )
            return
        desk.ledger.withdraw(message.post_id, reason, delete=True)
        if all(
            entry.comment_id != message.parent_id for entry in desk.ledger.thread(message.post_id)
        ):
            recovery.recover_thread(desk, message.post_id)

    def _on_summons(self, message: Message, asker: str) -> None:
        desk = self._desk
        if message.community not in desk.roster.records:
            log.info(
                "%s/%s has not opted in; its summons is ignored", desk.forum.name, message.community
            )
            return
        if desk.ledger.get(message.post_id, message.comment_id):
            return
        reason = self._reason_to_ignore(message, asker)
        post = None if reason else self._post_of(message)
        with desk.services.database.transaction():
            entry = desk.new_entry(
                post_id=message.post_id,
                summons_id=message.comment_id,
                community=message.community,
                created=message.created,
                post=post,
                asker=asker.casefold() if post else "",
            )
            if post is None:
                desk.finish(entry, State.SKIPPED, reason or "deleted")

    def _post_of(self, message: Message) -> Post | None:
        posts = self._desk.forum.posts([message.post_id])
        if message.post_id not in posts:
            raise Unavailable("the forum does not show its post")
        return posts[message.post_id]

    def _reason_to_ignore(self, message: Message, asker: str) -> str:
        """The limit for each thread also ends any exchange with a bot that is not marked as one."""
        desk = self._desk
        limits = desk.services.settings.summons
        if message.from_bot:
            return "from-bot"
        if desk.now() - message.created > SUMMONS_LIFETIME_SECONDS:
            return "too-old"
        by_user = desk.ledger.count_summonses(asker.casefold(), since=desk.now() - 3600)
        in_thread = [
            entry
            for entry in desk.ledger.thread(message.post_id)
            if entry.summons_id and entry.state is not State.SKIPPED
        ]
        if by_user >= limits.per_user_per_hour or len(in_thread) >= limits.per_thread:
            return "summons-limit"
        return ""


def _same(name: str, other: str) -> bool:
    return name.casefold() == other.casefold()
