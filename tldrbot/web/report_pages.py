"""The report on all communities or on one: as a served page, and as a file to send on."""

from flask import abort, render_template
from jinja2 import Environment, PackageLoader

from tldrbot.bot.context import Services
from tldrbot.bot.reporting.reception import Reception, read_reception
from tldrbot.bot.reporting.report import NO_SITE, Report, period, read_report
from tldrbot.bot.reporting.status import read_status
from tldrbot.store.model_usage import ModelUsage
from tldrbot.store.reports import Selection, count_entries
from tldrbot.web.display import inline_styles, set_up_templates
from tldrbot.web.post_pages import number_argument
from tldrbot.web.records import Records


def report_page(services: Services, records: Records, forum: str = "", community: str = "") -> str:
    forum, community = forum.lower(), community.lower()
    now, days = services.clock.now(), number_argument("days") or 7
    with records.open() as database:
        status = read_status(database, services.settings, now)
        known = {(each.name, c.name): c for each in status.forums for c in each.communities}
        current = known.get((forum, community))
        its_posts = Selection(forum=forum, community=community)
        if community and not current and not count_entries(database, its_posts):
            abort(404, "This community has not opted in, and the bot has no record of it.")
        shown = records.days_shown(days, now)
        selection = period(now, days=shown, forum=forum, community=community)
        return render_template(
            "report.html",
            report=read_report(database, now, days=shown, forum=forum, community=community),
            reception=read_reception(database, selection),
            usage=None if community else records.model_usage(database, since=selection.since),
            place=f"{forum}/{community}" if community else "",
            current=current,
            days=days,
            now=now,
            kept_days=services.settings.keep_outcomes_days,
            no_site=NO_SITE,
        )


def report_file(
    *,
    report: Report,
    reception: Reception,
    usage: ModelUsage | None,
    place: str,
    now: float,
    kept_days: float,
) -> str:
    """It loads nothing, runs no script and holds no text from the forum."""
    templates = Environment(loader=PackageLoader("tldrbot.web"), autoescape=True)
    set_up_templates(templates, dry_run_since=None)
    # No link may lead to the status page, which whoever gets the file cannot reach.
    templates.globals["url_for"] = lambda *_, **__: ""
    styles, policy = inline_styles()
    return templates.get_template("report_file.html").render(
        report=report,
        reception=reception,
        usage=usage,
        place=place,
        days=report.days,
        now=now,
        kept_days=kept_days,
        no_site=NO_SITE,
        styles=styles,
        policy=policy,
    )
