"""Blurbs that lead to other pages."""

from tldrbot.articles.extraction.parsing.layout import HEADINGS, Block
from tldrbot.text import ends_sentence

_MAX_CARD_BLOCKS = 7
_MAX_CARD_PARAGRAPHS = 2


def is_teaser(block: Block, blocks: list[Block]) -> bool:
    """Whether the block is the blurb in a card that opens with a link to another page."""
    for box in block.box.lineage():
        if box.end - box.start > _MAX_CARD_BLOCKS:
            break
        card = blocks[box.start : box.end]
        if sum(other.is_prose and other.link_share < 0.5 for other in card) > _MAX_CARD_PARAGRAPHS:
            break
        if any(_is_linked_title(other) for other in card if other.index < block.index):
            return True
    if block.ends_with_link and block.link_share < 0.3 and not ends_sentence(block.text):
        return True
    is_item = block.box.tag == "td" or (block.box.tag == "li" and block.holder.tag == "ul")
    return is_item and block.opens_with_link and block.link_share > 0.15


def _is_linked_title(block: Block) -> bool:
    return block.link_share > 0.9 and (block.box.tag in HEADINGS or block.size > 18)
