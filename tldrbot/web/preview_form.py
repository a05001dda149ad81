"""The preview's form, and what can be wrong with it."""

import re
from dataclasses import dataclass

from flask import request
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from tldrbot.articles.urls import web_address
from tldrbot.errors import Skip
from tldrbot.web.display import is_web_address

MAX_CHARACTERS = 100_000
MAX_TITLE_CHARACTERS = 300  # Neither forum allows a longer one.
# A character takes up to 12 bytes in a form.
MAX_FORM_BYTES = 13 * MAX_CHARACTERS
_TOO_LONG = f"The limit is {MAX_CHARACTERS:,} characters. Paste a shorter text, or give a link."
_HOST = re.compile(r"[\w-]+(\.[\w-]+)+\.?|localhost|\[.*\]")


class FieldError(HTTPException):
    def __init__(self, field: str, advice: str, code: int = 400) -> None:
        super().__init__(advice)
        self.field, self.code = field, code


@dataclass(frozen=True, kw_only=True)
class Form:
    url: str = ""
    text: str = ""
    title: str = ""  # Of the post.
    community: str = ""  # As FORUM/NAME; empty for the defaults.
    asks_model: bool = False
    form_token: str = ""

    def link(self) -> str:
        """Empty when a text is to be summarized. Raises `FieldError`."""
        if len(self.text) > MAX_CHARACTERS:
            raise FieldError(
                "text", f"The text has {len(self.text):,} characters. {_TOO_LONG}", 413
            )
        if self.url and self.text:
            raise FieldError("url", "Give a link or a text, not both.")
        if self.url:
            return _whole_link(self.url, field="url")
        if not self.text:
            raise FieldError("url", "Give a link, or paste a text.")
        is_only_a_link = is_web_address(self.text) and len(self.text.split()) == 1
        return _whole_link(self.text, field="text") if is_only_a_link else ""


def sent_form() -> Form:
    try:
        sent = request.values
    except RequestEntityTooLarge:
        raise FieldError("text", _TOO_LONG, 413) from None
    return Form(
        url=sent.get("url", "").strip(),
        text=sent.get("text", "").replace("\r\n", "\n").strip(),
        title=sent.get("title", "").strip()[:MAX_TITLE_CHARACTERS],
        community=sent.get("community", "").strip().lower(),
        asks_model=sent.get("ask_model") == "yes",
        form_token=sent.get("form_token", ""),
    )


def _whole_link(typed: str, *, field: str) -> str:
    typed = typed.strip("<>")
    url = typed if "://" in typed else f"https://{typed}"
    try:
        host = web_address(url).host or ""
    except Skip:
        host = ""
    # Without a scheme, `name@host` is a mail address and not a login.
    if not _HOST.fullmatch(host) or "@" in typed.partition("/")[0]:
        advice = "That is not a web address. Give one such as https://example.com/story."
        raise FieldError(field, advice)
    return url
