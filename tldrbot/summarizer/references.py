"""Words that point outside their sentence, found by word lists rather than by parsing.

The rules lean towards seeing a reference: a false alarm only asks for one more sentence.
"""

from collections.abc import Iterator

from tldrbot.summarizer.lexicon import Phrases
from tldrbot.summarizer.wording import Wording

_CLAUSE_MARKS = (",", ";", ":", "-", "–", "—")


def backward_reference(wording: Wording) -> str | None:
    """The words that make the sentence depend on the one before it, if there are any."""
    spans = (
        span
        for rule in (_opener, _listed_reference, _pronoun, _pointer, _missing_speaker)
        for span in rule(wording)
    )
    span = next(spans, None)
    return None if span is None else " ".join(wording.tokens[span]).strip(" ,.-")


def opens_with_pronoun(wording: Wording) -> bool:
    return wording.folded[wording.first_word] in wording.lexicon.lists.pronouns


def vague_nouns(wording: Wording) -> Iterator[str]:
    """The noun of each phrase like "the deal" that the sentence does not explain."""
    lists, folded = wording.lexicon.lists, wording.folded
    for start in lists.definite_articles.starts_in(folded):
        at = start + lists.definite_articles.length_at(folded, start)
        if (
            at + 1 < len(folded)
            and folded[at] in lists.vague_nouns
            and folded[at + 1] not in lists.definers
            and folded[at] not in folded[:start]
            and not _is_part_of_name(wording, at)
        ):
            yield wording.tokens[at]


def weak_references(wording: Wording) -> int:
    """How many words hint at a context, or speak as "I" or "you" outside a quotation."""
    lists, folded = wording.lexicon.lists, wording.folded
    personal = any(
        not wording.quoted[at] and wording.tokens[at] != "US"
        for at in lists.first_person.starts_in(folded)
    )
    return len(lists.weak_references.starts_in(folded)) + personal


def _is_part_of_name(wording: Wording, at: int) -> bool:
    """As in "the Deal Inn", "the singer Ida Renn" or "the fire-proof door"."""
    capital = wording.tokens[at][0].isupper() and not wording.lexicon.capitalises_nouns
    return capital or wording.tokens[at + 1][0].isupper() or wording.folded[at + 1] == "-"


def _matches(wording: Wording, phrases: Phrases) -> Iterator[slice]:
    for at in phrases.starts_in(wording.folded):
        is_acronym = len(wording.tokens[at]) > 1 and wording.tokens[at].isupper()
        if not is_acronym and not wording.lexicon.lists.harmless.length_at(wording.folded, at):
            yield slice(at, at + phrases.length_at(wording.folded, at))


def _opener(wording: Wording) -> Iterator[slice]:
    lists, folded, at = wording.lexicon.lists, wording.folded, wording.first_word
    kinds = [lists.connectives, lists.opening_pronouns, lists.subjectless_openers]
    length = max(kind.length_at(folded, at) for kind in kinds)
    if wording.lexicon.drops_subjects and folded[at] in lists.speech_verbs:
        length = length or folded[at] not in lists.prepositions
    if length and not lists.harmless.length_at(folded, at):
        yield slice(at, at + length)


def _listed_reference(wording: Wording) -> Iterator[slice]:
    lists = wording.lexicon.lists
    yield from _matches(wording, lists.back_references)
    if lists.reported_speech and not lists.speech_verbs.starts_in(wording.folded):
        yield from (
            s for s in _matches(wording, lists.reported_speech) if not wording.quoted[s.start]
        )


def _pronoun(wording: Wording) -> Iterator[slice]:
    lists = wording.lexicon.lists
    for span in _matches(wording, lists.pronouns):
        if _is_attribution(wording, span.start) or not _follows_person(wording, span.start):
            yield span
    for span in _matches(wording, lists.loose_pronouns):
        if _is_attribution(wording, span.start) or not _follows_noun(wording, span.start):
            yield span


def _pointer(wording: Wording) -> Iterator[slice]:
    lists, folded = wording.lexicon.lists, wording.folded
    for span in _matches(wording, lists.pointers):
        noun = folded[span.stop] if span.stop < len(folded) else ""
        is_time = noun in lists.periods or noun in lists.calendar
        if not is_time and not (len(noun) > 3 and noun in folded[: span.start]):
            yield slice(span.start, span.stop + 1)


def _missing_speaker(wording: Wording) -> Iterator[slice]:
    """As in: "...", dijo. Or: "...", came the reply."""
    if wording.is_speech and wording.lexicon.complete:
        outside = [at for at, quoted in enumerate(wording.quoted) if not quoted]
        if outside and not any(
            wording.is_name(at) or wording.folded[at] in wording.lexicon.lists.people
            for at in outside
        ):
            yield slice(outside[0], outside[0] + 3)


def _is_attribution(wording: Wording, at: int) -> bool:
    """As in ", he said" or ", sagte er": the speaker is seldom someone whom the claim names."""
    verbs, folded = wording.lexicon.lists.speech_verbs, wording.folded
    if wording.quoted[at] or at < 2:
        return False
    if folded[at - 1] in verbs:
        return (
            not folded[at - 2][0].isalnum()
            and at + 1 < len(folded)
            and (
                wording.lexicon.capitalises_nouns
                or not folded[at + 1][0].isalnum()
                or wording.quoted[at - 2]
            )
        )
    follows_mark = not folded[at - 1][0].isalnum()
    return follows_mark and any(token in verbs for token in folded[at + 1 : at + 3])


def _candidates(wording: Wording, pronoun: int) -> Iterator[int]:
    """The earlier tokens that a pronoun could mean: not those of a quotation that it is outside,
    nor the place in "In Paris, he ...".
    """
    in_phrase = False
    for at in range(pronoun):
        token = wording.folded[at]
        if token in wording.lexicon.lists.prepositions:
            in_phrase = True
        elif token in _CLAUSE_MARKS or (in_phrase and token in wording.lexicon.lists.speech_verbs):
            in_phrase = False
        elif not in_phrase and (wording.quoted[pronoun] or not wording.quoted[at]):
            yield at


def _follows_person(wording: Wording, pronoun: int) -> bool:
    lexicon, folded = wording.lexicon, wording.folded
    if lexicon.capitalises_nouns:
        # Any noun looks like a name, but a pronoun's own clause does not hold its antecedent.
        pronoun = max((at for at in range(pronoun) if folded[at] in _CLAUSE_MARKS), default=0)
    return any(
        folded[at] in lexicon.lists.people or wording.is_name(at)
        for at in _candidates(wording, pronoun)
    )


def _follows_noun(wording: Wording, pronoun: int) -> bool:
    """ "Police said they" does; "Speaking later, they" does not."""
    nouns = [at for at in _candidates(wording, pronoun) if wording.is_content(at)]
    after_opening_phrase = (
        wording.folded[pronoun - 1] == "," and "," not in wording.folded[: pronoun - 1]
    )
    if after_opening_phrase:
        return any(wording.is_name(at) for at in nouns)
    return bool(nouns)
