"""The Flask application: its routes, guards, error pages and template filters."""

from collections.abc import Mapping
from functools import partial

from flask import Flask, Response, render_template
from werkzeug.exceptions import HTTPException, ServiceUnavailable

from tldrbot.bot.context import Services
from tldrbot.bot.reporting.explanations import detail_line
from tldrbot.bot.reporting.status import counted
from tldrbot.clock import utc_text
from tldrbot.errors import StorageError
from tldrbot.forums.protocol import Markdown
from tldrbot.reasons import reason_of
from tldrbot.settings.lists import language_name
from tldrbot.store.reports import outcome_of
from tldrbot.web import display, guards, monitoring
from tldrbot.web.corpus_cache import CorpusCache
from tldrbot.web.corpus_page import corpus_page
from tldrbot.web.post_pages import PostPages
from tldrbot.web.preview_form import MAX_FORM_BYTES
from tldrbot.web.preview_page import PreviewPage
from tldrbot.web.records import Records
from tldrbot.web.status_pages import StatusPages


def create_app(services: Services, markdowns: Mapping[str, Markdown]) -> Flask:
    app = Flask(__name__)
    app.config.update(MAX_CONTENT_LENGTH=MAX_FORM_BYTES, MAX_FORM_MEMORY_SIZE=MAX_FORM_BYTES)
    app.url_map.strict_slashes = False
    records = Records(services)
    _set_up_templates(app, records)
    app.before_request(partial(guards.refusal, services.settings.web))
    app.after_request(guards.with_safety_headers)
    app.register_error_handler(HTTPException, _error_page)
    app.register_error_handler(StorageError, _storage_error_page)

    corpus = CorpusCache(services.corpus, services.clock)
    status, posts = StatusPages(services, records), PostPages(services, records)
    preview = PreviewPage(services, markdowns)
    app.add_url_rule("/", "overview", status.overview)
    app.add_url_rule("/report", "report", status.report)
    app.add_url_rule("/communities/<forum>/<community>", "community", status.report)
    app.add_url_rule("/find", "find", posts.find)
    app.add_url_rule("/posts", "posts", posts.listing)
    app.add_url_rule("/posts/<forum>/<path:post_id>", "post", posts.post)
    app.add_url_rule("/preview", "preview", preview.respond, methods=["GET", "POST"])
    app.add_url_rule("/corpus", "corpus", partial(corpus_page, corpus, services.settings.corpus))
    app.add_url_rule("/healthz", "health", partial(monitoring.health, services))
    app.add_url_rule("/metrics", "metrics", partial(monitoring.metrics, services, records, corpus))
    return app


def _set_up_templates(app: Flask, records: Records) -> None:
    app.jinja_env.globals.update(dry_run_since=records.dry_run_since)
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.tests["web_address"] = display.is_web_address
    app.jinja_env.filters.update(
        comment_html=display.comment_html,
        counted=counted,
        detail_line=detail_line,
        duration=display.duration,
        grouped="{:,}".format,
        language=language_name,
        meaning=lambda code: reason_of(code).sentence,
        moment=utc_text,
        outcome=outcome_of,
        outcome_name=display.outcome_name,
        percent=display.percent,
        plain=display.plain,
        with_code=display.with_code,
    )


def _error_page(error: HTTPException) -> Response:
    page = render_template("error.html", error=error)
    return Response(page, error.code, error.get_headers())


def _storage_error_page(error: StorageError) -> Response:
    return _error_page(ServiceUnavailable(str(error)))
