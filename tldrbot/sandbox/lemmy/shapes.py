"""The `World` in Lemmy's JSON, as one reader sees it."""

import mimetypes
from datetime import UTC, datetime

from tldrbot.sandbox.lemmy.instance import FOUNDED, HOST, Call, Json, is_local
from tldrbot.sandbox.world import BOT, Comment, Community, Post

_ACTIVITY = ("day", "week", "month", "half_year")
_NO_REPORTS = {"report_count": 0, "unresolved_report_count": 0}


def published(call: Call, time: float = FOUNDED) -> Json:
    return {call.pick("published", "published_at"): _stamp(time)}


def person(call: Call, name: str) -> Json:
    own = {"bot_account": call.instance.bot_account, "bio": call.instance.bio}
    own |= published(call, call.instance.account_created)
    short, _, host = name.partition("@")
    banned = name in call.instance.banned_people
    return {
        **_actor(call, call.instance.people.number(name), short, host or HOST, "u"),
        **(own if name == BOT else {"bot_account": name in call.world.bots}),
        **call.pick({"banned": banned}, {"post_count": 0, "comment_count": 0}),
    }


def community(call: Call, source: Community) -> Json:
    name, _, host = source.name.partition("@")
    is_hidden = source.name in call.instance.hidden
    visibility = "private" if source.closed == "private" else "unlisted" if is_hidden else "public"
    return {
        **_actor(call, call.instance.communities.number(source.name), name, host, "c"),
        "title": name.title(),
        call.pick("description", "sidebar"): sidebar_with(call.instance.settings_of(source)),
        "deleted": source.deleted,
        "removed": False,
        "nsfw": False,
        "posting_restricted_to_mods": False,
        **call.pick(
            {"visibility": "Public", "hidden": is_hidden},
            {
                "visibility": visibility,
                "local_removed": False,
                **_NO_REPORTS,
                **_sizes(call, source),
            },
        ),
    }


def community_view(call: Call, source: Community) -> Json:
    shown = community(call, source)
    counts = {"community_id": shown["id"], **published(call), **_sizes(call, source)}
    extras = call.pick({"blocked": False, "counts": counts}, {"tags": []})
    return {"community": shown, **_standing(call, source), **extras}


def moderators(call: Call, source: Community) -> list[Json]:
    shown = community(call, source)
    return [{"community": shown, "moderator": person(call, name)} for name in source.moderators]


def post_address(source: Post) -> str:
    """Each post was made on its community's server, which has its own numbers."""
    number = source.id if is_local(source.community) else f"7{source.id}"
    return f"https://{source.community.partition('@')[2]}/post/{number}"


def post_view(call: Call, source: Post) -> Json:
    counts = {"post_id": int(source.id), **_votes(1), "comments": comment_count(call, source)}
    counts |= {"published": _stamp(source.created), "newest_comment_time": _stamp(source.created)}
    v3 = {"counts": counts, "read": False, "hidden": False, "unread_comments": 0}
    return {**_in_thread(call, source, source.author), **call.pick(v3, {})}


def comment_view(call: Call, source: Comment) -> Json:
    ancestry = [source]
    while parent_id := ancestry[0].parent_id:
        ancestry.insert(0, call.world.comments[parent_id])
    counts = {**_votes(source.score, source.downvotes), "child_count": 0}
    comment = {
        **_content(call, "comment", source),
        "post_id": int(source.post_id),
        "content": "" if source.deleted or source.removed else source.body,
        "path": ".".join(["0", *(each.id for each in ancestry)]),
        "distinguished": source.pinned,
        "language_id": call.instance.comment_languages.get(source.id, 0),
        **call.pick({}, {**counts, "locked": False}),
    }
    v3 = {"counts": {"comment_id": int(source.id), **counts, **published(call, source.created)}}
    thread = _in_thread(call, call.world.posts[source.post_id], source.author)
    return {"comment": comment, **thread, **call.pick(v3, {})}


def message_view(
    call: Call, number: int, *, people: tuple[str, str], body: str, created: float, read: bool
) -> Json:
    creator, recipient = (person(call, name) for name in people)
    message = {
        "id": number,
        "creator_id": creator["id"],
        "recipient_id": recipient["id"],
        "content": body,
        "deleted": False,
        "ap_id": f"https://{HOST}/private_message/{number}",
        "local": True,
        **published(call, created),
        **call.pick({"read": read}, {"removed": False, "deleted_by_recipient": False}),
    }
    return {"private_message": message, "creator": creator, "recipient": recipient}


