"""Finding the story's headline."""

import re
from dataclasses import dataclass

from tldrbot.articles.extraction.parsing.layout import HEADINGS, Block
from tldrbot.articles.extraction.parsing.metadata import Claims
from tldrbot.articles.extraction.prose import letters_of, stems_of

_SEPARATOR = re.compile(r"\s+(?:[-–—·•»/]|::|--)\s+|\s*[|｜]\s*")
_MAX_CHARACTERS = 300


@dataclass(frozen=True)
class Headline:
    """The headline, and the block that shows it if one does."""

    text: str
    block: Block | None


def find_headline(blocks: list[Block], claims: Claims) -> Headline:
    """The heading that best agrees with the titles in the page's head, or else one of those."""
    site_name = claims.site_name or _site_name_in_masthead(blocks, claims)
    titles = [_without_site_name(title, site_name) for title in claims.titles]
    title_stems = [stems_of(title) for title in titles]
    headings = [
        block
        for block in blocks
        if len(block.text) <= _MAX_CHARACTERS
        and (block.box.tag in HEADINGS or block.text in titles)
        and block.text != site_name
    ]

    def merit(block: Block) -> float:
        stems = stems_of(block.text)
        overlaps = (len(stems & other) / (len(stems | other) or 1) for other in title_stems)
        agreement = 1 if block.text in titles else max(overlaps, default=0)
        if block.box.tag != "h1":
            return agreement - block.link_share / 5 if agreement > 0.6 else 0
        # A site's name in an `<h1>` is short, and often a link.
        return agreement + 0.5 + min(block.size, 30) / 100 - block.link_share / 3

    best = max(headings, key=merit, default=None)
    if best is None or merit(best) <= 0 or _is_site_name(best.text, claims, titles):
        return Headline(titles[0] if titles else "", None)
    text = _without_site_name(best.text, site_name, guess=False)
    return Headline(_without_kicker(text, titles), best)


def _without_kicker(heading: str, titles: list[str]) -> str:
    """A heading may open with a label that only its styling sets apart, as a title shows."""
    for title in titles:
        is_ending = letters_of(heading).endswith(letters_of(title)) and 2 * len(title) > len(
            heading
        )
        if is_ending and len(title.split()) != len(heading.split()) and ": " not in heading:
            return title
    return heading


def _site_name_in_masthead(blocks: list[Block], claims: Claims) -> str:
    """The part of a title that a linked `<h1>` shows, above a heading that shows another part."""
    parts = {part for title in claims.titles for part in title_parts(title)}
    shown = [block for block in blocks if block.box.tag in HEADINGS and block.text in parts]
    if len(shown) < 2 or shown[0].text == shown[1].text:
        return ""
    return shown[0].text if shown[0].box.tag == "h1" and shown[0].link_share > 0.9 else ""


def title_parts(title: str) -> list[str]:
    """`Story | Section - Site`, as its three parts."""
    return [part for part in _SEPARATOR.split(title) if part]


def _is_site_name(text: str, claims: Claims, titles: list[str]) -> bool:
    """Whether the text is a part that was cut from the titles, and is in none that remain."""
    was_cut = any(text in title_parts(title) for title in claims.titles)
    return was_cut and not any(text in title for title in titles)


def _without_site_name(title: str, site_name: str, *, guess: bool = True) -> str:
    """Cut the named site from either end. Where that fails, guess that a short end is the site."""
    separators = list(_SEPARATOR.finditer(title))
    if not separators:
        return title
    first, last = separators[0], separators[-1]
    site = letters_of(site_name)
    if site and letters_of(title[last.end() :]) == site:
        return title[: last.start()]
    if site and letters_of(title[: first.start()]) == site:
        return title[first.end() :]
    if not guess:
        return title
    opening, rest = title[: first.start()], title[first.end() :]
    longest = max(title_parts(title), key=len, default=title)
    return opening if len(opening) >= 0.6 * len(longest) else longest or rest
