"""The preview's page. A result gets an address of its own, so that Back and Reload show it."""

import hmac
import secrets
import threading
from collections.abc import Mapping
from concurrent.futures import Future, wait
from contextlib import ExitStack
from dataclasses import dataclass

from cachetools import TTLCache
from flask import Response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import Forbidden, Gone, HTTPException

from tldrbot.bot.communities.registry import settings_of
from tldrbot.bot.context import Services, account_name
from tldrbot.drafting.request import Request, Venue
from tldrbot.forums.protocol import Markdown
from tldrbot.settings.community import effective_settings
from tldrbot.store.communities import Communities
from tldrbot.store.entries import link_hash
from tldrbot.store.reports import entries_where
from tldrbot.web.guards import is_browser
from tldrbot.web.preview import PREVIEWS_AT_ONCE, Outcome, run_preview
from tldrbot.web.preview_form import MAX_CHARACTERS, FieldError, Form, sent_form
from tldrbot.web.throttle import PreviewThrottle

_PREVIEWS_PER_MINUTE = 20
_SECONDS_WITHOUT_A_SIGN = 1  # After that, a browser is shown that the work goes on.
_KEPT_RESULTS = 20
_KEPT_SECONDS = 3600


@dataclass(frozen=True, kw_only=True)
class _Job:
    form: Form
    started_at: float
    outcome: Future[Outcome]


class PreviewPage:
    def __init__(self, services: Services, markdowns: Mapping[str, Markdown]) -> None:
        self._services = services
        self._markdowns = markdowns
        self._communities = Communities(services.database)
        self._has_model = bool(services.settings.model.url)
        self._throttle = PreviewThrottle(
            services.clock, per_minute=_PREVIEWS_PER_MINUTE, at_once=PREVIEWS_AT_ONCE
        )
        self._jobs = TTLCache[str, _Job](_KEPT_RESULTS, _KEPT_SECONDS, services.clock.monotonic)
        self._jobs_lock = threading.Lock()
        # Other sites cannot read the page, so they cannot learn this.
        self._form_token = secrets.token_urlsafe()

    def respond(self) -> ResponseReturnValue:
        form = Form()
        try:
            form = sent_form()
            if request.method == "POST":
                return self._answer_form(form)
            if key := request.args.get("result"):
                return self._show(key, form)
            return self._page(form)
        except HTTPException as error:
            # Without this, going Back to the answer to a form is a browser error.
            headers = [*error.get_headers(), ("Cache-Control", "private, no-cache")]
            return Response(self._page(form, error=error), error.code, headers)

    def _answer_form(self, form: Form) -> ResponseReturnValue:
        if not hmac.compare_digest(form.form_token.encode(), self._form_token.encode()):
            raise Forbidden("The form is out of date, as after a restart; send it again.")
        key, job = secrets.token_urlsafe(9), self._start(form)
        with self._jobs_lock:
            self._jobs[key] = job
        # A program follows no refresh, so it waits here. The throttle bounds these threads too.
        wait([job.outcome], _SECONDS_WITHOUT_A_SIGN if is_browser() else None)
        return redirect(_address_of(key, job), 303)

    def _start(self, form: Form) -> _Job:
        services, url = self._services, form.link()
        asked = Request(
            venue=self._venue(form.community),
            now=services.clock.now(),
            url=url,
            title=form.title,
            left_out=self._struck(form.community, url),
        )
        job = _Job(form=form, started_at=services.clock.monotonic(), outcome=Future())
        asks_model = form.asks_model and self._has_model
        turn = ExitStack()
        turn.enter_context(self._throttle.turn())

        def work() -> None:
            try:
                with turn:
                    outcome = run_preview(services, asked, text=form.text, asks_model=asks_model)
            except Exception as error:  # noqa: BLE001 - raised again by the page that shows it
                job.outcome.set_exception(error)
            else:
                job.outcome.set_result(outcome)

        threading.Thread(target=work, name="preview", daemon=True).start()
        return job

    def _show(self, key: str, remembered: Form) -> ResponseReturnValue:
        with self._jobs_lock:
            job = self._jobs.get(key)
        if job is None and remembered.url:
            raise Gone("This preview is no longer kept. Its link is below; send the form again.")
        if job is None:
            raise Gone("This preview is no longer kept, and nor is its text. Paste the text again.")
        if not job.outcome.done():
            seconds = self._services.clock.monotonic() - job.started_at
            page = render_template("preview_working.html", form=job.form, seconds=seconds)
            return page, 202, {"Refresh": "1"}
        if "working" in request.args:
            return redirect(_address_of(key, job), 303)
        return self._page(job.form, outcome=job.outcome.result())

    def _venue(self, community: str) -> Venue:
        operator = self._services.settings
        forum, settings = next(iter(self._markdowns)), effective_settings(operator)
        if community:
            forum, _, name = community.partition("/")
            record = self._communities.of(forum).get(name)
            if record is None or forum not in self._markdowns:
                raise FieldError("community", "That community has not opted in; choose another.")
            settings = settings_of(operator, record)
        account = account_name(self._services.database, operator, forum)
        return Venue(settings=settings, markdown=self._markdowns[forum], account=account)

    def _struck(self, community: str, url: str) -> frozenset[str]:
        """The sentences that were struck out of this link's summaries, which the bot leaves out."""
        forum, _, name = community.partition("/")
        in_its_threads = (
            "(forum, post_id) IN (SELECT forum, post_id FROM entries"
            " WHERE forum = ? AND source_hash = ? AND +community = ?)"
        )
        database = self._services.database
        entries = entries_where(database, in_its_threads, forum, link_hash(url), name)
        return frozenset(each for entry in entries for each in entry.left_out.split())

    def _page(
        self, form: Form, *, outcome: Outcome | None = None, error: HTTPException | None = None
    ) -> str:
        return render_template(
            "preview.html",
            form=form,
            outcome=outcome,
            error=error,
            wrong_field=error.field if isinstance(error, FieldError) else "",
            form_token=self._form_token,
            max_characters=MAX_CHARACTERS,
            communities={forum: sorted(self._communities.of(forum)) for forum in self._markdowns},
            has_model=self._has_model,
            is_model_local=self._services.settings.model.is_on_this_machine,
        )


def _address_of(key: str, job: _Job) -> str:
    """It names all but the pasted text, to fill the form once the result is gone."""
    form, is_done = job.form, job.outcome.done()
    return url_for(
        "preview",
        result=key,
        url=form.link() or None,
        title=form.title or None,
        community=form.community or None,
        # A browser does not load an address again for a refresh if only its anchor is new.
        working=None if is_done else 1,
        _anchor="result" if is_done else None,
    )
