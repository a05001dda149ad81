"""The GET routes. Each takes the world, the query and the parts of the path, and returns JSON."""

import heapq
from collections.abc import Callable, Iterable
from itertools import islice
from typing import TypeVar

from tldrbot.sandbox.reddit import shapes
from tldrbot.sandbox.reddit.answers import Denied, http_error, open_community, wiki_error
from tldrbot.sandbox.reddit.shapes import Json
from tldrbot.sandbox.world import BOT, Community, Notice, World

_Item = TypeVar("_Item")
Query = dict[str, str]

_LISTING_END = 1000
_MAX_PAGE = 100
_DEFAULT_PAGE = 25


def me(world: World, query: Query) -> Json:
    return {"name": BOT, "id": "1", "comment_karma": 100, "is_suspended": False}


def preferences(world: World, query: Query) -> Json:
    return {"monitor_mentions": world.mentions_notified}


def new_posts(world: World, query: Query, names: str) -> Json:
    newest_first = [reversed(each.post_ids) for each in _members(world, names.split("+"))]
    # Ids rise in the order in which posts enter the listings.
    posts = (world.posts[each] for each in heapq.merge(*newest_first, key=int, reverse=True))
    listed = (post for post in posts if not (post.removed or post.deleted))
    return _page(listed, query, lambda p: f"t3_{p.id}", lambda p: shapes.post_thing(world, p))


def _members(world: World, names: list[str]) -> list[Community]:
    """The subreddits of a listing. A combined one silently leaves out those that are closed."""
    if len(names) == 1:
        return [open_community(world, names[0])]
    known = (world.communities.get(name) for name in dict.fromkeys(map(str.lower, names)))
    if members := [community for community in known if community and not community.closed]:
        return members
    raise Denied(http_error(404))


def info(world: World, query: Query) -> Json:
    things = []
    for name in query.get("id", "").split(",")[:_MAX_PAGE]:
        kind, _, bare = name.partition("_")
        if kind == "t3" and _is_visible(world, bare):
            things.append(shapes.post_thing(world, world.posts[bare]))
        comment = world.comments.get(bare) if kind == "t1" else None
        if comment and _is_visible(world, comment.post_id):
            things.append(shapes.comment_thing(world, comment))
    return shapes.listing(things)


def _is_visible(world: World, post_id: str) -> bool:
    post = world.posts.get(post_id)
    return post is not None and not world.communities[post.community].closed


def history(world: World, query: Query, user: str) -> Json:
    comments = (
        comment
        for comment in reversed(world.comments.values())
        if comment.author.lower() == user.lower()
        and world.is_listed(comment)
        and not comment.deleted
    )
    return _page(comments, query, lambda c: f"t1_{c.id}", lambda c: shapes.comment_thing(world, c))


def thread(world: World, query: Query, post_id: str) -> list[Json]:
    post = world.posts.get(post_id)
    if post is None or world.communities[post.community].closed == "missing":
        raise Denied(http_error(404))
    open_community(world, post.community)
    comments = [world.comments[each] for each in post.comment_ids]
    things = {c.id: shapes.comment_thing(world, c) for c in comments if world.is_listed(c)}
    top = []
    for comment in sorted(comments, key=lambda c: (c.pinned, int(c.id)), reverse=True):
        if comment.id not in things:
            continue
        if parent := things.get(comment.parent_id or ""):
            replies = parent["data"]["replies"] = parent["data"]["replies"] or shapes.listing([])
            replies["data"]["children"].append(things[comment.id])
        else:
            top.append(things[comment.id])
    return [shapes.listing([shapes.post_thing(world, post)]), shapes.listing(top)]


def about(world: World, query: Query, name: str) -> Json:
    return shapes.subreddit_thing(open_community(world, name))


def subreddit_settings(world: World, query: Query, name: str) -> Json:
    community = open_community(world, name)
    if BOT not in community.moderators:
        raise Denied(http_error(404))
    mode = "anyone" if community.settings_open else "modonly"
    return {"kind": "subreddit_settings", "data": {"wikimode": mode}}


def moderators(world: World, query: Query, name: str) -> Json:
    community = open_community(world, name)
    if community.bot_banned:
        raise Denied(http_error(403))
    return shapes.moderator_list(community)


def moderated(world: World, query: Query) -> Json:
    own = (each for each in world.communities.values() if BOT in each.moderators)
    return _page(own, query, lambda community: f"t5_{community.name}", shapes.subreddit_thing)


def wiki_page(world: World, query: Query, name: str, page: str) -> Json:
    community = open_community(world, name)
    if community.wiki_disabled:
        raise Denied(wiki_error(403, "WIKI_DISABLED"))
    if not community.settings_readable:
        raise Denied(wiki_error(403, "MAY_NOT_VIEW"))
    if community.settings is None or page != "tldrbot":
        raise Denied(wiki_error(404, "PAGE_NOT_FOUND"))
    return shapes.wiki_page(community)


def wiki_settings(world: World, query: Query, name: str) -> Json:
    community = open_community(world, name)
    if BOT not in community.moderators:
        raise Denied(wiki_error(403, "MOD_REQUIRED"))
    # A new page follows the rule of the whole wiki.
    return {"kind": "wikipagesettings", "data": {"permlevel": 0, "editors": [], "listed": True}}


def unread(world: World, query: Query) -> Json:
    return _inbox_page(world, query, lambda notice: not notice.read)


def inbox(world: World, query: Query) -> Json:
    return _inbox_page(world, query, lambda _: True)


def mentions(world: World, query: Query) -> Json:
    return _inbox_page(world, query, lambda notice: notice.kind == "mention")


def _inbox_page(world: World, query: Query, is_listed: Callable[[Notice], bool]) -> Json:
    arrived = (n for n in reversed(world.inbox) if world.mentions_notified or n.kind != "mention")
    notices = filter(is_listed, arrived)
    return _page(notices, query, shapes.notice_name, lambda n: shapes.notice_thing(world, n))


def _page(
    items: Iterable[_Item],
    query: Query,
    name_of: Callable[[_Item], str],
    thing_of: Callable[[_Item], Json],
) -> Json:
    """An `after` that is no longer listed gives an empty page, as on Reddit."""
    limit = query.get("limit", "")
    size = min(max(int(limit), 1), _MAX_PAGE) if limit.isdecimal() else _DEFAULT_PAGE
    reachable = islice(items, _LISTING_END)
    if after := query.get("after"):
        next((item for item in reachable if name_of(item) == after), None)
    page = list(islice(reachable, size))
    more = next(reachable, None) is not None
    return shapes.listing(map(thing_of, page), name_of(page[-1]) if more else None)
