"""What a message orders the bot to do, and what it may have meant but does not plainly say.

An order is a clause of the writer's own that starts with a command. A question, a negation,
a condition, reported speech or a second thought turns it into a doubt, and a doubt never acts.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from tldrbot.bot.commands import table
from tldrbot.bot.commands.clauses import Clause, Writing
from tldrbot.bot.commands.orders import (
    EXCEPTIONS,
    PLEASANTRIES,
    WITHOUT,
    IsCommunity,
    Order,
    command_at,
    misspelt_order,
    read_order,
    sentence_numbers,
)
from tldrbot.bot.commands.table import Command
from tldrbot.bot.commands.words import (
    AUXILIARIES,
    COURTESIES,
    DRAFT_ID,
    NEGATIONS,
    SOMEONE,
    Phrases,
    Words,
    word_class,
)

Cause = Literal["question", "negation", "condition", "contradiction", "spelling", "unclear"]

# A longer message is a letter for a person. This also bounds the work of comparing its clauses.
_MOST_CLAUSES = 200
_LONGEST_TAG = 3  # The words of a tag question, such as "or not?".
_LONGEST_FRAGMENT = 6  # A longer sentence has a main clause of its own.
_CONDITIONS = word_class("conditions")
_POLITE = word_class("courtesies", "polite_conditions")
_TIMES = word_class("times")
_PREPOSITIONS = word_class("prepositions")
_RESERVATIONS = word_class("reservations")
_RETRACTIONS = word_class("retractions")
_PROHIBITIONS = word_class("prohibitions")
_REPORTING = word_class("reporting")
_DETERMINERS = word_class("determiners")
_HEDGING_OPENERS = _PREPOSITIONS | _PROHIBITIONS
_DATE_WORDS = _TIMES | _PREPOSITIONS | _DETERMINERS
_QUESTION_WORDS = word_class("question_words")
_QUESTION_OPENERS = _QUESTION_WORDS | AUXILIARIES
_INTRODUCTIONS = word_class("courtesies", "praise", "lead_ins")
_BARE_DENIAL = word_class("negations", "auxiliaries") | Phrases(
    ["actually", "please", "wait", "really", "yet", "it", "that", "oh", "sorry"]
)
_DRAFT_WORDS = word_class("courtesies", "draft_words")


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
    clauses = _regrouped(writing.clauses, is_community)
    is_short = len(clauses) <= _MOST_CLAUSES
    read = [read_order(each.words, is_community) if is_short else None for each in clauses]
    orders, doubts = list[Order](), list[Doubt]()
    for at, (clause, order) in enumerate(zip(clauses, read, strict=True)):
        if order is None:
            doubts += _mentioned(clause, is_community)
        elif cause := _objection(order, clauses, read, at):
            doubts.append(Doubt(command=order.command, cause=cause, targets=_targets(order)))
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


def _regrouped(clauses: list[Clause], is_community: IsCommunity) -> list[Clause]:
    """Give each command one clause, however the commas and lines divide its arguments."""
    clauses = [part for clause in clauses for part in _one_command_each(clause)]
    grouped: list[Clause] = []
    carried: Words = ()
    for clause, following in zip(clauses, [*clauses[1:], None], strict=False):
        words, last = (*carried, *clause.words), grouped[-1] if grouped else None
        carried = ()
        if _is_only_ids(words) and following and _wants_ids(following, clause.sentence):
            carried = words
        elif last and _continues(last, clause, is_community):
            but = ("but",) if clause.opener == "but" else ()
            is_question = last.is_question or clause.is_question
            grouped[-1] = replace(last, words=(*last.words, *but, *words), is_question=is_question)
        else:
            grouped.append(replace(clause, words=words))
    return grouped


def _one_command_each(clause: Clause) -> Iterator[Clause]:
    """Divide "approve ab1234 reject cd5678", and "this is wrong please delete it"."""
    words, start = clause.words, 0
    opening = COURTESIES.skip(words)
    is_statement = not (_QUESTION_OPENERS.at(opening) or NEGATIONS.within(words))
    for at in range(len(words) - len(opening) + 1, len(words)):
        is_next = command_at(opening) and DRAFT_ID.fullmatch(words[at - 1])
        is_plea = is_statement and words[at] == "please" and words[at - 1] not in ("to", "you")
        if (is_next and command_at(words, at)) or (is_plea and command_at(words, at + 1)):
            yield replace(clause, words=words[start:at])
            start = at
    yield replace(clause, words=words[start:])


def _is_only_ids(words: Words) -> bool:
    others = tuple(word for word in words if not DRAFT_ID.fullmatch(word))
    return len(others) < len(words) and _DRAFT_WORDS.fill(others)


def _wants_ids(clause: Clause, sentence: int) -> bool:
    """Whether it is the second half of "ab1234: approve"."""
    order = read_order(clause.words, lambda _: False) if clause.sentence == sentence else None
    return order is not None and order.command.topic == "summary" and not _targets(order)


def _continues(last: Clause, clause: Clause, is_community: IsCommunity) -> bool:
    order = read_order(last.words, is_community) if len(last.words) < _MOST_CLAUSES else None
    if order is None:
        return False
    words, is_same_sentence = clause.words, clause.sentence == last.sentence
    if order.command.topic != "summary":
        is_expected = is_same_sentence or not order.communities
        return is_expected and is_community(words[0]) and COURTESIES.fill(words[1:])
    if order.without:
        numbers, rest = sentence_numbers(words)
        return is_same_sentence and bool(numbers) and COURTESIES.fill(rest)
    is_exception = order.is_for_all and EXCEPTIONS.at(words) > 0
    return _is_only_ids(words) or is_exception or WITHOUT.at(words) > 0


def _mentioned(clause: Clause, is_community: IsCommunity) -> Iterator[Doubt]:
    """The commands in a clause that is no order. After "the" or "my", such a word is a noun."""
    words = clause.words
    is_question = clause.is_question or _QUESTION_OPENERS.at(COURTESIES.skip(words))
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


def _objection(
    order: Order, clauses: list[Clause], read: list[Order | None], at: int
) -> Cause | None:
    """Why the rest of the message keeps the order in clause `at` from being a plain one."""
    if not order.command.acts:
        return None
    clause, is_safe = clauses[at], order.command.is_safe
    prose = [(index, each) for index, each in enumerate(clauses) if read[index] is None]
    before = [each for index, each in prose if index < at and each.sentence == clause.sentence]
    later = [each for index, each in prose if index > at]
    after = [each for each in later if each.sentence == clause.sentence]
    asks_something_else = sum(len(each.words) for each in after) > _LONGEST_TAG
    if clause.is_question and not (is_safe and asks_something_else):
        return "question"
    # A line break may fall between "don't" and its verb.
    line_above = [each for index, each in prose if index == at - 1 and not each.is_closed]
    if any(NEGATIONS.ends(each.words) and each.words != ("no",) for each in before + line_above):
        return "negation"
    if any(_takes_back(each, is_safe=is_safe) for each in later):
        return "contradiction"
    # A condition can also be a sentence of its own: "Only if Ann agrees."
    sizes = Counter(each.sentence for each in clauses)
    fragments = [
        each
        for each in later
        if sizes[each.sentence] == 1 and not (is_safe and len(each.words) > _LONGEST_FRAGMENT)
    ]
    if any(map(_is_condition, before + after + fragments)):
        return "condition"
    if at and read[at - 1] is None and _governs(clauses[at - 1], clause):
        return "unclear"
    if not is_safe and _has_reservation(order, before=before + line_above, later=later):
        return "unclear"
    return None


def _takes_back(clause: Clause, *, is_safe: bool) -> bool:
    words = clause.words
    if _RETRACTIONS.within(words):
        return True
    if _BARE_DENIAL.fill(words) and ("wait" in words or NEGATIONS.within(words)):
        return not (is_safe and words == ("no",))
    opening = COURTESIES.skip(words)
    is_forbidding = _PROHIBITIONS.at(opening) > 0 or opening[:1] == ("wait",)
    return not is_safe and is_forbidding and not _names_another(words)


def _names_another(words: Words) -> bool:
    """Whether a clause has a draft or a command of its own to be about."""
    return any(DRAFT_ID.fullmatch(word) or command_at((word,)) for word in words)


def _is_condition(clause: Clause) -> bool:
    words = _POLITE.skip(clause.words)
    others = tuple(word for word in words if not word[0].isdigit())
    is_time = _TIMES.within(words) or (len(others) < len(words) and _PREPOSITIONS.at(words))
    is_only_a_time = is_time and _DATE_WORDS.fill(others)
    # "Only the first is true" and "I think it is wrong" are reasons.
    is_statement = words[:1] in (("only",), ("i",)) and AUXILIARIES.within(words[2:])
    is_conditional = _CONDITIONS.at(words) and not (is_statement and "if" not in words)
    return bool(is_conditional or is_only_a_time)


def _governs(previous: Clause, clause: Clause) -> bool:
    """Whether the command belongs to the clause before it, and so is not said to the bot."""
    words = previous.words
    # "Ann said: approve it" reports. "That is not what it says, delete it" does not.
    if _REPORTING.ends(words) and "what" not in words and not clause.opener.isalpha():
        return True
    if not previous.is_closed and words[-1] in ("is", "be", "to") and not clause.opener:
        return True  # The line above runs on into it, as "the syntax is" does.
    if previous.sentence != clause.sentence:
        return False
    if COURTESIES.skip(words) == (SOMEONE,):
        return True
    is_listed = command_at(words[-1:]) and not NEGATIONS.within(words)
    # In "Ann will read it and approve it", both verbs are Ann's.
    shares_subject = clause.opener in ("and", "then") and not _INTRODUCTIONS.fill(words)
    return bool(is_listed) or (shares_subject and "please" not in clause.words)


def _has_reservation(order: Order, *, before: list[Clause], later: list[Clause]) -> bool:
    """For a command that makes the bot say more, which must be wanted just as it stands."""
    for each in before:
        if _HEDGING_OPENERS.at(each.words) and not _names_another(each.words):
            return True
    for each in later:
        is_but = _RESERVATIONS.at((each.opener,)) or _RESERVATIONS.at(each.words)
        if (is_but and not any(map(DRAFT_ID.fullmatch, each.words))) or _REPORTING.at(each.words):
            return True
    if later and _is_second_guess(later[0]):
        return True
    words = [word for each in before + later for word in each.words]
    if order.is_for_all and any(map(DRAFT_ID.fullmatch, words)):
        return True
    wants_a_change = order.command is table.APPROVE and not order.without
    return wants_a_change and not {"sentence", "line", "without"}.isdisjoint(words)


def _is_second_guess(clause: Clause) -> bool:
    """Such as "Right?", or "what could go wrong" straight after the order."""
    is_tag = clause.is_question and len(clause.words) <= _LONGEST_TAG
    return is_tag or bool(clause.opener and _QUESTION_WORDS.at(clause.words))


def _reconciled(orders: list[Order], doubts: list[Doubt]) -> tuple[list[Order], list[Doubt]]:
    """Hold back each order that another part of the message contradicts."""
    kept, contradicted = list[Order](), list[Doubt]()
    for at, order in enumerate(orders):
        # Of two opposite orders, only a safe one that has the last word stands.
        rivals = orders[at + 1 :] if order.command.is_safe else orders
        if any(_opposes(rival, order) for rival in rivals) or any(
            _casts_doubt(doubt, order) for doubt in doubts
        ):
            targets = _targets(order)
            contradicted.append(
                Doubt(command=order.command, cause="contradiction", targets=targets)
            )
        elif order not in kept:
            kept.append(order)
    open_doubts = [doubt for doubt in doubts if not any(_settles(each, doubt) for each in kept)]
    return kept, [*contradicted, *open_doubts]


def _opposes(rival: Order, order: Order) -> bool:
    is_opposite = order.command.name in rival.command.undoes
    return is_opposite and _overlap(_targets(rival), _targets(order))


def _casts_doubt(doubt: Doubt, order: Order) -> bool:
    if doubt.command.topic != order.command.topic or not _overlap(doubt.targets, _targets(order)):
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
    return doubt.cause == "negation" or (is_covered and set(doubt.targets) <= set(_targets(order)))


def _targets(order: Order) -> Words:
    return ("all",) if order.is_for_all else (*order.drafts, *order.communities)


def _overlap(one: Words, other: Words) -> bool:
    """A clause that names nothing may be about anything."""
    return not one or not other or not set(one).isdisjoint(other)
