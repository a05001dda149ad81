"""Reading Reddit's listings: their pages, look-ups by id, the account's history, and threads."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from tldrbot.forums.errors import Refused, Unavailable
from tldrbot.forums.reddit.api import Api
from tldrbot.forums.reddit.refusals import Rejected, closure_of
from tldrbot.forums.reddit.things import (
    children_of,
    comment_from,
    number_at,
    post_from,
    text_at,
    value_at,
    with_replies,
)
from tldrbot.forums.values import Comment, Listing

PAGE_SIZE = 100
# Reddit ends a listing at about 1,000 items, less those that it hides. A page can be short.
NEARLY_FULL = 750
_MAX_PAGES = 40
_THREAD_SIZE = 2048
_MAX_FOLDED_LOOKUPS = 500  # Beyond these, only the account's history finds a comment.


@dataclass(frozen=True, kw_only=True)
class Thread:
    things: list[Any]
    count: int | None  # The post's own count of its comments, unless the post is gone.


def pages(api: Api, path: str, *, scope: str, **params: str | int) -> Iterator[list[Any]]:
    """Yield the items of each page. A page is requested only when the caller asks for it."""
    used_anchors: set[str] = set()
    spare_anchor = ""
    for _ in range(_MAX_PAGES):
        listing = api.get(path, scope=scope, limit=PAGE_SIZE, **params)
        page = required_children(listing)
        yield page
        # If the anchor was removed between two requests, Reddit sends an empty last page.
        after = text_at(listing, "data", "after") or ("" if page else spare_anchor)
        if not after or after in used_anchors:
            return
        used_anchors.add(after)
        params["after"] = after
        spare_anchor = text_at(page[-2], "data", "name") if len(page) == PAGE_SIZE else ""


def page_of_posts(api: Api, community: str, cursor: str | None) -> Listing:
    """One page. The cursor is "posts listed so far,last post's name,name of the one before"."""
    count, *anchors = (cursor or "0").split(",")
    path = f"{subreddit_path(community)}/new"
    # If the anchor was removed between two requests, Reddit sends an empty last page.
    for start in [{"after": anchor} for anchor in anchors] or [{}]:
        with closure_of(community):
            listing = api.get(path, scope="read", limit=PAGE_SIZE, **start)
        page, after = required_children(listing), text_at(listing, "data", "after")
        if page or after:
            break
    posts = [post for post in map(post_from, page) if post and f"t3_{post.id}" not in anchors]
    listed = int(count) + len(posts)
    if after and after not in anchors and listed < _MAX_PAGES * PAGE_SIZE:
        spare = [f"t3_{post.id}" for post in posts[-2:-1]]
        return Listing(posts=posts, after=",".join([str(listed), after, *spare]))
    ended_early = bool(after or (anchors and not page))
    return Listing(posts=posts, after=None, is_cut=ended_early or listed >= NEARLY_FULL)


def required_children(listing: Any) -> list[Any]:
    """A listing's items. A malformed one is an error, as an empty history would allow a resend."""
    children = value_at(listing, "data", "children")
    if not isinstance(children, list):
        raise Unavailable("Reddit's answer is not the list that was asked for")
    return children


def subreddit_path(*communities: str) -> str:
    return "r/" + "+".join(quote(name, safe="") for name in communities)


def look_up(api: Api, kind: str, ids: Sequence[str]) -> Iterator[Any]:
    for start in range(0, len(ids), PAGE_SIZE):
        names = ",".join(f"{kind}_{each}" for each in ids[start : start + PAGE_SIZE])
        yield from required_children(api.get("api/info/", scope="read", id=names))


def history(api: Api, username: str, since: float) -> list[Comment]:
    found: list[Comment] = []
    for page in pages(api, f"user/{quote(username)}/comments", scope="history", sort="new"):
        found += filter(None, map(comment_from, page))
        if found and 0 < found[-1].created < since:
            break
    # Keep a comment of unknown age: overlooking it could lead to a duplicate.
    return list({each.id: each for each in found if not 0 < each.created < since}.values())


def moderated(api: Api) -> list[str]:
    """The subreddits that the account moderates, without its own profile."""
    listed = pages(api, "subreddits/mine/moderator/", scope="mysubreddits")
    names = (text_at(thing, "data", "display_name").lower() for page in listed for thing in page)
    return [name for name in names if name and not name.startswith("u_")]


def thread(api: Api, post_id: str) -> Thread:
    """A post's comments, including some of those behind "load more". Empty if the post is gone."""
    path = f"comments/{quote(post_id, safe='')}/"
    try:
        answer = api.get(path, scope="read", limit=_THREAD_SIZE, sort="new")
    except Rejected as rejected:
        if rejected.status == 404:
            return Thread(things=[], count=None)
        if rejected.status == 403:
            hidden = Refused("forbidden", "the account may not read the thread")
            raise (rejected.stated_closure("the post's subreddit") or hidden) from None
        raise
    comments = answer[1] if isinstance(answer, list) and len(answer) == 2 else None
    shown = list(with_replies(required_children(comments)))
    stubs = (thing for thing in shown if value_at(thing, "kind") == "more")
    folded = [str(each) for stub in stubs for each in value_at(stub, "data", "children") or ()]
    post = next(iter(children_of(answer[0])), None)
    return Thread(
        things=shown + list(look_up(api, "t1", folded[:_MAX_FOLDED_LOOKUPS])),
        count=int(number_at(value_at(post, "data"), "num_comments")),
    )
