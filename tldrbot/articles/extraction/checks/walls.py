"""Pages that stand in the way of the story: consent walls, robot checks and error pages.

A wall speaks to its visitor, for the site, about one subject. A story on the same subject has a
headline that it takes up, cites other people, and puts the wall's words in quotation marks.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from tldrbot.articles.extraction.body.headline import title_parts
from tldrbot.articles.extraction.page import Page
from tldrbot.articles.extraction.parsing.layout import Block
from tldrbot.articles.extraction.phrases import Phrases, own_words
from tldrbot.articles.extraction.prose import size_of
from tldrbot.errors import Skip
from tldrbot.text import fold

# Enough of a page to hear whose voice it has.
_SAMPLE_BLOCKS = 12
_SAMPLE_CHARACTERS = 600
_SHORT_SIZE = 400
_LONG_SIZE = 1500
_MAX_TITLE_WORDS = 6
_LEAST_ADDRESSED = 0.3


@dataclass(frozen=True)
class _Wall:
    key: str
    reason: str
    detail: str


_CONSENT = _Wall("consent", "consent-wall", "the page asks for consent to cookies or tracking")
_WALLS = (
    _Wall("robot", "robot-check", "the page asks its visitor to prove to be a person"),
    _CONSENT,
    _Wall("not_found", "not-found", "the page says that the story is not there"),
    _Wall("script", "script-only", "the page asks for JavaScript or another browser"),
    _Wall("unavailable", "unavailable", "the page shows an error, a block or a request"),
    _Wall("notice", "site-notice", "the page is a site's own terms, form or description"),
)


def check_walls(page: Page) -> Skip | None:
    """The wall that the page is, if it is one."""
    voice = _Voice(page)
    wall = max(_WALLS, key=voice.evidence_for)
    if not voice.evidence_for(wall):
        if not _is_dialog(page):
            return None
        wall = _CONSENT
    return Skip(wall.reason, wall.detail)


def check_message(page: Page) -> Skip | None:
    """Refuse a wall whose words are not in the lists, once no other kind of page fits."""
    if page.size < _SHORT_SIZE and _Voice(page).is_brief_message():
        return Skip("site-notice", "the page is a short message to its visitor")
    return None


def wall_titled(titles: Iterable[str], phrases: Phrases) -> Skip | None:
    """The wall that one of these titles names, for a page that has nothing else to go by."""
    parts = [part for title in titles for part in title_parts(fold(title))]
    wall = next((wall for wall in _WALLS if _is_named_in(parts, wall, phrases)), None)
    return Skip(wall.reason, wall.detail) if wall else None


def _is_named_in(parts: list[str], wall: _Wall, phrases: Phrases) -> bool:
    """`Page not found` names a wall; `A short history of page not found` does not."""
    matches = (phrases.find(wall.key, part) for part in parts if len(part) < 60)
    return any(
        len(match.string) - len(match[0]) <= max(len(match[0]) // 2, 10)
        for match in matches
        if match
    )


def _is_dialog(page: Page) -> bool:
    """Whether the body is a box named for consent, with a button. This needs no phrases."""
    last = page.body.blocks[-1]
    box = next((box for box in last.box.lineage() if box.role == "notice"), None)
    if box is None or page.claims.is_article or box.end - box.start > 2 * _SAMPLE_BLOCKS:
        return False
    return any(block.box.tag == "button" for block in page.layout.blocks[last.index : box.end])


def _passages(blocks: list[Block]) -> Iterator[str]:
    """The writer's own words, in pieces: a whole story may be one paragraph."""
    for block in blocks:
        words = own_words(block.text[: _SAMPLE_BLOCKS * _SAMPLE_CHARACTERS])
        for start in range(0, len(words), _SAMPLE_CHARACTERS):
            yield words[start : start + _SAMPLE_CHARACTERS]


