"""What a forum holds, in terms that suit any forum.

Ids are opaque text, unique within one forum. Community names are canonical: lower case, as in
the name of the moderator's file. Times are seconds since the Unix epoch.
"""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, kw_only=True)
class Post:
    """A crosspost carries its original's kind, link and text. `author` is None once deleted."""

    id: str
    community: str
    kind: Literal["link", "self", "media"]
    title: str
    url: str = ""
    text: str = ""  # Its own Markdown, as written. A link post can have some too.
    blurb: str = ""  # What the forum shows of the linked page, as plain text.
    author: str | None
    created: float
    permalink: str
    public_link: str = ""  # Set where `permalink` has the operator's own address for the server.
    origin: str = ""  # Its address on the server where it was made, if that is another one.
    flair: str = ""
    comment_count: int = 0  # The bot's own are included, and deleted ones are not.
    nsfw: bool = False
    locked: bool = False
    archived: bool = False
    removed: bool = False
    deleted: bool = False

    @property
    def link_for_readers(self) -> str:
        """The bot may know its server by a private address, which must not appear in a comment."""
        return self.public_link or self.permalink


@dataclass(frozen=True, kw_only=True)
class Listing:
    """`after` asks for the next page, and is None at the end."""

    posts: list[Post]
    after: str | None
    is_cut: bool = False  # It ends at the forum's limit, so there may be older posts.
    gap: str = ""  # Why posts of any age may be missing, as a clause to show to the operator.


@dataclass(frozen=True, kw_only=True)
class Comment:
    """`parent_id` is the comment that this one answers, or None at the top of the thread."""

    id: str
    post_id: str
    parent_id: str | None
    community: str
    created: float
    permalink: str
    body: str = ""  # Its Markdown.
    score: int = 1
    # Without the account's own vote, and None where the forum gives only the score.
    upvotes: int | None = None
    downvotes: int | None = None
    removed: bool = False
    deleted: bool = False


@dataclass(frozen=True, kw_only=True)
class Message:
    """An inbox item. Mentions and replies are comments, so they say where they stand.

    A reply to the bot that also names it is a `reply`. An `invitation` is only a claim until
    `Forum.accept_invitation` agrees. `from_moderators` is the forum's own word that the moderators
    of `community` wrote a private message as a team; it may then have no `author`.
    """

    id: str
    kind: Literal["mention", "reply", "private", "invitation", "other"]
    author: str | None
    body: str
    created: float
    subject: str = ""
    unread: bool = True
    from_moderators: bool = False
    from_bot: bool = False  # By the forum's own word, never guessed from the name.
    community: str = ""
    post_id: str = ""
    comment_id: str = ""
    parent_id: str | None = None
    permalink: str = ""  # Of a mention or a reply.


@dataclass(frozen=True, kw_only=True)
class SettingsPage:
    """The settings that moderators keep on the forum. Only a `trusted` revision may be used."""

    text: str
    revision: str
    trusted: bool
    place: str  # How to name it to a moderator: "the wiki page tldrbot".


@dataclass(frozen=True, kw_only=True)
class Quota:
    """Requests left until `resets_at`, as the forum last stated."""

    remaining: int
    resets_at: float


@dataclass(frozen=True)
class Finding:
    """One line of `tldrbot check`. Unless all is well, the text ends with the fix."""

    level: Literal["ok", "warning", "error"]
    text: str
