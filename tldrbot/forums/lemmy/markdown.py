"""Markdown for two renderers: Lemmy's markdown-it with its plugins, and PieFed's markdown2."""

import re
from urllib.parse import quote

from tldrbot.forums.prose import prose_of
from tldrbot.text import one_line

_MAX_UTF16_UNITS = 10_000
_ACTIVE = re.compile(
    r"""
      [\\`*_\[\]<^|]
    | &(?=\#?\w+;)                  # a character reference
    | ~(?=[^\s~]*~)                 # a subscript, or struck-out text
    | ^[-+=:>\#]                    # a list, a rule, a spoiler, a quotation or a heading
    | [!\#]$                        # would make the next link an image, or close a heading
    | \.(?=[^\W\d_]{2}) | (?<=(?i:www))\. | (?<=/)/ | (?<=(?i:mailto)):  # bare links
    | (?<=[-+])- | (?<=\.)\. | (?<=\.\ )\. | (?<=,), | (?<=[?!]{3})[?!]  # the typographer
    | \((?=(?i:c|r|tm)\))
    | (?<=\]):                      # markdown2 would see the definition of a link
    """,
    re.VERBOSE,
)
# markdown2 mishandles a backslash before any other character, so those become references.
_TAKES_BACKSLASH = "`*_[]()#+-.!"
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?= |$)")
_AT_IN_NAME = re.compile(r"(?<=\S)@")
_MENTION_START = re.compile(r"@(?=[\w.]+@)")
_ENTITY = re.compile(r"(&#?\w+);")
_SPOILER_OPENING = re.compile(r"\s*:{3,}\s*spoiler\b(.*)", re.IGNORECASE)
_SPOILER_CLOSING = re.compile(r"\s*:{3,}\s*")


class LemmyMarkdown:
    def escape(self, text: str) -> str:
        escaped = _LIST_NUMBER.sub(r"\1\\\2", _ACTIVE.sub(_escaped, one_line(text)))
        # Names are linked after escapes are resolved, so only a zero-width space stops that.
        return _AT_IN_NAME.sub("@\u200b", escaped)

    def address(self, url: str) -> str:
        encoded = quote(one_line(url), safe="%/:?#[]@!$&'+,;=")
        # The server looks for @user@host in the raw text, addresses included.
        return _ENTITY.sub(r"\1%3B", _MENTION_START.sub("%40", encoded))

    def link(self, text: str, url: str) -> str:
        if not url.lower().startswith(("http://", "https://")):
            return self.escape(text)
        return f"[{self.escape(text)}]({self.address(url)})"

    def mention(self, account: str) -> str:
        return f"@{account}"

    def fold(self, markup: str, *, title: str = "Summary") -> str:
        return f"::: spoiler {self.escape(title)}\n{markup}\n:::"

    def prose(self, markup: str) -> str:
        return prose_of(_without_spoilers(markup))

    def fits(self, markup: str) -> bool:
        return len(markup.encode("utf-16-le", "surrogatepass")) <= 2 * _MAX_UTF16_UNITS


def _escaped(found: re.Match[str]) -> str:
    character = found[0]
    return f"\\{character}" if character in _TAKES_BACKSLASH else f"&#{ord(character)};"


def spoiler_title(line: str) -> str | None:
    """The title, if this line opens a spoiler."""
    opening = _SPOILER_OPENING.match(line)
    return opening[1].strip() if opening else None


def closes_spoiler(line: str) -> bool:
    return bool(_SPOILER_CLOSING.fullmatch(line))


def _without_spoilers(markup: str) -> str:
    """The text with its spoiler blocks blanked, so that they are never quoted."""
    kept, depth = [], 0
    for line in markup.splitlines():
        depth += spoiler_title(line) is not None
        kept.append("" if depth else line)
        depth -= depth > 0 and closes_spoiler(line)
    return "\n".join(kept)
