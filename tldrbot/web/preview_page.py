"""The preview's page. A result gets an address of its own, so that Back and Reload show it."""

import hmac
import secrets
import threading
from collections.abc import Mapping
from dataclasses import dataclass

from cachetools import TTLCache
from flask import Response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import Forbidden, Gone, HTTPException

from tldrbot.articles.urls import is_media
from tldrbot.bot.communities.registry import settings_of
from tldrbot.bot.context import Services, account_name
from tldrbot.drafting.request import Request, Venue
from tldrbot.drafting.steps import finish
from tldrbot.errors import ReadFailed, Skip
from tldrbot.forums.protocol import Markdown
from tldrbot.settings.community import effective_settings
from tldrbot.store.communities import Communities
from tldrbot.values import Article
from tldrbot.web.preview import Preview, make_preview
from tldrbot.web.preview_form import MAX_CHARACTERS, FieldError, Form, sent_form
from tldrbot.web.throttle import Throttle

PREVIEWS_AT_ONCE = 2
_PREVIEWS_PER_MINUTE = 20
_LONGEST_WAIT_SECONDS = 60
_KEPT_RESULTS = 20
_KEPT_SECONDS = 3600


@dataclass(frozen=True)
class _Result:
    form: Form
    preview: Preview | None = None
    silence: Skip | ReadFailed | None = None
    # The preview's own job failed. It does thrice the bot's work, so that is no verdict.
    failure: ReadFailed | None = None


class PreviewPage:
    def __init__(self, services: Services, markdowns: Mapping[str, Markdown]) -> None:
        self._services = services
        self._markdowns = markdowns
        self._communities = Communities(services.database)
        self._throttle = Throttle(
            services.clock, per_minute=_PREVIEWS_PER_MINUTE, at_once=PREVIEWS_AT_ONCE
        )
        self._results = TTLCache[str, _Result](
            _KEPT_RESULTS, _KEPT_SECONDS, services.clock.monotonic
        )
        self._results_lock = threading.Lock()
        # Other sites cannot read the page, so they cannot learn this.
        self._form_token = secrets.token_urlsafe()

    def respond(self) -> ResponseReturnValue:
        form = Form()
        try:
            form = sent_form()
            if request.method == "POST":
                return redirect(self._address_of(self._run(form)), 303)
            return self._page(self._kept(request.args.get("result", "")) or _Result(form))
        except HTTPException as error:
            page = self._page(_Result(form), error)
            # Without this, going Back to the answer to a form is a browser error.
            headers = [*error.get_headers(), ("Cache-Control", "private, no-cache")]
            return Response(page, error.code, headers)

    def _run(self, form: Form) -> _Result:
        if not hmac.compare_digest(form.form_token.encode(), self._form_token.encode()):
            raise Forbidden("The form is out of date, as after a restart; send it again.")
        url = form.link()
        services = self._services
        venue = self._venue(form.community)
        asked = Request(venue=venue, now=services.clock.now(), url=url, title=form.title)
        with self._throttle.turn():
            try:
                article = self._read(asked, form.text)
            except (Skip, ReadFailed) as silence:
                return _Result(form, silence=silence)
            try:
                steps = make_preview(services.drafter, asked, article)
                return _Result(form, finish(steps, seconds=_LONGEST_WAIT_SECONDS))
            except Skip as skip:
                return _Result(form, silence=skip)
            except ReadFailed as failure:
                return _Result(form, failure=failure)
            except TimeoutError:
                return _Result(form, failure=ReadFailed("", "the workers are busy; try again"))

    def _read(self, asked: Request, text: str) -> Article:
        """Raises `Skip` or `ReadFailed`, as the bot's own reading would."""
        drafter, fetch = self._services.drafter, self._services.settings.fetch
        seconds = min(fetch.timeout_seconds + fetch.extraction_seconds, _LONGEST_WAIT_SECONDS)
        if asked.url and is_media(asked.url):
            raise Skip("media")
        try:
            if asked.url:
                return finish(drafter.read(asked), seconds=seconds).article
            return finish(drafter.read_pasted(text), seconds=seconds)
        except TimeoutError:
            raise ReadFailed("timeout", f"it was not read in {seconds:g} s; try again") from None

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

    def _address_of(self, result: _Result) -> str:
        """It names the link and the community too, to fill the form once the result is gone."""
        key, form = secrets.token_urlsafe(9), result.form
        with self._results_lock:
            self._results[key] = result
        url, community = form.url or None, form.community or None
        return url_for("preview", result=key, url=url, community=community, _anchor="result")

    def _kept(self, key: str) -> _Result | None:
        with self._results_lock:
            result = self._results.get(key)
        if key and result is None:
            raise Gone("This preview is no longer kept; send the form again.")
        return result

    def _page(self, result: _Result, error: HTTPException | None = None) -> str:
        return render_template(
            "preview.html",
            **vars(result),
            error=error,
            wrong_field=error.field if isinstance(error, FieldError) else "",
            form_token=self._form_token,
            max_characters=MAX_CHARACTERS,
            communities={forum: sorted(self._communities.of(forum)) for forum in self._markdowns},
        )
