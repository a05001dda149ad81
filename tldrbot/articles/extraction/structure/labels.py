"""The kinds that a page gives itself: in its declarations, titles, section and address."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

from tldrbot.articles.extraction.origin.sites import is_known_as
from tldrbot.articles.extraction.phrases import Phrases, own_words
from tldrbot.articles.extraction.structure.lines import Line
from tldrbot.domains import host_of
from tldrbot.text import ends_sentence, fold
from tldrbot.values import Kind

# For each kind, the key of its labels and the schema.org types that declare it.
_KINDS: dict[Kind, tuple[str, set[str]]] = {
    "satire": ("satire", {"satiricalarticle"}),
    "fact-check": ("fact_check", {"claimreview"}),
    "interview": ("interview", {"interview"}),
    "round-up": ("round_up", set()),
    "opinion": ("opinion", {"opinionnewsarticle", "article:opinion"}),
    "press-release": ("press_release", {"pressrelease"}),
}
_SECTION_BREAK = re.compile(r"\s*[,;>›»/|•·:]\s*")
_CONTACT = re.compile(r"\w@\w|\d[\d ()/.-]{8}\d")
_NOTE_LENGTHS = range(20, 300)


@dataclass(frozen=True, kw_only=True)
class Signs:
    """What is known of an article besides its text. Plain text has only a title and an address."""

    # The headline first, then the page's other titles.
    titles: Sequence[str] = ()
    address: str = ""
    types: frozenset[str] = frozenset()
    # The declared section, and the labels that stand above the headline.
    sections: Sequence[str] = ()
    # The line under the headline.
    byline: str = ""
    # What the site says about itself, in its name, masthead and footer.
    about_site: Sequence[str] = ()


def labelled_kinds(signs: Signs, lines: list[Line], phrases: Phrases) -> set[Kind]:
    """Every kind that the page names. A word in a story's slug or headline is only its subject."""
    titles = [fold(title) for title in signs.titles]
    labels = [part for text in signs.sections for part in _SECTION_BREAK.split(fold(text))]
    # Under a headline, a bare `Comment` is a button, and `Editorial` stands for the staff.
    below = _SECTION_BREAK.split(fold(signs.byline))
    labels += [part for part in below if not phrases.is_only("button_or_staff", part)]
    labels += _folders(signs.address)
    kinds = {
        kind
        for kind, (key, types) in _KINDS.items()
        if types & signs.types
        or any(phrases.labels(key, title) for title in titles)
        or any(phrases.is_only(key, label) for label in labels)
    }
    story = [line for line in lines if line.is_story]
    notes = [x for x in lines if not x.is_story or x in story[-1:]]
    closing = [
        own_words(x.text) for x in notes if len(x.text) in _NOTE_LENGTHS and ends_sentence(x.text)
    ]
    is_satire = any(phrases.find("says_satire", fold(text)) for text in signs.about_site) or any(
        phrases.find("this_story", text) and phrases.find("says_satire", text) for text in closing
    )
    if is_satire or is_known_as("satire", signs.address):
        kinds.add("satire")
    if any(phrases.find("says_opinion", text) and "comments" not in text for text in closing):
        kinds.add("opinion")
    if story and _is_release(lines, story, phrases):
        kinds.add("press-release")
    return kinds


def _is_release(lines: list[Line], story: list[Line], phrases: Phrases) -> bool:
    """A release opens with a wire's dateline, or closes with matter that is meant for editors."""
    opening_end = lines.index(story[:3][-1]) + 1
    if any(phrases.find("says_release", line.opening) for line in lines[:opening_end]):
        return True
    for at, line in enumerate(lines[opening_end:], opening_end):
        if line.is_link:
            continue
        if phrases.find("for_editors", line.opening):
            return True
        if phrases.find("press_contact", line.opening):
            return any(_CONTACT.search(below.text) for below in lines[at : at + 5])
    return False


def first_kind(kinds: set[Kind]) -> Kind | None:
    """An article has one kind: the one that matters most to a reader of its quotes."""
    return next((kind for kind in _KINDS if kind in kinds), None)


def _folders(address: str) -> list[str]:
    host = host_of(address)
    if not host:
        return []
    *folders, _ = unquote(urlsplit(address.strip()).path[:500]).lower().rstrip("/").split("/")
    return [re.sub("[-_]", " ", name) for name in (*host.split(".")[:-2], *folders) if name]
