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
from tldrbot.bot.context import Services
from tldrbot.bot.pipeline.rules import check_link
from tldrbot.errors import ReadFailed, Skip
from tldrbot.forums.protocol import Markdown
from tldrbot.settings.community import CommunitySettings, effective_settings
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
        settings, markdown = self._place(form.community)
        with self._throttle.turn():
            try:
                source = self._read(url, settings) if url else form.text
            except (Skip, ReadFailed) as silence:
                return _Result(form, silence=silence)
            job = self._services.workers.submit(
                make_preview,
                source,
                url=url,
                settings=settings,
                markdown=markdown,
                corpus=self._services.corpus_file,
            )
            try:
                return _Result(form, job.result(_LONGEST_WAIT_SECONDS))
            except Skip as skip:
                return _Result(form, silence=skip)
            except ReadFailed as failure:
                return _Result(form, failure=failure)
            except TimeoutError:
                job.cancel()
                return _Result(form, failure=ReadFailed("", "the workers are busy; try again"))

    def _read(self, url: str, settings: CommunitySettings) -> Article:
        """Raises `Skip` or `ReadFailed`, as the bot's own reading would."""
        if is_media(url):
            raise Skip("media")
        check_link(url, settings)
        reader, fetch = self._services.reader, self._services.settings.fetch
        seconds = min(fetch.timeout_seconds + fetch.extraction_seconds, _LONGEST_WAIT_SECONDS)
        try:
            story = reader.submit(url).result(seconds)
        except TimeoutError:
            reader.cancel(url)
            raise ReadFailed("timeout", f"it was not read in {seconds:g} s; try again") from None
        check_link(story.url, settings)
        return story.article

    def _place(self, community: str) -> tuple[CommunitySettings, Markdown]:
        operator = self._services.settings
        if not community:
            return effective_settings(operator), next(iter(self._markdowns.values()))
        forum, _, name = community.partition("/")
        record = self._communities.of(forum).get(name)
        if record is None or forum not in self._markdowns:
            raise FieldError("community", "That community has not opted in; choose another.")
        return settings_of(operator, record), self._markdowns[forum]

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
