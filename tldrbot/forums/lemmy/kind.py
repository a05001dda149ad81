"""Lemmy's login and its record in the registry. The client is imported only when needed."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, SecretStr, model_validator

from tldrbot.articles.fetching.address_guard import Network
from tldrbot.clock import Clock
from tldrbot.forums.kind import ForumKind
from tldrbot.forums.lemmy.links import comment_id_in, comment_url, post_id_in, post_url
from tldrbot.forums.protocol import Forum, Markdown
from tldrbot.settings.logins import Secret, Server, Word, require
from tldrbot.settings.problems import Section


def _instance(url: str) -> str:
    if urlsplit(url).path:
        raise ValueError("is the address of a page; give only the server, like https://example.com")
    return url


class LemmyLogin(Section):
    url: Annotated[Server, AfterValidator(_instance)] = ""
    username: Annotated[Word, AfterValidator(lambda name: name.removeprefix("@"))] = ""
    password: Secret = SecretStr("")

    @model_validator(mode="after")
    def _complete(self) -> Self:
        require("lemmy", self, "url", "username", "password")
        return self


def _connect(
    login: LemmyLogin,
    /,
    *,
    clock: Clock,
    database: Path,
    read_only: bool,
    allow_networks: Sequence[Network] = (),
) -> Forum:
    from tldrbot.forums.lemmy.client import LemmyForum

    return LemmyForum(
        clock=clock,
        url=login.url,
        username=login.username,
        password=login.password.get_secret_value(),
        token_file=database.with_name(f"{database.name}.token"),
        read_only=read_only,
        allow_networks=allow_networks,
    )


def _account_of(login: LemmyLogin) -> str:
    name, _, host = login.username.partition("@")
    instance = urlsplit(login.url)
    is_email = host.lower() not in ("", instance.hostname, instance.netloc.lower())
    return "" if is_email else f"{name}@{instance.netloc.lower()}"


def _markdown() -> Markdown:
    from tldrbot.forums.lemmy.markdown import LemmyMarkdown

    return LemmyMarkdown()


LEMMY = ForumKind(
    name="lemmy",
    login=LemmyLogin,
    community_name=re.compile(r"\w[\w-]*@[a-z0-9][a-z0-9.-]*(:\d+)?"),
    community_prefix="/?c/|!",
    file_name="NAME@HOST.yaml, without !",
    # The largest server's rules ban bots that post several times a minute.
    comment_gap_seconds=60,
    connect=_connect,
    account_of=_account_of,
    markdown=_markdown,
    post_url=post_url,
    comment_url=lambda account, _, comment_id: comment_url(account, comment_id),
    post_id_in=lambda text, login: post_id_in(text, login and login.url),
    comment_id_in=lambda text, login: comment_id_in(text, login and login.url),
)
