"""What people write in threads: summonses, `delete`, `redo`, and "good bot" or "bad bot"."""

import logging
from dataclasses import dataclass

from tldrbot.bot.communities.registry import CommunityRegistry
from tldrbot.bot.inbox import commands
from tldrbot.bot.inbox.answers import Answers
from tldrbot.bot.pipeline.corrections import NothingToRedo, redo
from tldrbot.bot.pipeline.outcomes import Outcomes
from tldrbot.bot.pipeline.own_comments import quoted_hashes
from tldrbot.bot.pipeline.recovery import Recovery
from tldrbot.clock import Clock
from tldrbot.forums.errors import Unavailable
from tldrbot.forums.protocol import Forum
from tldrbot.forums.values import Message, Post
from tldrbot.settings.sections import SummonsSettings
from tldrbot.store.entries import Entry, Role, State, about
from tldrbot.store.inbox import InboxRecords
from tldrbot.store.ledger import Ledger

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ThreadCommands:
    forum: Forum
    ledger: Ledger
    records: InboxRecords
    communities: CommunityRegistry
    outcomes: Outcomes
    recovery: Recovery
    answers: Answers
    limits: SummonsSettings
    clock: Clock

    def obey(self, message: Message, author: str) -> bool:
        """Returns whether the comment needs nobody's attention any more."""
        if commands.is_delete(message.body):
            return self._on_delete(message, author)
        if (without := commands.redo_without(message.body)) is not None:
            return self._on_redo(message, author, without)
        if message.kind == "mention":
            self._on_summons(message, author)
            return True
        return self._on_verdict(message)

    def _on_delete(self, message: Message, author: str) -> bool:
        role = self._role(message, author)
        if role:
            self.ledger.withdrawals.add(message.post_id, f"asked-by-{role}", delete=True)
            if self._answered(message) is None:
                self.recovery.recover_thread(message.post_id)
        return bool(role)

    def _on_redo(self, message: Message, author: str, without: list[int]) -> bool:
        if message.from_bot or not (role := self._role(message, author)):
            return False
        if self._answered(message) is None:
            self.recovery.recover_thread(message.post_id)
        try:
            hashes = self._hashes(message.post_id, without)
            redo(self.ledger, self.clock, message.post_id, asked_by=role, without=hashes)
        except NothingToRedo as error:
            self.answers.send(message, "refusal", str(error))
        return True

    def _hashes(self, post_id: str, numbers: list[int]) -> list[str]:
        """The sentences are counted as the forum shows them now."""
        if not numbers:
            return []
        summary = self.ledger.summary(post_id)
        if summary is None or summary.comment_id is None:
            raise NothingToRedo("The post has no summary.")
        comment = self.forum.comments([summary.comment_id]).get(summary.comment_id)
        if comment is None:
            raise Unavailable("the forum does not show the summary")
        quoted = summary.quoted.split() or quoted_hashes(
            comment, self.communities.settings(summary.community)
        )
        if missing := [number for number in numbers if not 1 <= number <= len(quoted)]:
            raise NothingToRedo(f"The summary has no sentence {missing[0]}, so I left it as it is.")
        return [quoted[number - 1] for number in numbers]

    def _on_verdict(self, message: Message) -> bool:
        verdict, entry = commands.verdict(message.body), self._answered(message)
        is_all = verdict is not None and commands.is_only_a_verdict(message.body)
        if verdict and entry and not message.from_bot:
            # Together, so that no crash can make it count twice.
            with self.ledger.transaction():
                self.ledger.note(
                    entry,
                    good_bot=entry.good_bot + (verdict == "good"),
                    bad_bot=entry.bad_bot + (verdict == "bad"),
                )
                self.records.mark_handled(message.id, left_unread=not is_all)
        return is_all

    def _on_summons(self, message: Message, asker: str) -> None:
        if message.community not in self.communities.records:
            log.info(
                "%s/%s has not opted in; its summons is ignored", self.forum.name, message.community
            )
            return
        if self.ledger.get(message.post_id, message.comment_id):
            return
        reason = self._reason_to_ignore(message, asker)
        post = None if reason else self._post_of(message)
        with self.ledger.transaction():
            entry = self.ledger.add(
                message.post_id,
                message.comment_id,
                community=message.community,
                created=message.created,
            )
            if post:
                self.ledger.note(entry, asker=asker.casefold(), **about(post))
            else:
                self.outcomes.finish(entry, State.SKIPPED, reason=reason or "deleted")

    def _reason_to_ignore(self, message: Message, asker: str) -> str:
        """The limit for each thread also ends any exchange with a bot that is not marked as one."""
        if message.from_bot:
            return "from-bot"
        by_user = self.ledger.count_summonses(asker.casefold(), since=self.clock.now() - 3600)
        in_thread = [
            entry
            for entry in self.ledger.thread(message.post_id)
            if entry.kind == "summons" and entry.state is not State.SKIPPED
        ]
        if by_user >= self.limits.per_user_per_hour or len(in_thread) >= self.limits.per_thread:
            return "summons-limit"
        return ""

    def _role(self, message: Message, author: str) -> Role:
        """`author` or `moderator`, or empty for someone who has no say over the summary."""
        post = self._post_of(message)
        if post and post.author and post.author.casefold() == author.casefold():
            return "author"
        if self.answers.is_moderator(message, message.community):
            return "moderator"
        log.info("%s: ignored a stranger's command in post %s", self.forum.name, message.post_id)
        return ""

    def _answered(self, message: Message) -> Entry | None:
        """The entry of the bot's comment that this one replies to."""
        thread = self.ledger.thread(message.post_id) if message.parent_id else []
        return next((entry for entry in thread if entry.comment_id == message.parent_id), None)

    def _post_of(self, message: Message) -> Post | None:
        posts = self.forum.posts([message.post_id])
        if message.post_id not in posts:
            raise Unavailable("the forum does not show its post")
        return posts[message.post_id]
