"""Words that point outside their sentence, found by word lists rather than by parsing.

The rules lean towards seeing a reference: a false alarm only asks for one more sentence.
"""

import re
from collections.abc import Iterator
from enum import StrEnum

from tldrbot.summarizer.standalone.wording import Wording
from tldrbot.summarizer.text.lexicon import Phrases

_CLAUSE_MARKS = frozenset(",;:–—")
_LONGEST_EMPTY_SUBJECT = 7
# Tokens. After this many, "this" more often means something in its own sentence.
_POINTER_REACH = 14
_EARLY = 4


class Lack(StrEnum):
    """What a reader would miss. `{}` stands for the words that show it."""

    WHO = "says “{}” without saying who"
    WHAT = "says “{}” without saying what"
    WHICH = "says “{}” without saying which"
    SPEAKER = "reports speech (“{}”) without saying whose"
    CONTEXT = "says “{}” without what it follows from"
    NAME = "says “{}” without the full name"
    SCOPE = "would lose the “{}” that limits it"
    SUBJECT = "may be about someone or something that the sentences just before it bring in"
    DENIAL = "makes a claim without the denial (“{}”) that follows it"


def backward_references(wording: Wording, *, lenient: bool = False) -> dict[Lack, str]:
    """The words that make the sentence depend on the one before it: the first of each kind.

    `lenient` passes over those in mid-sentence that often refer to nothing outside it.
    """
    rules = [
        (Lack.SPEAKER, _reported_speech),
        (Lack.WHO, _personal_pronoun),
        (Lack.CONTEXT, _connective),
        (Lack.WHAT, _opening_pronoun),
        (Lack.WHICH, _missing_noun),
        (Lack.WHICH, _early_pointer),
        (Lack.SPEAKER, _missing_speaker),
    ]
    if not lenient:
        rules += [
            (Lack.CONTEXT, _listed_reference),
            (Lack.WHAT, _loose_pronoun),
            (Lack.WHICH, _pointer),
        ]
    found: dict[Lack, str] = {}
    for lack, rule in rules:
        if span := next(rule(wording), None):
            found.setdefault(lack, " ".join(wording.tokens[span]).strip(" ,.-"))
    return found


def opens_leaning(wording: Wording) -> bool:
    return any(_connective(wording)) or any(_opening_pronoun(wording))


def opens_with_reference(wording: Wording) -> bool:
    """As "He" and "This comes after" do, and "It was a cold day" and "This year" do not."""
    return wording.folded[wording.first_word] in wording.lexicon.lists.pronouns.words or any(
        span.start == wording.first_word for span in _pointer(wording)
    )


def definite_nouns(wording: Wording) -> Iterator[int]:
    """Where each noun stands that "the" takes as known, with nothing after it to define it."""
    lists, folded = wording.lexicon.lists, wording.folded
    for article in wording.find(lists.definite_articles):
        at = article.stop
        if wording.lexicon.capitalises_nouns and at < len(folded):
            at += wording.tokens[at].islower()
        if (
            at + 1 < len(folded)
            and wording.is_content(at)
            and wording.tokens[at].islower() != wording.lexicon.capitalises_nouns
            and lists.definers.words.isdisjoint(folded[at + 1 : at + 3])
            and not _is_part_of_name(wording, at)
        ):
            yield at


def has_speaker(wording: Wording) -> bool:
    return bool(wording.find(wording.lexicon.lists.speech_verbs))


def names_person(wording: Wording) -> bool:
    """Whether the sentence has a name or a word such as "driver" that a "he" could mean."""
    return _has_person(wording, len(wording.tokens) - 1, quoted=False)


def mentions_person(wording: Wording) -> bool:
    """Whether a "he" or "she" in a later sentence could mean someone in this one."""
    return bool(wording.find(wording.lexicon.lists.pronouns)) or names_person(wording)


def vague_nouns(wording: Wording) -> Iterator[int]:
    """Where the noun stands in each phrase like "the deal" that the sentence does not explain."""
    lists, folded = wording.lexicon.lists, wording.folded
    for article in wording.find(lists.definite_articles):
        at = article.stop
        if at + 1 < len(folded) and (_is_vague_noun(wording, at) or _is_age(wording, at)):
            yield at


def is_person(wording: Wording, noun: int) -> bool:
    return wording.folded[noun] in wording.lexicon.lists.people.words or _is_age(wording, noun)


def _is_vague_noun(wording: Wording, at: int) -> bool:
    lists, folded = wording.lexicon.lists, wording.folded
    if folded[at] in lists.named_things.words:
        # As in "Harwick Water said that the company ...", or "the film “Rust”".
        is_named = wording.quoted[at + 1] > wording.quoted[at] or (
            not wording.lexicon.capitalises_nouns
            and any(map(wording.is_name, _candidates(wording, at, quoted=True)))
        )
        if is_named:
            return False
    elif folded[at] not in lists.vague_nouns.words and not _is_role(wording, at):
        return False
    return (
        folded[at + 1] not in lists.definers.words
        and folded[at] not in folded[:at]
        and not _is_part_of_name(wording, at)
    )


