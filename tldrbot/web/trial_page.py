"""A trial as one HTML file for moderators. It loads nothing and runs no script."""

import time
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from tldrbot.bot.trial.results import Trial, Verdict
from tldrbot.settings.community import CommunitySettings
from tldrbot.web.display import comment_html, duration, is_web_address, percent, plain


def trial_page(trial: Trial) -> str:
    templates = Environment(
        loader=PackageLoader("tldrbot.web"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"comment_html": comment_html, "plain": plain, "day": _day}
    templates.filters |= {"duration": duration, "percent": percent, "surest_first": _surest_first}
    templates.tests["web_address"] = is_web_address
    static = files("tldrbot.web") / "static"
    styles = "\n".join((static / name).read_text("utf-8") for name in ("base.css", "trial.css"))
    return templates.get_template("trial.html").render(
        trial=trial, styles=Markup(styles), settings=_settings_shown(trial.settings)
    )


def _surest_first(verdicts: list[Verdict]) -> list[Verdict]:
    return sorted(verdicts, key=lambda verdict: -(verdict.confidence or 0))


def _day(seconds: float) -> str:
    return time.strftime("%d %b %Y, %H:%M", time.gmtime(seconds)).lstrip("0")


def _settings_shown(settings: CommunitySettings) -> list[tuple[str, str, str]]:
    """Each key, its value as a moderator would write it, and its meaning."""
    fields = CommunitySettings.model_fields
    return [(key, _written(value), fields[key].description or "") for key, value in settings]


def _written(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, tuple):
        return ", ".join(value) or "–"
    return "–" if value is None else str(value)
