"""The block of settings that moderators mark in a community's sidebar."""

import hashlib
import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token

from tldrbot.forums.lemmy.markdown import closes_spoiler, spoiler_title
from tldrbot.forums.values import SettingsPage

MARK = "tldrbot"


def settings_in(sidebar: str) -> SettingsPage | None:
    """Several blocks are read as one, so a key that two of them set is reported as repeated."""
    blocks = list(_marked_blocks(sidebar.removeprefix("\ufeff").splitlines()))
    if not blocks:
        return None
    text = "\n".join(block.rstrip() for block in blocks)
    revision = hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]
    return SettingsPage(
        text=text, revision=revision, trusted=True, place="the tldrbot block in the sidebar"
    )


def _marked_blocks(lines: list[str]) -> Iterator[str]:
    parser = MarkdownIt("commonmark", {"html": False}).disable(["code", "inline"])
    fences = [token for token in parser.parse("\n".join(lines)) if token.type == "fence"]
    spans = (fence.map for fence in fences if fence.map)
    fenced = {number for start, end in spans for number in range(start, end)}
    spoilers = list(_marked_spoilers(lines, fenced))
    in_spoiler = {number for spoiler in spoilers for number in spoiler}
    for fence in fences:
        if _is_marked(fence) or (fence.map and fence.map[0] in in_spoiler):
            yield fence.content
    for spoiler in spoilers:
        if not any(number in fenced for number in spoiler):
            yield "\n".join(lines[number] for number in spoiler)


def _is_marked(fence: Token) -> bool:
    first_line = "".join(fence.content.lstrip().partition("\n")[0].lower().split())
    return MARK in re.split(r"[\s:,]+", fence.info.lower()) or first_line == f"#{MARK}"


def _marked_spoilers(lines: list[str], fenced: set[int]) -> Iterator[range]:
    """The numbers of the lines inside each spoiler that has the mark as its title."""
    start = None
    for number, line in enumerate(lines):
        if number in fenced:
            continue
        if start is None and (spoiler_title(line) or "").lower() == MARK:
            start = number + 1
        elif start is not None and closes_spoiler(line):
            yield range(start, number)
            start = None
    if start is not None:
        yield range(start, len(lines))
