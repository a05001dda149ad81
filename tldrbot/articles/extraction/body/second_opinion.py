"""trafilatura's view of a page whose story is in doubt. It triples the time that a page takes.

trafilatura only chooses among the blocks that a visitor sees. None of its own text is used, so
hidden text stays out, and every check applies to its choice as it does to the quick pass's.
"""

import warnings
from functools import cached_property
from typing import cast

from lxml.html import HtmlElement

from tldrbot.articles.extraction.parsing.layout import Block
from tldrbot.articles.extraction.parsing.markup import Element
from tldrbot.articles.extraction.prose import letters_of

_KEY_LETTERS = 30
# trafilatura's time grows faster than the page does.
_MAX_ELEMENTS = 10_000
_MAX_LETTERS = 50_000


class SecondOpinion:
    """Runs trafilatura on one page, at most once, and only if asked."""

    def __init__(self, root: Element) -> None:
        self._root = root

    def main_text_among(self, blocks: list[Block]) -> list[Block]:
        """Those of the blocks that trafilatura takes for the page's main text."""
        return [block for block in blocks if _key_of(block.text) in self._keys]

    @cached_property
    def _keys(self) -> set[str]:
        if sum(1 for _ in self._root.iter()) > _MAX_ELEMENTS:
            return set()
        # Imported late: few pages need it, and it holds 20 MB. It warns that its downloader,
        # which is never used, has no SOCKS support.
        with warnings.catch_warnings(action="ignore"):
            import trafilatura

        tree = cast(HtmlElement, self._root)
        letters = letters_of(trafilatura.extract(tree, include_comments=False) or "")
        # trafilatura breaks lines in other places than the walk, so a block may start anywhere.
        starts = range(min(len(letters), _MAX_LETTERS))
        return {letters[start : start + _KEY_LETTERS] for start in starts}


def _key_of(text: str) -> str:
    return letters_of(text)[:_KEY_LETTERS]