def _is_role(wording: Wording, at: int) -> bool:
    """As in "the patient was", and not "the patient records" or "the old bridge"."""
    lists = wording.lexicon.lists
    is_verb = wording.folded[at + 1].endswith(tuple(lists.not_noun_endings.words))
    return wording.folded[at] in lists.people.words and (is_verb or not wording.is_content(at + 1))


def _is_age(wording: Wording, at: int) -> bool:
    """As in "the 23-year-old", for a person."""
    folded, people = wording.folded, wording.lexicon.lists.people.words
    return (
        folded[at].isdigit()
        and folded[at + 1] == "-"
        and not people.isdisjoint(folded[at : at + 5])
    )


def _is_part_of_name(wording: Wording, at: int) -> bool:
    """As in "the Deal Inn", "the singer Ida Renn" or "the fire-proof door"."""
    capital = wording.tokens[at][0].isupper() and not wording.lexicon.capitalises_nouns
    return capital or wording.tokens[at + 1][0].isupper() or wording.folded[at + 1] == "-"


def _matches(wording: Wording, phrases: Phrases) -> Iterator[slice]:
    for span in wording.find(phrases):
        at = span.start
        is_acronym = len(wording.tokens[at]) > 1 and wording.tokens[at].isupper()
        if not is_acronym and not _is_harmless(wording, at):
            yield span


def _is_harmless(wording: Wording, at: int) -> bool:
    """Whether the token is part of a phrase that refers to nothing, as in "it is hard to"."""
    lexicon, folded = wording.lexicon, wording.folded
    if any(
        start + lexicon.lists.harmless.length_at(folded, start) > at
        for start in range(max(at - 1, 0), at + 1)
    ):
        return True
    phrase = " ".join(folded[at : at + _LONGEST_EMPTY_SUBJECT])
    return bool(lexicon.empty_subject and re.match(lexicon.empty_subject, phrase))


def _connective(wording: Wording) -> Iterator[slice]:
    lists, folded, at = wording.lexicon.lists, wording.folded, wording.first_word
    length = lists.connectives.length_at(folded, at)
    if not length and "," not in wording.distinct:
        length = lists.subordinators.length_at(folded, at)
    if length and not _is_harmless(wording, at):
        yield slice(at, at + length)


def _opening_pronoun(wording: Wording) -> Iterator[slice]:
    lists, folded, at = wording.lexicon.lists, wording.folded, wording.first_word
    kinds = [lists.opening_pronouns, lists.subjectless_openers]
    length = max(kind.length_at(folded, at) for kind in kinds)
    if wording.lexicon.drops_subjects and folded[at] in lists.speech_verbs.words:
        length = length or folded[at] not in lists.prepositions.words
    pattern = wording.lexicon.pointing_opener
    if not length and pattern and re.match(pattern, wording.text):
        length = 2
    is_now = folded[at] in lists.pointers.words and _is_time(wording, at + 1)
    if length and not is_now and not _is_harmless(wording, at):
        yield slice(at, at + length)


def _is_time(wording: Wording, at: int) -> bool:
    """As the noun of "this week" is."""
    lists, noun = wording.lexicon.lists, "".join(wording.folded[at : at + 1])
    return noun in lists.periods.words or noun in lists.calendar.words


def _missing_noun(wording: Wording) -> Iterator[slice]:
    """As in "The second was ..." and "The largest, in Ostrand, ..."."""
    lists, folded = wording.lexicon.lists, wording.folded
    at = wording.first_word + lists.definite_articles.length_at(folded, wording.first_word)
    if at > wording.first_word and lists.ordinals.length_at(folded, at):
        following = "".join(folded[at + 1 : at + 2])
        if following in _CLAUSE_MARKS or following in lists.verb_signs.words:
            yield slice(wording.first_word, at + 1)


def _listed_reference(wording: Wording) -> Iterator[slice]:
    lists = wording.lexicon.lists
    yield from _matches(wording, lists.back_references)
    for span in _matches(wording, lists.linking_words):
        if _CLAUSE_MARKS.isdisjoint(wording.folded[: span.start]):
            yield span


def _reported_speech(wording: Wording) -> Iterator[slice]:
    """A German subjunctive, in a sentence that does not say who is speaking."""
    lexicon, folded = wording.lexicon, wording.folded
    if not lexicon.reported_ending or has_speaker(wording) or "ich" in wording.distinct:
        return
    for at, token in enumerate(wording.tokens[:-1]):
        # An adjective with the same ending would come before a noun or another adjective.
        following = folded[at + 1]
        is_verb = token in lexicon.lists.reported_speech.words or (
            token.islower()
            and wording.is_content(at)
            and re.search(f"{lexicon.reported_ending}$", token)
            and (following == "." or following in lexicon.function_words)
            and folded[at - 1] not in lexicon.lists.definite_articles.words
            and following not in lexicon.lists.connectives.words
        )
        if is_verb and not wording.quoted[at]:
            yield slice(at, at + 1)


