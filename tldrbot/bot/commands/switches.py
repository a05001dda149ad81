"""The commands that set or show a lasting state: a community's pause, and a user's opt-out."""

import logging
from dataclasses import dataclass

from tldrbot.bot.commands import table
from tldrbot.bot.commands.answers import Answer, Answers
from tldrbot.bot.commands.letters import Letter
from tldrbot.bot.commands.orders import Order
from tldrbot.bot.commands.permissions import MOST_LISTS, Permissions
from tldrbot.bot.communities.registry import CommunityRegistry
from tldrbot.bot.context import Services
from tldrbot.bot.pipeline.manners import gap_seconds
from tldrbot.bot.reporting.week import week_in_words
from tldrbot.forums.protocol import Forum
from tldrbot.store.inbox import InboxRecords

log = logging.getLogger(__name__)

_LONGEST_LIST = 300  # In characters.
_OVERRULED = "A later message has overruled yours, so I changed nothing."


@dataclass(frozen=True, kw_only=True)
class Switches:
    services: Services
    forum: Forum
    records: InboxRecords
    communities: CommunityRegistry
    permissions: Permissions
    answers: Answers

    def opt(self, letter: Letter, order: Order) -> list[Answer]:
        author, is_out = letter.message.author, order.command is table.OPT_OUT
        if author is None:
            return [self.answers.refusal("Only a user can opt out. Moderators can `pause NAME`.")]
        if not self._has_last_word(letter, order, switch=f"opt-out of {author}"):
            return [self.answers.refusal(_OVERRULED)]
        if self.records.set_opted_out(author, is_out):
            log.info("%s: a user opted %s", self.forum.name, "out" if is_out else "back in")
        text = (
            "You have opted out, so I will leave your posts alone. Send `opt in` to undo that."
            if is_out
            else "You have opted in, so I may summarize your posts. Send `opt out` to undo that."
        )
        return [self.answers.done(text)]

    def steer(self, letter: Letter, order: Order) -> list[Answer]:
        """For `pause`, `resume` and `status`."""
        answers, verb = list[Answer](), order.command.name
        for name in self._meant(letter, order):
            is_served = name in self.communities.records
            if not is_served or not self.permissions.is_moderator(letter.message, name):
                text = (
                    f"I did nothing. Write `{verb} NAME`, with the name of a community that you"
                    " moderate and that I serve."
                )
                answers.append(self.answers.refusal(text))
            elif order.command is table.STATUS:
                answers += self._status(name)
            elif self._has_last_word(letter, order, switch=f"pause of {name}"):
                self.communities.change(name, paused_by_moderators=order.command is table.PAUSE)
                log.info("%s/%s: a moderator sent %s", self.forum.name, name, verb)
                answers.append(self._activity(name))
            else:
                answers.append(self.answers.refusal(_OVERRULED))
        return answers

    def _meant(self, letter: Letter, order: Order) -> list[str]:
        """Without a name, it is the message's own community, or the sender's only one."""
        message, served = letter.message, self.communities.open_names()
        if order.communities:
            return list(dict.fromkeys(map(self.communities.named, order.communities)))
        if message.community and not order.is_for_all:
            return [message.community]
        own = self.permissions.moderated_by(message, served) if len(served) <= MOST_LISTS else []
        return own if own and (order.is_for_all or len(own) == 1) else [""]

    def _has_last_word(self, letter: Letter, order: Order, *, switch: str) -> bool:
        """An old message lifts nothing unless what it lifts is known to be older still."""
        written_at = min(letter.message.created, self.services.clock.now())
        last = self.records.switched_at(switch)
        if last is None:
            is_overruled = letter.is_old and not order.command.is_safe
        else:
            is_overruled = last > written_at
        if not is_overruled:
            self.records.note_switch(switch, written_at=written_at)
        return not is_overruled

    def _activity(self, name: str) -> Answer:
        hold = self.communities.hold(name)
        if hold is None:
            return self.answers.done(f"I am active in {name}.")
        record = self.communities.records[name]
        if record.paused_by_moderators and hold.reason == "paused":
            text = f"I am paused in {name} until a moderator sends `resume {name}`."
            return self.answers.done(text)
        if record.file_settings is None:
            # The problem names a path on the operator's machine.
            return self.answers.done(f"I post nothing in {name} until my operator mends its file.")
        return self._plain(f"I post nothing in {name}: {hold.detail}.")

    def _status(self, name: str) -> list[Answer]:
        week = week_in_words(
            self.services.database,
            self.forum.markdown,
            forum=self.forum.name,
            community=name,
            now=self.services.clock.now(),
        )
        problem = self.communities.records[name].page_problem
        lines = [self._plain(f"{key}: {value}").markup for key, value in self._settings(name)]
        return [
            self._activity(name),
            *map(Answer, week),
            *([self._plain(f"About your settings: {problem}.")] if problem else []),
            Answer("\n- ".join(["The settings in force:\n", *lines])),
        ]

    def _settings(self, name: str) -> list[tuple[str, str]]:
        settings = self.communities.settings(name)
        values = dict(settings) | {"comment_gap_seconds": gap_seconds(self.forum.name, settings)}
        if settings.delete_below_score is None:
            values["delete_below_score"] = "off"
        if settings.method == "model" and not self.services.settings.model.url:
            values["method"] = "ranked (you chose model, but my operator has set none up)"
        return [(key, _as_typed(value)) for key, value in values.items()]

    def _plain(self, text: str) -> Answer:
        return Answer(self.forum.markdown.escape(text))


def _as_typed(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if not isinstance(value, tuple):
        return "default" if value is None else str(value) or "off"
    shown = list(value[:_LONGEST_LIST])
    while len(", ".join(shown)) > _LONGEST_LIST:
        shown.pop()
    more = f" and {len(value) - len(shown)} more" if len(shown) < len(value) else ""
    return f"[{', '.join(shown)}]{more}"
