"""The operator's settings for fetching, the corpus, summonses and the web page."""

import ipaddress
import re
from typing import Annotated, Self

from pydantic import BeforeValidator, ValidationInfo, model_validator

from tldrbot.settings.environment import variable_name
from tldrbot.settings.lists import Hosts, host_name, list_of
from tldrbot.settings.logins import Secret, is_loopback, needs_secrets
from tldrbot.settings.problems import Section, shown
from tldrbot.settings.scalars import OFF, folded, text, whole_number
from tldrbot.text import one_line

MAX_SECONDS = 7 * 24 * 3600
_SHORTEST_TOKEN = 16

Network = ipaddress.IPv4Network | ipaddress.IPv6Network


def _seconds(*, may_be_zero: bool) -> BeforeValidator:
    def read(value: object) -> float:
        match = re.fullmatch(r"(\d*\.?\d+(?:e[-+]?\d+)?) ?(?:s|seconds?)?", folded(value)[:40])
        if match and (may_be_zero or float(match[1]) > 0) and float(match[1]) <= MAX_SECONDS:
            return float(match[1])
        least = "from 0" if may_be_zero else "above 0 and"
        raise ValueError(
            f"{shown(value)} will not do; write a number of seconds {least} up to {MAX_SECONDS}"
        )

    return BeforeValidator(read)


def _network(typed: str) -> Network:
    try:
        return ipaddress.ip_network(typed, strict=False)
    except ValueError:
        raise ValueError(f"{shown(typed)} is not a network; write it like 10.1.0.0/16") from None


def _contact(value: object) -> str:
    contact = one_line(text(value))
    if not contact.isascii() or len(contact) > 200:
        raise ValueError("goes into an HTTP header; use at most 200 ASCII characters")
    return contact


def _listen(value: object) -> str:
    typed = folded(value).removeprefix("http://").rstrip("/")
    if typed in OFF:
        return "off"
    match = re.fullmatch(r"(?:(\[[0-9a-f:.]+\]|[\w.-]+):)?([0-9]{1,5})", typed)
    host = match and host_name(match[1] or "127.0.0.1")
    if not match or not host or int(match[2]) > 65535:
        raise ValueError("is not an address and port; write it like 127.0.0.1:8080, or off")
    return f"{host}:{int(match[2])}"


Seconds = Annotated[float, _seconds(may_be_zero=False)]
Delay = Annotated[float, _seconds(may_be_zero=True)]


class FetchSettings(Section):
    timeout_seconds: Seconds = 20.0
    per_host_delay_seconds: Delay = 1.0
    allow_networks: Annotated[tuple[Network, ...], list_of(_network)] = ()
    max_bytes: Annotated[int, whole_number(1, 1_000_000_000)] = 5_000_000
    extraction_seconds: Seconds = 10.0
    workers: Annotated[int, whole_number(1, 64)] = 2
    worker_memory_mb: Annotated[int, whole_number(250, 1_000_000)] = 400
    contact: Annotated[str, BeforeValidator(_contact)] = ""


class CorpusSettings(Section):
    window_days: Annotated[int, whole_number(1, 36_500)] = 30
    max_documents: Annotated[int, whole_number(1, 1_000_000_000)] = 50_000


class SummonsSettings(Section):
    per_user_per_hour: Annotated[int, whole_number(0, 1_000_000)] = 5
    per_thread: Annotated[int, whole_number(0, 1_000_000)] = 3


class WebSettings(Section):
    """`host` (without IPv6 brackets) and `port` mean something only when `enabled`."""

    listen: Annotated[str, BeforeValidator(_listen)] = "127.0.0.1:8080"
    token: Annotated[Secret | None, BeforeValidator(lambda token: token or None)] = None
    allowed_hosts: Hosts = ()

    @property
    def enabled(self) -> bool:
        return self.listen != "off"

    @property
    def host(self) -> str:
        return self.listen.rpartition(":")[0].strip("[]")

    @property
    def port(self) -> int:
        return int(self.listen.rpartition(":")[2]) if self.enabled else 0

    @model_validator(mode="after")
    def _guarded(self, info: ValidationInfo) -> Self:
        is_public = self.enabled and not is_loopback(self.host)
        token = self.token.get_secret_value().strip() if self.token else ""
        if is_public and len(token) < _SHORTEST_TOKEN and needs_secrets(info, "web"):
            raise ValueError(
                f"other machines can reach {self.listen}, so it needs a token of at least"
                f" {_SHORTEST_TOKEN} characters; set {variable_name('web', 'token')} to what"
                " `openssl rand -hex 16` prints, or listen on 127.0.0.1"
            )
        return self
