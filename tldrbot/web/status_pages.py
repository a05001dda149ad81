"""The overview, and the page of one post."""

from flask import abort, render_template

from tldrbot.bot.context import Services
from tldrbot.bot.reporting.explanations import explain_entry
from tldrbot.bot.reporting.report import read_tally
from tldrbot.bot.reporting.status import CommunityStatus, read_status
from tldrbot.store import reports
from tldrbot.store.ledger import Ledger
from tldrbot.web.outcome_plot import outcome_plot

_RECENT_POSTS = 30


def overview_page(services: Services) -> str:
    database, now = services.database, services.clock.now()
    status = read_status(database, services.settings, now)
    tally = read_tally(database, now)
    return render_template(
        "overview.html",
        now=now,
        status=status,
        tally=tally,
        communities={
            forum.name: sorted(forum.communities, key=_urgency) for forum in status.forums
        },
        plot=outcome_plot(tally.hourly, hours=24),
        recent=reports.list_entries(database, reports.Selection(), limit=_RECENT_POSTS),
    )


def post_page(services: Services, forum: str, post_id: str) -> str:
    database, clock = services.database, services.clock
    ledger = Ledger(database, forum, clock)
    entries = ledger.thread(post_id)
    if not entries:
        abort(404, "The bot has no record of this post. Outcomes are kept for keep_outcomes_days.")
    return render_template(
        "post.html",
        first=entries[0],
        post=next((entry.post for entry in entries if entry.post), None),
        entries=[
            (each, explain_entry(each, database=database, settings=services.settings, clock=clock))
            for each in entries
        ],
        withdrawal=ledger.withdrawal(post_id),
    )


def _urgency(community: CommunityStatus) -> tuple[bool, bool, int, str]:
    return community.state == "active", not community.notes, -community.queued, community.name
