"""The stand-in's routes for reading communities, posts, comments and the inbox."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import TypeVar

from tldrbot.sandbox.lemmy import shapes
from tldrbot.sandbox.lemmy.instance import HOST, LANGUAGES, Call, Json, Objection, is_local
from tldrbot.sandbox.world import BOT, Comment, Community, Notice, Post

T = TypeVar("T", Post, Comment, Notice, Community)
Dated = TypeVar("Dated", Post, Comment)


def community(call: Call) -> Json:
    if "id" in call.values:
        found = call.instance.community(call.instance.communities.name(call.values["id"]))
    else:
        found = _named_community(call, call.values["name"])
    languages = call.instance.community_languages.get(found.name, [])
    return {
        "community_view": shapes.community_view(call, found),
        "moderators": shapes.moderators(call, found),
        "discussion_languages": [LANGUAGES[code] for code in languages],
    }


def communities(call: Call) -> Json:
    """Only the followed ones: the bot asks for no other list."""
    followed = [each for each in call.world.communities.values() if _is_in_feed(call, each)]
    return _page(call, "communities", followed, shapes.community_view)


def resolve(call: Call) -> Json:
    asked = call.values["q"]
    with suppress(Objection):
        if asked.startswith("!"):
            kind, view = "community", shapes.community_view(call, _named_community(call, asked[1:]))
        else:
            at = {shapes.post_address(each): each.id for each in call.world.posts.values()}
            kind, view = "post", shapes.post_view(call, call.instance.post(at.get(asked)))
        return dict(call.pick({kind: view}, {"type_": kind, **view}))
    raise Objection(call.pick("couldnt_find_object", "resolve_object_failed"))


def posts(call: Call) -> Json:
    sources = list(call.world.communities.values())
    if is_one := "community_id" in call.values:
        name = call.instance.communities.name(call.values["community_id"])
        sources = [each for each in sources if each.name == name]
    elif call.values["type_"] == call.pick("Subscribed", "subscribed"):
        sources = [each for each in sources if _is_in_feed(call, each)]
    listed = [
        call.world.posts[post_id]
        for each in sources
        if not (each.closed or _is_out_of_sight(call, each))
        for post_id in _posts_held(call, each)
    ]
    nsfw = call.signed_in and call.asks("show_nsfw")
    listed = [each for each in listed if not (each.removed or each.deleted or each.nsfw > nsfw)]
    pins_first = is_one and not call.instance.is_v4
    listed.sort(key=lambda each: (pins_first and each.pinned, each.created, int(each.id)))
    answer = _page(call, "posts", _in_time_range(call, listed[::-1]), shapes.post_view)
    if views := answer.get("posts"):  # 0.19 gives a cursor even with the last page.
        answer["next_page"] = f"P{views[-1]['post']['id']}"
    return answer


def post(call: Call) -> Json:
    found = call.instance.post(call.values["id"])
    # 1.0 goes on showing a deleted post while it has comments.
    is_shown_deleted = call.instance.is_v4 and shapes.comment_count(call, found)
    is_hidden = found.removed or (found.deleted and not is_shown_deleted)
    if is_hidden and not (call.signed_in and call.instance.bot_moderates(found)):
        raise call.instance.not_found("post")
    home = call.world.communities[found.community]
    return {
        "post_view": shapes.post_view(call, found),
        "community_view": shapes.community_view(call, home),
        "moderators": shapes.moderators(call, home),
        "cross_posts": [],
    }


def comment(call: Call) -> Json:
    view = shapes.comment_view(call, call.instance.comment(call.values["id"]))
    return {"comment_view": view, **call.pick({"recipient_ids": []}, {})}


def comments(call: Call) -> Json:
    found: Iterable[Comment] = call.world.comments.values()
    if "post_id" in call.values:
        post = call.world.posts.get(call.values["post_id"])
        found = [call.world.comments[each] for each in post.comment_ids] if post else []
    if call.instance.is_v4 and "creator_id" in call.values:
        author = call.instance.people.name(call.values["creator_id"])
        found = [each for each in found if each.author == author]
    listed = _in_time_range(call, _visible(call, found))
    if "post_id" in call.values and call.values.get("sort") != "new":
        listed.sort(key=lambda each: not each.pinned)
    return _page(call, "comments", listed, shapes.comment_view)


def person(call: Call) -> Json:
    name = call.values.get("username") or call.instance.people.name(call.values["person_id"])
    if name is None:
        raise call.instance.not_found("person")
    shown = shapes.person(call, name)
    counts = {"person_id": shown["id"], "post_count": 0, "comment_count": 0}
    view = {"person": shown, "is_admin": False, **call.pick({"counts": counts}, {"banned": False})}
    if call.instance.is_v4:
        return {"person_view": view, "moderates": [], "multi_communities_created": []}
    written = _visible(call, (each for each in call.world.comments.values() if each.author == name))
    page = _page(call, "comments", written, shapes.comment_view)
    return {"person_view": view, "moderates": [], "posts": [], **page}


def mentions(call: Call) -> Json:
    return _page(call, "mentions", _notices(call, "mention"), notice_view)


def replies(call: Call) -> Json:
    return _page(call, "replies", _notices(call, "reply"), notice_view)


def private_messages(call: Call) -> Json:
    return _page(call, "private_messages", _notices(call, "private"), notice_view)


def notifications(call: Call) -> Json:
    return _page(call, "items", _notices(call, "mention", "reply", "private"), _notification)


def _named_community(call: Call, name: str) -> Community:
    name = name.lower() if "@" in name else f"{name.lower()}@{HOST}"
    if not (is_local(name) or call.signed_in or name in call.instance.followed):
        raise call.instance.not_found("community")  # Only a user makes Lemmy ask another server.
    if name not in call.world.communities:
        if is_local(name):
            raise Objection(call.pick("couldnt_find_community", "not_found"), 404)
        raise Objection(call.pick("couldnt_find_community", "unknown"))
    return call.instance.community(name)


def _posts_held(call: Call, source: Community) -> list[str]:
    """Of a remote community that nobody follows, the instance has fetched only the newest."""
    is_whole = is_local(source.name) or source.name in call.instance.followed
    return source.post_ids if is_whole else source.post_ids[-50:]


def _is_in_feed(call: Call, source: Community) -> bool:
    return call.signed_in and call.instance.follows(source) and not source.closed


def _is_out_of_sight(call: Call, source: Community) -> bool:
    if source.closed == "private" or (call.signed_in and source.name in call.instance.blocked):
        return True
    is_followed = call.signed_in and call.instance.follows(source)
    return source.name in call.instance.hidden and not is_followed


def _in_time_range(call: Call, items: list[Dated]) -> list[Dated]:
    seconds = int(call.values.get("time_range_seconds", call.instance.default_time_range))
    if not (call.instance.is_v4 and seconds):
        return items
    return [each for each in items if each.created > call.world.clock.now() - seconds]


def _visible(call: Call, found: Iterable[Comment]) -> list[Comment]:
    """Newest first, without what the reader's own settings hide."""
    instance = call.instance
    languages = [LANGUAGES[code] for code in instance.account_languages]

    def is_hidden(each: Comment) -> bool:
        post = call.world.posts[each.post_id]
        # Only 1.0 does this. Here 0.19 does too, so that the bot cannot come to rely on either.
        if post.nsfw and not (call.signed_in and instance.show_nsfw):
            return True
        if _is_out_of_sight(call, call.world.communities[post.community]):
            return True
        foreign = bool(languages) and instance.comment_languages.get(each.id, 0) not in languages
        return call.signed_in and (
            foreign or (each.author == BOT and not instance.show_bot_accounts)
        )

    return [each for each in found if call.world.is_listed(each) and not is_hidden(each)][::-1]


