"""The operator's settings for the language model's server. No message here quotes a value."""

from typing import Annotated, Self
from urllib.parse import urlsplit

from pydantic import BeforeValidator, SecretStr, model_validator

from tldrbot.settings.lists import host_name
from tldrbot.settings.logins import Word, is_loopback
from tldrbot.settings.problems import Section
from tldrbot.settings.scalars import text, whole_number
from tldrbot.settings.sections import Seconds

NO_SERVER = "`method: model` needs a language model's server; set model.url, or use `ranked`"


def _base_address(value: object) -> str:
    typed = text(value).strip()
    if not typed:
        return ""
    url = typed if "://" in typed else f"https://{typed}"
    host = host_name(url)
    if not host or not url.lower().startswith(("http://", "https://")) or set(url) & set("@?# "):
        raise ValueError("is not a server's address; write it like http://localhost:11434/v1")
    parts = urlsplit(url)
    # A server on this machine seldom has a certificate.
    scheme = "http" if url != typed and is_loopback(host) else parts.scheme
    port = "" if parts.port is None else f":{parts.port}"
    return f"{scheme}://{host}{port}{parts.path.rstrip('/').removesuffix('/chat/completions')}"


def _key(value: object) -> SecretStr | None:
    if isinstance(value, SecretStr) or value is None:
        return value
    key = text(value).strip()
    if not (key.isascii() and key.isprintable()):
        raise ValueError("has a line break or a character that no key has; copy it again")
    return SecretStr(key) if key else None


class ModelSettings(Section):
    url: Annotated[str, BeforeValidator(_base_address)] = ""
    name: Word = ""
    key: Annotated[SecretStr | None, BeforeValidator(_key)] = None
    timeout_seconds: Seconds = 60.0
    max_requests_per_day: Annotated[int, whole_number(0, 1_000_000_000)] = 2000
    context_tokens: Annotated[int, whole_number(2048, 10_000_000)] = 4096

    @property
    def is_on_this_machine(self) -> bool:
        return is_loopback(urlsplit(self.url).hostname or "")

    @model_validator(mode="after")
    def _key_stays_secret(self) -> Self:
        if self.key and self.url.startswith("http://") and not self.is_on_this_machine:
            raise ValueError("plain http would expose model.key; use https://, or no key")
        return self