def _personal_pronoun(wording: Wording) -> Iterator[slice]:
    for span in _matches(wording, wording.lexicon.lists.pronouns):
        at = span.start
        # German writes the polite "you" as "Sie".
        is_you = wording.lexicon.capitalises_nouns and wording.is_name(at)
        if not is_you and (_is_attribution(wording, at) or not _follows_person(wording, at)):
            yield span


def _loose_pronoun(wording: Wording) -> Iterator[slice]:
    for span in _matches(wording, wording.lexicon.lists.loose_pronouns):
        if not _follows_noun(wording, span.start):
            yield span


def _pointer(wording: Wording) -> Iterator[slice]:
    lists, folded = wording.lexicon.lists, wording.folded
    for span in _matches(wording, lists.pointers):
        noun = folded[span.stop] if span.stop < len(folded) else ""
        is_explained = (len(noun) > 3 and noun in folded[: span.start]) or (
            span.start > _POINTER_REACH and not _CLAUSE_MARKS.isdisjoint(folded[: span.start])
        )
        if not _is_time(wording, span.stop) and not is_explained:
            yield slice(span.start, span.stop + 1)


def _early_pointer(wording: Wording) -> Iterator[slice]:
    """As in "To answer this question", where nothing in the sentence could be meant."""
    folded, verbs = wording.folded, wording.lexicon.lists.verb_signs.words
    for span in _pointer(wording):
        # In "The cost of this will ...", no noun follows and no clause comes before.
        is_bare = "".join(folded[span.stop - 1 : span.stop]) in verbs
        is_in_subject = is_bare and verbs.union(_CLAUSE_MARKS).isdisjoint(folded[: span.start])
        if span.start <= _EARLY or is_in_subject:
            yield span


def _missing_speaker(wording: Wording) -> Iterator[slice]:
    """As in: "...", dijo. Or: "...", came the reply. Or: ..., they said."""
    for span in _matches(wording, wording.lexicon.lists.loose_pronouns):
        if _is_attribution(wording, span.start):
            yield span
    if wording.is_speech and wording.lexicon.complete:
        outside = [at for at, quoted in enumerate(wording.quoted) if not quoted]
        if outside and not any(
            wording.is_name(at) or wording.folded[at] in wording.lexicon.lists.people.words
            for at in outside
        ):
            yield slice(outside[0], outside[0] + 3)


def _is_attribution(wording: Wording, at: int) -> bool:
    """As in ", he said" or ", sagte er": the speaker is seldom someone whom the claim names."""
    verbs, folded = wording.lexicon.lists.speech_verbs.words, wording.folded
    if wording.quoted[at] or at < 2:
        return False
    if folded[at - 1] in verbs:
        ends_clause = not "".join(folded[at + 1 : at + 2]).isalnum()
        is_inverted = wording.lexicon.capitalises_nouns or ends_clause or wording.quoted[at - 2]
        return is_inverted and not folded[at - 2][0].isalnum()
    return not folded[at - 1][0].isalnum() and not verbs.isdisjoint(folded[at + 1 : at + 3])


def _candidates(wording: Wording, end: int, *, quoted: bool) -> Iterator[int]:
    """The tokens before `end` that a pronoun could mean.

    One outside quotation marks means nothing inside them, and none means the place in
    "In Paris, he ...".
    """
    lists = wording.lexicon.lists
    in_phrase = False
    for at, token in enumerate(wording.folded[:end]):
        if token in lists.prepositions.words:
            in_phrase = True
        elif token in _CLAUSE_MARKS or token in lists.speech_verbs.words:
            in_phrase = False
        elif not in_phrase and (quoted or not wording.quoted[at]):
            yield at


def _has_person(wording: Wording, end: int, *, quoted: bool) -> bool:
    return any(
        wording.folded[at] in wording.lexicon.lists.people.words or wording.is_name(at)
        for at in _candidates(wording, end, quoted=quoted)
    )


def _follows_person(wording: Wording, pronoun: int) -> bool:
    end = pronoun
    if wording.lexicon.capitalises_nouns:
        # Any noun looks like a name, but a pronoun's own clause does not hold its antecedent.
        end = max((at for at in range(pronoun) if wording.folded[at] in _CLAUSE_MARKS), default=0)
    return _has_person(wording, end, quoted=wording.quoted[pronoun])


def _follows_noun(wording: Wording, pronoun: int) -> bool:
    """The pronoun does in "Police said they", and does not in "Speaking later, they"."""
    before = wording.folded[:pronoun]
    opens_clause = wording.folded[wording.first_word] in wording.lexicon.lists.subordinators.words
    after_opening_phrase = before[-1:] == [","] and before.count(",") == 1 and not opens_clause
    will_do = wording.is_name if after_opening_phrase else wording.is_content
    return any(map(will_do, _candidates(wording, pronoun, quoted=wording.quoted[pronoun])))
