"""The words of the bot's comments."""

import hashlib
import html
import re
from dataclasses import dataclass

from tldrbot.domains import host_of
from tldrbot.errors import Skip
from tldrbot.forums.protocol import Markdown
from tldrbot.forums.values import Comment
from tldrbot.reasons import reason_for_readers
from tldrbot.settings.community import CommunitySettings
from tldrbot.values import Article, Summary

NOTICE = 'I am a bot, and I only quote. The poster or a moderator can reply "delete".'
_SHORT_NOTICE = "I am a bot."
OUTDATED_NOTE = f"The post has changed, so I took my summary down for now. {_SHORT_NOTICE}"
_LONGEST_TITLE = 300

_FIELD = re.compile(r"\{(title|url|reduction|keywords)\}")
# Markup that runs on past its own paragraph, and so could hide the notice.
_OPENS_BLOCK = re.compile(r"```|~~~|:::|<(?=[!?A-Za-z])")
_STANDARD_HEADER = re.compile(r"\*\*TL;DR\*\* of \[.*\]\((\S+)\) \(\d+% shorter\)")
_QUOTE_LINE = re.compile(r"^>(.*)", re.MULTILINE)


@dataclass(frozen=True, kw_only=True)
class Quotation:
    """A summary, and what a reader needs to know about its source."""

    title: str
    url: str
    summary: Summary
    reduction: int


def percent_saved(article: Article, summary: Summary) -> int:
    """In characters, rounded down."""
    whole = max(sum(map(len, article.paragraphs)), 1)
    return max(100 * (whole - sum(map(len, summary.sentences))) // whole, 0)


def summary_comment(markdown: Markdown, quotation: Quotation, settings: CommunitySettings) -> str:
    title = shortened(quotation.title) or host_of(quotation.url)
    keywords = ", ".join(quotation.summary.keywords) if settings.keywords else ""
    fields = {
        "title": markdown.escape(title),
        "url": markdown.address(quotation.url),
        "reduction": str(quotation.reduction),
        "keywords": markdown.escape(keywords),
    }
    head = f"**TL;DR** of {markdown.link(title, quotation.url)} ({quotation.reduction}% shorter)"
    if settings.header is not None:
        head = _filled(settings.header, fields)
    quotes = "\n\n".join(f"> {markdown.escape(each)}" for each in quotation.summary.sentences)
    if settings.footer is not None:
        foot = [_filled(settings.footer, fields), NOTICE]
    else:
        foot = [f"Keywords: {fields['keywords']} · {NOTICE}" if keywords else NOTICE]
    blocks = [head, markdown.fold(quotes) if settings.spoiler else quotes, *foot]
    comment = "\n\n".join(filter(None, blocks))
    if not markdown.fits(comment):
        raise Skip("comment-too-long", f"it has {len(comment):,} characters")
    return comment


def pointer(markdown: Markdown, summary: Comment) -> str:
    """On Reddit the bot cannot see that its comment was removed, so the reader is warned."""
    link = markdown.link("a summary", summary.permalink)
    return f"I already posted {link}. If you cannot see it, it was removed. {_SHORT_NOTICE}"


def refusal(markdown: Markdown, reason: str) -> str:
    return f"No summary this time: {markdown.escape(reason_for_readers(reason))} {_SHORT_NOTICE}"


def is_summary(comment: Comment) -> bool:
    """For an own comment that the ledger does not know. Pointers and refusals quote nothing."""
    is_blanked = comment.deleted or comment.removed or comment.body == OUTDATED_NOTE
    return comment.parent_id is None or is_blanked or _QUOTE_LINE.search(comment.body) is not None


def linked_source(comment: Comment) -> str | None:
    """The address that a summary's standard header links to."""
    found = _STANDARD_HEADER.match(comment.body)
    return found[1] if found else None


def quoted_hashes(comment: Comment) -> list[str]:
    """The `sentence_hash` of each sentence that a summary on the forum quotes."""
    return [sentence_hash(html.unescape(line)) for line in _QUOTE_LINE.findall(comment.body)]


def sentence_hash(sentence: str) -> str:
    """Of its letters and digits alone, which escaping leaves as they are."""
    letters = "".join(filter(str.isalnum, sentence))
    return hashlib.blake2b(letters.encode(), digest_size=8).hexdigest()


def shortened(title: str) -> str:
    return title if len(title) <= _LONGEST_TITLE else f"{title[:_LONGEST_TITLE]}…"


def _filled(template: str, fields: dict[str, str]) -> str:
    """The moderators' own words may be Markdown. Fields are filled once, with escaped text."""
    template = _OPENS_BLOCK.sub(lambda found: "\\" + "\\".join(found[0]), template)
    return _FIELD.sub(lambda found: fields[found[1]], template)