class _Voice:
    """How the opening of a page's body speaks."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._title_parts = [part for title in page.titles for part in title_parts(title)]
        self._texts = list(islice(_passages(page.body.blocks), _SAMPLE_BLOCKS))
        self._size = max(sum(map(size_of, self._texts)), 1)
        unsourced = [text for text in self._texts if not page.phrases.find("reporting", text)]
        self._unsourced = set(unsourced)
        self._cites_sources = len(unsourced) < len(self._texts)
        self._for_site = self._having("site", self._unsourced)
        self._addressing = self._for_site | self._having("reader", self._unsourced - self._for_site)

    def evidence_for(self, wall: _Wall) -> float:
        """More than zero if the page is this wall, and the more the surer."""
        # `About us` is often the section that a site's news stands in, and so a part of its title.
        parts = self._title_parts[:1] if wall.key == "notice" else self._title_parts
        is_titled = _is_named_in(parts, wall, self._page.phrases)
        is_impersonal = len(self._texts) > 2 and self._share(self._addressing) < _LEAST_ADDRESSED
        is_too_long = wall is not _CONSENT and self._size > _LONG_SIZE
        if not is_titled and (wall.key == "notice" or is_impersonal or is_too_long):
            return 0
        topical = self._having(f"{wall.key}_topic", self._unsourced)
        saying = self._having(wall.key, self._unsourced)
        if not (is_titled or saying) and len(topical) == 1 and self._size > _SHORT_SIZE:
            return 0
        share = self._share(saying | topical)
        if is_titled:
            is_wall = self._bears_out_title(wall, share)
        else:
            is_wall = share >= 0.5 and (
                self._speaks_as_wall(saying, topical) or self._awaits_answer(wall)
            )
        return is_wall * (share + is_titled + len(saying))

    def _bears_out_title(self, wall: _Wall, share: float) -> bool:
        page = self._page
        if self._cites_sources and page.claims.is_article:
            return False
        is_plain_report = page.has_subject and len(self._texts) > 2 and not self._addressing
        if not (self._cites_sources or is_plain_report) and (
            share >= 0.25 or self._size < _SHORT_SIZE
        ):
            return True
        # An error page may fill itself with teasers, under one line of apology.
        start = page.headline.block.index + 1 if page.headline.block else page.body.blocks[0].index
        opening = {own_words(block.text) for block in page.layout.blocks[start : start + 2]}
        addressing = self._having("site", opening) | self._having("reader", opening)
        return bool(
            self._having(wall.key, opening) or self._having(f"{wall.key}_topic", addressing)
        )

    def _speaks_as_wall(self, saying: set[str], topical: set[str]) -> bool:
        """The more a page looks like a story, the more of it must be in a wall's voice."""
        page = self._page
        for_site, addressing = self._for_site, self._addressing
        addressed_share = self._share(addressing & (saying | topical))
        if page.claims.is_article or self._cites_sources:
            return bool(for_site and saying) and addressed_share >= 0.7
        if len(saying) >= 3 and addressed_share >= _LEAST_ADDRESSED:
            return True
        if not saying and len(self._texts) > 3 and not self._turns_to_visitor():
            return False
        if page.has_subject:
            return addressed_share >= 0.7 and self._share(for_site) > (0 if saying else 0.6)
        if saying:
            return (len(self._texts) <= 2 and page.size < _SAMPLE_CHARACTERS) or (
                addressed_share >= 0.4 and bool(for_site or saying & addressing)
            )
        is_briefly_headed = len(page.headline.text.split()) <= _MAX_TITLE_WORDS
        least_share = 0.4 if is_briefly_headed else 0.85
        return addressed_share >= least_share and bool(for_site) and self._size < _LONG_SIZE

    def _turns_to_visitor(self) -> bool:
        """A wall says `you`. A company's own account of an outage says only `we`."""
        find, without = self._page.phrases.find, self._page.phrases.without
        texts = {text for text in self._addressing if find("reader", without("site", text))}
        title = without("site", fold(self._page.headline.text))
        return self._share(texts) >= _LEAST_ADDRESSED or bool(find("reader", title))

    def _awaits_answer(self, wall: _Wall) -> bool:
        """Whether the text is all to the visitor, and ends at a button on the wall's subject."""
        if self._cites_sources or self._share(self._addressing) < 0.7:
            return False
        end = self._page.body.blocks[-1].index + 1
        following = self._page.layout.blocks[end : end + 2]
        buttons = {fold(block.text) for block in following if block.box.tag == "button"}
        return bool(self._having(f"{wall.key}_topic", buttons))

    def is_brief_message(self) -> bool:
        """Whether the page is a few words to its visitor, on whatever subject."""
        page = self._page
        if page.claims.is_article or page.has_subject or self._cites_sources:
            return False
        is_briefly_headed = 0 < len(page.headline.text.split()) <= _MAX_TITLE_WORDS
        is_brief = is_briefly_headed and self._size < _SHORT_SIZE and page.body.role is None
        return is_brief and self._share(self._addressing) >= 0.5

    def _having(self, key: str, texts: set[str]) -> set[str]:
        return {text for text in texts if self._page.phrases.find(key, text)}

    def _share(self, texts: set[str]) -> float:
        return sum(map(size_of, texts)) / self._size
