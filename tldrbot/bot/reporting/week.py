"""A community's last seven days, for a private message to its moderators."""

import time

from tldrbot.bot.reporting.reception import Reception, read_reception
from tldrbot.bot.reporting.report import period, read_report
from tldrbot.bot.reporting.status import counted
from tldrbot.forums.protocol import Markdown
from tldrbot.store.database import Database
from tldrbot.store.figures import Figures

_DAYS = 7
_SHOWN_SUMMARIES = 5
_SHOWN_REPLIES = 10
_LONGEST_SITE = 60


def week_in_words(
    database: Database, markdown: Markdown, *, forum: str, community: str, now: float
) -> list[str]:
    """Finished blocks of Markdown. They quote no post and no reader."""
    week = read_report(database, now, days=_DAYS, forum=forum, community=community).total
    selection = period(now, days=_DAYS, forum=forum, community=community)
    reception = read_reception(database, selection)
    blocks = [
        _outcomes(week),
        _votes(week),
        *_worst_received(reception, markdown),
        *_replies(reception, markdown),
    ]
    return [block for block in blocks if block]


def _outcomes(week: Figures) -> str:
    removed = f" ({week.removed:,} of them by a moderator)" if week.removed else ""
    return (
        f"In the last {_DAYS} days: {counted(week.posts, 'post', 'posts')},"
        f" {counted(week.summaries, 'summary', 'summaries')}, {week.silent:,} left alone,"
        f" {week.in_review:,} awaiting review, {week.corrected:,} corrected and"
        f" {week.retracted:,} retracted or removed{removed}."
    )


def _votes(week: Figures) -> str:
    if not week.summaries:
        return ""
    votes = ""
    if week.upvotes is not None:
        votes = f"Votes, without my own: {week.upvotes:,} up, {week.downvotes:,} down. "
    elif week.mean_score is not None:
        votes = f"The summaries' mean score is {week.mean_score:.1f}, which includes my own vote. "
    return (
        f'{votes}Readers replied "good bot" {counted(week.good_bot, "time", "times")}'
        f' and "bad bot" {counted(week.bad_bot, "time", "times")}.'
    )


def _worst_received(reception: Reception, markdown: Markdown) -> list[str]:
    items = []
    for each in reception.worst_received[:_SHOWN_SUMMARIES]:
        name = f"{each.site[-_LONGEST_SITE:] or 'A text post'}, {_day(each.sent_at)}"
        items.append(f"- {markdown.link(name, each.url)}: {each.in_words}")
    return ["The worst-received summaries:", "\n".join(items)] if items else []


def _replies(reception: Reception, markdown: Markdown) -> list[str]:
    replies, items = reception.reader_replies, []
    for each in replies[:_SHOWN_REPLIES]:
        link = markdown.link(_day(each.created, with_time=True), each.url)
        items.append(f'- {link}: "{each.verdict} bot"' if each.verdict else f"- {link}")
    cut = f" ({len(items)} of {len(replies):,})" if len(replies) > len(items) else ""
    return [f"Readers' replies{cut}:", "\n".join(items)] if items else []


def _day(seconds: float, *, with_time: bool = False) -> str:
    pattern = "%d %b, %H:%M UTC" if with_time else "%d %b"
    return time.strftime(pattern, time.gmtime(seconds)).lstrip("0")
