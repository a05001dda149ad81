"""Fact checks that carry no marker: they bring up a rumour, and judge it in their own voice."""

import re

from tldrbot.articles.extraction.phrases import Phrases, own_words
from tldrbot.articles.extraction.structure.lines import Line
from tldrbot.text import fold

_OPENING_PARAGRAPHS = 4
_MOST_PARAGRAPHS = 20
_PARAGRAPH_CHARACTERS = 500
_SENTENCE_BREAK = re.compile(r"(?<=[.!?。]) ")


def is_debunk(title: str, lines: list[Line], phrases: Phrases) -> bool:
    """Whether the article exists to test a claim. A report of someone's denial does not."""
    headline = own_words(title)
    if phrases.find("no", headline):
        return True
    story = [line.text[:_PARAGRAPH_CHARACTERS] for line in lines if line.is_story]
    if any(phrases.find("checking", fold(text)) for text in story[:8] + story[-2:]):
        return True
    opening = " ".join([headline, *map(fold, story[:_OPENING_PARAGRAPHS])])
    if not phrases.find("rumour", opening):
        return False
    doubts = "?" in title or phrases.find("denial", headline) or phrases.find("verdict", headline)
    for text in story[: _MOST_PARAGRAPHS if doubts else 2 * _OPENING_PARAGRAPHS]:
        for sentence in _SENTENCE_BREAK.split(own_words(text)):
            if phrases.find("verdict", sentence) and (
                doubts or not phrases.find("reporting", sentence)
            ):
                return True
    return False
