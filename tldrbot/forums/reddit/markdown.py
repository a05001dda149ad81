"""Markup that means the same to old Reddit's renderer (snudown) and to the newer CommonMark one."""

import re
from urllib.parse import quote

from tldrbot.forums.prose import prose_of
from tldrbot.text import one_line

_MAX_COMMENT_CHARACTERS = 10_000
# Snudown honours a backslash before these characters; before most others, it shows.
_NEEDS_BACKSLASH = r"[`*_{}\[\]()#+\-.!:|&<>/^~]"
# "@" would link an e-mail address, and a line of "=" would make a heading of the line above.
# Snudown takes even an escaped backslash as escaping the "]" that ends a link's text.
_NEEDS_ENTITY = r"[@\\]|^="
_SPECIAL = re.compile(f"(?P<backslash>{_NEEDS_BACKSLASH})|{_NEEDS_ENTITY}")
_WEB_ADDRESS = re.compile(r"https?://", re.IGNORECASE)
_ENTITY = re.compile(r"(&#?\w+);")
_EMPHASIS = re.compile(r"(?<![A-Za-z0-9])_|(?<=~)~")


class RedditMarkdown:
    def escape(self, text: str) -> str:
        return _SPECIAL.sub(_escaped, one_line(text).strip())

    def address(self, url: str) -> str:
        """Empty unless it is a web address: a link to `/u/name` would notify that user."""
        url = one_line(url)
        if not _WEB_ADDRESS.match(url):
            return ""
        encoded = _ENTITY.sub(r"\1%3B", quote(url, safe="%/:?#@!$&+,;="))
        return _EMPHASIS.sub(lambda match: f"%{ord(match[0]):02X}", encoded)

    def link(self, text: str, url: str) -> str:
        if target := self.address(url):
            return f"[{self.escape(text) or self.escape(url)}]({target})"
        return self.escape(text)

    def mention(self, account: str) -> str:
        return f"u/{account}"

    def fold(self, markup: str, *, title: str = "Summary") -> str:
        """Reddit's spoilers hide a span of one line, not blocks."""
        return markup

    def prose(self, markup: str) -> str:
        return prose_of(markup)

    def fits(self, markup: str) -> bool:
        return len(markup) <= _MAX_COMMENT_CHARACTERS


def _escaped(match: re.Match[str]) -> str:
    return f"\\{match[0]}" if match["backslash"] else f"&#{ord(match[0])};"
