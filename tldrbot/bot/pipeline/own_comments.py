"""The bot's comments that are not summaries, and what can be read from one found on the forum."""

import re

from tldrbot.drafting.choosers.task import sentence_hash
from tldrbot.forums.protocol import Markdown
from tldrbot.forums.values import Comment
from tldrbot.reasons import reason_for_readers
from tldrbot.settings.community import CommunitySettings

_NOTICE = "I am a bot."
OUTDATED_NOTE = f"The post has changed, so I took my summary down for now. {_NOTICE}"
STRUCK_NOTE = f"A sentence was struck out, so I took my summary down for now. {_NOTICE}"

_STANDARD_HEADER = re.compile(r"\*\*TL;DR\*\* \w+ \[.*\]\((\S+)\) \([^()]*%[^()]*\)$", re.MULTILINE)
_QUOTE_LINE = re.compile(r"^>(.*)", re.MULTILINE)
# The escapes that the forums' `Markdown.escape` writes. HTML's rules would read "&not" as one too.
_ESCAPE = re.compile(r"\\(.)|&#(\d{1,4});")


def pointer(markdown: Markdown, summary: Comment, *, is_elsewhere: bool = False) -> str:
    """On Reddit the bot cannot see that its comment was removed, so the reader is warned."""
    link = markdown.link("a summary", summary.permalink)
    place = " of this article in another thread" if is_elsewhere else ""
    return f"I already posted {link}{place}. If you cannot see it, it was removed. {_NOTICE}"


def refusal(markdown: Markdown, reason: str) -> str:
    return f"No summary this time: {markdown.escape(reason_for_readers(reason))} {_NOTICE}"


def is_blanked(comment: Comment) -> bool:
    return comment.body in (OUTDATED_NOTE, STRUCK_NOTE)


def is_summary(comment: Comment) -> bool:
    """For an own comment that the ledger does not know. Pointers and refusals quote nothing."""
    is_hidden = comment.deleted or comment.removed or is_blanked(comment)
    return comment.parent_id is None or is_hidden or _QUOTE_LINE.search(comment.body) is not None


def linked_source(comment: Comment) -> str | None:
    """The address that a summary's standard header links to."""
    found = _STANDARD_HEADER.match(comment.body)
    return found[1] if found else None


def quoted_hashes(comment: Comment, settings: CommunitySettings) -> list[str]:
    """The hash of each sentence that a summary quotes, for one whose entry has no `quoted`."""
    return hashes_in(comment.body, settings)


def hashes_in(body: str, settings: CommunitySettings) -> list[str]:
    lines = _QUOTE_LINE.findall(body)
    start = 1 if (settings.header or "").startswith(">") else 0
    end = -1 if (settings.footer or "").startswith(">") else None
    return [sentence_hash(_ESCAPE.sub(_unescaped, line)) for line in lines[start:end]]


def _unescaped(found: re.Match[str]) -> str:
    return found[1] or chr(int(found[2]))
