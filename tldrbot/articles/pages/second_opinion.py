"""trafilatura's view of a page whose story is in doubt. It triples the time that a page takes."""

from tldrbot.articles.pages.layout import Block
from tldrbot.articles.pages.markup import Element
from tldrbot.articles.pages.prose import letters_of

_KEY_LETTERS = 30
# trafilatura's time grows faster than the page does.
_MAX_ELEMENTS = 10_000


def is_main_text(root: Element, blocks: list[Block]) -> bool:
    """Whether trafilatura takes most of these blocks for the page's main text."""
    if sum(1 for _ in root.iter()) > _MAX_ELEMENTS:
        return False
    # Imported late: few pages need it, and it holds 20 MB.
    import trafilatura

    text = trafilatura.extract(root, include_comments=False) or ""
    openings = {letters_of(line)[:_KEY_LETTERS] for line in text.splitlines()}
    return 2 * sum(letters_of(block.text)[:_KEY_LETTERS] in openings for block in blocks) > len(
        blocks
    )
