"""Sentences that talk about the text around them: they announce a view or a scene, or disown it.

They are found by their parts, and not as whole phrases: a word that points, a word for talk, a
word of doubt, and few words of their own. A sentence about the world has many of its own.
"""

import re
from collections.abc import Iterable

from tldrbot.summarizer.standalone.disputes import denies, verdicts
from tldrbot.summarizer.standalone.wording import Wording
from tldrbot.summarizer.text.lexicon import Phrases
from tldrbot.text import ends_sentence

# In tokens: how far into its sentence a pointing word may stand, and how far from its noun.
EARLY = 8
_NOUN_REACH = 9
SHORT = 14
_ADVERB_ENDINGS = ("ly", "ment", "mente")
_YEAR = re.compile(r"[12]\d{3}")


def is_own_statement(wording: Wording) -> bool:
    """A verdict in somebody's mouth is one side of a dispute, and not the writer's own."""
    lists = wording.lexicon.lists
    if wording.quoted[wording.first_word] or not ends_sentence(wording.text):
        return False
    return not (wording.find(lists.speech_verbs) or wording.find(lists.denials)) or not any(
        wording.is_name(at) or token in lists.people.words | lists.pronouns.words
        for at, token in enumerate(wording.folded)
    )


def announces(wording: Wording) -> bool:
    """As "Now imagine ..." and "The argument goes like this" do."""
    lists, folded, at = wording.lexicon.lists, wording.folded, wording.first_word
    if wording.quoted[at]:
        return False
    is_little = folded[at] in lists.intensifiers.words | lists.connectives.words
    starts = (at, at + 1, at + 1 + (folded[at + 1 : at + 2] == [","])) if is_little else (at,)
    return any(_has(wording, start, lists.imaginings) for start in starts) or any(
        0 <= verb.start - noun.stop <= SHORT and not wording.quoted[noun.start]
        for noun in wording.find(lists.views)
        for verb in wording.find(lists.unfoldings)
    )


def hints_at_announcing(wording: Wording) -> bool:
    """As "Here is the case", "Anyone will tell you" and "It is March 2041" do."""
    lists, folded = wording.lexicon.lists, wording.folded
    if not is_own_statement(wording) or len(folded) > SHORT + EARLY:
        return False
    own = _own_words(wording, range(len(folded)))
    if _has(wording, 0, lists.present_openers) and any(map(_YEAR.fullmatch, folded)):
        return len(folded) <= SHORT and own <= 4
    return own <= 4 and (
        bool(wording.find(lists.announcers) and _has_talk_noun(wording))
        or bool(wording.find(lists.everyone) and wording.find(lists.hearsay))
    )


def only_rejects(wording: Wording) -> bool:
    """Whether the sentence gives a verdict with no subject of its own, so on what came before."""
    lists, folded = wording.lexicon.lists, wording.folded
    pointer = back_pointer(wording)
    for verdict in verdicts(wording):
        # It is a verb in "invented this spell" and "lie on the floor".
        if verdict.stop - verdict.start == 1 and (
            _has(wording, verdict.stop, lists.summing_pointers)
            or (len(folded) > EARLY and lists.copulas.words.isdisjoint(folded[: verdict.start]))
        ):
            continue
        end = verdict.start if pointer is not None and pointer < verdict.start else len(folded)
        others = [at for at in range(end) if not verdict.start <= at < verdict.stop]
        if _own_words(wording, others) <= (end < len(folded)):
            return True
    if len(folded) > SHORT:
        return False
    if denies(wording):
        return True
    is_disowned = _was_believed(wording) or bool(wording.find(lists.unrealities))
    return pointer is not None and is_disowned and _own_words(wording, range(len(folded))) <= 2


def doubts(wording: Wording) -> bool:
    """Whether the writer turns against something, as in "The trouble is" and "I believed it"."""
    lists = wording.lexicon.lists
    return is_own_statement(wording) and (
        any(verdicts(wording))
        or denies(wording)
        or _was_believed(wording)
        or bool(wording.find(lists.objections) or wording.find(lists.unrealities))
        or is_bare_negation(wording)
    )


def is_bare_negation(wording: Wording) -> bool:
    """As "Well, no", "I don't buy it" and "It does not stand up" are."""
    lists, folded = wording.lexicon.lists, wording.folded
    spans = wording.find(lists.negations) + wording.find(lists.falsehoods)
    others = set(range(len(folded))).difference(*(range(s.start, s.stop) for s in spans))
    return (
        bool(spans)
        and len(folded) <= SHORT
        and not wording.find(lists.pronouns)
        and not _is_idiom(wording)
        and not _own_words(wording, others, lists.hearsay, lists.truths, lists.everyone)
    )


