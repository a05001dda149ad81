"""The routes, and what stands before and after each of them."""

from collections.abc import Mapping
from functools import partial

from flask import Flask, Response, render_template
from werkzeug.exceptions import HTTPException, ServiceUnavailable

from tldrbot.bot.context import Services
from tldrbot.clock import utc_text
from tldrbot.forums.protocol import Markdown
from tldrbot.reasons import reason_of
from tldrbot.store.database import StorageError
from tldrbot.web import display, guards, monitoring
from tldrbot.web.corpus_cache import CorpusCache
from tldrbot.web.corpus_page import corpus_page
from tldrbot.web.preview_page import MAX_FORM_BYTES, PreviewPage
from tldrbot.web.status_pages import overview_page, post_page


def create_app(services: Services, markdowns: Mapping[str, Markdown]) -> Flask:
    app = Flask(__name__)
    app.config.update(MAX_CONTENT_LENGTH=MAX_FORM_BYTES, MAX_FORM_MEMORY_SIZE=MAX_FORM_BYTES)
    _set_up_templates(app)
    app.before_request(partial(guards.refusal, services.settings.web))
    app.after_request(guards.with_safety_headers)
    app.register_error_handler(HTTPException, _error_page)
    app.register_error_handler(StorageError, _storage_error_page)

    scans = CorpusCache(services.corpus, services.clock)
    preview = PreviewPage(services, markdowns)
    app.add_url_rule("/", "overview", partial(overview_page, services))
    app.add_url_rule("/posts/<forum>/<path:post_id>", "post", partial(post_page, services))
    app.add_url_rule("/preview", "preview", preview.respond, methods=["GET", "POST"])
    app.add_url_rule("/corpus", "corpus", partial(corpus_page, scans, services.settings.corpus))
    app.add_url_rule("/healthz", "health", partial(monitoring.health, services))
    app.add_url_rule("/metrics", "metrics", partial(monitoring.metrics, services, scans))
    return app


def _set_up_templates(app: Flask) -> None:
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.tests["web_address"] = display.is_web_address
    app.jinja_env.filters.update(
        comment_html=display.comment_html,
        duration=display.duration,
        grouped="{:,}".format,
        meaning=lambda code: reason_of(code).sentence,
        moment=utc_text,
        plain=display.plain,
        with_code=display.with_code,
    )


def _error_page(error: HTTPException) -> Response:
    page = render_template("error.html", error=error)
    return Response(page, error.code, error.get_headers())


def _storage_error_page(error: StorageError) -> Response:
    return _error_page(ServiceUnavailable(str(error)))