def _page(call: Call, v3_key: str, items: Sequence[T], show: Callable[[Call, T], Json]) -> Json:
    """A cursor names the last item of the page before, so newer items do not shift the next."""
    limit = int(call.values.get("limit", call.pick(10, 20)))
    if not 1 <= limit <= 50:
        raise Objection(call.pick(f"couldnt_get_{v3_key}", "invalid_fetch_limit"))
    if call.values.get("sort") not in call.pick((None, "New", "Old"), (None, "new", "old", "top")):
        raise Objection("unknown")
    cursors = [f"P{each.name if isinstance(each, Community) else each.id}" for each in items]
    start = (int(call.pick(call.values.get("page", 1), 1)) - 1) * limit
    if cursor := call.values.get("page_cursor"):
        start = cursors.index(cursor) + 1
    answer: Json = {
        call.pick(v3_key, "items"): [show(call, each) for each in items[start:][:limit]]
    }
    if call.instance.is_v4 and start + limit <= len(items):
        answer["next_page"] = cursors[start + limit - 1]
    return answer


def _notices(call: Call, *kinds: str) -> list[Notice]:
    call.require_login()
    return [
        notice
        for notice in reversed(call.world.inbox)
        if notice.kind in kinds and not (notice.read and call.asks("unread_only"))
    ]


def _subject(call: Call, notice: Notice) -> Json:
    if notice.comment_id:
        return shapes.comment_view(call, call.world.comments[notice.comment_id])
    return shapes.message_view(
        call,
        int(notice.id),
        people=(notice.author, BOT),
        body=notice.body,
        created=notice.created,
        read=notice.read,
    )


def _notice(call: Call, notice: Notice) -> Json:
    return {
        "id": int(notice.id),
        "recipient_id": call.instance.people.number(BOT),
        "comment_id" if notice.comment_id else "private_message_id": int(
            notice.comment_id or notice.id
        ),
        "read": notice.read,
        **shapes.published(call, notice.created),
    }


def notice_view(call: Call, notice: Notice) -> Json:
    if notice.kind == "private":
        return _subject(call, notice)
    key = "person_mention" if notice.kind == "mention" else "comment_reply"
    recipient = shapes.person(call, BOT)
    return {key: _notice(call, notice), "recipient": recipient, **_subject(call, notice)}


def _notification(call: Call, notice: Notice) -> Json:
    kind = "private_message" if notice.kind == "private" else notice.kind
    sender = call.instance.people.number(notice.author)
    return {
        "notification": {**_notice(call, notice), "kind": kind, "creator_id": sender},
        "data": {"type_": "comment" if notice.comment_id else kind, **_subject(call, notice)},
    }
