"""Text that has some HTML tags in it, but whose paragraphs are made by its line breaks."""

import re

_NAMES = (
    "a|abbr|b|bdi|big|blockquote|br|center|cite|code|del|details|dfn|div|em|font|h[1-6]|hr|i|img"
    "|ins|kbd|li|mark|ol|p|q|s|script|small|span|strike|strong|style|sub|summary|sup|time|tt|u|ul"
    "|var|wbr"
)
_TAG = rf"</?(?:{_NAMES})(?:\s+[\w-]+\s*=[^<>]{{0,2000}}|\s*/?)>"
_CODE = r"`[^`\n]{1,300}`"
# Prose about HTML sets a tag between spaces, as a word. A tag in use touches the text.
_TAG_IN_USE = re.compile(
    rf"{_CODE}|(?P<tag></(?<![ \t]</)(?:{_NAMES})>|<(?:a|img|span)\s+[\w-]+=|<br(?<! <br) ?/?>"
    r"|<br ?/?>(?=\r?\n)|<!--(?<!.<!--))",
    re.IGNORECASE,
)
_MARKUP = re.compile(rf"(?P<tag>{_TAG}|<!--)|{_CODE}|<", re.IGNORECASE)
_BREAK_TAG = re.compile(r"<br ?/?>[ \t]*\n?", re.IGNORECASE)
_WHOLE_TAG = re.compile(_TAG, re.IGNORECASE)
# A character for private use. It carries each line break through the HTML parser.
_LINE_BREAK = "\ue00a"


def has_tags(text: str) -> bool:
    return "<" in text and any(found["tag"] for found in _TAG_IN_USE.finditer(text))


def tagged_text_as_html(text: str) -> str:
    """`with_line_breaks` puts the lines back into the text that this HTML shows."""
    text = _BREAK_TAG.sub("\n", "\n".join(text.splitlines()))
    text = _WHOLE_TAG.sub(lambda tag: tag[0].replace("\n", " "), text)
    text = _MARKUP.sub(lambda found: found["tag"] or found[0].replace("<", "&lt;"), text)
    return "<div>" + text.replace("\n", f" {_LINE_BREAK} ")


def with_line_breaks(text: str) -> str:
    return "\n".join(line.strip() for line in text.split(_LINE_BREAK))
