"""What people write in threads: `delete`, `redo`, summonses, and replies to the bot."""

import logging
from dataclasses import dataclass

from tldrbot.bot.commands import actions, table
from tldrbot.bot.commands.answers import Answer, Answers
from tldrbot.bot.commands.letters import Letter
from tldrbot.bot.commands.mentions import verdict_of
from tldrbot.bot.commands.orders import Order
from tldrbot.bot.commands.permissions import Permissions
from tldrbot.bot.communities.registry import CommunityRegistry
from tldrbot.bot.pipeline.corrections import NothingToRedo
from tldrbot.bot.pipeline.outcomes import Outcomes
from tldrbot.bot.pipeline.own_comments import quoted_hashes
from tldrbot.bot.pipeline.recovery import Recovery
from tldrbot.clock import Clock
from tldrbot.forums.errors import Unavailable
from tldrbot.forums.protocol import Forum
from tldrbot.forums.values import Message
from tldrbot.settings.sections import SummonsSettings
from tldrbot.store.entries import Entry, Role, State, about
from tldrbot.store.inbox import InboxRecords, ReaderReply
from tldrbot.store.ledger import Ledger

log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class ThreadCommands:
    forum: Forum
    ledger: Ledger
    records: InboxRecords
    communities: CommunityRegistry
    permissions: Permissions
    outcomes: Outcomes
    recovery: Recovery
    answers: Answers
    limits: SummonsSettings
    clock: Clock

    def obey(self, letter: Letter, order: Order) -> list[Answer]:
        """For `delete` and `redo` in a comment."""
        message = letter.message
        role = self.permissions.role_for(order.command, message)
        if not role:
            log.info(
                "%s: refused a stranger's command in post %s", self.forum.name, message.post_id
            )
            text = (
                f"Only the poster or a moderator can have me {order.command.name} a summary. I have"
                " left your comment for the person who runs me."
            )
            return [self.answers.refusal(text)]
        if order.command is table.DELETE:
            done = actions.delete(self.ledger, message.post_id, asked_by=role)
            self._recover(message)
            return [self.answers.done(done)]
        self._recover(message)
        try:
            return [self.answers.done(self._redo(message, order, role))]
        except NothingToRedo as error:
            return [self.answers.refusal(str(error))]

    def note_reply(self, letter: Letter) -> None:
        """For the reports. A reply that is read twice counts once."""
        message, verdict = letter.message, verdict_of(letter.writing)
        reply = ReaderReply(
            forum=self.forum.name,
            comment_id=message.comment_id,
            community=message.community,
            post_id=message.post_id,
            parent_id=message.parent_id or "",
            created=min(message.created, self.clock.now()),
            verdict=verdict,
            permalink=message.permalink,
        )
        with self.ledger.transaction():
            if self.records.add_reply(reply) and verdict and (entry := self._answered(message)):
                self.ledger.note(
                    entry,
                    good_bot=entry.good_bot + (verdict == "good"),
                    bad_bot=entry.bad_bot + (verdict == "bad"),
                )

    def summon(self, message: Message) -> None:
        if message.community not in self.communities.records:
            log.info(
                "%s/%s has not opted in; its summons is ignored", self.forum.name, message.community
            )
            return
        if self.ledger.get(message.post_id, message.comment_id):
            return
        asker = (message.author or "").casefold()
        reason = self._reason_to_ignore(message, asker)
        post = None if reason else self.permissions.post_of(message)
        with self.ledger.transaction():
            entry = self.ledger.add(
                message.post_id,
                message.comment_id,
                community=message.community,
                created=message.created,
            )
            if post:
                self.ledger.note(entry, asker=asker, **about(post))
            else:
                self.outcomes.finish(entry, State.SKIPPED, reason=reason or "deleted")

    def _redo(self, message: Message, order: Order, role: Role) -> str:
        summary = self.ledger.summary(message.post_id)
        if summary and not summary.quoted and summary.reason == "recovered" and not message.unread:
            # The database was lost. Obeying a second time could put a struck sentence back.
            raise NothingToRedo("I may have done that already. If not, please ask again.")
        struck = actions.hashes_of(order.without, self._quoted(message)) if order.without else []
        return actions.redo(self.ledger, self.clock, message.post_id, asked_by=role, without=struck)

    def _quoted(self, message: Message) -> list[str]:
        """The hashes of the summary's sentences, as the writer of the comment saw them."""
        summary = self.ledger.summary(message.post_id)
        if summary is None or summary.comment_id is None:
            raise NothingToRedo("The post has no summary.")
        for entry in self.ledger.thread(message.post_id):
            if entry.state is State.CORRECTED and entry.updated_at > message.created:
                raise NothingToRedo(
                    "The summary changed after you wrote, so I struck nothing out. If the sentence"
                    " is still there, please ask again with its new number."
                )
        if summary.quoted:
            return summary.quoted.split()
        comment = self.forum.comments([summary.comment_id]).get(summary.comment_id)
        if comment is None:
            raise Unavailable("the forum does not show the summary")
        return quoted_hashes(comment, self.communities.settings(summary.community))

    def _reason_to_ignore(self, message: Message, asker: str) -> str:
        """The limit for each thread also ends any exchange with a bot that is not flagged."""
        if message.from_bot:
            return "from-bot"
        by_user = self.ledger.count_summonses(asker, since=self.clock.now() - 3600)
        in_thread = [
            entry
            for entry in self.ledger.thread(message.post_id)
            if entry.kind == "summons" and entry.state is not State.SKIPPED
        ]
        if by_user >= self.limits.per_user_per_hour or len(in_thread) >= self.limits.per_thread:
            return "summons-limit"
        return ""

    def _recover(self, message: Message) -> None:
        """The ledger may not know the comment that the command is about."""
        if self._answered(message) is None:
            self.recovery.recover_thread(message.post_id)

    def _answered(self, message: Message) -> Entry | None:
        """The entry of the bot's comment that this one replies to."""
        thread = self.ledger.thread(message.post_id) if message.parent_id else []
        return next((entry for entry in thread if entry.comment_id == message.parent_id), None)
