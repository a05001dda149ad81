"""Markup that means the same to old Reddit's renderer (snudown) and to the newer CommonMark one."""

import re
from urllib.parse import quote

from tldrbot.text import one_line

_MAX_COMMENT_CHARACTERS = 10_000
# Snudown honours a backslash before these characters only; before any other, it shows.
_MARKUP = re.compile(r"[\\`*_{}\[\]()#+\-.!:|&<>/^~]")
# "@" would link an e-mail address, and a line of "=" would make a heading of the line above.
_NEEDS_ENTITY = re.compile(r"@|^=")
_WEB_ADDRESS = re.compile(r"https?://", re.IGNORECASE)
_ENTITY_START = re.compile(r"&(?=#?\w+;)")


class RedditMarkdown:
    def escape(self, text: str) -> str:
        escaped = _MARKUP.sub(r"\\\g<0>", one_line(text).strip())
        return _NEEDS_ENTITY.sub(lambda match: f"&#{ord(match[0])};", escaped)

    def link(self, text: str, url: str) -> str:
        """Only web addresses are linked: a link to `/u/name` would notify that user."""
        url = one_line(url)
        if not _WEB_ADDRESS.match(url):
            return self.escape(text)
        target = _ENTITY_START.sub(r"\\&", quote(url, safe="%/:?#@!$&*+,;="))
        return f"[{self.escape(text) or self.escape(url)}]({target})"

    def fold(self, markup: str) -> str:
        """Reddit's spoilers hide a span of one line, not blocks."""
        return markup

    def fits(self, markup: str) -> bool:
        return len(markup) <= _MAX_COMMENT_CHARACTERS
