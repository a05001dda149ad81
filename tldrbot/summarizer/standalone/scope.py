"""Sentences that say less than they mean, because their paragraph or heading says the rest.

Put after another sentence, they would borrow its subject: a figure for adults would read as the
teenagers', and one dairy's scandal as another's.
"""

from collections.abc import Callable, Iterator

from tldrbot.summarizer.standalone.references import definite_nouns, vague_nouns
from tldrbot.summarizer.standalone.wording import Wording
from tldrbot.summarizer.terms import words_of
from tldrbot.summarizer.text.document import Document

# In sentences. A longer paragraph is likely several whose breaks were lost.
_REACH = 3
# The first sentences all tell of the headline's subject, whatever they call it.
_LEAD_SENTENCES = 3
# In letters: headings in title case leave such words as "of" and "with" small.
_LONGEST_SMALL_WORD = 4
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


def nearer_subjects(
    document: Document, index: int, lead: int, wording_of: Callable[[int], Wording]
) -> Iterator[tuple[int, str]]:
    """Each sentence just before that brings in the study or firm which "the study" here means.

    Without it, a reader would think of the one in the headline or the lead.
    """
    wording = wording_of(index)
    earlier = range(index - 1, lead + _LEAD_SENTENCES - 1, -1)[:_REACH]
    for noun in vague_nouns(wording) if earlier else ():
        word = wording.folded[noun]
        is_named = word in document.lexicon.lists.named_things.words
        for at in earlier:
            before = wording_of(at)
            if _brings_in(before, word) or (is_named and _has_new_subject(document, before)):
                yield at, " ".join(wording.tokens[noun - 1 : noun + 1])
                break
            if is_named and _names_headline(document, before):
                break


def borrowed_noun(document: Document, index: int, wording: Wording) -> str | None:
    """As "the dairy" under the heading "Upper Tarn Creamery", if the section never names it."""
    section = document.passage_at(index, "section")
    if section is None or document.lexicon.capitalises_nouns or index - section.start > _REACH:
        return None
    heading = words_of(section.label)
    # In a heading that capitalises every word, a capital shows no name.
    if not any(word.islower() and len(word) > _LONGEST_SMALL_WORD for word in heading):
        return None
    names = {word for word in heading[1:] if word.istitle()} - _headline_words(document)
    so_far = document.sentences[section.start : index + 1]
    if not names or any(names.intersection(words_of(sentence.text)) for sentence in so_far):
        return None
    nouns = (at for at in definite_nouns(wording) if not any(map(wording.is_name, range(at))))
    return next((" ".join(wording.tokens[at - 1 : at + 1]) for at in nouns), None)


def _headline_words(document: Document) -> set[str]:
    return {word for text in document.headlines for word in words_of(text)}


def _brings_in(wording: Wording, noun: str) -> bool:
    """As "a separate study" does."""
    articles = wording.lexicon.lists.indefinite_articles.words
    return any(
        token == noun and not articles.isdisjoint(wording.folded[:at][-_REACH:])
        for at, token in enumerate(wording.folded)
    )


def _has_new_subject(document: Document, wording: Wording) -> bool:
    """Whether the sentence opens with a name that is neither the headline's nor a speaker's."""
    return (
        bool(document.headlines)
        and not wording.lexicon.capitalises_nouns
        and any(map(wording.is_name, range(len(wording.tokens))[:2]))
        and wording.folded[0] not in wording.lexicon.function_words
        and not wording.find(wording.lexicon.lists.speech_verbs)
        and not wording.find(wording.lexicon.lists.pronouns)
        and not _names_headline(document, wording)
    )


def _names_headline(document: Document, wording: Wording) -> bool:
    known = _headline_words(document)
    return any(token in known and wording.is_name(at) for at, token in enumerate(wording.tokens))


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
