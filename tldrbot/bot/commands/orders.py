"""One clause as an order: a command at its start, then what the command takes, and no more."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from difflib import get_close_matches

from tldrbot.bot.commands import table
from tldrbot.bot.commands.table import Command
from tldrbot.bot.commands.words import (
    AUXILIARIES,
    BOT,
    COURTESIES,
    DRAFT_ID,
    SOMEONE,
    Phrases,
    Words,
    listed,
    word_class,
)

IsCommunity = Callable[[str], bool]

LAST_SENTENCE = -1
WITHOUT = Phrases(f"{but} {words}" for words in listed("without") for but in ("", "but"))
EXCEPTIONS = word_class("exceptions")
EVERY = word_class("every")
PLEASANTRIES = word_class("courtesies", "praise", "polite_conditions")

_VERBS = {command: Phrases(command.words) for command in table.COMMANDS}
_NAMES = [command.name for command in table.COMMANDS if command.acts]
_LIKENESS = 0.8  # One letter in five may be wrong.
_LONGEST_WORD = 20
_LEAD_INS = word_class("courtesies", "lead_ins") | Phrases(["looks good", "lgtm"])
_ENQUIRIES = _LEAD_INS | word_class("enquiries")
_DRAFT_WORDS = word_class("courtesies", "draft_words")
_COMMUNITY_WORDS = word_class("courtesies", "community_words", "listing_words")
_ALL_WORDS = _DRAFT_WORDS | _COMMUNITY_WORDS
_FILLERS = {
    table.APPROVE: _DRAFT_WORDS,
    table.REJECT: _DRAFT_WORDS,
    table.DELETE: word_class("courtesies", "comment_words"),
    table.REDO: word_class("courtesies", "comment_words"),
    table.OPT_OUT: word_class("courtesies", "sender_words"),
    table.OPT_IN: word_class("courtesies", "sender_words"),
    table.HELP: word_class("courtesies", "listing_words"),
}
_SENTENCE_WORDS = word_class("sentence_words")
_REASONS = word_class("reasons")
_DURATIONS = word_class("durations")
_QUALIFIERS = word_class("conditions", "times", "prepositions") | Phrases(["or", "without"])
_NOT_NAMES = _DURATIONS | _QUALIFIERS | AUXILIARIES
_CONDITIONS = Phrases(["if", "unless"])
_NUMBERS = {"last": LAST_SENTENCE} | {
    word: number
    for name in ("ordinals", "cardinals")
    for number, word in enumerate(listed(name)[0].split(), 1)
}
_LONGEST_NOUN_PHRASE = 3  # In words, as in "totally misleading summary".
_NUMERAL = re.compile(r"([0-9]{1,2})(?:st|nd|rd|th|[-–]([0-9]{1,2}))?")


@dataclass(frozen=True, kw_only=True)
class Order:
    """With `is_for_all`, `drafts` are the exceptions. `communities` are as they were typed."""

    command: Command
    drafts: Words = ()
    communities: Words = ()
    is_for_all: bool = False
    without: tuple[int, ...] = ()  # The numbers of the sentences to strike out.

    @property
    def targets(self) -> Words:
        return ("all",) if self.is_for_all else (*self.drafts, *self.communities)


def command_at(words: Words, start: int = 0) -> tuple[Command, int] | None:
    """The command whose words start there, and how many words they are."""
    found = ((command, verbs.at(words, start)) for command, verbs in _VERBS.items())
    return next(((command, length) for command, length in found if length), None)


def read_order(words: Words, is_community: IsCommunity) -> Order | None:
    """None unless the clause is plainly an order."""
    words = _verb_first(words)
    rest = _LEAD_INS.skip(words)
    if (found := command_at(rest)) is None:
        found = command_at(rest := _ENQUIRIES.skip(words))
        if found is None or found[0].acts:
            return None
    command, length = found
    lead = words[: len(words) - len(rest)]
    if {"i", "we"} & set(lead) and (rest[0].endswith("ed") or "do" in lead):
        return None  # "I approved it" reports, and "do I approve it" asks.
    if command is table.DELETE and _is_about_the_bot(rest):
        return None
    order, tail = _with_arguments(Order(command=command), rest[length:], is_community)
    if order.without and (order.is_for_all or len(order.drafts) > 1):
        return None
    return order if _is_harmless(tail, order, is_community) else None


def misspelt_order(words: Words, is_community: IsCommunity) -> Order | None:
    """The order that the clause would be, if its first word were the command that it resembles."""
    first, *rest = _LEAD_INS.skip(words) or ("",)
    for guess in get_close_matches(first[:_LONGEST_WORD], _NAMES, n=1, cutoff=_LIKENESS):
        # "Deleted" and "rejects" are words of their own.
        if not first.startswith(guess):
            return read_order((guess, *rest), is_community)
    return None


def sentence_numbers(words: Words) -> tuple[tuple[int, ...], Words]:
    """The numbers at the start, as in "sentences 1-3" or "the last", and the words after them."""
    numbers: list[int] = []
    while words := _SENTENCE_WORDS.skip(words):
        word, words = words[0], words[1:]
        if word in ("to", "through") and numbers and words and _NUMERAL.fullmatch(words[0]):
            word, words = f"{numbers.pop()}-{words[0]}", words[1:]
        numeral = _NUMERAL.fullmatch(word)
        if numeral and (span := range(int(numeral[1]), int(numeral[2] or numeral[1]) + 1)):
            numbers += span
        elif word in _NUMBERS and not (numbers and word in ("one", "two", "three")):
            numbers.append(_NUMBERS[word])
        elif word != "one":
            return tuple(numbers), (word, *words)
    return tuple(numbers), ()


def _verb_first(words: Words) -> Words:
    """Turn "draft ab1234 is approved" into "approved ab1234"."""
    ids, rest = list[str](), _DRAFT_WORDS.skip(words)
    while rest and DRAFT_ID.fullmatch(rest[0]):
        ids.append(rest[0])
        rest = rest[1:]
    rest = COURTESIES.skip(rest[1:] if rest[:1] in (("is",), ("are",)) else rest)
    found = command_at(rest) if ids else None
    return (*rest[: found[1]], *ids, *rest[found[1] :]) if found else words


def _is_about_the_bot(words: Words) -> bool:
    """Whoever writes "remove this bot" wants more than one comment gone."""
    if words[:2] == ("remove", BOT):
        return True
    return "bot" in words[1:3] and not {"comment", "summary"} & set(words)


def _with_arguments(order: Order, words: Words, is_community: IsCommunity) -> tuple[Order, Words]:
    """The order with all that its command takes, and the words that are left."""
    command = order.command
    fillers = _FILLERS.get(command, _COMMUNITY_WORDS)
    is_decision = command in (table.APPROVE, table.REJECT)
    takes_communities = command not in _FILLERS
    while words and _REASONS.at(words) <= fillers.at(words):
        length = 1
        if command.topic == "summary" and DRAFT_ID.fullmatch(words[0]):
            if order.is_for_all:
                break
            order = replace(order, drafts=(*order.drafts, words[0]))
        elif (takes_communities or order.is_for_all) and is_community(words[0]):
            order = replace(order, communities=(*order.communities, words[0]))
        elif (is_decision or takes_communities) and not order.drafts and EVERY.at(words):
            order, length = replace(order, is_for_all=True), EVERY.at(words)
        elif is_decision and order.is_for_all and EXCEPTIONS.at(words):
            return _with_exceptions(order, words)
        elif command in (table.APPROVE, table.REDO) and (length := WITHOUT.at(words)):
            numbers, rest = sentence_numbers(words[length:])
            return (replace(order, without=numbers), rest) if numbers else (order, words)
        elif not (length := (_ALL_WORDS if order.is_for_all else fillers).at(words)):
            break
        words = words[length:]
    lacks_name = takes_communities and not order.communities
    if lacks_name and words and COURTESIES.fill(words[1:]) and not _NOT_NAMES.at(words):
        # It is taken for a name, so that the answer can say that no such community is served.
        return replace(order, communities=(*order.communities, words[0])), ()
    return order, words


def _with_exceptions(order: Order, words: Words) -> tuple[Order, Words]:
    excepted = _DRAFT_WORDS.skip(words[EXCEPTIONS.at(words) :])
    ids = tuple(filter(DRAFT_ID.fullmatch, excepted))
    rest = tuple(word for word in excepted if word not in ids)
    return (replace(order, drafts=ids), rest) if ids else (order, words)


def _is_harmless(tail: Words, order: Order, is_community: IsCommunity) -> bool:
    """Whether the words after the arguments leave the order as it is."""
    command = order.command
    if PLEASANTRIES.fill(tail):
        return True
    if not command.acts or order.is_for_all or _CONDITIONS.within(tail) or tail[-1] == "not":
        return False
    if any(map(DRAFT_ID.fullmatch, tail)) or AUXILIARIES.at(tail):
        return False
    if not command.is_safe:
        return command is table.REDO and _REASONS.at(tail) > 0
    if command is table.OPT_OUT:
        others = {SOMEONE, "community", "subreddit", "sub"}
        is_for_others = any(word in others or is_community(word) for word in tail)
        return not is_for_others and (tail[0] in ("of", "from") or _REASONS.at(tail) > 0)
    if command is table.PAUSE:
        is_duration = _DURATIONS.at(tail) or (tail[0].isdigit() and _DURATIONS.at(tail, 1))
        return bool(is_duration or _REASONS.at(tail))
    if command is table.DELETE and tail[-1] == "summary" and len(tail) <= _LONGEST_NOUN_PHRASE:
        return not _QUALIFIERS.within(tail) and not {"of", "sentence", "line"} & set(tail)
    # After a draft's id nothing else can be meant, so any reason may follow.
    is_named = command is table.REJECT and bool(order.drafts)
    return not _QUALIFIERS.at(tail) and (is_named or _REASONS.at(tail) > 0)
