"""How the requests of Lemmy's two APIs differ. `shapes` covers their answers."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

from tldrbot.forums.lemmy.shapes import Standing

# Lemmy counts requests in separate buckets; "message" is its name for the general one.
Bucket = Literal["message", "comment", "register", "search"]


@dataclass(frozen=True)
class Route:
    method: str
    path: str
    bucket: Bucket = "message"
    # The "couldnt_" errors after which nothing was stored.
    sure_refusals: tuple[str, ...] = ("couldnt_find_post", "couldnt_find_community")
    accept: str = "*/*"


@dataclass(frozen=True, kw_only=True)
class Listing:
    """A paged route. Without `by_cursor`, its pages are numbered."""

    route: Route
    key: str
    query: Mapping[str, str]
    by_cursor: bool


@dataclass(frozen=True, kw_only=True)
class Mailbox:
    """One list of notices. Each item keeps its notice under `notice_key`."""

    listing: Listing
    notice_key: str
    mark_read: Route
    kind: str | None  # None where each notice states its own.


@dataclass(frozen=True, kw_only=True)
class Dialect:
    prefix: str
    fixed_windows: bool  # Otherwise a rate limit refills evenly.
    lists_pending_follows: bool
    login: Route
    login_options: Mapping[str, bool]
    validate: Route
    account: Route
    save_settings: Route
    person: Route
    delete: Route
    resolve: Route
    followed: Listing
    posts: Listing
    followed_posts: str
    all_posts: str
    history: Listing
    history_author: str
    thread: Listing
    thread_author: str | None
    pinned_first: Listing
    mailboxes: tuple[Mailbox, ...]

    def full(self, route: Route) -> Route:
        return replace(route, path=self.prefix + route.path)

    def lists(self, standing: Standing) -> bool:
        """Whether the account counts as a follower of that community in listings."""
        return standing.has_followed if self.lists_pending_follows else standing.is_accepted


SITE = Route("GET", "/site")
COMMUNITY = Route("GET", "/community")
FOLLOW = Route("POST", "/community/follow")
POST = Route("GET", "/post")
COMMENT = Route("GET", "/comment")
REPLY = Route("POST", "/comment", "comment")
EDIT = Route("PUT", "/comment")
DISTINGUISH = Route("POST", "/comment/distinguish")
PRIVATE_MESSAGE = Route("POST", "/private_message", sure_refusals=("couldnt_create",))

_SHOW_ALL = {"show_nsfw": "true", "show_read": "true", "show_hidden": "true"}
_ALL_TIME = {"time_range_seconds": "0"}  # Otherwise a default time range can hide older items.


def _numbered(path: str, key: str, **query: str) -> Listing:
    return Listing(route=Route("GET", path), key=key, query=query, by_cursor=False)


def _by_cursor(path: str, key: str = "items", **query: str) -> Listing:
    return Listing(route=Route("GET", path), key=key, query=query, by_cursor=True)


V3 = Dialect(
    prefix="/api/v3",
    fixed_windows=False,
    lists_pending_follows=True,
    login=Route("POST", "/user/login", "register"),
    login_options={},
    validate=Route("GET", "/user/validate_auth"),
    account=SITE,
    save_settings=Route("PUT", "/user/save_user_settings"),
    person=Route("GET", "/user"),
    delete=Route("POST", "/comment/delete"),
    resolve=Route("GET", "/resolve_object"),
    followed=_numbered(
        "/community/list", "communities", type_="Subscribed", sort="Old", show_nsfw="true"
    ),
    posts=_by_cursor("/post/list", "posts", sort="New", **_SHOW_ALL),
    followed_posts="Subscribed",
    all_posts="All",
    history=_numbered("/user", "comments", sort="New"),
    history_author="person_id",
    thread=_numbered("/comment/list", "comments", sort="New", type_="All"),
    thread_author=None,
    pinned_first=_numbered("/comment/list", "comments", sort="New", type_="All"),
    mailboxes=(
        Mailbox(
            listing=_numbered("/user/mention", "mentions", sort="New"),
            notice_key="person_mention",
            mark_read=Route("POST", "/user/mention/mark_as_read"),
            kind="mention",
        ),
        Mailbox(
            listing=_numbered("/user/replies", "replies", sort="New"),
            notice_key="comment_reply",
            mark_read=Route("POST", "/comment/mark_as_read"),
            kind="reply",
        ),
        Mailbox(
            listing=_numbered("/private_message/list", "private_messages"),
            notice_key="private_message",
            mark_read=Route("POST", "/private_message/mark_as_read"),
            kind="private_message",
        ),
    ),
)

V4 = Dialect(
    prefix="/api/v4",
    fixed_windows=True,
    lists_pending_follows=False,
    login=Route("POST", "/account/auth/login", "register"),
    login_options={"stay_logged_in": True},  # Otherwise the token lasts only a week.
    validate=Route("GET", "/account/validate_auth"),
    account=Route("GET", "/account"),
    save_settings=Route("PUT", "/account/settings/save"),
    person=Route("GET", "/person"),
    delete=Route("DELETE", "/comment"),
    resolve=Route("GET", "/resolve_object", "search"),
    followed=_by_cursor("/community/list", type_="subscribed", sort="old", show_nsfw="true"),
    posts=_by_cursor("/post/list", sort="new", **_SHOW_ALL, **_ALL_TIME),
    followed_posts="subscribed",
    all_posts="all",
    history=_by_cursor("/comment/list", sort="new", type_="all", **_ALL_TIME),
    history_author="creator_id",
    thread=_by_cursor("/comment/list", sort="new", type_="all", **_ALL_TIME),
    thread_author="creator_id",
    pinned_first=_by_cursor("/comment/list", sort="top", type_="all", **_ALL_TIME),
    mailboxes=(
        Mailbox(
            listing=_by_cursor("/account/notification/list", type_="all"),
            notice_key="notification",
            mark_read=Route("POST", "/account/notification/mark_as_read"),
            kind=None,
        ),
    ),
)
