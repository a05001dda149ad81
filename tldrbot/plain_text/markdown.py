"""Markdown, as the words that it shows."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import TYPE_CHECKING, Literal, NamedTuple

from tldrbot.plain_text.wraps import split_paragraphs
from tldrbot.text import one_line
from tldrbot.values import NOT_TEXT

if TYPE_CHECKING:
    from markdown_it.token import Token

# Plain text has stars, dashes and brackets too, so only these forms count as Markdown.
_SIGN = re.compile(
    r"^(?:#{1,6} +\S|```|~~~|> ?[^\s>]|={3,}\s*$|-{3,}\s*$|\[[^\]\n]{1,99}\]: +\S)"
    r"|\]\([^\s()]{0,200}[/#.]|\[\^\w{1,20}\]|<https?://|`(?<![\w`]`)[^`'\n]{1,99}`(?!`)"
    r"|\*\*(?<![\w*]\*\*)\w[^\n]{0,300}?\w\*\*(?![\w*])"
    r"|([*_~])(?<![\w*_~].)\1{0,2}[^\s*_~][^*_~]{0,600}(?<!\s)\1{1,3}(?![\w*])",
    re.MULTILINE,
)
_FRONT_MATTER = re.compile(r"\A\s*---\n((?:[\w -]+:.*\n|[ \t-].*\n){1,60}?)---\n")
_TITLE_FIELD = re.compile(r"^title: *[\"']?(.*?)[\"']?$", re.MULTILINE | re.IGNORECASE)
_FOOTNOTE_MARK = re.compile(r"(?<=[^\n])\[\^\w{1,20}\]")
_FOOTNOTE = re.compile(r"^\[\^(\w{1,20})\]:", re.MULTILINE)
# Stars inside a word are its spelling, as in "M*A*S*H", though Markdown takes them for stress.
_STARS_IN_WORD = re.compile(r"(?<=[A-Za-z\d])\*+(?=[A-Za-z\d])")


class Paragraph(NamedTuple):
    text: str
    role: Literal["text", "heading", "quotation"] = "text"
    # Its opening words, if they are bold.
    bold: str = ""
    follows_rule: bool = False


def is_markdown(text: str) -> bool:
    return bool(_SIGN.search(text))


def read_markdown(text: str) -> list[Paragraph]:
    """List items keep a bullet or number. Code and pictures become `NOT_TEXT`."""
    from markdown_it import MarkdownIt

    text = "\n".join(text.splitlines()) + "\n"
    if front := _FRONT_MATTER.match(text):
        title = _TITLE_FIELD.search(front[1])
        text = (f"# {title[1]}\n\n" if title else "") + text[front.end() :]
    text = _FOOTNOTE.sub(r"\n\1. ", _FOOTNOTE_MARK.sub("", text))
    text = _STARS_IN_WORD.sub(lambda stars: r"\*" * len(stars[0]), text)
    # People indent prose far more often than code.
    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    return list(_paragraphs(parser.disable("code").parse(text)))


def _paragraphs(tokens: Sequence["Token"]) -> Iterator[Paragraph]:
    quotations = 0
    marker = ""
    follows_rule = False
    cells: list[str] = []
    for place, token in enumerate(tokens):
        role: Literal["text", "quotation"] = "quotation" if quotations else "text"
        if token.tag == "blockquote":
            quotations += token.nesting
        elif token.type == "list_item_open":
            marker = f"{token.info}. " if token.info else "• "
        elif token.type == "hr":
            follows_rule = True
        elif token.type == "fence":
            yield Paragraph(NOT_TEXT, role)
        elif token.type == "tr_close":
            yield Paragraph(one_line(f"| {' | '.join(cells)} |"), role)
            cells = []
        elif token.type == "inline":
            words, opening = _words(token.children or []), tokens[place - 1]
            if opening.tag in ("td", "th"):
                cells.append(words)
                continue
            # A rule of dashes directly under a paragraph makes a heading of it by accident.
            is_heading = opening.type == "heading_open" and (
                opening.markup != "-" or not words.endswith(".")
            )
            bold = _bold_opening(token.children or [])
            for text in split_paragraphs(marker + words):
                yield Paragraph(
                    text,
                    "heading" if is_heading and not quotations else role,
                    bold=bold if text.startswith(bold) else "",
                    follows_rule=follows_rule,
                )
                follows_rule = False
            marker = ""


def _bold_opening(parts: Sequence["Token"]) -> str:
    shown = [part for part in parts if part.content or part.type != "text"]
    if not shown or shown[0].type != "strong_open":
        return ""
    return one_line(_words(list(takewhile(lambda part: part.type != "strong_close", shown))))


def _words(parts: Sequence["Token"]) -> str:
    words, struck = [], 0
    for part in parts:
        if part.tag == "s":
            struck += part.nesting
        elif part.type.endswith("break"):
            words.append("\n")
        elif not struck:
            words.append(NOT_TEXT if part.type == "image" else part.content)
    return "".join(words)
