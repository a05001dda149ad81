"""Giving each command one clause, however the writer's commas and lines divide it."""

from collections.abc import Iterator
from dataclasses import replace

from tldrbot.bot.commands.clauses import Clause
from tldrbot.bot.commands.orders import (
    EXCEPTIONS,
    WITHOUT,
    IsCommunity,
    command_at,
    read_order,
    sentence_numbers,
)
from tldrbot.bot.commands.words import (
    COURTESIES,
    DRAFT_ID,
    NEGATIONS,
    QUESTION_OPENERS,
    Words,
    word_class,
)

_LONGEST_ORDER = 400  # In words. It bounds the work on a long list of ids.
_DRAFT_WORDS = word_class("courtesies", "draft_words")


def regrouped(clauses: list[Clause], is_community: IsCommunity) -> list[Clause]:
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
    is_statement = not (QUESTION_OPENERS.at(opening) or NEGATIONS.within(words))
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
    return order is not None and order.command.topic == "summary" and not order.targets


def _continues(last: Clause, clause: Clause, is_community: IsCommunity) -> bool:
    order = read_order(last.words, is_community) if len(last.words) < _LONGEST_ORDER else None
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
