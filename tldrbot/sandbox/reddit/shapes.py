"""The world's contents in Reddit's JSON. Each shape is a subset of a real one."""

from collections.abc import Iterable
from typing import Any

from tldrbot.sandbox.world import BOT, Comment, Community, Notice, Post, World

Json = dict[str, Any]

CHAT_SUBJECT = "[direct chat room]"


def listing(children: Iterable[Json], after: str | None = None) -> Json:
    return {"kind": "Listing", "data": {"after": after, "before": None, "children": [*children]}}


def post_thing(world: World, post: Post) -> Json:
    permalink = _permalink(post)
    url = f"https://www.reddit.com{permalink}" if post.url is None else post.url
    data: Json = {
        "id": post.id,
        "name": f"t3_{post.id}",
        "subreddit": post.community,
        "title": post.title,
        "author": "[deleted]" if post.deleted else post.author,
        "created_utc": float(post.created),
        "permalink": permalink,
        "url": url,
        "is_self": post.url is None,
        "is_video": False,
        "selftext": "[deleted]" if post.deleted else post.text,
        "link_flair_text": post.flair,
        "num_comments": sum(not world.comments[each].deleted for each in post.comment_ids),
        "over_18": post.nsfw,
        "stickied": post.pinned,
        "locked": post.locked,
        "archived": post.archived,
        "removed_by_category": "deleted" if post.deleted else "moderator" if post.removed else None,
    }
    if post.crosspost_of:
        parent = world.posts.get(post.crosspost_of)
        data |= {
            "url": _permalink(parent) if parent else f"/comments/{post.crosspost_of}/",
            "is_self": False,
            "crosspost_parent": f"t3_{post.crosspost_of}",
            "crosspost_parent_list": [post_thing(world, parent)["data"]] if parent else [],
        }
    return {"kind": "t3", "data": data}


def comment_thing(world: World, comment: Comment) -> Json:
    post = world.posts[comment.post_id]
    # A removed comment looks unchanged to its author, unless that is a moderator.
    hidden = comment.removed and comment.author != BOT
    data = {
        **_comment_fields(post, comment),
        "link_id": f"t3_{post.id}",
        "permalink": f"{_permalink(post)}{comment.id}/",
        "stickied": comment.pinned,
        "banned_by": None,
        "distinguished": "moderator" if comment.pinned else None,
    }
    if comment.deleted or hidden:
        data |= {"author": "[deleted]", "body": "[deleted]" if comment.deleted else "[removed]"}
    if BOT in world.communities[post.community].moderators:
        data["removed"] = comment.removed
    return {"kind": "t1", "data": data}


def notice_name(notice: Notice) -> str:
    return f"t1_{notice.comment_id}" if notice.comment_id else f"t4_{notice.id}"


def notice_thing(world: World, notice: Notice) -> Json:
    if notice.comment_id is None:
        thing = message_thing(notice.id, notice.author, notice.body, notice.created)
        if notice.subject:
            thing["data"]["subject"] = notice.subject
        if notice.kind == "invitation":
            thing["data"]["subject"] = f"invitation to moderate /r/{notice.community}"
        if notice.community:
            thing["data"] |= {"subreddit": notice.community, "distinguished": "moderator"}
    else:
        comment = world.comments[notice.comment_id]
        post = world.posts[comment.post_id]
        kind = "username_mention" if notice.kind == "mention" else "comment_reply"
        data = {
            **_comment_fields(post, comment),
            "type": kind,
            "subject": kind.replace("_", " "),
            "context": f"{_permalink(post)}{comment.id}/?context=3",
            "was_comment": True,
        }
        thing = {"kind": "t1", "data": data}
    thing["data"] |= {"new": not notice.read, "dest": BOT}
    return thing


def message_thing(message_id: str, author: str, body: str, created: float) -> Json:
    data = {
        "id": message_id,
        "name": f"t4_{message_id}",
        "author": author or None,
        "distinguished": None,
        "subject": CHAT_SUBJECT,
        "body": body,
        "created_utc": float(created),
        "subreddit": None,
        "parent_id": None,
        "context": "",
        "replies": "",
        "type": "unknown",
        "was_comment": False,
    }
    return {"kind": "t4", "data": data}


def subreddit_thing(community: Community) -> Json:
    data = {
        "display_name": community.name,
        "subreddit_type": "public",
        "over18": False,
        "user_is_banned": community.bot_banned,
        "user_is_moderator": BOT in community.moderators,
    }
    return {"kind": "t5", "data": data}


def moderator_list(community: Community) -> Json:
    children = [{"name": name, "mod_permissions": ["all"]} for name in community.moderators]
    return {"kind": "UserList", "data": {"children": children}}


def wiki_page(community: Community) -> Json:
    editor = community.settings_editor
    data = {
        "content_md": community.settings,
        "may_revise": BOT in community.moderators or community.settings_open,
        "revision_id": f"revision-{community.settings_revision}",
        "revision_by": {"kind": "t2", "data": {"name": editor}} if editor else None,
    }
    return {"kind": "wikipage", "data": data}


def _comment_fields(post: Post, comment: Comment) -> Json:
    return {
        "id": comment.id,
        "name": f"t1_{comment.id}",
        "parent_id": f"t1_{comment.parent_id}" if comment.parent_id else f"t3_{post.id}",
        "subreddit": post.community,
        "author": comment.author,
        "body": comment.body,
        "created_utc": float(comment.created),
        "score": comment.score,
        "replies": "",
    }


def _permalink(post: Post) -> str:
    return f"/r/{post.community}/comments/{post.id}/story/"
