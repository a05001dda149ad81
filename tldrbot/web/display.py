"""What all templates share: the filters that put values into words, and the style sheets."""

import base64
import hashlib
import re
from collections.abc import Sequence
from importlib.resources import files

from jinja2 import Environment
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup, escape
from mdit_py_plugins.container import container_plugin

from tldrbot.bot.reporting.explanations import detail_line
from tldrbot.bot.reporting.status import counted
from tldrbot.clock import utc_text
from tldrbot.reasons import reason_of
from tldrbot.settings.lists import language_name
from tldrbot.store.reports import date_of, shown_outcome
from tldrbot.text import one_line

_LONGEST_TEXT = 2000
_BETWEEN_BACKTICKS = re.compile(r"`([^`]+)`")
_UNITS = (("d", 86400), ("h", 3600), ("min", 60))
_OUTCOME_NAMES = {
    "review": "in review",
    "answered": "answered, no summary",
    "not-corrected": "not corrected",
}
_DRY_RUN_NAMES = {
    "replied": "would reply",
    "answered": "would answer, no summary",
    "corrected": "would correct",
    "retracted": "would retract",
}


class _CommentRenderer(MarkdownIt):
    def validateLink(self, url: str) -> bool:  # noqa: N802 - the library's name
        return is_web_address(url)


def set_up_templates(templates: Environment, *, dry_run_since: float | None) -> None:
    templates.globals.update(dry_run_since=dry_run_since)
    templates.trim_blocks = templates.lstrip_blocks = True
    templates.tests["web_address"] = is_web_address
    templates.filters.update(
        breakable=breakable,
        comment_html=comment_html,
        counted=counted,
        counted_outcome_name=counted_outcome_name,
        date=date_of,
        detail_line=detail_line,
        duration=duration,
        grouped="{:,}".format,
        language=language_name,
        meaning=lambda code: reason_of(code).sentence,
        moment=utc_text,
        outcome=shown_outcome,
        outcome_name=outcome_name,
        percent=percent,
        plain=plain,
        with_code=with_code,
    )


def inline_styles() -> tuple[Markup, str]:
    """For a page that can load nothing: the styles, and a content policy that allows only them."""
    static = files("tldrbot.web") / "static"
    styles = "\n".join((static / name).read_text("utf-8") for name in ("base.css", "pages.css"))
    digest = base64.b64encode(hashlib.sha256(styles.encode()).digest()).decode()
    return Markup(styles), f"default-src 'none'; style-src 'sha256-{digest}'; base-uri 'none'"


def is_web_address(url: str) -> bool:
    return url.lower().startswith(("http://", "https://"))


def comment_html(markup: str) -> Markup:
    """Close to what a forum shows. Raw HTML stays text, and no image is loaded."""
    renderer = _CommentRenderer("commonmark", {"html": False})
    renderer.enable("strikethrough").disable("image")
    renderer.use(container_plugin, "spoiler", render=_spoiler)
    return Markup(renderer.render(markup))


def _spoiler(_renderer: object, tokens: Sequence[Token], index: int, *_: object) -> str:
    if tokens[index].nesting < 0:
        return "</details>"
    title = tokens[index].info.strip().removeprefix("spoiler").strip()
    return str(Markup("<details open><summary>{}</summary>").format(title))


def plain(text: str) -> str:
    """Other people's text, cut to a length and without control or direction characters."""
    line = one_line(text[:_LONGEST_TEXT])
    return line if len(text) <= _LONGEST_TEXT else f"{line} …"


def breakable(name: str) -> Markup:
    """A community's name, which may wrap before its @ rather than in the middle of a word."""
    return Markup("<wbr>@").join(plain(name).split("@"))


def with_code(text: str) -> Markup:
    """The bot's explanations put the names of settings between backticks."""
    return Markup(_BETWEEN_BACKTICKS.sub(r"<code>\1</code>", str(escape(plain(text)))))


def outcome_name(outcome: str, *, dry_run: bool) -> str:
    return (_OUTCOME_NAMES | _DRY_RUN_NAMES if dry_run else _OUTCOME_NAMES).get(outcome, outcome)


def counted_outcome_name(outcome: str, *, dry_run: bool) -> str:
    """For a count or a filter, in which `retracted` includes the removed."""
    if outcome == "retracted" and not dry_run:
        return "retracted or removed"
    return outcome_name(outcome, dry_run=dry_run)


def percent(share: float) -> str:
    """Rounded down, as it is when compared with `min_confidence`."""
    return f"{int(share * 100)}%"


def duration(seconds: float) -> str:
    for unit, length in _UNITS:
        if seconds >= length:
            return f"{seconds // length:.0f}\u00a0{unit}"
    return f"{max(seconds, 0):.0f}\u00a0s"