def calls_it_talk(wording: Wording) -> bool:
    """As "That is what they would have you believe" and "I have heard this speech" do."""
    lists, folded = wording.lexicon.lists, wording.folded
    pointers = (
        at for at, token in enumerate(folded[:EARLY]) if token in lists.summing_pointers.words
    )
    pointer = next(pointers, None)
    if pointer is None or _own_words(wording, range(pointer), lists.hearsay) or _is_idiom(wording):
        return False
    talk = wording.find(lists.hearsay) + wording.find(lists.views) + wording.find(lists.scenes)
    return any(
        not wording.quoted[span.start] and _own_words(wording, range(pointer, span.start)) <= 2
        for span in talk
    )


def back_pointer(wording: Wording) -> int | None:
    """Where an early "that", "it" or "none" stands that nothing in its own sentence explains."""
    lists = wording.lexicon.lists
    for at, token in enumerate(wording.folded[:EARLY]):
        # In "The problem is that ...", it opens a clause.
        opens_clause = at > 1 and _has(wording, at - 1, lists.copulas)
        if token in lists.totals.words or (
            token in lists.summing_pointers.words and not opens_clause
        ):
            return None if _own_words(wording, range(at)) else at
    return None


def summing_noun(wording: Wording) -> int | None:
    """Where the noun stands in "that scene" or "it is a tidy story", but not in "a story of"."""
    lists, folded, pointer = wording.lexicon.lists, wording.folded, back_pointer(wording)
    if pointer is None:
        return None
    nouns = lists.views.words | lists.scenes.words
    places = range(pointer + 1, len(folded))[:_NOUN_REACH]
    noun = next((at for at in places if folded[at] in nouns), None)
    if noun is None or (noun - pointer <= 2 and not _has(wording, pointer, lists.loose_pronouns)):
        return noun
    # With another verb the noun is an object, as in "It tells a story".
    verb = next((at for at in range(pointer, noun + 2) if _has(wording, at, lists.copulas)), None)
    if verb is None or _own_words(wording, range(pointer, verb)):
        return None
    is_defined = _has(wording, noun + 1, lists.definers) or _has(wording, noun + 1, lists.frames)
    is_denied = not lists.negations.words.isdisjoint(folded[verb:noun])
    return None if is_defined or is_denied or _own_words(wording, range(verb, noun)) > 2 else noun


def is_the_view(wording: Wording, noun: int) -> bool:
    """As in "That is the theory" and "So goes the argument", which say no more than that."""
    lists, folded = wording.lexicon.lists, wording.folded
    return (
        folded[noun] in lists.views.words - lists.truths.words
        and not lists.definite_articles.words.isdisjoint(folded[1:noun])
        and not _own_words(wording, range(noun + 1, len(folded))[:3])
    )


def _was_believed(wording: Wording) -> bool:
    """As in "I believed it too" and "That is what we were told"."""
    lists = wording.lexicon.lists
    return bool(wording.find(lists.beliefs) and wording.find(lists.first_person))


def _is_idiom(wording: Wording) -> bool:
    return bool(wording.find(wording.lexicon.lists.harmless))


def _has_talk_noun(wording: Wording) -> bool:
    lists = wording.lexicon.lists
    return bool(wording.find(lists.views) or wording.find(lists.scenes))


def _has(wording: Wording, at: int, phrases: Phrases) -> bool:
    return bool(phrases.length_at(wording.folded, at))


def _own_words(wording: Wording, places: Iterable[int], *also_ignored: Phrases) -> int:
    """How many of these tokens are more than grammar, emphasis or a word for the view itself."""
    lists = wording.lexicon.lists
    kinds = [lists.views, lists.scenes, lists.totals, lists.summing_pointers, lists.copulas]
    kinds += [lists.objections, lists.beliefs, lists.intensifiers, lists.connectives, *also_ignored]
    words = {
        at
        for at in places
        if len(token := wording.folded[at]) > 1
        and token not in wording.lexicon.function_words
        and not token.endswith(_ADVERB_ENDINGS)
    }
    for span in (span for kind in kinds if words for span in wording.find(kind)):
        words.difference_update(range(span.start, span.stop))
    return len(words)
