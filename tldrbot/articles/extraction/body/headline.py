"""Finding the story's headline."""

import re

from tldrbot.articles.extraction.parsing.layout import Block
from tldrbot.articles.extraction.parsing.metadata import Claims
from tldrbot.articles.extraction.prose import clean_text, letters_of, stems_of
from tldrbot.values import NOT_TEXT

_SEPARATOR = re.compile(r"\s+(?:[-–—·•»/]|::|--)\s+|\s*[|｜]\s*")
_SEPARATOR_KEPT = re.compile(f"({_SEPARATOR.pattern})")
_DOMAIN = re.compile(r"[\w.-]+\.[a-z]{2,6}")
# Words that say whose claim a headline is. A site's name has none of them.
_ATTRIBUTION = re.compile(
    r"\b(?:claims?|says?|said|warns?|alleges?|insists?|fears?|according|sagt|laut|behauptet|selon"
    r"|según|dice|secondo|volgens|zegt|diz|segundo)\b"
    r"|^(?:reports?|sources?|study|poll|survey|police|officials?|experts?|lawsuit|bericht|studie)$",
    re.IGNORECASE,
)
_MAX_LABEL_SIZE = 60
_MAX_CHARACTERS = 300


def find_headline(blocks: list[Block], claims: Claims) -> tuple[str, Block | None]:
    """The heading that best agrees with the page's titles, and its block; or else a title."""
    site_name = claims.site_name or _site_name_in_masthead(blocks, claims)
    titles = [without_site_name(title, site_name) for title in claims.titles]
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
    title = without_site_name(_without_kicker(best, titles), site_name, guess=False)
    if NOT_TEXT in title:
        title = titles[0] if titles else title.replace(NOT_TEXT, "…")
    return title, best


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


def labels_above(headline: Block | None, blocks: list[Block]) -> list[str]:
    """The short lines over the headline, and its own opening, which may name its section."""
    if headline is None:
        return []
    above = blocks[max(headline.index - 3, 0) : headline.index]
    labels = [b.text for b in above if _may_be_label(b) and not _is_in_menu(b, blocks, headline)]
    return [*labels, clean_text(headline.runs[0].text)]


def label_below(headline: Block | None, blocks: list[Block]) -> str:
    """The line under the headline, if it is short. It may be a label, a byline or a toolbar."""
    below = blocks[headline.index + 1 : headline.index + 2] if headline else []
    return next((b.text for b in below if _may_be_label(b) and not b.is_link), "")


def _may_be_label(block: Block) -> bool:
    """Buttons, links within the page and pictures' credits name no section."""
    return (
        block.size <= _MAX_LABEL_SIZE
        and block.box.role != "caption"
        and not any(run.element.get("href", "").startswith("#") for run in block.runs)
        and not any(x.role == "comments" or x.tag == "button" for x in block.box.lineage())
    )


def _is_in_menu(block: Block, blocks: list[Block], headline: Block) -> bool:
    """Three links in a row are a menu, which names every section."""
    starts = range(max(block.index - 2, 0), min(block.index, headline.index - 3) + 1)
    return any(all(b.is_link for b in blocks[start : start + 3]) for start in starts)


def without_site_name(title: str, site_name: str, *, guess: bool = True) -> str:
    """Cut the named site from either end. With `guess`, cut what else looks like a site's name."""
    pieces = _SEPARATOR_KEPT.split(title)
    site = letters_of(site_name)
    is_cut = False
    if site and len(pieces) > 1 and letters_of(pieces[-1]) == site:
        pieces, is_cut = pieces[:-2], True
    elif site and len(pieces) > 1 and letters_of(pieces[0]) == site:
        pieces, is_cut = pieces[2:], True
    while guess and len(pieces) > 1:
        longest = max(map(len, pieces))
        if len(pieces[-1]) < longest and _is_name(pieces[-1], pieces[-2], is_cut=is_cut):
            pieces, is_cut = pieces[:-2], True
        elif len(pieces[0]) < 0.6 * longest and _is_name(pieces[0], pieces[1], is_cut=is_cut):
            pieces, is_cut = pieces[2:], True
        else:
            break
    return "".join(pieces)


def _is_name(part: str, separator: str, *, is_cut: bool) -> bool:
    """Whether a part of a title names a site or a section. `- claims rival` is the headline's."""
    if _ATTRIBUTION.search(part) and not _DOMAIN.fullmatch(part):
        return False
    if separator.strip() not in ("-", "–", "—", "--"):
        return True
    is_capitalised = not part[:1].islower() or bool(_DOMAIN.fullmatch(part))
    return is_capitalised and not (is_cut and len(part.split()) > 2)
