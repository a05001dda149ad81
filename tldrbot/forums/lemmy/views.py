"""Lemmy's posts and comments as the bot's values."""

from typing import Literal

from tldrbot.forums.lemmy import shapes
from tldrbot.forums.values import Comment, Post


def post_of(view: shapes.PostView, *, community: str, instance_url: str, public_url: str) -> Post:
    post = view.post
    return Post(
        id=str(post.id),
        community=community,
        kind=_kind_of(post),
        title=post.name,
        url=post.url,
        text=post.body,
        blurb=post.embed_description,
        author=author_of(view.creator),
        created=post.published.timestamp(),
        permalink=f"{instance_url}/post/{post.id}",
        public_link="" if public_url == instance_url else f"{public_url}/post/{post.id}",
        origin="" if post.local else post.ap_id,
        flair=view.tags[0].name if view.tags else "",
        comment_count=view.comment_count,
        nsfw=view.is_nsfw,
        locked=post.locked,
        removed=post.removed or view.community.is_gone,
        deleted=post.deleted,
    )


def comment_of(
    view: shapes.CommentView, *, community: str, instance_url: str, account_id: int
) -> Comment:
    comment, upvotes = view.comment, view.upvotes
    # Lemmy upvotes each new comment in its author's name, and a bot can cast no other vote.
    if upvotes and view.creator_id == account_id:
        upvotes -= 1
    return Comment(
        id=str(comment.id),
        post_id=str(view.post_id),
        parent_id=comment.parent_id,
        community=community,
        created=comment.published.timestamp(),
        permalink=permalink_of(comment, instance_url),
        body=comment.content,
        score=view.score,
        upvotes=upvotes,
        downvotes=view.downvotes,
        removed=comment.removed,
        deleted=comment.deleted,
    )


def permalink_of(comment: shapes.Comment, instance_url: str) -> str:
    """Its public address, because the bot may know its instance by a private one."""
    if comment.ap_id.startswith(("https://", "http://")):
        return comment.ap_id
    return f"{instance_url}/comment/{comment.id}"


def author_of(person: shapes.Person | None) -> str | None:
    return person.handle if person and not person.deleted else None


def _kind_of(post: shapes.Post) -> Literal["link", "self", "media"]:
    if not post.url:
        return "self"
    is_media = post.url_content_type.lower().startswith(("image/", "video/", "audio/"))
    return "media" if is_media else "link"
