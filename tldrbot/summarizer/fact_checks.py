"""Which sentences of a fact check could be its verdict.

The claim under test often has a word such as "not" or "fake" itself. So such a word counts in the
writer's own voice, and in what somebody is reported to say only where it judges a claim.
"""

from collections.abc import Iterator

from tldrbot.summarizer.standalone.wording import Wording, read_wording
from tldrbot.summarizer.terms import terms_of
from tldrbot.summarizer.text.document import Document

# In tokens, between the two parts of "not entirely true" or "no scientific evidence".
_REACH = 2


def may_be_verdict(document: Document, index: int) -> bool:
    wording = read_wording(document, index, frozenset())
    if wording.is_speech or wording.text.endswith("?"):
        return False
    lists = wording.lexicon.lists
    reports = [*wording.find(lists.speech_verbs), *wording.find(lists.contentions)]
    reports.sort(key=lambda span: (span.start, span.stop))
    own_voice = _start_of_own_voice(wording, reports)
    return any(
        ruling.start >= own_voice or _judges_a_claim(wording, ruling, reports[0])
        for ruling in _rulings(wording)
    ) or any(
        negation.start >= own_voice and _denies_the_headline(document, wording, negation)
        for negation in wording.find(lists.negations)
    )


def may_deny(document: Document, index: int) -> bool:
    """A looser test, for where overlooking a denial costs more than seeing one too many."""
    wording = read_wording(document, index, frozenset())
    lists = wording.lexicon.lists
    return bool(wording.find(lists.negations) or wording.find(lists.falsehoods))


def _start_of_own_voice(wording: Wording, reports: list[slice]) -> int:
    """After a report, the writer speaks again from a contrast: "Posts say so, but it is false"."""
    if not reports:
        return 0
    contrasts = (each.start for each in wording.find(wording.lexicon.lists.contrasts))
    return next((at for at in contrasts if at >= reports[-1].stop), len(wording.tokens))


def _rulings(wording: Wording) -> Iterator[slice]:
    """As "false", "not true", and the end of "We rate the claim true"."""
    lists = wording.lexicon.lists
    yield from wording.find(lists.falsehoods)
    for truth in wording.find(lists.truths):
        for negation in wording.find(lists.negations):
            # German puts the negation last: "Das stimmt nicht."
            start, stop = min(negation.start, truth.start), max(negation.stop, truth.stop)
            if stop - start <= _REACH + 2:
                yield slice(start, stop)
        if _closes(wording, truth) and wording.find(lists.claims):
            yield truth


def _judges_a_claim(wording: Wording, ruling: slice, report: slice) -> bool:
    """As in "falsely says", "said that it is false" and "The claim that ... is false"."""
    lists = wording.lexicon.lists
    if ruling.stop == report.start:
        return True
    is_noun = wording.folded[report.start] in lists.claims.words and (
        report.start == wording.first_word
        or wording.folded[report.start - 1] in lists.determiners.words | lists.pointers.words
    )
    if is_noun and (ruling.start < report.start or _closes(wording, ruling)):
        return True
    return any(
        0 <= ruling.start - claim.stop <= _REACH
        and not any(map(wording.is_content, range(claim.stop, ruling.start)))
        for claim in wording.find(lists.claims)
    )


def _denies_the_headline(document: Document, wording: Wording, negation: slice) -> bool:
    """As "did not double the fees" may, and "did not answer our calls" does not."""
    following = filter(wording.is_content, range(negation.stop, len(wording.tokens)))
    shows_names = not wording.lexicon.capitalises_nouns
    words = [wording.tokens[at] for at in following if not (shows_names and wording.is_name(at))]
    return not document.title_terms.isdisjoint(terms_of(" ".join(words), document.language))


def _closes(wording: Wording, span: slice) -> bool:
    return not any(token[0].isalnum() for token in wording.tokens[span.stop :])
