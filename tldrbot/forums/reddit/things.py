"""Reddit's JSON "things" as posts and comments. Any field may be absent, null or mistyped."""

from collections.abc import Iterator
from typing import Any, Literal

from tldrbot.domains import host_of, matching_domain
from tldrbot.forums.reddit.links import SITE
from tldrbot.forums.values import Comment, Post
from tldrbot.text import one_line

_OWN_DOMAINS = ("reddit.com", "redd.it", "redditmedia.com", "reddituploads.com")
_MEDIA_FLAGS = ("is_gallery", "poll_data", "is_video", "is_reddit_media_domain")
_DELETED_BY_AUTHOR = ("deleted", "author")


def value_at(json: Any, *keys: str) -> Any:
    for key in keys:
        json = json.get(key) if isinstance(json, dict) else None
    return json


def text_at(json: Any, *keys: str) -> str:
    value = value_at(json, *keys)
    # JSON can spell half a surrogate pair, which no database or socket accepts.
    return value.encode(errors="replace").decode() if isinstance(value, str) else ""


def number_at(json: Any, key: str, default: float = 0) -> float:
    value = value_at(json, key)
    return value if isinstance(value, int | float) and abs(value) < 2**53 else default


def children_of(listing: Any) -> list[Any]:
    children = value_at(listing, "data", "children")
    return children if isinstance(children, list) else []


def with_replies(things: list[Any]) -> Iterator[Any]:
    """Each thing, followed by its replies at any depth."""
    waiting = things[::-1]
    while waiting:
        thing = waiting.pop()
        yield thing
        waiting += children_of(value_at(thing, "data", "replies"))[::-1]


def id_of(data: Any) -> str:
    return text_at(data, "id") or text_at(data, "name").partition("_")[2]


def id_in(data: Any, key: str, kind: str) -> str:
    """The bare id in a field that holds a fullname, if that names a thing of this kind."""
    stated_kind, _, bare = text_at(data, key).partition("_")
    return bare if stated_kind == kind else ""


def author_of(data: Any) -> str | None:
    name = text_at(data, "author")
    return None if name in ("", "[deleted]") else name


def post_from(thing: Any) -> Post | None:
    """None if it is no post, or lacks its id, subreddit or time."""
    data = value_at(thing, "data")
    post_id, community = id_of(data), text_at(data, "subreddit").lower()
    created = number_at(data, "created_utc")
    if value_at(thing, "kind") != "t3" or not (post_id and community and created):
        return None
    original = _original_of(data)
    kind = _kind_of(original)
    removal = data.get("removed_by_category")
    return Post(
        id=post_id,
        community=community,
        kind=kind,
        title=one_line(text_at(data, "title")),
        url=_url_of(original) if kind == "link" else "",
        text=text_at(original, "selftext"),
        author=author_of(data),
        created=created,
        permalink=_permalink(data, f"/r/{community}/comments/{post_id}/"),
        flair=one_line(text_at(data, "link_flair_text")),
        comment_count=int(number_at(data, "num_comments")),
        nsfw=bool(data.get("over_18") or original.get("over_18")),
        locked=bool(data.get("locked")),
        archived=bool(data.get("archived")),
        removed=bool(removal) and removal not in _DELETED_BY_AUTHOR,
        deleted=removal in _DELETED_BY_AUTHOR,
    )


def comment_from(thing: Any) -> Comment | None:
    """None if it is no comment, or does not say which post it is under."""
    data = value_at(thing, "data")
    comment_id = id_of(data)
    post_id = id_in(data, "link_id", "t3") or id_in(data, "parent_id", "t3")
    if value_at(thing, "kind") != "t1" or not (comment_id and post_id):
        return None
    body, community = text_at(data, "body"), text_at(data, "subreddit").lower()
    return Comment(
        id=comment_id,
        post_id=post_id,
        parent_id=id_in(data, "parent_id", "t1") or None,
        community=community,
        created=number_at(data, "created_utc"),
        permalink=_permalink(data, f"/comments/{post_id}/_/{comment_id}/"),
        score=int(number_at(data, "score", 1)),
        removed=body == "[removed]" or any(map(data.get, ("removed", "spam", "banned_by"))),
        deleted=body == "[deleted]",
        body=body,
    )


def _original_of(data: dict[str, Any]) -> dict[str, Any]:
    match data.get("crosspost_parent_list"):
        case [dict() as parent, *_]:
            return parent
        case _:
            return data


def _kind_of(data: dict[str, Any]) -> Literal["link", "self", "media"]:
    if any(map(data.get, _MEDIA_FLAGS)):
        return "media"
    if data.get("is_self"):
        return "self"
    url = _url_of(data)
    stays_on_reddit = url.startswith("/") or not host_of(url) or matching_domain(url, _OWN_DOMAINS)
    return "media" if stays_on_reddit or data.get("post_hint") == "image" else "link"


def _url_of(data: dict[str, Any]) -> str:
    return one_line(text_at(data, "url"))


def _permalink(data: dict[str, Any], fallback: str) -> str:
    path = one_line(text_at(data, "permalink"))
    return SITE + (path if path.startswith("/") else fallback)
