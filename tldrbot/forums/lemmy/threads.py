"""Reading a post's thread, with care for all that Lemmy may hide from the account.

The bot may send a comment again if it does not find it, so a thread in which its own comments
could be hidden is an error, and never an empty list.
"""

from itertools import chain

from tldrbot.forums.errors import Unavailable
from tldrbot.forums.lemmy import history
from tldrbot.forums.lemmy.dialects import POST
from tldrbot.forums.lemmy.session import MAX_PAGES, Identity, Session
from tldrbot.forums.lemmy.shapes import (
    Authorship,
    CommentView,
    PostAnswer,
    PostView,
    parse,
    parse_each,
    parse_or_none,
)
from tldrbot.forums.lemmy.transport import OddAnswer, Rejected


def find_post(session: Session, post_id: str) -> PostView | None:
    try:
        return parse(PostAnswer, session.read(POST, id=post_id)).view
    except Rejected as rejected:
        if rejected.is_not_found or rejected.code == "deleted":
            return None
        raise


def own_comments_under(session: Session, post_id: str) -> list[CommentView]:
    session.show_nsfw()
    views = _read(session, post_id, own_only=True)
    if not views or session.identity.hides_some_comments:
        post = find_post(session, post_id)
        if post and post.is_nsfw:  # Show NSFW may have been turned off since it was last read.
            session.read_account()
            session.show_nsfw()
            views = _read(session, post_id, own_only=True)
        if post:
            _require_sight(session.identity, post)
    return [view for view in views if view.creator_id == session.identity.account.person.id]


def whole_thread(session: Session, post_id: str) -> tuple[list[CommentView], int | None]:
    """Everyone's comments, and the post's own count of them unless the post cannot be read."""
    session.read_account()
    session.show_nsfw()
    views = _read(session, post_id, own_only=False)
    if (post := find_post(session, post_id)) is None:
        return views, None
    _require_sight(session.identity, post)
    return views, post.comment_count


def first_page(session: Session, post_id: str) -> list[CommentView]:
    """It starts with the pinned comments. Empty if the instance will not list the thread."""
    try:
        page, _ = session.page(session.identity.dialect.pinned_first, {"post_id": post_id})
    except (Rejected, OddAnswer) as error:
        if not error.is_final:
            raise
        return []
    return [view for view in parse_each(CommentView, page) if str(view.post_id) == post_id]


def _require_sight(identity: Identity, post: PostView) -> None:
    """Raise unless the account, or else a visitor, is shown the account's comments there."""
    account, community = identity.account, post.community
    if community.is_unlisted and not identity.dialect.lists(post):
        cause = "the community is hidden from those who do not follow it"
    elif post.is_nsfw and not account.shows_nsfw:
        cause = "the post is NSFW and the account hides those"
    elif (account.hides_own_comments or account.blocks(community)) and (
        post.is_nsfw or not community.is_open_to_visitors
    ):
        cause = "the account's settings hide its own comments; run tldrbot check for the fix"
    else:
        return
    raise Unavailable(f"the bot cannot see its comments under post {post.post.id}: {cause}")


def _read(session: Session, post_id: str, *, own_only: bool) -> list[CommentView]:
    me = session.identity.account.person.id

    def read(anonymous: bool) -> list[CommentView]:
        pages = _pages(session, post_id, anonymous=anonymous, own_only=own_only)
        # A malformed item that may be the bot's own is an error: skipping it would prove nothing.
        views = (
            parse(CommentView, item) if _may_be_by(me, item) else parse_or_none(CommentView, item)
            for item in chain.from_iterable(pages)
        )
        return [view for view in views if view and str(view.post_id) == post_id]

    return history.as_account_and_visitor(session, read)


def _pages(
    session: Session, post_id: str, *, anonymous: bool, own_only: bool
) -> list[list[object]]:
    """The account's history is added if the instance will not list the thread, or not all of it."""
    identity = session.identity
    query: dict[str, object] = {"post_id": post_id}
    if own_only and identity.dialect.thread_author:
        query[identity.dialect.thread_author] = identity.account.person.id
    pages: list[list[object]] = []
    try:
        pages = list(session.pages(identity.dialect.thread, anonymous=anonymous, **query))
    except (Rejected, OddAnswer) as error:
        if not error.is_final:
            raise
    else:
        if len(pages) < MAX_PAGES:
            return pages
    return [*pages, *history.pages(session, anonymous=anonymous)]


def _may_be_by(person_id: int, item: object) -> bool:
    authorship = parse_or_none(Authorship, item)
    return authorship is None or authorship.creator_id == person_id
