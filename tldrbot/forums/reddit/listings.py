"""Reading Reddit's listings: new posts, look-ups by id, the account's history, and threads."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any
from urllib.parse import quote

from tldrbot.forums.errors import Refused, Unavailable
from tldrbot.forums.paging import is_last_needed
from tldrbot.forums.reddit.api import Api
from tldrbot.forums.reddit.refusals import Rejected, closure_of
from tldrbot.forums.reddit.things import comment_from, post_from, text_at, value_at, with_replies
from tldrbot.forums.values import Comment, Post

PAGE_SIZE = 100
# Reddit ends a listing at about 1,000 items, less those that it hides. A page can be short.
_MAX_PAGES = 40
_NEARLY_FULL = 750
_THREAD_SIZE = 2048
_MOST_UNFOLDED = 500  # In a larger thread the account's history has to tell.


def pages(api: Api, path: str, *, scope: str, **params: str | int) -> Iterator[list[Any]]:
    """Each page is requested only when the one before it did not suffice."""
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


def required_children(listing: Any) -> list[Any]:
    """An odd answer must not pass for an empty list: "no comment of ours" permits a resend."""
    children = value_at(listing, "data", "children")
    if not isinstance(children, list):
        raise Unavailable("Reddit's answer is not the list that was asked for")
    return children


def subreddit_path(*communities: str) -> str:
    return "r/" + "+".join(quote(name, safe="") for name in communities)


def new_posts(
    api: Api, communities: Sequence[str], since: float, is_known: Callable[[str], bool]
) -> list[Post]:
    found: dict[str, Post] = {}
    groups = [list(communities)] if communities else []
    while groups:
        group = groups.pop()
        posts, settled = _read_new(api, group, since, is_known)
        found |= {post.id: post for post in posts}
        if not settled and len(posts) >= _NEARLY_FULL and len(group) > 1:
            groups += _split(group, posts)
    return list(found.values())


def _read_new(
    api: Api, group: list[str], since: float, is_known: Callable[[str], bool]
) -> tuple[list[Post], bool]:
    """The posts, and whether the listing reached back far enough."""
    posts: list[Post] = []
    with closure_of("+".join(group)):
        for page in pages(api, f"{subreddit_path(*group)}/new", scope="read"):
            posts += filter(None, map(post_from, page))
            if posts and is_last_needed(posts, since, is_known):
                return posts, True
    return posts, False


def _split(group: list[str], posts: list[Post]) -> list[list[str]]:
    """The few subreddits that filled half of the listing, and the rest."""
    counts = Counter(post.community for post in posts)
    quiet = sorted(group, key=lambda name: counts[name])
    busy = [quiet.pop()]
    while len(quiet) > 1 and 2 * sum(counts[name] for name in busy) < len(posts):
        busy.append(quiet.pop())
    return [quiet, busy]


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
    # One of unknown age stays in: overlooking a comment is what could repeat it.
    return list({each.id: each for each in found if not 0 < each.created < since}.values())


def moderated(api: Api) -> list[str]:
    """Every account also moderates its own profile, which is no community."""
    listed = pages(api, "subreddits/mine/moderator/", scope="mysubreddits")
    names = (text_at(thing, "data", "display_name").lower() for page in listed for thing in page)
    return [name for name in names if name and not name.startswith("u_")]


def thread(api: Api, post_id: str) -> list[Any]:
    """The comments shown, newest first, then the first ones that are folded; none if it is gone."""
    path = f"comments/{quote(post_id, safe='')}/"
    try:
        answer = api.get(path, scope="read", limit=_THREAD_SIZE, sort="new")
    except Rejected as rejected:
        if rejected.status == 404:
            return []
        if rejected.status == 403:
            hidden = Refused("forbidden", "the account may not read the thread")
            raise (rejected.stated_closure("the post's subreddit") or hidden) from None
        raise
    comments = answer[1] if isinstance(answer, list) and len(answer) == 2 else None
    shown = list(with_replies(required_children(comments)))
    stubs = (thing for thing in shown if value_at(thing, "kind") == "more")
    folded = [str(each) for stub in stubs for each in value_at(stub, "data", "children") or ()]
    return shown + list(look_up(api, "t1", folded[:_MOST_UNFOLDED]))
