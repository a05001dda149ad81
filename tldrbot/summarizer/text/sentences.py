"""Sentences. No quotation or bracket is split, so one may hold several sentences of speech."""

from collections.abc import Sequence
from dataclasses import dataclass

from tldrbot.summarizer.text.breaks import find_breaks
from tldrbot.summarizer.text.enclosures import Enclosure, find_enclosures


@dataclass(frozen=True)
class Sentence:
    """`quoted` counts characters. A `broken` sentence holds part of a quotation or bracket."""

    text: str
    paragraph: int
    quoted: int = 0
    broken: bool = False


def split_sentences(paragraphs: Sequence[str], language: str) -> list[Sentence]:
    """The sentences of paragraphs that hold no line breaks. No character but spaces is lost."""
    text = "\n".join(paragraphs)
    enclosures = find_enclosures(text)
    pending = enclosures[::-1]
    touching: list[Enclosure] = []
    sentences: list[Sentence] = []
    start = paragraph = 0
    for end in find_breaks(text, enclosures, language):
        piece = text[start:end]
        paragraph += piece.count("\n")
        start = end - len(piece.lstrip())
        while pending and pending[-1].start < end:
            touching.append(pending.pop())
        touching = [enclosure for enclosure in touching if enclosure.end > start]
        if start < end:
            quoted = sum(min(e.end, end) - max(e.start, start) for e in touching if e.is_quotation)
            broken = not all(enclosure.whole for enclosure in touching)
            sentences.append(Sentence(text[start:end].rstrip(), paragraph, quoted, broken))
        start = end
    return sentences
