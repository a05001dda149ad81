"""The overview, and the report on all communities or on one."""

from dataclasses import dataclass

from flask import abort, render_template

from tldrbot.bot.context import Services
from tldrbot.bot.reporting.report import DAY_SECONDS, NO_SITE, read_report, read_tally
from tldrbot.bot.reporting.status import CommunityStatus, read_status
from tldrbot.store.reports import Selection, count_entries, list_entries
from tldrbot.web.arguments import number_argument
from tldrbot.web.outcome_plot import outcome_plot
from tldrbot.web.records import Records

_RECENT_POSTS = 15


@dataclass(frozen=True)
class StatusPages:
    services: Services
    records: Records

    def overview(self) -> str:
        now = self.services.clock.now()
        everything = Selection(since=self.records.dry_run_since or 0)
        with self.records.open() as database:
            status = read_status(database, self.services.settings, now)
            tally = read_tally(database, now, days=self.records.days_shown(1, now))
            recent = list_entries(database, everything, limit=_RECENT_POSTS)
            total = count_entries(database, everything)
        return render_template(
            "overview.html",
            now=now,
            status=status,
            tally=tally,
            communities={
                forum.name: sorted(forum.communities, key=_urgency) for forum in status.forums
            },
            plot=outcome_plot(tally.hourly, hours=DAY_SECONDS // 3600),
            recent=recent,
            total=total,
        )

    def report(self, forum: str = "", community: str = "") -> str:
        forum, community = forum.lower(), community.lower()
        now, days = self.services.clock.now(), number_argument("days") or 7
        with self.records.open() as database:
            status = read_status(database, self.services.settings, now)
            known = {(each.name, c.name): c for each in status.forums for c in each.communities}
            current = known.get((forum, community))
            its_posts = Selection(forum=forum, community=community)
            if community and not current and not count_entries(database, its_posts):
                abort(404, "This community has not opted in, and the bot has no record of it.")
            shown = self.records.days_shown(days, now)
            report = read_report(database, now, days=shown, forum=forum, community=community)
        place = f"{forum}/{community}" if community else ""
        return render_template(
            "report.html",
            place=place,
            current=current,
            warnings=[each for each in status.warnings if each.startswith(f"{place}: ")],
            days=days,
            kept_days=self.services.settings.keep_outcomes_days,
            report=report,
            no_site=NO_SITE,
        )


def _urgency(community: CommunityStatus) -> tuple[bool, bool, int, str]:
    return community.state == "active", not community.notes, -community.queued, community.name
