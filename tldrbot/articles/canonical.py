"""Whether to believe a page that says it is a copy of another address.

Templates often give every story the canonical link of the home page, of a section or of one
other story. Believing that would answer a link to that address with the wrong story.
"""

import re
from pathlib import PurePosixPath
from urllib.parse import unquote

from tldrbot.articles.urls import story_key

_WORD = re.compile(r"[^\W_]+")
# Fewer words, such as `world-news`, name a section as often as a story.
_MIN_SLUG_WORDS = 3
_MIN_SHARE_OF_TITLE = 0.75


def trusted_canonical_key(canonical_url: str | None, *, url: str, title: str) -> str | None:
    """The canonical link's story key, if it is on the page's site and clearly names this story."""
    if not canonical_url:
        return None
    key = story_key(canonical_url)
    site, slug, query = _parts(key)
    own_site, own_slug, own_query = _parts(story_key(url))
    if site != own_site or len(slug) < _MIN_SLUG_WORDS:
        return None
    same_name = (slug, query) == (own_slug, own_query)
    return key if same_name or (not query and _spells(slug, title)) else None


def _parts(key: str) -> tuple[str, list[str], str]:
    """A story key's site, the words of its last path segment, and its query."""
    location, _, query = key.partition("?")
    site, _, path = location.partition("/")
    return site, _WORD.findall(unquote(PurePosixPath(path).stem).casefold()), query


def _spells(slug: list[str], title: str) -> bool:
    """A topic's slug is part of many titles, so the slug must also cover most of this one."""
    title_words = set(_WORD.findall(title.casefold()))
    return title_words >= set(slug) and len(set(slug)) >= _MIN_SHARE_OF_TITLE * len(title_words)
