"""Words that point outside their sentence, found by word lists rather than by parsing.

The rules lean towards seeing a reference: a false alarm only asks for one more sentence.
"""

from collections.abc import Iterator

from tldrbot.summarizer.standalone.wording import Wording
from tldrbot.summarizer.text.lexicon import Phrases

_CLAUSE_MARKS = frozenset(",;:–—")


def backward_reference(wording: Wording) -> str | None:
    """The words that make the sentence depend on the one before it, if there are any."""
    spans = (
        span
        for rule in (
            _opener,
            _missing_noun,
            _listed_reference,
            _personal_pronoun,
            _loose_pronoun,
            _pointer,
            _missing_speaker,
        )
        for span in rule(wording)
    )
    span = next(spans, None)
    return None if span is None else " ".join(wording.tokens[span]).strip(" ,.-")


def opens_leaning(wording: Wording) -> bool:
    return next(_opener(wording), None) is not None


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


def seeks_person(wording: Wording) -> bool:
    """Whether a "he" or "she" means someone from an earlier sentence."""
    return next(_personal_pronoun(wording), None) is not None


def mentions_person(wording: Wording) -> bool:
    """Whether a "he" or "she" in a later sentence could mean someone in this one."""
    return bool(wording.find(wording.lexicon.lists.pronouns)) or _has_person(
        wording, len(wording.tokens) - 1, quoted=False
    )


def vague_nouns(wording: Wording) -> Iterator[str]:
    """The noun of each phrase like "the deal" that the sentence does not explain."""
    lists, folded = wording.lexicon.lists, wording.folded
    if "-" not in wording.distinct and lists.vague_nouns.words.isdisjoint(wording.distinct):
        return
    for article in wording.find(lists.definite_articles):
        at = article.stop
        if at + 1 < len(folded) and (_is_vague_noun(wording, at) or _is_age(wording, at)):
            yield wording.tokens[at]


def _is_vague_noun(wording: Wording, at: int) -> bool:
    lists, folded = wording.lexicon.lists, wording.folded
    return (
        folded[at] in lists.vague_nouns.words
        and folded[at + 1] not in lists.definers.words
        and folded[at] not in folded[:at]
        and not _is_part_of_name(wording, at)
    )


def _is_age(wording: Wording, at: int) -> bool:
    """As in "the 23-year-old", for a person."""
    folded, people = wording.folded, wording.lexicon.lists.people.words
    return (
        folded[at].isdigit()
        and folded[at + 1] == "-"
        and not people.isdisjoint(folded[at : at + 5])
    )


def weak_references(wording: Wording) -> int:
    """How many words hint at a context, or speak as "I" or "you" outside a quotation."""
    lists = wording.lexicon.lists
    personal = any(
        not wording.quoted[span.start] and wording.tokens[span.start] != "US"
        for span in wording.find(lists.first_person)
    )
    return len(wording.find(lists.weak_references)) + personal


def _is_part_of_name(wording: Wording, at: int) -> bool:
    """As in "the Deal Inn", "the singer Ida Renn" or "the fire-proof door"."""
    capital = wording.tokens[at][0].isupper() and not wording.lexicon.capitalises_nouns
    return capital or wording.tokens[at + 1][0].isupper() or wording.folded[at + 1] == "-"


def _matches(wording: Wording, phrases: Phrases) -> Iterator[slice]:
    for span in wording.find(phrases):
        at = span.start
        is_acronym = len(wording.tokens[at]) > 1 and wording.tokens[at].isupper()
        if not is_acronym and not wording.lexicon.lists.harmless.length_at(wording.folded, at):
            yield span


def _opener(wording: Wording) -> Iterator[slice]:
    lists, folded, at = wording.lexicon.lists, wording.folded, wording.first_word
    kinds = [lists.connectives, lists.opening_pronouns, lists.subjectless_openers]
    length = max(kind.length_at(folded, at) for kind in kinds)
    if wording.lexicon.drops_subjects and folded[at] in lists.speech_verbs.words:
        length = length or folded[at] not in lists.prepositions.words
    if length:
        yield slice(at, at + length)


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
    if wording.find(lists.reported_speech) and not wording.find(lists.speech_verbs):
        yield from (
            s for s in _matches(wording, lists.reported_speech) if not wording.quoted[s.start]
        )


def _personal_pronoun(wording: Wording) -> Iterator[slice]:
    for span in _matches(wording, wording.lexicon.lists.pronouns):
        if _is_attribution(wording, span.start) or not _follows_person(wording, span.start):
            yield span


def _loose_pronoun(wording: Wording) -> Iterator[slice]:
    for span in _matches(wording, wording.lexicon.lists.loose_pronouns):
        if _is_attribution(wording, span.start) or not _follows_noun(wording, span.start):
            yield span


def _pointer(wording: Wording) -> Iterator[slice]:
    lists, folded = wording.lexicon.lists, wording.folded
    for span in _matches(wording, lists.pointers):
        noun = folded[span.stop] if span.stop < len(folded) else ""
        is_time = noun in lists.periods.words or noun in lists.calendar.words
        if not is_time and not (len(noun) > 3 and noun in folded[: span.start]):
            yield slice(span.start, span.stop + 1)


def _missing_speaker(wording: Wording) -> Iterator[slice]:
    """As in: "...", dijo. Or: "...", came the reply."""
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
    after_opening_phrase = before[-1:] == [","] and before.count(",") == 1
    will_do = wording.is_name if after_opening_phrase else wording.is_content
    return any(map(will_do, _candidates(wording, pronoun, quoted=wording.quoted[pronoun])))
