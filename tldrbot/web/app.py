"""The Flask application: its routes, guards and error pages."""

from collections.abc import Mapping
from functools import partial

from flask import Flask, Response, render_template
from werkzeug.exceptions import HTTPException, ServiceUnavailable

from tldrbot.bot.context import Services
from tldrbot.errors import StorageError
from tldrbot.forums.protocol import Markdown
from tldrbot.web import monitoring
from tldrbot.web.corpus_page import corpus_page
from tldrbot.web.display import set_up_templates
from tldrbot.web.guards import Guards
from tldrbot.web.overview_page import overview_page
from tldrbot.web.post_pages import PostPages
from tldrbot.web.preview_form import MAX_FORM_BYTES
from tldrbot.web.preview_page import PreviewPage
from tldrbot.web.records import Records
from tldrbot.web.report_pages import report_page


def create_app(services: Services, markdowns: Mapping[str, Markdown]) -> Flask:
    app = Flask(__name__)
    app.config.update(MAX_CONTENT_LENGTH=MAX_FORM_BYTES, MAX_FORM_MEMORY_SIZE=MAX_FORM_BYTES)
    app.url_map.strict_slashes = False
    records, guards = Records(services), Guards(services.settings.web, services.clock)
    set_up_templates(app.jinja_env, dry_run_since=records.dry_run_since)
    app.before_request(guards.refusal)
    app.after_request(guards.finish)
    app.register_error_handler(HTTPException, _error_page)
    app.register_error_handler(StorageError, _storage_error_page)

    posts, preview = PostPages(services, records), PreviewPage(services, markdowns)
    report = partial(report_page, services, records)
    app.add_url_rule("/", "overview", partial(overview_page, services, records))
    app.add_url_rule("/report", "report", report)
    app.add_url_rule("/communities/<forum>/<community>", "community", report)
    app.add_url_rule("/find", "find", posts.find)
    app.add_url_rule("/posts", "posts", posts.listing)
    app.add_url_rule("/posts/<forum>/<path:post_id>", "post", posts.post)
    app.add_url_rule("/preview", "preview", preview.respond, methods=["GET", "POST"])
    app.add_url_rule("/corpus", "corpus", partial(corpus_page, records, services.settings.corpus))
    app.add_url_rule("/healthz", "health", partial(monitoring.health, services))
    app.add_url_rule("/metrics", "metrics", partial(monitoring.metrics, services, records))
    return app


def _error_page(error: HTTPException) -> Response:
    page = render_template("error.html", error=error)
    return Response(page, error.code, error.get_headers())


def _storage_error_page(error: StorageError) -> Response:
    return _error_page(ServiceUnavailable(str(error)))
