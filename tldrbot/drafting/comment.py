"""The words of a summary comment."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from importlib.resources import files

from tldrbot.domains import host_of
from tldrbot.drafting.choosers.task import Chosen
from tldrbot.drafting.request import Request, Venue
from tldrbot.errors import Skip
from tldrbot.forums.protocol import Markdown
from tldrbot.forums.values import Post
from tldrbot.values import Article, Summary

_LONGEST_TITLE = 300
_LONGEST_SITE = 80
_OLD_DAYS = 30

_FIELD = re.compile(r"\{(title|url|reduction|keywords)\}")
# Markup that runs on past its own paragraph, and so could hide the notice.
_OPENS_BLOCK = re.compile(r"```|~~~|:::|<(?=[!?A-Za-z])")


@dataclass(frozen=True, kw_only=True)
class _Words:
    header: str
    untitled: str
    spoiler: str
    keywords: str
    notice: str
    model_notice: str
    command: str
    related: str
    published: str
    date: str
    months: str
    archived: str
    kinds: dict[str, str]


def percent_saved(article: Article, summary: Summary) -> int:
    """In characters, rounded down."""
    whole = max(sum(map(len, article.paragraphs)), 1)
    return max(100 * (whole - sum(map(len, summary.sentences))) // whole, 0)


def summary_comment(request: Request, article: Article, chosen: Chosen) -> str:
    """The labels and the notice stay, whatever header and footer the moderators have set."""
    settings, markdown, summary = request.venue.settings, request.venue.markdown, chosen.summary
    words = _words(article.language)
    title = shortened(article.title or request.title) or host_of(request.url) or words.untitled
    fields = {
        "title": markdown.escape(title),
        "url": markdown.address(request.url),
        "reduction": str(percent_saved(article, summary)),
        "keywords": markdown.escape(", ".join(summary.keywords) if settings.keywords else ""),
    }
    head = words.header.format(link=markdown.link(title, request.url), **fields)
    if settings.header is not None:
        head = _filled(settings.header, fields)
    labels = " · ".join(f"*{markdown.escape(each)}*" for each in _labels(article, words, request))
    quotes = "\n\n".join(f"> {markdown.escape(each)}" for each in summary.sentences)
    if settings.spoiler:
        quotes = markdown.fold(quotes, title=words.spoiler)
    notice = _notice(request.venue, words, chosen)
    if settings.footer is not None:
        foot = [_filled(settings.footer, fields), notice]
    else:
        foot = [f"{words.keywords.format(**fields)} · {notice}" if fields["keywords"] else notice]
    comment = "\n\n".join(filter(None, [head, labels, quotes, *foot]))
    if not markdown.fits(comment):
        raise Skip("comment-too-long", f"it has {len(comment):,} characters")
    return comment


def related_line(markdown: Markdown, threads: Sequence[Post], language: str) -> str:
    """Links to the threads, each named by the site that it links to. Empty if there are none."""
    links = [
        markdown.link(host_of(post.url).removeprefix("www."), post.link_for_readers)
        for post in threads
    ]
    return _words(language).related.format(links=", ".join(links)) if links else ""


def with_line(comment: str, line: str, *, in_place_of: str = "") -> str:
    """The comment with a line of related threads, which stands just above the notice."""
    rest, _, notice = comment.rpartition("\n\n")
    if in_place_of:
        rest = rest.removesuffix(f"\n\n{in_place_of}")
    return "\n\n".join(filter(None, [rest, line, notice]))


def shortened(title: str, longest: int = _LONGEST_TITLE) -> str:
    return title if len(title) <= longest else f"{title[:longest]}…"


@cache
def _words(language: str) -> _Words:
    table = tomllib.loads(files(__package__).joinpath("words.toml").read_text("utf-8"))
    return _Words(**table.get(language, table["en"]))


def _labels(article: Article, words: _Words, request: Request) -> Iterator[str]:
    """What a reader would otherwise take for granted: that it is today's news, from this site."""
    if article.kind:
        yield words.kinds[article.kind]
    day = article.published
    if day and (datetime.fromtimestamp(request.now, UTC).date() - day).days > _OLD_DAYS:
        month = words.months.split()[day.month - 1]
        yield words.published.format(
            date=words.date.format(day=day.day, month=month, year=day.year)
        )
    if article.original_url:
        site = article.site or host_of(article.original_url).removeprefix("www.")
        yield words.archived.format(site=shortened(site, _LONGEST_SITE))


def _notice(venue: Venue, words: _Words, chosen: Chosen) -> str:
    # As code, the mention is drawn as it must be typed.
    command = f"`{venue.markdown.mention(venue.account)} delete`" if venue.account else '"delete"'
    opening = words.model_notice if chosen.by == "model" else words.notice
    return f"{opening} {words.command.format(command=command)}"


def _filled(template: str, fields: dict[str, str]) -> str:
    """The moderators' own words may be Markdown. Fields are filled once, with escaped text."""
    template = _OPENS_BLOCK.sub(lambda found: "\\" + "\\".join(found[0]), template)
    return _FIELD.sub(lambda found: fields[found[1]], template)
