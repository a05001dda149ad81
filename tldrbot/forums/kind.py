"""What the rest of the program must know about a kind of forum."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from tldrbot.articles.fetching.address_guard import Network
from tldrbot.clock import Clock
from tldrbot.forums.protocol import Forum, Markdown
from tldrbot.settings.problems import Section


class Connect(Protocol):
    def __call__(
        self,
        login: Any,
        /,
        *,
        clock: Clock,
        database: Path,
        read_only: bool,
        allow_networks: Sequence[Network] = (),
    ) -> Forum:
        """A client, which may keep files beside `database`.

        `read_only` holds back the writes that a client makes for itself. `allow_networks` are
        the private networks in which it may ask servers other than the configured one.
        """


@dataclass(frozen=True, kw_only=True)
class ForumKind:
    """`name` is also that of its section in the operator's file, and of its communities' folder.

    The two link readers take pasted text and the login, which is None if there is none.
    """

    name: str
    login: type[Section]
    community_name: re.Pattern[str]
    community_prefix: str  # A pattern for what people type before the name.
    file_name: str  # How to name a community's file, in words.
    comment_gap_seconds: int  # Where the moderators set none.
    connect: Connect
    # The name that `log_in` will most likely return, from the login alone. Empty if it cannot say.
    account_of: Callable[[Any], str]
    markdown: Callable[[], Markdown]
    post_id_in: Callable[[str, Any], str | None]
    comment_id_in: Callable[[str, Any], str | None]
    # Links made from the account's name and ids alone. Empty if they cannot be made.
    post_url: Callable[[str, str], str]  # Takes the account and the post's id.
    comment_url: Callable[[str, str, str], str]  # Takes those two and the comment's id.
