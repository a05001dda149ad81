"""Parsing HTML, within limits."""

import re

from lxml import etree
from lxml.html import HtmlElement

from tldrbot.errors import Skip

Element = etree._Element

MAX_TAGS = 200_000

# libxml2 drops whatever follows these, though browsers show it.
_EARLY_END = re.compile(rb"</(?:body|html)\s*>", re.IGNORECASE)


def parse_html(text: str) -> Element:
    """The document's root. Broken markup is repaired, not refused."""
    source = text.encode(errors="replace")
    if source.count(b"<") > MAX_TAGS:
        raise Skip("too-large", f"the page has more than {MAX_TAGS:,} tags")
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, collect_ids=False, huge_tree=True
    )
    # trafilatura takes a tree only if it is made of this class.
    parser.set_element_class_lookup(etree.ElementDefaultClassLookup(element=HtmlElement))
    root = etree.fromstring(_EARLY_END.sub(b"", source), parser)
    if root is None:
        raise Skip("no-text", "the page is empty")
    return root
