"""The list of posts with its filters, the look-up, and the page of one post."""

import math
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, replace
from urllib.parse import urlsplit

from flask import abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from tldrbot.articles.urls import story_key, web_address, without_tracking
from tldrbot.bot.context import Services
from tldrbot.bot.reporting.explanations import explain_entry
from tldrbot.bot.reporting.lookup import find_posts
from tldrbot.bot.reporting.reception import comment_url, thread_url
from tldrbot.bot.reporting.report import DAY_SECONDS
from tldrbot.errors import Skip
from tldrbot.forums.registry import FORUMS
from tldrbot.reasons import Reason, Stage, reason_of
from tldrbot.store import reports
from tldrbot.store.communities import Communities
from tldrbot.store.database import Database
from tldrbot.store.entries import Entry
from tldrbot.store.inbox import reader_replies
from tldrbot.store.ledger import Ledger
from tldrbot.web.display import counted_outcome_name
from tldrbot.web.records import Records

_PAGE_SIZE = 50
_LARGEST_NUMBER = 1_000_000
_FILTERS = ("community", "outcome", "reason", "site", "days")
_OUTCOMES = (
    "replied",
    "skipped",
    "failed",
    "retracted",
    reports.REMOVED,
    reports.ANSWERED,
    "corrected",
    reports.NOT_CORRECTED,
    "review",
    reports.QUEUED,
)


@dataclass(frozen=True, kw_only=True)
class _Section:
    entry: Entry
    lines: list[str]
    comment_url: str


@dataclass(frozen=True)
class PostPages:
    services: Services
    records: Records

    def listing(self) -> str:
        now, dry_run = self.services.clock.now(), self.services.dry_run
        selection = self._selection(now)
        with self.records.open() as database:
            total = reports.count_entries(database, selection)
            pages = max(math.ceil(total / _PAGE_SIZE), 1)
            page = min(number_argument("page") or 1, pages)
            offset = (page - 1) * _PAGE_SIZE
            entries = reports.list_entries(database, selection, limit=_PAGE_SIZE, offset=offset)
            store = Communities(database)
            # A name on Lemmy has an @, so the forum's name need not take up room in the list.
            communities = [(f"{f}/{name}", name) for f in FORUMS for name in sorted(store.of(f))]
            reasons = _reason_options(database, selection)
        return render_template(
            "posts.html",
            now=now,
            filters={name: value for name in _FILTERS if (value := _text_argument(name))},
            cause=reason_of(selection.reason, by_forum=bool(selection.by_forum)),
            communities=communities,
            outcomes=[(each, counted_outcome_name(each, dry_run=dry_run)) for each in _OUTCOMES],
            reasons=reasons,
            entries=entries,
            first=offset + 1,
            total=total,
            page=page,
            pages=pages,
        )

    def find(self) -> ResponseReturnValue:
        typed, settings = request.args.get("q", "").strip(), self.services.settings
        if not typed:
            return redirect(url_for("posts"))
        with self.records.open() as database:
            found = find_posts(database, settings, typed)
        if len(found) == 1:
            return redirect(url_for("post", forum=found[0].forum, post_id=found[0].post_id))
        kept_days = settings.keep_outcomes_days
        page = render_template("find.html", typed=typed, found=found, kept_days=kept_days)
        return page, 200 if found else 404

    def post(self, forum: str, post_id: str) -> str:
        settings, clock, post_id = self.services.settings, self.services.clock, post_id.rstrip("/")
        with self.records.open() as database:
            ledger = Ledger(database, forum, clock)
            entries, withdrawal = ledger.thread(post_id), ledger.withdrawals.reason(post_id)
            sections = [
                _Section(
                    entry=entry,
                    lines=explain_entry(entry, database=database, settings=settings, clock=clock),
                    comment_url=comment_url(database, entry),
                )
                for entry in entries
            ]
            thread = thread_url(database, forum, post_id)
            since = min((entry.created for entry in entries), default=math.inf)
            replies = reader_replies(database, since=since, forum=forum)
        if not entries and not withdrawal:
            kept = f"Outcomes are kept for {settings.keep_outcomes_days:g} days."
            abort(404, f"The bot has no record of this post. {kept}")
        # The newest, since the post may have been edited.
        with_text = [entry for entry in entries if entry.post]
        latest = max(with_text, key=lambda entry: entry.updated_at, default=None)
        return render_template(
            "post.html",
            forum=forum,
            post_id=post_id,
            post=latest and latest.post,
            led_to=latest and _led_to(latest, entries),
            sections=sections,
            thread_url=thread,
            replies=[reply for reply in replies if reply.post_id == post_id],
            list_url=_list_url(),
            withdrawal=withdrawal,
            is_withdrawal_explained=any(entry.reason == withdrawal for entry in entries),
        )

    def _selection(self, now: float) -> reports.Selection:
        """`reason` is a code, or STAGE/CODE to tell a forum's refusal from a site's."""
        forum, _, community = _text_argument("community").rpartition("/")
        stage, _, code = _text_argument("reason").rpartition("/")
        is_ambiguous = stage and reason_of(code) != reason_of(code, by_forum=True)
        days = self.records.days_shown(number_argument("days") or math.inf, now)
        return reports.Selection(
            since=now - days * DAY_SECONDS,
            forum=forum,
            community=community,
            site=_text_argument("site"),
            outcome=_text_argument("outcome"),
            reason=code,
            by_forum=stage == Stage.FORUM if is_ambiguous else None,
        )


def number_argument(name: str) -> int | None:
    """From the query string. A wrong one ends the request."""
    if not (typed := _text_argument(name)):
        return None
    number = request.args.get(name, 0, type=int)
    if not 1 <= number <= _LARGEST_NUMBER:
        wanted = f"a whole number from 1 to {_LARGEST_NUMBER:,}"
        abort(400, f"“{name}” must be {wanted}, not “{typed[:20]}”.")
    return number


def _text_argument(name: str) -> str:
    return request.args.get(name, "").strip().lower()


def _reason_options(database: Database, selection: reports.Selection) -> list[tuple[str, str]]:
    """The reasons that have posts under the other filters, commonest first."""
    counts = Counter[Reason]()
    others = replace(selection, reason="", by_forum=None)
    for code, by_forum, count in reports.reasons_within(database, others):
        counts[reason_of(code, by_forum=by_forum)] += count
    options = []
    for reason, count in counts.most_common():
        source = "" if reason == reason_of(reason.code) else ", by the forum"
        options.append((f"{reason.stage}/{reason.code}", f"{reason.code}{source} ({count:,})"))
    return options


def _list_url() -> str:
    """The list that the visitor came from, with its filters and page. Empty if there was none."""
    with suppress(ValueError):
        came_from = urlsplit(request.referrer or "")
        if came_from.path.rstrip("/") in (url_for("posts"), url_for("find")):
            return f"{came_from.path}?{came_from.query}".rstrip("?")
    return ""


def _led_to(latest: Entry, entries: list[Entry]) -> str:
    """Where the post's present link was redirected, if that is another page."""
    url = latest.post.url if latest.post else ""
    for entry in entries:
        if entry.source_hash == latest.source_hash and entry.final_url:
            with suppress(Skip):
                final = without_tracking(web_address(entry.final_url)).url
                return "" if story_key(final) == story_key(url) else final
    return ""
