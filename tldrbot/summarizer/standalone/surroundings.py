"""What keeps a sentence out of every summary because of the sentences around it."""

from collections.abc import Callable

import regex

from tldrbot.summarizer.standalone.faults import is_labelled
from tldrbot.summarizer.standalone.references import has_speaker
from tldrbot.summarizer.standalone.wording import Wording
from tldrbot.summarizer.text.document import Document

# A longer paragraph is likely several whose breaks were lost, so its opening says little.
_LONGEST_BLOCK = 5
_LONGEST_HEADING = 5
_ENTRY_REACH = 12
_ENTRY = regex.compile(r"\p{Lu}[\p{L}.'’-]*+(?: \p{Lu}[\p{L}.'’-]*+){0,3}: ")
_COLONS = (":", "：")
_DASHES = ("-", "–", "—")
_GOVERNED = {
    "claim": "stands under a label that does not assert it",
    "set-in": "somebody else's words, set into the story",
    "update": "part of a later correction or update",
}


def fault_of_passage(document: Document, index: int, *, names_speakers: bool) -> str | None:
    """The page's structure can show that the sentence is not the article's own statement."""
    if not document.passages:
        return None
    for role, fault in _GOVERNED.items():
        if document.passage_at(index, role):
            return fault
    if not names_speakers and document.passage_at(index, "speech"):
        return "an answer or speech without its speaker"
    return None


def are_spliced(document: Document, one: int, other: int) -> bool:
    """Whether the two sentences belong to different stories, or to different speakers."""
    if not document.passages:
        return False
    if document.passage_at(one, "item") is not document.passage_at(other, "item"):
        return True
    turn, other_turn = document.passage_at(one, "speech"), document.passage_at(other, "speech")
    if turn is None or other_turn is None or turn is other_turn:
        return False
    # Two turns with no name on them may be two people's.
    return not turn.label or turn.label != other_turn.label


def fault_of_surroundings(
    document: Document, index: int, wording_of: Callable[[int], Wording]
) -> str | None:
    sentence = document.sentences[index]
    # Near the top, such a label is more often a dateline.
    is_past_top = index and (
        sentence.paragraph > 1 or sentence.paragraph == document.sentences[index - 1].paragraph
    )
    # In a turn of speech the label names the speaker, and `fault_of_passage` has the say.
    is_entry = _ENTRY.match(sentence.text) and not document.passage_at(index, "speech")
    if is_past_top and is_entry and _has_other_entries(document, index):
        return "entry of a list or transcript"
    return _fault_of_block(document, index, wording_of) or _fault_of_sequel(
        document, index, wording_of(index)
    )


def _has_other_entries(document: Document, index: int) -> bool:
    """A lone label, such as "Important:", makes no list."""
    nearby = document.sentences[max(index - _ENTRY_REACH, 0) : index + _ENTRY_REACH]
    return sum(bool(_ENTRY.match(sentence.text)) for sentence in nearby) > 1


def _fault_of_block(
    document: Document, index: int, wording_of: Callable[[int], Wording]
) -> str | None:
    """A paragraph's opening can show that all of it is somebody's words, or a notice."""
    start = _block_start(document, index)
    follows_colon = start and document.sentences[start - 1].text.endswith(_COLONS)
    if follows_colon and start not in document.gaps and _introduces(wording_of(start - 1)):
        return "quoted or listed after a colon"
    follows_comma = start and document.sentences[start - 1].text.endswith(",")
    if follows_comma and start not in document.gaps and has_speaker(wording_of(start - 1)):
        return "quoted after its speaker"
    if start == index:
        return None
    opening = document.sentences[start].text
    if opening.startswith(_DASHES):
        return "part of a speech or list item"
    if ":" in opening:
        wording, lists = wording_of(start), document.lexicon.lists
        if is_labelled(wording) or lists.furniture_openers.length_at(wording.folded, 0):
            return "part of a notice or labelled claim"
    return None


def _block_start(document: Document, index: int) -> int:
    """The first sentence of a short paragraph; in a long one, the sentence itself."""
    sentences = document.sentences
    nearby = range(max(index - _LONGEST_BLOCK, 0), min(index + _LONGEST_BLOCK + 1, len(sentences)))
    block = [at for at in nearby if sentences[at].paragraph == sentences[index].paragraph]
    return block[0] if len(block) <= min(_LONGEST_BLOCK, len(sentences) - 1) else index


def _introduces(wording: Wording) -> bool:
    """A bare label, such as "Background:", is a heading and introduces nothing."""
    lists = wording.lexicon.lists
    return len(wording.tokens) > _LONGEST_HEADING or bool(
        wording.find(lists.speech_verbs) or wording.find(lists.labels)
    )


def _fault_of_sequel(document: Document, index: int, wording: Wording) -> str | None:
    if index + 1 == len(document.sentences):
        return None
    following = document.sentences[index + 1]
    same_paragraph = following.paragraph == document.sentences[index].paragraph
    if same_paragraph and following.quoted + 1 >= len(following.text) and wording.is_speech:
        return "the quotation goes on"
    return None
