"""The contents of a stand-in forum, whichever API it is served through.

Tests and the demo change these values directly, as the forum's users would.
"""

import itertools
import threading
from dataclasses import dataclass, field
from typing import Any, Literal

from tldrbot.clock import Clock
from tldrbot.sandbox.faults import Faults

BOT = "tldrbot"
MODERATOR = "moderator"
PASSWORD = "sandbox-password"


@dataclass(kw_only=True)
class Community:
    name: str
    moderators: list[str] = field(default_factory=lambda: [MODERATOR])
    closed: Literal["private", "missing"] | None = None
    bot_banned: bool = False
    bot_invited: bool = False
    settings: str | None = None
    settings_editor: str | None = MODERATOR
    settings_readable: bool = True
    settings_revision: int = 0
    settings_open: bool = False  # Anyone may edit the wiki page.
    wiki_disabled: bool = False
    post_ids: list[str] = field(default_factory=list)  # In listing order, oldest first.

    @property
    def deleted(self) -> bool:
        """Its posts and comments are kept, and come back when it is restored."""
        return self.closed == "missing"

    @deleted.setter
    def deleted(self, deleted: bool) -> None:
        self.closed = "missing" if deleted else None


@dataclass(kw_only=True)
class Post:
    id: str
    community: str
    created: float
    title: str = "A story"
    url: str | None = None  # None makes it a self post.
    text: str = ""
    blurb: str = ""  # Lemmy's description of the linked page.
    author: str = "poster"
    flair: str | None = None
    crosspost_of: str | None = None
    pinned: bool = False
    nsfw: bool = False
    locked: bool = False
    archived: bool = False
    removed: bool = False
    deleted: bool = False
    blocks_bot: bool = False
    comment_ids: list[str] = field(default_factory=list)


@dataclass(kw_only=True)
class Comment:
    id: str
    post_id: str
    parent_id: str | None
    author: str
    body: str
    created: float
    score: int = 1  # With its author's own upvote.
    downvotes: int = 0  # At least this many. The upvotes follow from the score.
    pinned: bool = False
    removed: bool = False
    deleted: bool = False


@dataclass(kw_only=True)
class Notice:
    """An item in the bot's inbox."""

    id: str
    kind: Literal["mention", "reply", "private", "invitation"]
    author: str
    created: float
    body: str = ""
    subject: str = ""
    comment_id: str | None = None
    # On a private message: the moderators answer modmail, as the team if `author` is empty.
    community: str | None = None
    read: bool = False


@dataclass(frozen=True, kw_only=True)
class Letter:
    """A private message from the bot, to a user or to a community's moderators."""

    recipient: str
    body: str
    subject: str = field(default="", compare=False)


class World:
    """Ids are digits, which every forum accepts. Servers hold `lock` while they answer."""

    def __init__(self, clock: Clock) -> None:
        self.clock = clock
        self.lock = threading.RLock()
        self.faults = Faults()
        self.communities: dict[str, Community] = {}
        self.posts: dict[str, Post] = {}
        self.comments: dict[str, Comment] = {}
        self.inbox: list[Notice] = []
        self.letters: list[Letter] = []
        self.requests: list[tuple[float, str]] = []  # When each operation was asked for.
        self.bots: set[str] = set()  # Other accounts that Lemmy flags as bots.
        self.login_valid = True
        self.mentions_notified = True  # The account's preference on Reddit.
        self.history_lag = 0.0  # Seconds until a new comment is listed. Posts count it at once.
        self._ids = itertools.count(1001)

    def add_community(self, name: str, **details: Any) -> Community:
        with self.lock:
            self.communities[name] = Community(name=name, **details)
            return self.communities[name]

    def edit_settings(self, name: str, text: str | None, editor: str | None = MODERATOR) -> None:
        with self.lock:
            community = self.communities[name]
            community.settings, community.settings_editor = text, editor
            community.settings_revision += 1

    def add_post(self, community: str, url: str | None, *, age: float = 0, **details: Any) -> Post:
        """It enters the listing at the top, however old it is, as after a late approval."""
        with self.lock:
            created = self.clock.now() - age
            post = Post(id=self._new_id(), community=community, url=url, created=created, **details)
            self.posts[post.id] = post
            self.communities[community].post_ids.append(post.id)
            return post

    def add_comment(
        self, post_id: str, author: str, body: str, *, parent_id: str | None = None
    ) -> Comment:
        """The bot is notified if another's comment answers it or names it as `u/` or `@`."""
        with self.lock:
            comment = Comment(
                id=self._new_id(),
                post_id=post_id,
                parent_id=parent_id,
                author=author,
                body=body,
                created=self.clock.now(),
            )
            self.comments[comment.id] = comment
            self.posts[post_id].comment_ids.append(comment.id)
            if author == BOT:
                return comment
            if parent_id and self.comments[parent_id].author == BOT:
                self.notify("reply", author, body=body, comment_id=comment.id)
            elif f"u/{BOT}" in body or f"@{BOT}" in body:
                self.notify("mention", author, body=body, comment_id=comment.id)
            return comment

    def purge(self, post_id: str) -> None:
        """Erase a post and its comments without a trace, as an admin can."""
        with self.lock:
            post = self.posts.pop(post_id)
            self.communities[post.community].post_ids.remove(post_id)
            for comment_id in post.comment_ids:
                del self.comments[comment_id]
            self.inbox[:] = [each for each in self.inbox if each.comment_id not in post.comment_ids]

    def invite_bot(self, community: str) -> None:
        self.communities[community].bot_invited = True
        self.notify("invitation", MODERATOR, community=community)

    def notify(
        self,
        kind: Literal["mention", "reply", "private", "invitation"],
        author: str,
        **details: Any,
    ) -> Notice:
        with self.lock:
            now = self.clock.now()
            notice = Notice(id=self._new_id(), kind=kind, author=author, created=now, **details)
            self.inbox.append(notice)
            return notice

    def bot_comments(self, post_id: str | None = None) -> list[Comment]:
        """All that the bot wrote, or wrote under one post, oldest first, deleted ones included."""
        with self.lock:
            ids = self.posts[post_id].comment_ids if post_id else self.comments
            return [self.comments[each] for each in ids if self.comments[each].author == BOT]

    def is_listed(self, comment: Comment) -> bool:
        return comment.created + self.history_lag <= self.clock.now()

    def _new_id(self) -> str:
        return str(next(self._ids))
