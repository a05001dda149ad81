"""What keeps a sentence out of every summary, judged from its own wording."""

import regex

from tldrbot.summarizer.standalone.wording import Wording
from tldrbot.summarizer.text.enclosures import MARKS
from tldrbot.text import with_true_stops
from tldrbot.values import NOT_TEXT

FEWEST_WORDS = 4
LONGEST_SENTENCE = 600
# In tokens. A longer run without a sign of a verb more likely has one that the lists miss.
_LONGEST_PHRASE = 16

HEADING = "heading or fragment"
FURNITURE = "caption, credit or promotion"
NOT_ALL_TEXT = "holds something that cannot be quoted, such as a formula or a footnote's star"

_ENDS_STATEMENT = regex.compile(r"[\p{Sentence_Terminal}።]")
_QUESTION_MARKS = ("?", "？", "؟")
_FOOTNOTE = regex.compile(r"(?:\[\d{1,3}\]){1,9}$")
_LIST_MARKER = regex.compile(
    r"[-–—•·*▪■□●○◆◇▶►▲△▼→✓✔★☆・>|#]|\(?(?:\d{1,2}|[a-z])\)|\d{1,2}[.:] |\p{Extended_Pictographic}"
)
_LOWER_CASE_START = regex.compile(r"[\p{Ll}--\p{Georgian}](?![\p{L}-]{0,3}\p{Lu})", regex.V1)
_LABEL_END = regex.compile(r" ?:| [-–—]")
_ADDRESS_MARKS = frozenset({"/", "www", "@", "©", "|"})
_ADDRESS_OR_CREDIT = regex.compile(r"https?://|www\.|\.com/|\w@\w+\.\w|\(@\w|[©|]")


def fault_of(wording: Wording, words: int) -> str | None:
    """Why the sentence, which has this many words, cannot be used; None if it can."""
    return _fault_of_form(wording, words) or _fault_of_kind(wording)


def is_labelled(wording: Wording) -> bool:
    """As in "Myth: ..."."""
    rest = wording.text[len(wording.tokens[0]) :]
    return wording.folded[0] in wording.lexicon.lists.labels.words and bool(_LABEL_END.match(rest))


def lacks_verb(wording: Wording) -> bool:
    """As "A natural mud spa." does. False in a language that lists no signs of a verb."""
    lists = wording.lexicon.lists
    if not lists.verb_signs.words or len(wording.tokens) > _LONGEST_PHRASE:
        return False
    endings = tuple(lists.verb_endings.words)
    return not (
        any(t.endswith(endings) and not wording.is_name(at) for at, t in enumerate(wording.folded))
        or wording.find(lists.verb_signs)
        or wording.find(lists.speech_verbs)
    )


def _fault_of_form(wording: Wording, words: int) -> str | None:
    text = with_true_stops(wording.text)
    bare = (_FOOTNOTE.sub("", text) if text.endswith("]") else text).rstrip(MARKS + " ")
    if NOT_TEXT in text:
        return NOT_ALL_TEXT
    if len(text) > LONGEST_SENTENCE:
        return "too long"
    if _LIST_MARKER.match(text):
        return "list item"
    if words < FEWEST_WORDS or _starts_midway(wording) or bare.endswith(("..", "…", ". .")):
        return "fragment"
    if wording.needs_full_stop and not _ENDS_STATEMENT.match(bare[-1]):
        return HEADING
    if bare.rstrip("!！")[-1:] in _QUESTION_MARKS and (not wording.quoted[-1] or wording.quoted[0]):
        return "question"
    if text.isupper() and sum(map(str.isupper, text)) > len(text) / 2:
        return HEADING
    if text[0] in "([（" and text.rstrip(".。")[-1] in ")]）":
        return "aside"
    return None


def _starts_midway(wording: Wording) -> bool:
    return wording.text[0] in ",;:.…)" or (
        wording.uses_capitals and bool(_LOWER_CASE_START.match(wording.text))
    )


def _fault_of_kind(wording: Wording) -> str | None:
    lists, folded = wording.lexicon.lists, wording.folded
    if (
        lists.furniture_openers.length_at(folded, wording.first_word)
        or wording.find(lists.furniture)
        or (
            not _ADDRESS_MARKS.isdisjoint(wording.distinct)
            and _ADDRESS_OR_CREDIT.search(with_true_stops(wording.text))
        )
    ):
        return FURNITURE
    if _points_at_page(wording):
        return "points at another part of the page"
    if is_labelled(wording):
        return "labelled claim"
    if wording.is_speech and not any(
        token[0].isalpha() and not quoted
        for token, quoted in zip(folded, wording.quoted, strict=True)
    ):
        return "quotation without its speaker"
    return None


def _points_at_page(wording: Wording) -> bool:
    """As "in this guide" and "the following are" do. In a comment they would mean the comment."""
    lists = wording.lexicon.lists
    spans = wording.find(lists.page_references) + [
        span
        for span in wording.find(lists.page_nouns)
        if not lists.pointers.words.isdisjoint(wording.folded[: span.start][-2:])
    ]
    return any(
        not wording.quoted[span.start]
        and not lists.periods.length_at(wording.folded, span.stop)
        and not lists.calendar.length_at(wording.folded, span.stop)
        for span in spans
    )
