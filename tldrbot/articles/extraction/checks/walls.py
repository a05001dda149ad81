"""Pages that stand in the way of the story: consent walls, robot checks and error pages.

A wall speaks to its visitor, for the site, about one subject. A story on the same subject uses
the words of its headline, cites other people, and puts the wall's words in quotation marks.
"""

from collections.abc import Iterable
from itertools import islice

from tldrbot.articles.extraction.body.headline import title_parts
from tldrbot.articles.extraction.page import Page
from tldrbot.articles.extraction.phrases import own_words
from tldrbot.articles.extraction.prose import size_of
from tldrbot.errors import Skip
from tldrbot.text import fold

# The key of each wall's phrases, and its refusal.
_WALLS = {
    "robot": ("robot-check", "the page asks its visitor to prove to be a person"),
    "consent": ("consent-wall", "the page asks for consent to cookies or tracking"),
    "not_found": ("not-found", "the page says that the story is not there"),
    "script": ("script-only", "the page asks for JavaScript or another browser"),
    "unavailable": ("unavailable", "the page shows an error, a block or a request"),
    "notice": ("site-notice", "the page is a site's own terms, form or description"),
}
# The opening is judged in this many passages of this length, since a paragraph may be huge.
_PASSAGES, _PASSAGE_CHARACTERS = 12, 600
_SHORT_SIZE = 400
_LONG_SIZE = 1500
_MAX_TITLE_WORDS = 6


def check_walls(page: Page) -> Skip | None:
    """The wall that the page is, if it is one."""
    voice = _Voice(page)
    evidence = {key: voice.evidence_for(key) for key in _WALLS}
    if any(evidence.values()):
        return Skip(*_WALLS[max(evidence, key=evidence.__getitem__)])
    # A box that is named for consent and ends in a button needs no phrases.
    last = page.body[-1]
    box = next((box for box in last.box.lineage() if box.role == "notice"), None)
    is_dialog = box and not page.claims.is_article and box.end - box.start <= 2 * _PASSAGES
    rest = page.blocks[last.index : box.end] if box and is_dialog else []
    return Skip(*_WALLS["consent"]) if any(block.box.tag == "button" for block in rest) else None


def check_message(page: Page) -> Skip | None:
    """Refuse a few words to the visitor, on whatever subject, once no other kind of page fits."""
    is_brief = page.size < _SHORT_SIZE and 0 < len(page.title.split()) <= _MAX_TITLE_WORDS
    if is_brief and not (page.role or page.has_subject or (voice := _Voice(page)).is_report):
        is_message = voice.size < _SHORT_SIZE and voice.share(voice.addressing) >= 0.5
        return Skip("site-notice", "the page is a message to its visitor") if is_message else None
    return None


def wall_titled(page: Page) -> Skip | None:
    """The wall that a title or a first line names, for a page with nothing else to go by."""
    titles = [*page.titles, *(fold(block.text) for block in page.blocks[:3])]
    return next((Skip(*_WALLS[key]) for key in _WALLS if _is_named(key, titles, page)), None)


def _is_named(key: str, titles: list[str], page: Page) -> bool:
    """`Page not found` names a wall; `A short history of page not found` does not."""
    parts = [part for title in titles for part in title_parts(title) if len(part) < 60]
    # `About us` is often the section that a site's news stands in, and so a part of its title.
    matches = (page.phrases.find(key, part) for part in parts[: 1 if key == "notice" else None])
    return any(len(m.string) - len(m[0]) <= max(len(m[0]) // 2, 10) for m in matches if m)


class _Voice:
    """Which passages of a page's opening cite sources, speak for the site or to the visitor."""

    def __init__(self, page: Page) -> None:
        self._page = page
        texts = (own_words(block.text[: _PASSAGES * _PASSAGE_CHARACTERS]) for block in page.body)
        step = _PASSAGE_CHARACTERS
        passages = (text[at : at + step] for text in texts for at in range(0, len(text), step))
        self._texts = set(islice(passages, _PASSAGES))
        self.size = max(sum(map(size_of, self._texts)), 1)
        self._unsourced = self._texts - self._having("reporting", self._texts)
        self._cites_sources = self._unsourced != self._texts
        self.is_report = self._cites_sources or page.claims.is_article
        self._for_site = self._having("site", self._unsourced)
        self.addressing = self._for_site | self._having("reader", self._unsourced - self._for_site)

    def evidence_for(self, key: str) -> float:
        """More than zero if the page is this wall, and the more the surer."""
        is_titled = _is_named(key, self._page.titles, self._page)
        is_impersonal = len(self._texts) > 2 and self.share(self.addressing) < 0.3
        is_too_long = key != "consent" and self.size > _LONG_SIZE
        if not is_titled and (key == "notice" or is_impersonal or is_too_long):
            return 0
        saying = self._having(key, self._unsourced)
        topical = saying | self._having(f"{key}_topic", self._unsourced)
        if is_titled:
            is_wall = self._bears_out_title(key, topical)
        else:
            is_passing = not saying and len(topical) == 1 and self.size > _SHORT_SIZE
            is_on_topic = self.share(topical) >= 0.5 and not is_passing
            is_wall = is_on_topic and self._speaks_as_wall(saying, topical)
        return is_wall * (self.share(topical) + is_titled + len(saying))

    def _bears_out_title(self, key: str, topical: set[str]) -> bool:
        page = self._page
        if self._cites_sources and page.claims.is_article:
            return False
        is_plain_report = page.has_subject and len(self._texts) > 2 and not self.addressing
        is_on_topic = self.share(topical) >= 0.25 or self.size < _SHORT_SIZE
        # An error page may fill itself with teasers, under one line of apology.
        start = page.headline.index + 1 if page.headline else page.body[0].index
        opening = [own_words(block.text) for block in page.blocks[start : start + 2]]
        addressing = self._having("site", opening) | self._having("reader", opening)
        apologises = self._having(key, opening) or self._having(f"{key}_topic", addressing)
        return bool(apologises) or (is_on_topic and not (self._cites_sources or is_plain_report))

    def _speaks_as_wall(self, saying: set[str], topical: set[str]) -> bool:
        """The more a page looks like a story, the more of it must be in a wall's voice."""
        page, for_site = self._page, self._for_site
        addressed = self.share(self.addressing & topical)
        if self.is_report:
            return bool(for_site and saying) and addressed >= 0.7
        if len(saying) >= 3 and addressed >= 0.3:
            return True
        # A wall says `you`. A company's own account of an outage says only `we`.
        others = (page.phrases.without("site", text) for text in self.addressing)
        if not saying and len(self._texts) > 3 and self.share(self._having("reader", others)) < 0.3:
            return False
        if page.has_subject:
            return addressed >= 0.7 and self.share(for_site) > (0 if saying else 0.6)
        if saying:
            is_brief = len(self._texts) <= 2 and page.size < _PASSAGE_CHARACTERS
            return is_brief or (addressed >= 0.4 and bool(for_site or saying & self.addressing))
        least = 0.4 if len(page.title.split()) <= _MAX_TITLE_WORDS else 0.85
        return addressed >= least and bool(for_site) and self.size < _LONG_SIZE

    def _having(self, key: str, texts: Iterable[str]) -> set[str]:
        return {text for text in texts if self._page.phrases.find(key, text)}

    def share(self, texts: set[str]) -> float:
        return sum(map(size_of, texts)) / self.size
