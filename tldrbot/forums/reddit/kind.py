"""Reddit's login and its record in the registry. The client is imported only when needed."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Self

from pydantic import AfterValidator, SecretStr, model_validator

from tldrbot.articles.fetching.address_guard import Network
from tldrbot.clock import Clock
from tldrbot.forums.kind import ForumKind
from tldrbot.forums.protocol import Forum, Markdown
from tldrbot.forums.reddit.links import comment_id_in, comment_url, post_id_in, post_url
from tldrbot.settings.environment import variable_name
from tldrbot.settings.logins import Secret, Server, Word, require
from tldrbot.settings.problems import Section
from tldrbot.settings.scalars import Flag

RedditUser = Annotated[Word, AfterValidator(lambda name: name.rpartition("/")[2])]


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
        require("reddit", self, *self._required())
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


def _connect(
    login: RedditLogin,
    /,
    *,
    clock: Clock,
    database: Path,
    read_only: bool,
    allow_networks: Sequence[Network] = (),
) -> Forum:
    from tldrbot.forums.reddit.client import RedditForum

    return RedditForum(
        clock=clock,
        client_id=login.client_id,
        client_secret=login.client_secret.get_secret_value(),
        username=login.username,
        password=_revealed(login.password),
        refresh_token=_revealed(login.refresh_token),
        oauth_url=login.oauth_url,
        reddit_url=login.reddit_url,
        accept_invitations=login.accept_invitations,
    )


def _revealed(secret: SecretStr | None) -> str | None:
    return secret.get_secret_value() if secret else None


def _markdown() -> Markdown:
    from tldrbot.forums.reddit.markdown import RedditMarkdown

    return RedditMarkdown()


REDDIT = ForumKind(
    name="reddit",
    login=RedditLogin,
    community_name=re.compile(r"[a-z0-9][a-z0-9_]*|u_[a-z0-9_-]+"),
    community_prefix="/?r/",
    file_name="NAME.yaml, without r/",
    comment_gap_seconds=0,
    connect=_connect,
    account_of=lambda login: login.username or "",
    markdown=_markdown,
    post_url=lambda _, post_id: post_url(post_id),
    comment_url=lambda _, post_id, comment_id: comment_url(post_id, comment_id),
    post_id_in=lambda text, _: post_id_in(text),
    comment_id_in=lambda text, _: comment_id_in(text),
)
