"""The bot's private answers: their words, their limits, and sending them."""

import logging
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field

from tldrbot.bot.commands import table
from tldrbot.bot.commands.objections import Cause
from tldrbot.bot.commands.parse import Doubt
from tldrbot.bot.commands.permissions import Permissions
from tldrbot.clock import Clock
from tldrbot.forums.errors import CommunityClosed, OutcomeUnknown, RateLimited, Refused, Unavailable
from tldrbot.forums.protocol import Forum
from tldrbot.forums.values import Message
from tldrbot.store.inbox import SENT_SECONDS, InboxRecords, team_of

log = logging.getLogger(__name__)

_SIGNATURE = "I am a bot."
# The limits are for a day. The first silence ends an exchange with a bot that is not flagged.
_DAILY_LIMITS = {"help": 3, "refusal": 5, "command": 50}
_MOST_FOR_THE_SAME_TEXT = 10
_MOST_UNSENT = 500
_CAUSES: dict[Cause, str] = {
    "question": "a question is never a command",
    "negation": "your message seems to say not to",
    "condition": "I cannot wait for a time or a condition",
    "contradiction": "another part of your message seems to take it back",
    "spelling": "the word is not quite that",
    "unclear": "I am not sure what you meant",
}
_FOR = {
    "anyone": "Anyone can send:",
    "author": "The poster or a moderator can reply to a summary with:",
    "moderator": "Moderators can send:",
}


@dataclass(frozen=True)
class Answer:
    """One block of markup. `shows` has the ids of the drafts whose text it holds."""

    markup: str
    is_refusal: bool = False
    shows: Sequence[str] = ()


@dataclass(kw_only=True)
class Answers:
    forum: Forum
    records: InboxRecords
    permissions: Permissions
    clock: Clock
    _unsent: deque[tuple[Message, Answer]] = field(
        default_factory=lambda: deque(maxlen=_MOST_UNSENT)
    )

    def done(self, text: str) -> Answer:
        """The text is plain, except that commands in it stand between backticks."""
        parts = text.split("`")
        # `escape` trims its text, so the spaces beside a command are put back.
        parts[::2] = [
            part.replace(part.strip(), self.forum.markdown.escape(part.strip()), 1)
            for part in parts[::2]
        ]
        return Answer("`".join(parts))

    def refusal(self, text: str) -> Answer:
        return Answer(self.done(text).markup, is_refusal=True)

    def help(self) -> list[Answer]:
        mention = "Mention me in a comment to ask for a summary."
        blocks = [self.done(f"I reply to link posts with a few quoted sentences. {mention}")]
        for who, heading in _FOR.items():
            lines = [
                f"- {self.done(f'{_usage(command)}: {command.help}').markup}"
                for command in table.COMMANDS
                if command.who[0] == who
            ]
            blocks.append(Answer("\n".join([f"{heading}\n", *lines])))
        return blocks

    def doubted(self, doubt: Doubt) -> Answer:
        name = doubt.command.name
        place = ", as a reply to the summary" if doubt.command is table.DELETE else ""
        strike = " To strike out one sentence, reply `redo without 2`." if place else ""
        return self.refusal(
            f"I did not {name}, because {_CAUSES[doubt.cause]}. If you want that, write the"
            f" command alone{place}: {_usage(doubt.command)}.{strike}"
        )

    def is_repeated(self, message: Message, words: str) -> bool:
        """Counts a text that holds no order. Only a program sends the same one so often."""
        kind, sender = f"text {words}", _sender(message)
        self.records.note_sent(kind, sender)
        return len(self.records.sent(kind, sender)) > _MOST_FOR_THE_SAME_TEXT

    def send(self, message: Message, answers: Sequence[Answer], *, is_help: bool = False) -> None:
        """In as few messages as they fit into. Only those to moderators have no daily limit."""
        is_refusal = all(answer.is_refusal for answer in answers)
        kind = "help" if is_help else "refusal" if is_refusal else "command"
        is_over_limit = len(self.records.sent(kind, _sender(message))) >= _DAILY_LIMITS[kind]
        if not answers or (is_over_limit and not self.permissions.moderates_any(message)):
            return
        self.records.note_sent(kind, _sender(message))
        self._unsent.extend((message, each) for each in self._packed(answers))

    def flush(self) -> None:
        """An answer that surely was not sent is kept for the next reading of the inbox."""
        for _ in range(len(self._unsent)):
            message, answer = self._unsent.popleft()
            try:
                self.forum.answer(message, answer.markup)
            except (Unavailable, RateLimited) as error:
                log.warning("%s: an answer will be sent later: %s", self.forum.name, error)
                if self.clock.now() - message.created < SENT_SECONDS:
                    self._unsent.append((message, answer))
                return
            except (OutcomeUnknown, Refused, CommunityClosed) as error:
                log.warning("%s: an answer may be lost: %s", self.forum.name, error)
            else:
                self.records.note_shown(answer.shows, to=_sender(message))

    def _packed(self, answers: Sequence[Answer]) -> list[Answer]:
        packed: list[Answer] = []
        for answer in {each.markup: each for each in answers}.values():
            last = packed[-1] if packed else None
            if last and self._fits(markup := f"{last.markup}\n\n{answer.markup}"):
                packed[-1] = Answer(markup, shows=[*last.shows, *answer.shows])
            else:
                packed.append(answer)
        return [
            Answer(f"{each.markup}\n\n{_SIGNATURE}", shows=each.shows)
            if self._fits(each.markup)
            else each
            for each in packed
        ]

    def _fits(self, markup: str) -> bool:
        return self.forum.markdown.fits(f"{markup}\n\n{_SIGNATURE}")


def _sender(message: Message) -> str:
    return message.author or team_of(message.community)


def _usage(command: table.Command) -> str:
    return " or ".join(f"`{usage}`" for usage in command.usage)
