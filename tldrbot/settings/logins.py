"""The operator's accounts on the forums. No message here quotes a value."""

import ipaddress
from typing import Annotated, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, SecretStr, ValidationInfo, model_validator

from tldrbot.settings.environment import variable_name
from tldrbot.settings.lists import host_name
from tldrbot.settings.problems import Section
from tldrbot.settings.scalars import Flag, text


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


def _instance(url: str) -> str:
    if urlsplit(url).path:
        raise ValueError("is the address of a page; give only the server, like https://example.com")
    return url


Secret = Annotated[SecretStr, BeforeValidator(_secret)]
Server = Annotated[str, BeforeValidator(_server)]
Word = Annotated[str, BeforeValidator(lambda value: text(value).strip())]
RedditUser = Annotated[Word, AfterValidator(lambda name: name.rpartition("/")[2])]


def _require(section: str, login: Section, *keys: str) -> None:
    if missing := [key for key in keys if not getattr(login, key)]:
        variables = " and ".join(variable_name(section, key) for key in missing)
        raise ValueError(f"the login lacks {' and '.join(missing)}; set {variables}")


class RedditApp(Section):
    """Reddit's section as `tldrbot login` needs it, before there is a refresh token."""

    username: RedditUser | None = None
    password: Secret | None = None
    refresh_token: Secret | None = None
    client_id: Word = ""
    client_secret: Secret = SecretStr("")
    oauth_url: Server | None = None
    reddit_url: Server | None = None
    accept_invitations: Flag = False

    def _required(self) -> tuple[str, ...]:
        return ("client_id", "client_secret")

    @model_validator(mode="after")
    def _complete(self) -> Self:
        _require("reddit", self, *self._required())
        if bool(self.oauth_url) != bool(self.reddit_url):
            missing = "reddit_url" if self.oauth_url else "oauth_url"
            raise ValueError(
                f"without {missing}, credentials would go to the real Reddit; "
                f"set {variable_name('reddit', missing)} too, or remove the other address"
            )
        return self


class RedditLogin(RedditApp):
    """An application, with a refresh token or else a username and password."""

    def _required(self) -> tuple[str, ...]:
        return (*(() if self.refresh_token else ("username", "password")), *super()._required())


class LemmyLogin(Section):
    url: Annotated[Server, AfterValidator(_instance)] = ""
    username: Annotated[Word, AfterValidator(lambda name: name.removeprefix("@"))] = ""
    password: Secret = SecretStr("")

    @model_validator(mode="after")
    def _complete(self) -> Self:
        _require("lemmy", self, "url", "username", "password")
        return self
