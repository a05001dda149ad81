"""Commands by private message: opting out, help, a community's status, pausing and review."""

import logging
from collections.abc import Callable
from dataclasses import dataclass

from tldrbot.bot.communities.registry import CommunityRegistry
from tldrbot.bot.inbox import commands
from tldrbot.bot.inbox.answers import HELP, Answers
from tldrbot.bot.pipeline import review
from tldrbot.bot.pipeline.outcomes import Outcomes
from tldrbot.clock import Clock
from tldrbot.forums.registry import communities_meant
from tldrbot.forums.values import Message
from tldrbot.settings.community import CommunitySettings
from tldrbot.store.figures import Figures
from tldrbot.store.inbox import InboxRecords
from tldrbot.store.ledger import Ledger

log = logging.getLogger(__name__)

_CONFIRMATIONS = {
    True: 'You have opted out, so I will leave your posts alone. Send "opt in" to undo that.',
    False: 'You have opted back in. Send "opt out" to undo that.',
}
_LONGEST_VALUE = 200


@dataclass(frozen=True)
class PrivateCommands:
    forum_name: str
    ledger: Ledger
    records: InboxRecords
    communities: CommunityRegistry
    outcomes: Outcomes
    answers: Answers
    week_of: Callable[[str], Figures]
    clock: Clock

    def obey(self, message: Message) -> bool:
        """Returns whether the body was a command, so that nobody need read it."""
        if self._obey(message, message.body):
            return True
        # Later messages of a chat repeat its subject, after "re:".
        is_opening = not message.subject.casefold().startswith("re:")
        if not (is_opening and self._obey(message, message.subject)):
            self.answers.hint(message)
        return False

    def _obey(self, message: Message, text: str) -> bool:
        if decided := commands.decision(text):
            self._decide(message, *decided)
        elif commands.is_help(text):
            self.answers.send(message, "help", *HELP)
        elif asked := commands.about_community(text):
            self._steer(message, *asked)
        elif message.author and (opted_out := commands.opts_out(text)) is not None:
            if self.records.set_opted_out(message.author, opted_out):
                log.info("%s: a user opted %s", self.forum_name, "out" if opted_out else "back in")
                self.answers.send(message, "command", _CONFIRMATIONS[opted_out])
        else:
            return False
        return True

    def _decide(self, message: Message, verb: str, ids: list[str]) -> None:
        if not ids:
            # The subject or a quotation may show the draft, if it shows only one.
            ids = commands.draft_ids(message.subject) or commands.draft_ids(message.body)
            if len(ids) != 1:
                self.answers.send(message, "refusal", f"Which draft? Write its id after {verb}.")
                return
        results = [self._decide_on(message, verb, draft_id) for draft_id in ids]
        is_obeyed = any(obeyed for obeyed, _ in results)
        self.answers.send(
            message, "command" if is_obeyed else "refusal", *(text for _, text in results)
        )

    def _decide_on(self, message: Message, verb: str, draft_id: str) -> tuple[bool, str]:
        draft = self.ledger.draft(draft_id)
        if draft is None or not self.answers.is_moderator(message, draft.community):
            return False, f"No draft {draft_id} waits in a community that you moderate."
        self.records.forget_sent(review.NOTICE, draft.community)
        try:
            if verb == "approve":
                review.approve(self.ledger, self.clock, draft)
            else:
                review.reject(self.outcomes, draft)
        except review.NotWaiting as error:
            return True, str(error)
        return True, f"Draft {draft_id} is {'approved' if verb == 'approve' else 'rejected'}."

    def _steer(self, message: Message, verb: str, typed: str) -> None:
        name = self._community(typed) if typed else message.community
        if name not in self.communities.records or not self.answers.is_moderator(message, name):
            text = (
                f"After {verb}, write the name of a community that you moderate and that I serve."
            )
            self.answers.send(message, "refusal", text)
            return
        if verb != "status":
            self.communities.change(name, paused_by_moderators=verb == "pause")
            log.info("%s/%s: a moderator sent %s", self.forum_name, name, verb)
        hold = self.communities.hold(name)
        lines = [f"I post nothing in {name}: {hold.detail}." if hold else f"I am active in {name}."]
        if verb == "status":
            record = self.communities.records[name]
            lines += [_week_in_words(self.week_of(name)), record.page_problem]
            lines.append(_settings_in_words(self.communities.settings(name)))
        self.answers.send(message, "command", *filter(None, lines))

    def _community(self, typed: str) -> str:
        """Its whole name, which may be typed without its server where only one fits."""
        for forum, name in communities_meant(typed):
            if forum == self.forum_name:
                return name
        short = typed.rstrip("/").rpartition("/")[2].removeprefix("!")
        names = [
            name for name in self.communities.records if short in (name, name.partition("@")[0])
        ]
        return names[0] if len(names) == 1 else ""


def _week_in_words(week: Figures) -> str:
    score = "" if week.mean_score is None else f" Their mean score is {week.mean_score:.1f}."
    return (
        f"In the last 7 days: {week.posts} posts, {week.summaries} summaries,"
        f" {week.skipped + week.failed} left alone, {week.in_review} awaiting review,"
        f" {week.corrected} corrected and {week.retracted} retracted.{score}"
        f' Readers replied "good bot" {week.good_bot} times and "bad bot" {week.bad_bot} times.'
    )


def _settings_in_words(settings: CommunitySettings) -> str:
    def shown(key: str, value: object) -> str:
        if isinstance(value, bool):
            return "yes" if value else "no"
        if value is None:
            return "off" if key == "delete_below_score" else "default"
        text = f"[{', '.join(value)}]" if isinstance(value, tuple) else str(value) or "off"
        return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}…"

    return "Settings in force: " + "; ".join(f"{k}: {shown(k, v)}" for k, v in settings) + "."
