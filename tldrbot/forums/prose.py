"""The author's own prose in a self post's Markdown."""

import itertools

from markdown_it import MarkdownIt
from markdown_it.token import Token


def prose_of(markup: str) -> str:
    """The top-level paragraphs as plain text. Quotations and lists may not be the author's own."""
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(markup)
    paragraphs = [
        inline.children or []
        for opening, inline in itertools.pairwise(tokens)
        if opening.type == "paragraph_open" and opening.level == 0
    ]
    return "\n\n".join(_text_of(parts) for parts in paragraphs if not _is_withheld(parts))


def _is_withheld(parts: list[Token]) -> bool:
    """Whether a paragraph has struck-out words or a spoiler, which plain text cannot show."""
    return any(part.type == "s_open" or ">!" in part.content for part in parts)


def _text_of(parts: list[Token]) -> str:
    return "".join(
        " " if part.type.endswith("break") else part.content
        for part in parts
        if part.type in ("text", "code_inline", "softbreak", "hardbreak")
    )
