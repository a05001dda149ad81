"""Reading the inbox, and handing each message to what deals with its kind."""

import logging
from dataclasses import dataclass

from tldrbot.bot.communities.registry import CommunityRegistry
from tldrbot.bot.inbox.answers import Answers
from tldrbot.bot.inbox.private import PrivateCommands
from tldrbot.bot.inbox.replies import ThreadCommands
from tldrbot.bot.pipeline.manners import LIFETIME_SECONDS
from tldrbot.clock import Clock
from tldrbot.forums.errors import CommunityClosed, OutcomeUnknown, Refused, Unavailable
from tldrbot.forums.protocol import Forum
from tldrbot.forums.values import Message
from tldrbot.store.forum_status import ForumStatus
from tldrbot.store.inbox import InboxRecords

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Inbox:
    """Handling a message twice does no harm, so each is marked only after it is handled."""

    forum: Forum
    records: InboxRecords
    communities: CommunityRegistry
    private: PrivateCommands
    threads: ThreadCommands
    answers: Answers
    status: ForumStatus
    clock: Clock

    def read(self, account: str) -> None:
        """Whatever is not understood stays unread, for the operator."""
        since = self.clock.now() - LIFETIME_SECONDS
        messages = self.forum.inbox(since=since, is_known=self.records.is_left_unread)
        unread = [each for each in messages if self._deal_with(each, account) and each.unread]
        done = [each for each in unread if not self.records.is_left_unread(each.id)]
        self.status.note(unread_messages=len(unread) - len(done))
        if done:
            self.forum.mark_read(done)

    def follow_invitations(self) -> None:
        """The forum's own list decides, so a removal or a lost database needs no message."""
        accepts = self.forum.accepts_invitations
        self.communities.set_invited(self.forum.moderated() if accepts else ())

    def _deal_with(self, message: Message, account: str) -> bool:
        """False if the message is to be tried again."""
        if self.records.is_handled(message.id):
            return True
        is_understood = False
        try:
            is_understood = self._dispatch(message, account)
        except (Unavailable, OutcomeUnknown) as error:
            log.warning(
                "%s: message %s is tried again for a day: %s", self.forum.name, message.id, error
            )
            if self.clock.now() - message.created < LIFETIME_SECONDS:
                return False
        except (Refused, CommunityClosed) as error:
            log.warning("%s: message %s is left unread: %s", self.forum.name, message.id, error)
        self.records.mark_handled(message.id, left_unread=not is_understood)
        return True

    def _dispatch(self, message: Message, account: str) -> bool:
        """Returns whether the message was understood."""
        author = message.author
        if message.kind == "invitation":
            return self._on_invitation(message.community)
        if author and author.casefold() == account.casefold():
            return True
        if message.kind == "private" and not message.from_bot:
            return self.private.obey(message)
        if message.kind in ("reply", "mention") and author:
            if self.threads.obey(message, author):
                return True
            self.answers.hint(message)
        return False

    def _on_invitation(self, community: str) -> bool:
        if not self.forum.accepts_invitations:
            log.info(
                "%s/%s sent an invitation; accept_invitations is off", self.forum.name, community
            )
            return False
        if self.forum.accept_invitation(community):
            invited = [name for name, record in self.communities.records.items() if record.invited]
            self.communities.set_invited([community, *invited])
        return True
