"""The bot's private answers, and who counts as a moderator."""

import logging
from contextlib import suppress
from dataclasses import dataclass, field

from tldrbot.bot.communities.registry import CommunityRegistry
from tldrbot.clock import Clock
from tldrbot.forums.errors import CommunityClosed, ForumError, LoginRefused, Refused, Unavailable
from tldrbot.forums.protocol import Forum
from tldrbot.forums.values import Message
from tldrbot.store.inbox import SENT_SECONDS, InboxRecords

log = logging.getLogger(__name__)

HELP = (
    "I reply to link posts with a few sentences quoted from the article. Mention me in a comment"
    " to ask for a summary.",
    'By private message, anyone can send "opt out", which keeps me off their posts, or "opt in".',
    'The poster or a moderator can reply to a summary with "delete", with "redo" to have the page'
    ' read again, or with "redo without 2" to strike out its second sentence.',
    'By private message, moderators can send "status", "pause" or "resume" and their'
    ' community\'s name, and "approve" or "reject" and the id of a draft.',
)
_NOT_UNDERSTOOD = "I did not understand that, and have left it for the person who runs me."
# Answers to one sender in a day. The first silence ends any exchange with another bot.
_DAILY_LIMITS = {"hint": 1, "help": 3, "refusal": 5, "command": 200}
# To learn whether a stranger moderates anything, no more lists than this are asked for.
_MOST_LISTS = 25
_LIST_SECONDS = 3600


@dataclass
class Answers:
    forum: Forum
    records: InboxRecords
    communities: CommunityRegistry
    clock: Clock
    _lists: dict[str, tuple[float, set[str]]] = field(default_factory=dict)

    def send(self, message: Message, kind: str, *paragraphs: str) -> None:
        """One try. A message that was read already may have been answered by an earlier run."""
        sender = message.author or message.community
        if (
            not message.unread
            or message.from_bot
            or self.clock.now() - message.created > SENT_SECONDS
            or len(self.records.sent(kind, sender)) >= _DAILY_LIMITS[kind]
        ):
            return
        self.records.note_sent(kind, sender)
        *others, last = paragraphs
        markup = "\n\n".join(map(self.forum.markdown.escape, (*others, f"{last} I am a bot.")))
        try:
            self.forum.answer(message, markup)
        except LoginRefused:
            raise
        except ForumError as error:
            log.warning("%s: an answer may be lost: %s", self.forum.name, error)

    def is_moderator(self, message: Message, community: str) -> bool:
        """By the forum's word at this moment."""
        if message.author is None:
            return message.from_moderators and message.community == community
        return message.author.casefold() in self._moderators(community, max_age=0)

    def hint(self, message: Message) -> None:
        """Tell a moderator, and nobody else, that their message was not understood."""
        # The forum's own notices come from the moderators too, but they answer nothing.
        is_answer = message.from_moderators and message.subject.casefold().startswith("re:")
        if is_answer or (not message.from_moderators and self._moderates_any(message)):
            self.send(message, "hint", _NOT_UNDERSTOOD, *HELP[2:])

    def _moderates_any(self, message: Message) -> bool:
        if message.author is None or message.from_bot or not message.unread:
            return False
        names = self.communities.open_names()
        if message.community:
            names = [name for name in names if name == message.community]
        elif len(names) > _MOST_LISTS:
            text = f"{message.subject} {message.body}".casefold()
            named = [name for name in names if name.partition("@")[0] in text]
            names = list({*named[:_MOST_LISTS], *self._lists.keys() & names})
        for name in names:
            with suppress(Unavailable, Refused, CommunityClosed):
                if message.author.casefold() in self._moderators(name, max_age=_LIST_SECONDS):
                    return True
        return False

    def _moderators(self, community: str, *, max_age: float) -> set[str]:
        now = self.clock.monotonic()
        if community not in self._lists or now - self._lists[community][0] >= max_age:
            names = {name.casefold() for name in self.forum.moderators(community)}
            self._lists[community] = now, names
        return self._lists[community][1]
