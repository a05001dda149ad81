"""Sentences that reject what was said before them, found by their parts and not as whole phrases.

A verdict ("false", "not true") counts if a word beside it points back ("that", "the claim"), or if
its sentence is too short to be about anything else.
"""

from collections.abc import Callable, Iterator

from tldrbot.summarizer.standalone.wording import Wording
from tldrbot.summarizer.text.document import Document

# All in tokens.
_SHORT = 7
_VERDICT_REACH = 4
_OPENING = 16
_POINTER_REACH = 7
# In sentences: how far back "None of this is true" reaches.
_TOTAL_REACH = 3


def find_dispute(
    document: Document, index: int, wording_of: Callable[[int], Wording]
) -> int | None:
    """The later sentence that rejects this one."""
    claim = wording_of(index)
    if not claim.lexicon.lists.negations.words:
        return None
    is_next = True
    for at in range(index + 1, min(index + 1 + _TOTAL_REACH, len(document.sentences))):
        if not is_next and not document.has_any(at, claim.lexicon.lists.totals.words):
            continue
        later = wording_of(at)
        if later.text.endswith("?"):
            # A short question may come between: "Is it? No."
            is_next = is_next and len(later.tokens) <= _SHORT
            continue
        if is_next and (_rejects(later) or _negates(later, claim)):
            return at
        if later.find(later.lexicon.lists.totals) and _rejects(later, totals_only=True):
            return at
        is_next = False
    return None


def _rejects(wording: Wording, *, totals_only: bool = False) -> bool:
    """As in "That is simply not true" and "Nonsense"."""
    lists = wording.lexicon.lists
    if not totals_only and lists.corrections.length_at(wording.folded, wording.first_word):
        return True
    if not (found := list(verdicts(wording))):
        return False
    pointers = wording.find(lists.totals if totals_only else lists.claims)
    return any(
        (not totals_only and _is_bare(wording, verdict))
        or any(_are_linked(wording, pointer, verdict) for pointer in pointers)
        for verdict in found
    )


def _negates(wording: Wording, claim: Wording) -> bool:
    """As in "It is not" and "But the bridge isn't safe": a negation, and nothing new."""
    lists = wording.lexicon.lists
    if len(wording.tokens) > _SHORT + 2:
        return False
    grammar = wording.lexicon.function_words
    said = {token for token in wording.folded if token[0].isalnum() and token not in grammar}
    return bool(wording.find(lists.negations)) and all(
        token in claim.distinct or token in lists.negations.words or token.endswith("ly")
        for token in said
    )


def denies(wording: Wording) -> bool:
    """As in "Berg denies the allegation" and "Engineers say otherwise"."""
    lists = wording.lexicon.lists
    if not (verbs := wording.find(lists.denials)):
        return False
    objects = [*wording.find(lists.claims), slice(len(wording.tokens) - 1, None)]
    return any(
        0 <= each.start - verb.stop <= 1 and not _opens_clause(wording, each.start)
        for verb in verbs
        for each in objects
    )


def verdicts(wording: Wording) -> Iterator[slice]:
    """Those early in the sentence, and not followed by what they judge, as "the wrong bolts" is."""
    lists = wording.lexicon.lists
    for span in wording.find(lists.falsehoods):
        if span.start < _OPENING and not _says_more(wording, span.stop, 1):
            yield span
    for negation in wording.find(lists.negations):
        for truth in wording.find(lists.truths) if negation.start < _OPENING else ():
            # German puts the negation last: "Das stimmt so nicht."
            span = slice(min(negation.start, truth.start), max(negation.stop, truth.stop))
            between = range(min(negation.stop, truth.stop), max(negation.start, truth.start))
            if (
                len(between) <= _VERDICT_REACH
                and all(wording.folded[at].isalpha() for at in between)
                and sum(map(wording.is_content, between)) <= (negation.start < truth.start)
                and not _says_more(wording, span.stop, _OPENING)
            ):
                yield span


def _says_more(wording: Wording, start: int, reach: int) -> bool:
    """Whether the clause goes on to something new within `reach` tokens."""
    lists = wording.lexicon.lists
    for at in range(start, len(wording.tokens))[:reach]:
        token = wording.folded[at]
        if not token[0].isalnum() or token in lists.connectives.words | lists.speech_verbs.words:
            return False
        if wording.is_content(at) and token not in lists.claims.words:
            return True
    return False


def _is_bare(wording: Wording, verdict: slice) -> bool:
    others = (at for at in range(len(wording.tokens)) if not verdict.start <= at < verdict.stop)
    return len(wording.tokens) <= _SHORT + 2 and sum(map(wording.is_content, others)) <= 1


def _are_linked(wording: Wording, pointer: slice, verdict: slice) -> bool:
    """Whether the two are close, with no other subject between them."""
    between = range(min(pointer.stop, verdict.stop), max(pointer.start, verdict.start))
    return (
        len(between) <= (_POINTER_REACH if pointer.start < verdict.start else 2)
        and sum(map(wording.is_content, between)) <= 1
        and not _opens_clause(wording, pointer.start)
    )


def _opens_clause(wording: Wording, at: int) -> bool:
    """As "that" does in "said that the alarm was false"."""
    following = "".join(wording.folded[at + 1 : at + 2])
    return following in wording.lexicon.lists.definite_articles.words
