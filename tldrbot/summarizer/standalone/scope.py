"""Sentences that say less than they mean, because their paragraph or heading says the rest.

Put after another sentence, they would borrow its subject: a figure for adults would read as the
teenagers', and one dairy's scandal as another's.
"""

from collections.abc import Callable

from tldrbot.summarizer.standalone.references import definite_nouns
from tldrbot.summarizer.standalone.wording import Wording
from tldrbot.summarizer.terms import words_of
from tldrbot.summarizer.text.document import Document

# In sentences. A longer paragraph is likely several whose breaks were lost.
_REACH = 3
# In tokens.
_LONGEST_FRAME = 14


def framing_sentence(
    document: Document, index: int, wording_of: Callable[[int], Wording]
) -> tuple[int, str] | None:
    """The earlier sentence of the paragraph that limits this one, and its words that do so.

    "In adults, ..." limits the figures after it, and "Critics argue ..." the statements after it.
    """
    wording, lists = wording_of(index), document.lexicon.lists
    earlier = range(index - 1, document.paragraph_of(index).start - 1, -1)[:_REACH]
    if not earlier or wording.find(lists.speech_verbs) or wording.find(lists.contentions):
        return None
    is_loose_figure = _has_figure(wording) and not _frame(wording) and not _has_subject(wording)
    for at in earlier:
        before = wording_of(at)
        if is_loose_figure and (words := _frame(before) or _group(before)):
            return at, words
        if _opens_with_contrast(document, at + 1):
            break
        for span in before.find(lists.contentions):
            if not before.quoted[span.start]:
                return at, " ".join(before.tokens[span])
    return None


def borrowed_noun(document: Document, index: int, wording: Wording) -> str | None:
    """As "the dairy" under the heading "Upper Tarn Creamery", if the section never names it."""
    section = document.passage_at(index, "section")
    if section is None or document.lexicon.capitalises_nouns:
        return None
    heading = words_of(section.label)
    known = {word for text in document.headlines for word in words_of(text)}
    names = {word for word in heading[1:] if word.istitle() and word not in known}
    # In a heading that capitalises every word, a capital shows no name.
    if not names or not any(word.islower() and len(word) > 3 for word in heading):
        return None
    if any(
        names.intersection(words_of(s.text))
        for s in document.sentences[section.start : index + 1][-_REACH * 4 :]
    ):
        return None
    nouns = (at for at in definite_nouns(wording) if not any(map(wording.is_name, range(at))))
    return next((" ".join(wording.tokens[at - 1 : at + 1]) for at in nouns), None)


def _opens_with_contrast(document: Document, index: int) -> bool:
    words = [word.lower() for word in words_of(document.sentences[index].text[:30])]
    return bool(document.lexicon.lists.contrasts.length_at(words, 0))


def _has_figure(wording: Wording) -> bool:
    return any(token[0].isdigit() for token in wording.folded) or bool(
        wording.find(wording.lexicon.lists.shares)
    )


def _has_subject(wording: Wording) -> bool:
    """Whether the sentence says by itself whose figure it gives."""
    has_name = not wording.lexicon.capitalises_nouns and any(
        map(wording.is_name, range(len(wording.tokens)))
    )
    return has_name or bool(_group(wording))


def _group(wording: Wording) -> str:
    spans = wording.find(wording.lexicon.lists.groups)
    return " ".join(wording.tokens[spans[0]]) if spans else ""


def _frame(wording: Wording) -> str:
    """An opening phrase such as "Among smokers," or "In 1990,", which sets whom or when."""
    folded, at = wording.folded, wording.first_word
    length = wording.lexicon.lists.frames.length_at(folded, at)
    if not length:
        return ""
    phrase = folded[at : at + _LONGEST_FRAME]
    end = phrase.index(",") if "," in phrase else length + 1
    return " ".join(wording.tokens[at : at + end])
