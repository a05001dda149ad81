"""What a comment says to the bot or about it: a summons, a verdict, or mere talk."""

import re
from dataclasses import replace

from tldrbot.bot.commands.clauses import Clause, Writing
from tldrbot.bot.commands.orders import command_at
from tldrbot.bot.commands.words import BOT, COURTESIES, NEGATIONS, Words, listed, word_class
from tldrbot.store.inbox import Verdict

_SUMMARY = re.compile(rf"\b(?:{'|'.join(listed('summary_stems'))})")
_BEFORE_ADDRESS = word_class("courtesies", "before_address")
_BARE_REQUESTS = word_class("courtesies", "bare_requests", "polite_conditions")
_THIRD_PERSON = word_class("third_person")
_PRONOUNS = word_class("pronouns")
_THANKS = word_class("thanks")
_OPINIONS = word_class("opinions")
_QUESTION_WORDS = word_class("question_words")
_ABOUT_THE_BOT = word_class("about_the_bot")
_VERDICTS: dict[str, Verdict] = {"good": "good", "bad": "bad"}
_VERDICT = re.compile(r"\b(good|bad) ?bot\b")


def addressed_part(writing: Writing) -> Writing:
    """Of a comment that mentions the bot, all from the first sentence that speaks to it."""
    spoken_to = [each.sentence for each in writing.clauses if _addresses_the_bot(each.words)]
    if not spoken_to:
        return replace(writing, clauses=[])
    first = spoken_to[0]
    is_name_alone = all(COURTESIES.fill(each.words) for each in _sentence(writing, first))
    start = 0 if is_name_alone else first
    return replace(writing, clauses=[each for each in writing.clauses if each.sentence >= start])


def is_summons(writing: Writing) -> bool:
    """Whether a comment speaks to the bot, and asks for a summary or says nothing else."""
    spoken_to = {each.sentence for each in writing.clauses if _addresses_the_bot(each.words)}
    if not spoken_to:
        return False
    if any(_asks_for_a_summary(each.words) for each in writing.clauses):
        return True
    call = _words([each for each in writing.clauses if each.sentence in spoken_to])
    rest = _words([each for each in writing.clauses if each.sentence not in spoken_to])
    is_thanking = _THANKS.at(call) or ("for" in call and _THANKS.within(call))
    is_talk = _ABOUT_THE_BOT.within(rest) or _SUMMARY.search(" ".join(rest))
    return _BARE_REQUESTS.fill(call) and not is_thanking and not is_talk


def verdict_of(writing: Writing) -> Verdict:
    """The "good bot" or "bad bot" of a reply, unless it is denied, asked, or says both."""
    said = set()
    for clause in writing.clauses:
        text = " ".join(clause.words)
        for found in _VERDICT.finditer(text):
            just_before = tuple(text[: found.start()].split()[-3:])
            if not clause.is_question and not NEGATIONS.within(just_before):
                said.add(_VERDICTS[found[1]])
    return said.pop() if len(said) == 1 else ""


def is_only_a_reaction(writing: Writing) -> bool:
    """Whether a reply holds nothing but a verdict or thanks, so that nobody need read it."""
    words = _words(writing.clauses)
    rest = tuple(_VERDICT.sub("", " ".join(words)).replace("very ", "").split())
    return COURTESIES.fill(rest) and bool(verdict_of(writing) or _THANKS.within(words))


def _addresses_the_bot(words: Words) -> bool:
    """The name stands at an edge of the clause, and is not the object of its verb."""
    if BOT not in words:
        return False
    at = words.index(BOT)
    before, after = words[:at], words[at + 1 :]
    if _BARE_REQUESTS.fill(before):
        return not _is_predicate(after)
    follows_request = _SUMMARY.match(before[-1]) or command_at(before[-1:])
    is_set_apart = _BEFORE_ADDRESS.ends(before) or follows_request
    return bool(is_set_apart) and COURTESIES.fill(after)


def _is_predicate(words: Words) -> bool:
    """Whether the words after the bot's name say what it does, as "posted one above" does."""
    if _THIRD_PERSON.at(words):
        return not _PRONOUNS.at(words, 1)
    return bool(words) and words[0].endswith("ed") and words[0] != "need"


def _asks_for_a_summary(words: Words) -> bool:
    text = " ".join(words)
    found = _SUMMARY.search(text)
    if found is None:
        return False
    before, opening = tuple(text[: found.start()].split()), COURTESIES.skip(words)
    if NEGATIONS.within(before) or _THANKS.within(before):
        return False
    if _QUESTION_WORDS.at(opening):
        # "What is this about?" asks for a summary, and "how do you summarize?" does not.
        return opening[0] in ("what", "whats") or opening[:2] == ("how", "about")
    onwards = tuple(text[found.start() :].split())
    is_subject = COURTESIES.skip(before) == ("the",) and not _BARE_REQUESTS.fill(onwards[1:])
    # A clause that states something has its verb or its verdict beside the word for a summary.
    near = (*before[-3:], *onwards[:3])
    return found[0] == "too long" or not (is_subject or _OPINIONS.within(near))


def _sentence(writing: Writing, number: int) -> list[Clause]:
    return [each for each in writing.clauses if each.sentence == number]


def _words(clauses: list[Clause]) -> Words:
    return tuple(word for clause in clauses for word in clause.words)
