"""The preview's form: checking what was sent, and answering with the form still filled in."""

import hmac
import secrets
from collections.abc import Mapping
from dataclasses import dataclass

from flask import Response, render_template, request
from werkzeug.exceptions import BadRequest, Forbidden, HTTPException, RequestEntityTooLarge

from tldrbot.bot.communities.registry import settings_of
from tldrbot.bot.context import Services
from tldrbot.errors import ReadFailed, Skip
from tldrbot.forums.protocol import Markdown
from tldrbot.settings.community import CommunitySettings, effective_settings
from tldrbot.store.communities import Communities
from tldrbot.summarizer.arguments import as_article
from tldrbot.web.display import is_web_address
from tldrbot.web.preview import Preview, preview_of, read_link
from tldrbot.web.throttle import Ration

PREVIEWS_AT_ONCE = 2
_PREVIEWS_PER_MINUTE = 20
_MAX_CHARACTERS = 100_000
# A character takes up to 12 bytes in a form.
MAX_FORM_BYTES = 13 * _MAX_CHARACTERS
_TOO_LONG = f"The limit is {_MAX_CHARACTERS:,} characters; paste a shorter text, or give a link."


@dataclass(frozen=True, kw_only=True)
class _Form:
    url: str = ""
    text: str = ""
    community: str = ""  # As FORUM/NAME; empty for the defaults.
    form_token: str = ""


class PreviewPage:
    def __init__(self, services: Services, markdowns: Mapping[str, Markdown]) -> None:
        self._services = services
        self._markdowns = markdowns
        self._communities = Communities(services.database)
        self._ration = Ration(
            services.clock, per_minute=_PREVIEWS_PER_MINUTE, at_once=PREVIEWS_AT_ONCE
        )
        # Other sites cannot read the page, so they cannot learn this.
        self._form_token = secrets.token_urlsafe()

    def respond(self) -> Response:
        form = _Form()
        try:
            form = _sent_form()
            preview = self._preview(form) if request.method == "POST" else None
        except HTTPException as error:
            page = self._page(form, problem=error.description)
            return Response(page, error.code, error.get_headers())
        except (Skip, ReadFailed) as silence:
            return Response(self._page(form, silence=silence))
        return Response(self._page(form, preview=preview))

    def _preview(self, form: _Form) -> Preview:
        if not hmac.compare_digest(form.form_token.encode(), self._form_token.encode()):
            raise Forbidden("The form is out of date, as after a restart; send it again.")
        url = _link_in(form)
        settings, markdown = self._place(form.community)
        with self._ration.turn():
            article = read_link(self._services, url, settings) if url else as_article(form.text)
            return preview_of(
                article, url=url, settings=settings, markdown=markdown, corpus=self._services.corpus
            )

    def _place(self, community: str) -> tuple[CommunitySettings, Markdown]:
        operator = self._services.settings
        if not community:
            return effective_settings(operator), next(iter(self._markdowns.values()))
        forum, _, name = community.partition("/")
        record = self._communities.of(forum).get(name)
        if record is None or forum not in self._markdowns:
            raise BadRequest("That community has not opted in; choose another.")
        return settings_of(operator, record), self._markdowns[forum]

    def _page(self, form: _Form, **result: object) -> str:
        return render_template(
            "preview.html",
            form=form,
            form_token=self._form_token,
            communities={forum: sorted(self._communities.of(forum)) for forum in self._markdowns},
            **result,
        )


def _sent_form() -> _Form:
    try:
        sent = request.values
    except RequestEntityTooLarge:
        raise RequestEntityTooLarge(_TOO_LONG) from None
    return _Form(
        url=sent.get("url", "").strip(),
        text=sent.get("text", "").replace("\r\n", "\n").strip(),
        community=sent.get("community", "").strip().lower(),
        form_token=sent.get("form_token", ""),
    )


def _link_in(form: _Form) -> str:
    """Empty when a text is to be summarized."""
    if len(form.url) + len(form.text) > _MAX_CHARACTERS:
        raise RequestEntityTooLarge(_TOO_LONG)
    if form.url and form.text:
        raise BadRequest("Give a link or a text, not both.")
    if not form.url and not form.text:
        raise BadRequest("Give a link, or paste a text.")
    if is_web_address(form.text) and len(form.text.split()) == 1:
        return form.text
    return form.url if not form.url or "://" in form.url else f"https://{form.url}"
