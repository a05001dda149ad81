"""What a message orders the bot to do, and what it may have meant but does not plainly say.

An order is a clause of the writer's own that starts with a command. A question, a negation,
a condition, reported speech or a second thought turns it into a doubt, and a doubt never acts.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from tldrbot.bot.commands import table
from tldrbot.bot.commands.clauses import Clause, Writing
from tldrbot.bot.commands.grouping import regrouped
from tldrbot.bot.commands.objections import Cause, objection
from tldrbot.bot.commands.orders import (
    PLEASANTRIES,
    IsCommunity,
    Order,
    command_at,
    misspelt_order,
    read_order,
)
from tldrbot.bot.commands.table import Command
from tldrbot.bot.commands.words import (
    COURTESIES,
    DRAFT_ID,
    NEGATIONS,
    QUESTION_OPENERS,
    Words,
    word_class,
)

# A longer message is a letter for a person. This also bounds the work of comparing its clauses.
_MOST_CLAUSES = 200
_CONDITIONS = word_class("conditions")
_TIMES = word_class("times")
_DETERMINERS = word_class("determiners")


@dataclass(frozen=True, kw_only=True)
class Doubt:
    """`targets` are the drafts and communities that its clause names."""

    command: Command
    cause: Cause
    targets: Words = ()


@dataclass(frozen=True, kw_only=True)
class Parsed:
    orders: list[Order]
    doubts: list[Doubt]
    says_more: bool  # It holds more than orders and pleasantries.
    wants_a_person: bool  # It asks a question, or calls for help with something.


def parse(writing: Writing, is_community: IsCommunity) -> Parsed:
    clauses = regrouped(writing.clauses, is_community)
    is_short = len(clauses) <= _MOST_CLAUSES
    read = [read_order(each.words, is_community) if is_short else None for each in clauses]
    orders, doubts = list[Order](), list[Doubt]()
    for at, (clause, order) in enumerate(zip(clauses, read, strict=True)):
        if order is None:
            doubts += _mentioned(clause, is_community)
        elif cause := objection(order, clauses, read, at):
            doubts.append(Doubt(command=order.command, cause=cause, targets=order.targets))
        else:
            orders.append(order)
    rest = [
        each
        for each, order in zip(clauses, read, strict=True)
        if order is None and not PLEASANTRIES.fill(each.words)
    ]
    orders, doubts = _reconciled(orders, doubts)
    calls_for_help = bool(rest) and any(order.command is table.HELP for order in orders)
    return Parsed(
        orders=orders,
        doubts=doubts,
        says_more=bool(rest),
        wants_a_person=calls_for_help or any(each.is_question for each in rest),
    )


def _mentioned(clause: Clause, is_community: IsCommunity) -> Iterator[Doubt]:
    """The commands in a clause that is no order. After "the" or "my", such a word is a noun."""
    words = clause.words
    is_question = clause.is_question or QUESTION_OPENERS.at(COURTESIES.skip(words))
    causes: dict[Command, Cause] = {}
    is_negated = False
    for at in range(len(words)):
        is_negated |= NEGATIONS.at(words, at) > 0
        found = command_at(words, at)
        if found and found[0].acts and not _DETERMINERS.ends(words[max(at - 2, 0) : at]):
            causes[found[0]] = (
                "negation" if is_negated else "question" if is_question else "unclear"
            )
    if not causes and (guess := misspelt_order(words, is_community)):
        causes[guess.command] = "spelling"
    is_conditional = _CONDITIONS.within(words) or _TIMES.within(words)
    for command, cause in causes.items():
        stated = "condition" if cause == "unclear" and is_conditional else cause
        targets = tuple(word for word in words if DRAFT_ID.fullmatch(word) or is_community(word))
        yield Doubt(command=command, cause=stated, targets=targets)


def _reconciled(orders: list[Order], doubts: list[Doubt]) -> tuple[list[Order], list[Doubt]]:
    """Hold back each order that another part of the message contradicts."""
    kept, contradicted = list[Order](), list[Doubt]()
    for at, order in enumerate(orders):
        # Of two opposite orders, only a safe one that has the last word stands.
        rivals = orders[at + 1 :] if order.command.is_safe else orders
        if any(_opposes(rival, order) for rival in rivals) or any(
            _casts_doubt(doubt, order) for doubt in doubts
        ):
            targets = order.targets
            contradicted.append(
                Doubt(command=order.command, cause="contradiction", targets=targets)
            )
        elif order not in kept:
            kept.append(order)
    open_doubts = [doubt for doubt in doubts if not any(_settles(each, doubt) for each in kept)]
    return kept, [*contradicted, *open_doubts]


def _opposes(rival: Order, order: Order) -> bool:
    is_opposite = order.command.name in rival.command.undoes
    return is_opposite and _overlap(rival.targets, order.targets)


def _casts_doubt(doubt: Doubt, order: Order) -> bool:
    if doubt.command.topic != order.command.topic or not _overlap(doubt.targets, order.targets):
        return False
    if doubt.cause == "negation":
        return doubt.command is order.command
    return not order.command.is_safe


def _settles(order: Order, doubt: Doubt) -> bool:
    """As `reject` does in "I cannot approve this, reject it"."""
    if doubt.command.topic != order.command.topic:
        return False
    # Another safe command that may have been meant is always answered.
    is_covered = doubt.command is order.command or not doubt.command.is_safe
    return doubt.cause == "negation" or (is_covered and set(doubt.targets) <= set(order.targets))


def _overlap(one: Words, other: Words) -> bool:
    """A clause that names nothing may be about anything."""
    return not one or not other or not set(one).isdisjoint(other)
