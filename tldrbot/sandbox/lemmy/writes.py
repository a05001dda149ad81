"""The stand-in's routes that change something."""

import re

from tldrbot.sandbox.lemmy import reads, shapes
from tldrbot.sandbox.lemmy.instance import LANGUAGES, Call, Json, Objection
from tldrbot.sandbox.world import BOT, Comment, Community, Letter, Post


def follow(call: Call) -> Json:
    call.require_login()
    instance = call.instance
    community = instance.community(instance.communities.name(call.values["community_id"]))
    if call.values["follow"]:
        _require_no_ban(call, community)
        instance.settings_of(community)  # An edit from before the follow stays lost.
        instance.followed.add(community.name)
    else:
        instance.followed.discard(community.name)
    return {"community_view": shapes.community_view(call, community), "discussion_languages": []}


def reply(call: Call) -> Json:
    call.require_login()
    content = _checked_text(call)
    post = call.instance.post(call.values["post_id"])
    _require_open(call, post)
    parent = call.world.comments.get(str(call.values.get("parent_id")))
    if parent and parent.post_id != post.id:
        raise Objection(call.pick("couldnt_create_comment", "couldnt_create"))
    language = call.values.get("language_id")
    allowed = call.instance.community_languages.get(post.community) or LANGUAGES
    if language is not None and language not in (LANGUAGES[code] for code in allowed):
        raise Objection("language_not_allowed")
    comment = call.world.add_comment(post.id, BOT, content, parent_id=parent.id if parent else None)
    if language:
        call.instance.comment_languages[comment.id] = language
    return _comment_answer(call, comment)


def edit(call: Call) -> Json:
    comment = _own_comment(call)
    comment.body = _checked_text(call)
    if language := call.values.get("language_id"):
        call.instance.comment_languages[comment.id] = language
    return _comment_answer(call, comment)


def distinguish(call: Call) -> Json:
    comment = _own_comment(call)
    if not call.instance.bot_moderates(call.world.posts[comment.post_id]):
        raise Objection("not_a_mod_or_admin")
    comment.pinned = call.values["distinguished"]
    return _comment_answer(call, comment)


def delete(call: Call) -> Json:
    comment = _own_comment(call)
    if comment.deleted == call.values["deleted"]:
        raise Objection(call.pick("couldnt_update_comment", "couldnt_update"))
    comment.deleted = call.values["deleted"]
    return _comment_answer(call, comment)


def private_message(call: Call) -> Json:
    call.require_login()
    if (recipient := call.instance.people.name(call.values["recipient_id"])) is None:
        raise call.instance.not_found("person")
    if call.instance.is_v4 and recipient in call.instance.messages_off:
        raise Objection("couldnt_create")
    body = _checked_text(call)
    call.world.letters.append(Letter(recipient=recipient, body=body))
    number, now = len(call.world.letters), call.world.clock.now()
    view = shapes.message_view(
        call, number, people=(BOT, recipient), body=body, created=now, read=False
    )
    return {"private_message_view": view}


def mark_read(call: Call, *, key: str, kind: str | None = None) -> Json:
    call.require_login()
    for notice in call.world.inbox:
        if notice.id == str(call.values[key]) and kind in (None, notice.kind):
            notice.read = call.values["read"]
            view = f"{key.removesuffix('_id')}_view"
            return dict(call.pick({view: reads.notice_view(call, notice)}, {"success": True}))
    raise call.instance.not_found(key.removesuffix("_id"))


def _checked_text(call: Call) -> str:
    content: str = call.values["content"]
    if pattern := call.instance.slur_filter:
        content = re.sub(pattern, "*removed*", content, flags=re.IGNORECASE)
    if len(content.encode("utf-16-le")) > 20_000:
        raise Objection("invalid_body_field")
    return content


def _require_no_ban(call: Call, community: Community) -> None:
    if community.bot_banned:
        raise Objection(call.pick("banned_from_community", "person_is_banned_from_community"))


def _require_open(call: Call, post: Post) -> None:
    _require_no_ban(call, call.world.communities[post.community])
    if post.deleted or post.removed:
        raise Objection("deleted")
    if post.archived or (post.locked and not call.instance.bot_moderates(post)):
        raise Objection("locked")
    if post.blocks_bot:
        raise Objection("person_is_blocked")


def _own_comment(call: Call) -> Comment:
    call.require_login()
    comment = call.instance.comment(call.values["comment_id"])
    community = call.world.communities[call.world.posts[comment.post_id].community]
    if community.deleted:
        raise Objection("deleted")
    _require_no_ban(call, community)
    if comment.author != BOT:
        raise Objection("no_comment_edit_allowed")
    return comment


def _comment_answer(call: Call, comment: Comment) -> Json:
    view = shapes.comment_view(call, comment)
    return {"comment_view": view, **call.pick({"recipient_ids": []}, {})}
