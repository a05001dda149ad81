"""An article's kind and passages, from its lines."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from tldrbot.articles.extraction.origin.archives import original_address
from tldrbot.articles.extraction.phrases import Phrases
from tldrbot.articles.extraction.structure.debunks import is_debunk
from tldrbot.articles.extraction.structure.inserts import find_inserts
from tldrbot.articles.extraction.structure.labels import Signs, first_kind, labelled_kinds
from tldrbot.articles.extraction.structure.lines import (
    Line,
    in_paragraphs,
    lines_of_text,
    story_size,
)
from tldrbot.articles.extraction.structure.myths import CROSSES, find_myths
from tldrbot.articles.extraction.structure.notices import find_updates
from tldrbot.articles.extraction.structure.sections import Items, find_items, find_sections
from tldrbot.articles.extraction.structure.set_in import find_set_in
from tldrbot.articles.extraction.structure.turns import find_turns
from tldrbot.domains import host_of
from tldrbot.plain_text.markdown import Paragraph
from tldrbot.values import Article, Kind, Passage


class Outline(NamedTuple):
    """The passages count the article's paragraphs."""

    kind: Kind | Literal[""]
    passages: tuple[Passage, ...]


def describe(
    article: Article, url: str | None = None, *, marked: Sequence[Paragraph] = ()
) -> Article:
    """An article of plain text, with its kind and passages. Its paragraphs stay as they are.

    `marked` are the same paragraphs with what their Markdown showed, if that is known.
    Raises `Skip` if a notice in the text retracts or overturns the story.
    """
    lines = lines_of_text(marked or [Paragraph(text) for text in article.paragraphs])
    phrases = Phrases(article.language)
    original = original_address(url) if url else ""
    # Without a title, a first line that is no sentence is the headline.
    title = article.title or next((line.text for line in lines[:1] if line.rank), "")
    signs = Signs(
        titles=[title] if title else [],
        address=original or url or "",
        sections=[line.text for line in lines[:2] if line.rank],
    )
    kind, passages = outline(lines, signs, phrases)
    inserts = in_paragraphs(find_inserts(lines, phrases), lines)
    return replace(
        article,
        kind=article.kind or kind,
        passages=tuple(sorted({*passages, *inserts}, key=lambda p: (p.start, -p.end, p.role))),
        original_url=article.original_url or original,
        site=article.site or host_of(original).removeprefix("www."),
    )


def outline(lines: list[Line], signs: Signs, phrases: Phrases) -> Outline:
    """Raises `Skip` if a notice among the lines retracts or overturns the story."""
    title = signs.titles[0] if signs.titles else ""
    updates = find_updates(lines, signs.titles, phrases)
    kinds = labelled_kinds(signs, lines, phrases)
    myths = find_myths(lines, phrases)
    turns = find_turns(lines, phrases, is_labelled="interview" in kinds)
    items = Items([])
    if not turns and len(myths) <= 1:
        items = find_items(lines, title, phrases, is_labelled="round-up" in kinds)
    # A cross marks a product's drawbacks too, so only labels in words make a fact check.
    labelled = sum(myth.label not in CROSSES for myth in myths)
    if labelled > 1 or is_debunk(title, lines, phrases):
        kinds.add("fact-check")
    if turns and 2 * story_size(lines[turns[0].start :]) > story_size(lines):
        kinds.add("interview")
    if items.is_round_up:
        kinds.add("round-up")
    passages = [
        *find_sections(lines),
        *items.passages,
        *turns,
        *myths,
        *find_set_in(lines, phrases),
        *updates,
    ]
    return Outline(first_kind(kinds) or "", in_paragraphs(passages, lines))