def _post(call: Call, source: Post) -> Json:
    original = call.world.posts[source.crosspost_of] if source.crosspost_of else source
    content_type = mimetypes.guess_type(original.url or "")[0] or "text/html; charset=utf-8"
    return {
        **_content(call, "post", source),
        "ap_id": post_address(source),
        "local": is_local(source.community),
        **({"url": original.url, "url_content_type": content_type} if original.url else {}),
        **({"body": original.text} if original.text else {}),
        **({"embed_description": original.blurb} if original.blurb else {}),
        "name": source.title,
        "community_id": call.instance.communities.number(source.community),
        "locked": source.locked or source.archived,
        "nsfw": source.nsfw,
        "language_id": 0,
        "featured_community": source.pinned,
        "featured_local": False,
        **call.pick({}, {**_votes(1), "comments": comment_count(call, source)}),
    }


def _in_thread(call: Call, post: Post, author: str) -> Json:
    home = call.world.communities[post.community]
    tags = [_tag(call, post.flair, post.community)] if post.flair else []
    return {
        "post": _post(call, post),
        "creator": person(call, author),
        "community": community(call, home),
        "creator_banned_from_community": author == BOT and home.bot_banned,
        "creator_is_moderator": author in home.moderators,
        "creator_is_admin": False,
        **_standing(call, home),
        **call.pick(
            {"saved": False, "creator_blocked": False}, {"creator_banned": False, "tags": tags}
        ),
    }


def _standing(call: Call, source: Community) -> Json:
    follows = call.signed_in and call.instance.follows(source)
    banned = call.signed_in and source.bot_banned
    if not call.instance.is_v4:
        state = "Subscribed" if follows else "NotSubscribed"
        return {"subscribed": state, "banned_from_community": banned}
    actions = {"received_ban_at": _stamp(FOUNDED)} if banned else {}
    if follows:
        actions["follow_state"] = "approval_required" if source.closed else "accepted"
    can_mod = call.signed_in and BOT in source.moderators
    return {"can_mod": can_mod, **({"community_actions": actions} if actions else {})}


def _actor(call: Call, number: int, name: str, host: str, kind: str) -> Json:
    scheme = "http" if host.startswith("127.") else "https"
    return {
        "id": number,
        "name": name,
        call.pick("actor_id", "ap_id"): f"{scheme}://{host}/{kind}/{name}",
        "local": is_local(f"{name}@{host}"),
        "deleted": False,
        "instance_id": 1 if host == HOST else 2,
        **published(call),
        **call.pick({}, {"last_refreshed_at": _stamp(FOUNDED)}),
    }


def _content(call: Call, kind: str, source: Post | Comment) -> Json:
    return {
        "id": int(source.id),
        "creator_id": call.instance.people.number(source.author),
        "ap_id": f"https://{HOST}/{kind}/{source.id}",
        "local": True,
        "removed": source.removed,
        "deleted": source.deleted,
        **published(call, source.created),
        **call.pick({}, {**_NO_REPORTS, "federation_pending": False}),
    }


def _tag(call: Call, name: str, community_name: str) -> Json:
    return {
        "id": 1,
        "ap_id": f"https://{HOST}/tag/1",
        "name": name,
        "community_id": call.instance.communities.number(community_name),
        "deleted": False,
        "color": "color01",
        **published(call),
    }


def sidebar_with(settings: str | None) -> str:
    rules = "Link to the source, and be kind."
    if settings is None:
        return rules
    # Four backticks, in case the settings hold a fence of their own.
    return f"{rules}\n\n::: spoiler Bot settings\n````tldrbot\n{settings}\n````\n:::"


def _sizes(call: Call, source: Community) -> Json:
    followers = int(is_local(source.name) or source.name in call.instance.followed)
    sizes = {
        "subscribers": 1,
        "subscribers_local": followers,
        "posts": len(source.post_ids),
        "comments": 0,
    }
    return sizes | {f"users_active_{period}": 1 for period in _ACTIVITY}


def comment_count(call: Call, source: Post) -> int:
    comments = (call.world.comments[each] for each in source.comment_ids)
    return sum(not (each.deleted or each.removed) for each in comments)


def _votes(score: int, downvotes: int = 0) -> Json:
    downvotes = max(downvotes, 1 - score)
    return {"score": score, "upvotes": score + downvotes, "downvotes": downvotes}


def _stamp(time: float) -> str:
    return datetime.fromtimestamp(time, UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")
