"""Reading the inbox, so that each message is dealt with once, and in order."""

import logging
from dataclasses import dataclass, field

from tldrbot.bot.commands import table
from tldrbot.bot.commands.answers import Answers
from tldrbot.bot.commands.dispatch import Dispatcher, Response
from tldrbot.bot.commands.letters import Letter, read_letter
from tldrbot.bot.commands.permissions import Permissions
from tldrbot.bot.communities.registry import CommunityRegistry
from tldrbot.bot.pipeline.manners import LIFETIME_SECONDS
from tldrbot.clock import Clock
from tldrbot.forums.errors import CommunityClosed, ForumError, OutcomeUnknown, Refused, Unavailable
from tldrbot.forums.protocol import Forum
from tldrbot.forums.values import Message
from tldrbot.store.forum_status import ForumStatus
from tldrbot.store.inbox import InboxRecords
from tldrbot.store.ledger import Ledger

log = logging.getLogger(__name__)

_GIVEN_UP = "The forum would not let me do that. Please check what stands, and ask again."


@dataclass(kw_only=True)
class Inbox:
    """Handling a message twice does no harm, so each is marked only after it is handled.

    `memory_seconds` is how long the database remembers that a message was handled.
    """

    forum: Forum
    ledger: Ledger
    records: InboxRecords
    communities: CommunityRegistry
    permissions: Permissions
    dispatcher: Dispatcher
    answers: Answers
    status: ForumStatus
    clock: Clock
    memory_seconds: float
    _failing_since: dict[str, float] = field(default_factory=dict)  # Monotonic, by message.
    _is_rebuilding: bool = False

    def read(self, account: str) -> None:
        """Whatever needs a person stays unread, for the operator."""
        # A new database takes the pauses and opt-outs from all that the forum still lists.
        self._is_rebuilding |= not self.records.has_handled_any()
        since = 0 if self._is_rebuilding else self.clock.now() - LIFETIME_SECONDS
        messages = self.forum.inbox(since=since, is_known=self.records.is_left_unread)
        self.permissions.begin_reading()
        held_up: set[str] = set()
        unread = [each for each in messages if self._deal_with(each, account, held_up)]
        self._is_rebuilding &= len(unread) < len(messages)
        unread = [each for each in unread if each.unread]
        done = [each for each in unread if not self.records.is_left_unread(each.id)]
        self.status.note(unread_messages=len(unread) - len(done))
        self.answers.flush()
        if done:
            self.forum.mark_read(done)

    def follow_invitations(self) -> None:
        """The forum's own list decides, so a removal or a lost database needs no message."""
        accepts = self.forum.accepts_invitations
        self.communities.set_invited(self.forum.moderated() if accepts else ())

    def _deal_with(self, message: Message, account: str, held_up: set[str]) -> bool:
        """False if the message is to be tried again. Its matters then join `held_up`."""
        if self.records.is_handled(message.id):
            return True
        letter = read_letter(
            message,
            account=account,
            is_community=lambda typed: bool(self.communities.named(typed)),
            is_old=self._is_old(message),
        )
        matters = self._matters(letter)
        response = self._attempt(letter, account) if held_up.isdisjoint(matters) else None
        if response is None:
            held_up |= matters
            return False
        self._failing_since.pop(message.id, None)
        self.records.mark_handled(message.id, left_unread=response.needs_a_person)
        # One that was read before this run began may have been answered by an earlier run.
        was_answered = not message.unread and message.created < self.status.record.started_at
        if not (was_answered or message.from_bot):
            is_help = [order.command for order in letter.orders] == [table.HELP]
            self.answers.send(message, response.answers, is_help=is_help)
        return True

    def _attempt(self, letter: Letter, account: str) -> Response | None:
        message, now = letter.message, self.clock.monotonic()
        try:
            return self._respond(letter, account)
        except (Unavailable, OutcomeUnknown) as error:
            if now - self._failing_since.setdefault(message.id, now) >= LIFETIME_SECONDS:
                return self._give_up(letter, error)
            log.warning("%s: message %s is tried again: %s", self.forum.name, message.id, error)
            return None
        except (Refused, CommunityClosed) as error:
            return self._give_up(letter, error)

    def _respond(self, letter: Letter, account: str) -> Response:
        message = letter.message
        is_own = (message.author or "").casefold() == account.casefold()
        if message.kind == "invitation" and not letter.is_old:
            return Response(answers=[], needs_a_person=not self._accept(message.community))
        is_private = message.kind == "private" and not message.from_bot
        is_comment = message.kind in ("reply", "mention") and message.author
        if is_own or not (is_private or is_comment):
            return Response(answers=[], needs_a_person=not is_own)
        return self.dispatcher.respond(letter)

    def _give_up(self, letter: Letter, error: ForumError) -> Response:
        log.warning("%s: message %s is left unread: %s", self.forum.name, letter.message.id, error)
        is_told = letter.orders and not letter.is_old
        answers = [self.answers.refusal(_GIVEN_UP)] if is_told else []
        return Response(answers=answers, needs_a_person=True)

    def _is_old(self, message: Message) -> bool:
        age = self.clock.now() - message.created
        return age > (self.memory_seconds if message.unread else LIFETIME_SECONDS)

    def _matters(self, letter: Letter) -> set[str]:
        """Commands that share one of these are carried out in the order of their writing."""
        message = letter.message
        orders = [order for order in letter.orders if order.command.acts]
        if not orders:
            return set()
        drafts = filter(None, map(self.ledger.draft, letter.named_drafts))
        names = [self.communities.named(name) for order in orders for name in order.communities]
        places = [message.post_id, *names, *(draft.community for draft in drafts)]
        return {f"from {message.author or message.community}", *filter(None, places)}

    def _accept(self, community: str) -> bool:
        """Returns whether the invitation needs nobody's attention."""
        if not self.forum.accepts_invitations:
            log.info(
                "%s/%s sent an invitation; accept_invitations is off", self.forum.name, community
            )
            return False
        if self.forum.accept_invitation(community):
            invited = [name for name, record in self.communities.records.items() if record.invited]
            self.communities.set_invited([community, *invited])
        return True
