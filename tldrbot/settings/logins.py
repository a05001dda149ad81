"""The parts of a login on any forum. No message here quotes a value."""

import ipaddress
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import BeforeValidator, SecretStr, ValidationInfo

from tldrbot.settings.environment import variable_name
from tldrbot.settings.lists import host_name
from tldrbot.settings.problems import Section
from tldrbot.settings.scalars import text


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host == "localhost"


def needs_secrets(info: ValidationInfo, section: str | None) -> bool:
    """Whether the command that is loading the settings uses this section's secrets."""
    return info.context is None or section in info.context["secrets"]


def _secret(value: object) -> object:
    return value if isinstance(value, SecretStr) else text(value)


def _server(value: object) -> str:
    typed = text(value).strip()
    url = typed if "://" in typed else f"https://{typed}"
    host = host_name(url)
    if not host or not url.lower().startswith(("http://", "https://")) or set(url) & set("@?# "):
        raise ValueError("is not a server's address; write it like https://example.com")
    parts = urlsplit(url)
    if parts.scheme == "http" and not is_loopback(host):
        raise ValueError("plain http would expose the login; use https://")
    port = "" if parts.port is None else f":{parts.port}"
    return f"{parts.scheme}://{host}{port}{parts.path.rstrip('/')}"


Secret = Annotated[SecretStr, BeforeValidator(_secret)]
Server = Annotated[str, BeforeValidator(_server)]
Word = Annotated[str, BeforeValidator(lambda value: text(value).strip())]


def require(section: str, login: Section, *keys: str) -> None:
    if missing := [key for key in keys if not getattr(login, key)]:
        variables = " and ".join(variable_name(section, key) for key in missing)
        raise ValueError(f"the login lacks {' and '.join(missing)}; set {variables}")
