"""What in the rest of a message keeps a clause that reads as an order from being one."""

from collections import Counter
from typing import Literal

from tldrbot.bot.commands import table
from tldrbot.bot.commands.clauses import Clause
from tldrbot.bot.commands.orders import (
    Order,
    command_at,
)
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
_INTRODUCTIONS = word_class("courtesies", "praise", "lead_ins")
_BARE_DENIAL = word_class("negations", "auxiliaries") | Phrases(
    ["actually", "please", "wait", "really", "yet", "it", "that", "oh", "sorry"]
)


def objection(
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
