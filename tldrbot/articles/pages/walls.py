"""Pages that stand in the way of the story: consent walls, robot checks and error pages.

A wall speaks to its visitor about its subject. A story on the same subject speaks of other
people, cites them, and puts the wall's words in quotation marks.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from tldrbot.articles.pages.headline import title_parts
from tldrbot.articles.pages.page import Page
from tldrbot.articles.pages.phrases import Phrases, fold, own_words
from tldrbot.articles.pages.prose import size_of
from tldrbot.errors import Skip

# Enough of a page to hear whose voice it has.
_SAMPLE_BLOCKS = 12
_SHORT_SIZE = 400


@dataclass(frozen=True)
class _Wall:
    key: str
    reason: str
    detail: str


_WALLS = (
    _Wall("robot", "robot-check", "the page asks its visitor to prove to be a person"),
    _Wall("consent", "consent-wall", "the page asks for consent to cookies or tracking"),
    _Wall("not_found", "not-found", "the page says that the story is not there"),
    _Wall("script", "script-only", "the page asks for JavaScript or another browser"),
    _Wall("unavailable", "unavailable", "the page shows an error, a block or a login form"),
)


def check_walls(page: Page) -> Skip | None:
    """The wall that the page's body is, if it is one."""
    blocks = page.body.blocks[:_SAMPLE_BLOCKS]
    texts = [block.text for block in blocks]
    return find_wall(texts, page.titles, page.phrases, is_article=page.claims.is_article)


def find_wall(
    texts: Sequence[str], titles: Sequence[str], phrases: Phrases, *, is_article: bool
) -> Skip | None:
    """The wall whose phrases fill most of these texts, or whose title they bear."""
    words = [own_words(text[:1000]) for text in texts]
    total = sum(map(size_of, words))
    unsourced = [text for text in words if not phrases.find("reporting", text)]
    addressed = {text for text in unsourced if phrases.find("reader", text)}
    best, best_score = None, 0.0
    for wall in _WALLS:
        is_titled = any(_is_wall_title(title, wall, phrases) for title in titles)
        if not (is_titled or addressed or total < _SHORT_SIZE):
            continue
        saying = [text for text in unsourced if phrases.find(wall.key, text)]
        if not (is_titled or saying):
            continue
        topical = [text for text in addressed if phrases.find(f"{wall.key}_topic", text)]
        share = sum(map(size_of, {*saying, *topical})) / max(total, 1)
        if is_titled:
            is_wall = share >= 0.25 or (total < _SHORT_SIZE and len(unsourced) == len(words))
        else:
            is_wall = share >= (0.75 if is_article else 0.5) and (
                not addressed.isdisjoint(saying) or len(words) <= 2
            )
        score = share + is_titled + len(saying) / 10
        if is_wall and score > best_score:
            best, best_score = wall, score
    return Skip(best.reason, best.detail) if best else None


def _is_wall_title(title: str, wall: _Wall, phrases: Phrases) -> bool:
    """`Page not found` is; `Why the web forgets: a history of page not found` is not."""
    for part in title_parts(fold(title)):
        match = phrases.find(wall.key, part)
        if match and len(part) - len(match[0]) <= max(len(match[0]) // 2, 10):
            return True
    return False
