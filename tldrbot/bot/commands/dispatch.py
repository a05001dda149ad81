"""Dealing with one message: who carries out each order, and who is told what."""

from dataclasses import dataclass

from tldrbot.bot.commands import table
from tldrbot.bot.commands.answers import Answer, Answers
from tldrbot.bot.commands.drafts import DraftCommands
from tldrbot.bot.commands.letters import Letter
from tldrbot.bot.commands.mentions import addressed_part, is_only_a_reaction, is_summons
from tldrbot.bot.commands.orders import Order
from tldrbot.bot.commands.permissions import Permissions
from tldrbot.bot.commands.switches import Switches
from tldrbot.bot.commands.threads import ThreadCommands
from tldrbot.bot.commands.words import COURTESIES

_LONGEST_BARE_REQUEST = 4  # In words.
_NOT_UNDERSTOOD = (
    "I found no command in that, so I did nothing, and have left it for the person who runs me."
    " To stop me at once, send `pause NAME`. For the other commands, send `help`."
)


@dataclass(frozen=True, kw_only=True)
class Response:
    answers: list[Answer]
    needs_a_person: bool


@dataclass(frozen=True, kw_only=True)
class Dispatcher:
    permissions: Permissions
    drafts: DraftCommands
    switches: Switches
    threads: ThreadCommands
    answers: Answers

    def respond(self, letter: Letter) -> Response:
        message, parsed = letter.message, letter.parsed
        orders = self._orders(letter)
        if letter.is_old:
            for order in orders:
                self._carry_out(letter, order)
            return Response(answers=[], needs_a_person=True)
        if message.kind == "mention" and not orders and not parsed.doubts:
            if is_summons(letter.writing):
                self.threads.summon(message)
                return Response(answers=[], needs_a_person=False)
            if not addressed_part(letter.writing).clauses:
                return Response(answers=[], needs_a_person=True)
        answers = [answer for order in orders for answer in self._carry_out(letter, order)]
        is_obeyed = any(not answer.is_refusal for answer in answers)
        if message.kind == "reply" and not message.from_bot and (parsed.says_more or not is_obeyed):
            self.threads.note_reply(letter)
        if not orders and is_only_a_reaction(letter.writing):
            return Response(answers=[], needs_a_person=False)
        if orders:
            answers += map(self.answers.doubted, parsed.doubts)
        elif self._is_owed_an_answer(letter):
            answers = [*map(self.answers.doubted, parsed.doubts)]
            answers = answers or [self.answers.refusal(_NOT_UNDERSTOOD)]
        # An unread `redo` would be obeyed again if the database were lost.
        is_settled = is_obeyed and any(order.command is table.REDO for order in orders)
        is_open = not orders or parsed.doubts or parsed.wants_a_person
        is_turned_away = letter.is_comment and not is_obeyed
        return Response(
            answers=answers, needs_a_person=bool(is_open or is_turned_away) and not is_settled
        )

    def _orders(self, letter: Letter) -> list[Order]:
        """In a thread, a reader who writes "Approved!" or "Pause" is not talking to the bot."""
        message = letter.message
        if message.from_bot:
            # A moderator's own bot may take a comment down, and nothing else.
            return [each for each in letter.orders if each.command is table.DELETE]
        if letter.is_comment:
            return [
                each
                for each in letter.orders
                if each.command.who[0] != "moderator"
                or self.permissions.role_for(each.command, message)
            ]
        words = COURTESIES.skip(tuple(letter.own_words.split()))
        is_alone = words[:1] == ("stop",) and COURTESIES.fill(words[1:])
        # From a moderator, the word alone may as well mean `pause`.
        if is_alone and not letter.is_old and not self.permissions.moderates_any(message):
            return [Order(command=table.OPT_OUT)]
        return letter.orders

    def _carry_out(self, letter: Letter, order: Order) -> list[Answer]:
        command = order.command
        if command is table.HELP:
            return self.answers.help()
        if command is table.DRAFTS:
            return self.drafts.show(letter, order)
        if command.topic == "sender":
            return self.switches.opt(letter, order)
        if command.topic != "summary":
            return self.switches.steer(letter, order)
        if "author" in command.who and not order.drafts:
            if letter.is_comment:
                return self.threads.obey(letter, order)
            if not letter.named_drafts:
                text = f"I did nothing. Write `{command.name}` as a reply to the summary itself."
                return [self.answers.refusal(text)]
        return self.drafts.decide(letter, order)

    def _is_owed_an_answer(self, letter: Letter) -> bool:
        """For a message with no order in it."""
        message, doubts = letter.message, letter.parsed.doubts
        if message.from_bot:
            return False
        if message.from_moderators and not message.subject.casefold().startswith("re:"):
            # The forum's own notices come from the moderators too, as "you are approved" does.
            is_owed = bool(message.author) or any(each.command.is_safe for each in doubts)
        elif doubts and (not letter.is_comment or _may_be_opting(letter)):
            is_owed = True
        elif doubts:
            is_owed = any(self.permissions.role_for(each.command, message) for each in doubts)
        else:
            is_owed = self.permissions.moderates_any(message)
        return is_owed and not self.answers.is_repeated(message, letter.own_words)


def _may_be_opting(letter: Letter) -> bool:
    """Articles are about opting out too, so a reader must be writing about themselves."""
    words = letter.own_words.split()
    is_personal = len(words) <= _LONGEST_BARE_REQUEST or not {"i", "me", "my"}.isdisjoint(words)
    return is_personal and any(each.command.topic == "sender" for each in letter.parsed.doubts)
