"""Text that a style, and not a tag, raises, lowers or strikes out."""

import re

from lxml.html import HtmlElement

_DECLARATIONS = {
    "sup": re.compile(
        r"vertical-align: *(?:super|top|text-top|[\d.]*[1-9])|(?<![\w-])top: *-|position: *super"
        r"|[\"']sups[\"']",
        re.IGNORECASE,
    ),
    "sub": re.compile(r"vertical-align: *sub", re.IGNORECASE),
    "del": re.compile(r"line-through", re.IGNORECASE),
}
# Nearly every style has none of these, and they are far quicker to look for.
_ANY_DECLARATION = re.compile(r"vertical-align|top: *-|line-through|sup")
# The names that sites give such text when the style itself is in another file.
_RAISED_NAME = re.compile(
    r"(?<![a-z])(?:sup|super|superscript|supscript|exp|exponent|power|raised|hochgestellt|exposant)"
    r"(?![a-z])",
    re.IGNORECASE,
)
_CLASS_SELECTOR = re.compile(r"\s*(?:[.#]?[\w-]+\s+)?(?:span|small|i|em|b)?\.([\w-]+)\s*")
# A larger sheet is a site's whole design, where later rules undo earlier ones.
_MAX_SHEET_CHARACTERS = 10_000
# A longer text that is aligned to the top is a part of the layout, not a raised figure.
_LONGEST_RAISED = 6


def apply_text_styles(root: HtmlElement) -> None:
    """Give each such element the tag that means the same, so that one set of rules reads both."""
    tags_by_class = _tags_by_class(root)
    for element in root.iter("span", "small", "font", "i", "em", "b"):
        text = element.text
        if not text or (len(text) > _LONGEST_RAISED and not tags_by_class):
            continue
        classes = element.get("class", "")
        tag = _tag_for(element.get("style", "")) or next(
            (tags_by_class[name] for name in classes.split() if name in tags_by_class),
            "sup" if _RAISED_NAME.search(classes) else None,
        )
        is_figure = len(text) <= _LONGEST_RAISED and not len(element) and not text.isspace()
        if tag == "del" or (tag and is_figure):
            element.tag = tag


def _tag_for(declarations: str) -> str | None:
    if not declarations or not _ANY_DECLARATION.search(declarations.lower()):
        return None
    return next((tag for tag, style in _DECLARATIONS.items() if style.search(declarations)), None)


def _tags_by_class(root: HtmlElement) -> dict[str, str]:
    tags: dict[str, str] = {}
    for style in root.iter("style"):
        sheet = style.text or ""
        if len(sheet) > _MAX_SHEET_CHARACTERS:
            continue
        for rule in sheet.split("}"):
            selectors, _, declarations = rule.rpartition("{")
            if "{" not in selectors and (tag := _tag_for(declarations)):
                parts = selectors.rpartition("*/")[2].split(",")
                matches = map(_CLASS_SELECTOR.fullmatch, parts)
                tags |= {match[1]: tag for match in matches if match}
    return tags
