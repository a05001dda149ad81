"""trafilatura's view of a page whose story is in doubt. It is thorough, but takes twice as long."""

from tldrbot.articles.pages.layout import Block
from tldrbot.articles.pages.markup import Element
from tldrbot.articles.pages.prose import letters_of

_KEY_LETTERS = 30
# trafilatura's time grows faster than the page does.
_MAX_BLOCKS = 2000


def vouched_blocks(root: Element, blocks: list[Block]) -> set[Block]:
    """The blocks that trafilatura takes for the main text."""
    if len(blocks) > _MAX_BLOCKS:
        return set()
    # Imported late: most pages never need it, and it holds 20 MB.
    import trafilatura

    text = trafilatura.extract(root, include_comments=False) or ""
    openings = {letters_of(line)[:_KEY_LETTERS] for line in text.splitlines()}
    return {block for block in blocks if letters_of(block.text)[:_KEY_LETTERS] in openings}
