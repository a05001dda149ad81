"""The POST routes. Each takes the world, the form and the parts of the path, and returns JSON."""

from tldrbot.sandbox.reddit import shapes
from tldrbot.sandbox.reddit.answers import Denied, http_error, open_community, write_error
from tldrbot.sandbox.reddit.shapes import Json
from tldrbot.sandbox.world import BOT, Comment, Letter, Post, World

Form = dict[str, str]

_MAX_CHARACTERS = 10_000
_MAX_SUBJECT_CHARACTERS = 100


def comment(world: World, form: Form) -> Json:
    kind, _, bare = form.get("thing_id", "").partition("_")
    parent = world.comments.get(bare) if kind == "t1" else None
    post = world.posts.get(parent.post_id if parent else bare if kind == "t3" else "")
    if post is None:
        raise Denied(http_error(403))
    _admit(world, post, parent)
    stored = world.add_comment(post.id, BOT, _text(form), parent_id=parent.id if parent else None)
    return _done(shapes.comment_thing(world, stored))


def _admit(world: World, post: Post, parent: Comment | None) -> None:
    """Refuse what Reddit refuses. It accepts comments on removed and deleted posts."""
    community = world.communities[post.community]
    if community.closed or community.bot_banned:
        raise Denied(http_error(403))
    if post.archived:
        raise Denied(write_error("TOO_OLD", "that is too old to be commented on"))
    if post.locked and BOT not in community.moderators:
        raise Denied(write_error("THREAD_LOCKED", "comments are locked"))
    if parent and parent.deleted:
        raise Denied(write_error("DELETED_COMMENT", "that comment has been deleted"))
    if post.blocks_bot:
        raise Denied(write_error("SOMETHING_IS_BROKEN", "something is broken, try again later"))


def edit(world: World, form: Form) -> Json:
    found = world.comments.get(form.get("thing_id", "").removeprefix("t1_"))
    if found is None or found.deleted:
        raise Denied(http_error(403))
    if found.author != BOT:
        raise Denied(write_error("NOT_AUTHOR", "you can't do that", "thing_id"))
    found.body = _text(form)
    return _done(shapes.comment_thing(world, found))


def answer(world: World, form: Form) -> Json:
    notice = next((n for n in world.inbox if shapes.notice_name(n) == form["thing_id"]), None)
    if notice is None:
        raise Denied(http_error(403))
    text = _text(form)
    recipient = notice.community or notice.author
    world.letters.append(Letter(recipient=recipient, body=text, subject=notice.subject))
    return _done(shapes.message_thing(f"sent{len(world.letters)}", BOT, text, world.clock.now()))


def compose(world: World, form: Form) -> Json:
    recipient = form.get("to", "")
    name = recipient.removeprefix("#").removeprefix("/r/")
    if name != recipient and name.lower() not in world.communities:
        raise Denied(write_error("SUBREDDIT_NOEXIST", "that subreddit does not exist", "to"))
    if not (subject := form.get("subject", "").strip()):
        raise Denied(write_error("NO_SUBJECT", "please enter a subject", "subject"))
    if len(subject) > _MAX_SUBJECT_CHARACTERS:
        raise Denied(write_error("TOO_LONG", "this is too long (max: 100)", "subject"))
    world.letters.append(Letter(recipient=name, body=_text(form), subject=subject))
    return {"json": {"errors": []}}


def distinguish(world: World, form: Form) -> Json:
    own = _own_comment(world, form)
    if own is None or BOT not in world.communities[world.posts[own.post_id].community].moderators:
        raise Denied(http_error(403))
    if form.get("sticky", "").lower() == "true" and own.parent_id is None:
        for each in world.posts[own.post_id].comment_ids:
            world.comments[each].pinned = each == own.id
    return _done(shapes.comment_thing(world, own))


def delete(world: World, form: Form) -> Json:
    if own := _own_comment(world, form):
        own.deleted, own.pinned = True, False
    return {"json": {"errors": None}}


def mark_read(world: World, form: Form) -> Json:
    names = set(form.get("id", "").split(","))
    for notice in world.inbox:
        notice.read = notice.read or shapes.notice_name(notice) in names
    return {}


def accept_invitation(world: World, form: Form, name: str) -> Json:
    community = open_community(world, name)
    if not community.bot_invited:
        raise Denied(write_error("NO_INVITE_FOUND", "there is no pending invite", None))
    community.bot_invited = False
    community.moderators.append(BOT)
    return {"json": {"errors": []}}


def _own_comment(world: World, form: Form) -> Comment | None:
    found = world.comments.get(form.get("id", "").removeprefix("t1_"))
    return found if found and found.author == BOT else None


def _text(form: Form) -> str:
    text = form.get("text", "")
    if not text.strip():
        raise Denied(write_error("NO_TEXT", "we need something here", "text"))
    if len(text) > _MAX_CHARACTERS:
        raise Denied(write_error("TOO_LONG", f"this is too long (max: {_MAX_CHARACTERS})", "text"))
    return text


def _done(thing: Json) -> Json:
    return {"json": {"errors": [], "data": {"things": [thing]}}}
