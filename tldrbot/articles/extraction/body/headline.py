"""Finding the story's headline."""

import re

from tldrbot.articles.extraction.parsing.layout import Block
from tldrbot.articles.extraction.parsing.metadata import Claims
from tldrbot.articles.extraction.prose import clean_text, letters_of, stems_of

_SEPARATOR = re.compile(r"\s+(?:[-–—·•»/]|::|--)\s+|\s*[|｜]\s*")
_MAX_CHARACTERS = 300


def find_headline(blocks: list[Block], claims: Claims) -> tuple[str, Block | None]:
    """The heading that best agrees with the page's titles, and its block; or else a title."""
    site_name = claims.site_name or _site_name_in_masthead(blocks, claims)
    titles = [_without_site_name(title, site_name) for title in claims.titles]
    title_stems = [stems_of(title) for title in titles]
    short = (b for b in blocks if len(b.text) <= _MAX_CHARACTERS and b.text != site_name)
    headings = [block for block in short if block.is_heading or block.text in titles]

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
        return titles[0] if titles else "", None
    return _without_site_name(_without_kicker(best, titles), site_name, guess=False), best


def _without_kicker(heading: Block, titles: list[str]) -> str:
    """The heading without a label before it that only the page's styles set apart."""
    first, *others = heading.runs
    kicker = clean_text(first.text).rstrip(" :")
    rest = heading.text.removeprefix(kicker).lstrip(" :–—-|/•")
    if heading.text in titles or not (others and rest) or rest[0].islower() or rest[0] in ",.’'":
        return heading.text
    if any(letters_of(title) == letters_of(rest) for title in titles):
        return rest
    # The page's own title may show how the two belong together.
    for separator in (": ", " "):
        if any(f"{kicker}{separator}{rest[:5]}".casefold() in t.casefold() for t in titles):
            return f"{kicker}{separator}{rest}" if separator == ": " else heading.text
    is_boxed = first.element.tag in ("span", "div", "p", "small", "strong", "a")
    is_styled = first.element.get("class") or not others[0].is_tail
    return rest if is_boxed and is_styled and len(rest) > len(kicker) else heading.text


def _site_name_in_masthead(blocks: list[Block], claims: Claims) -> str:
    """The part of a title that a linked `<h1>` shows, above a heading that shows another part."""
    parts = {part for title in claims.titles for part in title_parts(title)}
    shown = [block for block in blocks if block.is_heading and block.text in parts]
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
