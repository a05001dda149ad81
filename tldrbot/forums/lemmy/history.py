"""Finding comments by their id or their author."""

from collections.abc import Callable, Iterator

from tldrbot.forums.errors import Unavailable
from tldrbot.forums.lemmy.dialects import COMMENT
from tldrbot.forums.lemmy.session import Session
from tldrbot.forums.lemmy.shapes import CommentAnswer, CommentView, parse, parse_each
from tldrbot.forums.lemmy.transport import Rejected


def find_comment(session: Session, comment_id: str) -> CommentView | None:
    """Neither the account's settings nor the fate of the post hide a comment from this route."""
    try:
        return parse(CommentAnswer, session.read(COMMENT, id=comment_id)).view
    except Rejected as rejected:
        if rejected.is_not_found:
            return None
        raise


def own_comments(session: Session, since: float) -> list[CommentView]:
    def read(anonymous: bool) -> list[CommentView]:
        views: list[CommentView] = []
        for page in pages(session, anonymous=anonymous):
            views += parse_each(CommentView, page)
            if views and views[-1].comment.published.timestamp() < since:
                break
        return [view for view in views if view.comment.published.timestamp() >= since]

    session.show_nsfw()
    me = session.identity.account.person.id
    return [view for view in as_account_and_visitor(session, read) if view.creator_id == me]


def pages(session: Session, *, anonymous: bool) -> Iterator[list[object]]:
    identity = session.identity
    query = {identity.dialect.history_author: identity.account.person.id}
    return session.pages(identity.dialect.history, anonymous=anonymous, **query)


def as_account_and_visitor(
    session: Session, read: Callable[[bool], list[CommentView]]
) -> list[CommentView]:
    """Read as the account, and also as a visitor if the account's settings hide some comments."""
    views = session.proven(lambda: read(False))
    if session.identity.hides_some_comments:
        try:
            views = read(True) + views
        except Rejected:  # The instance shows nothing to visitors.
            if session.identity.account.hides_own_comments:
                raise Unavailable(
                    "the account's settings hide its own comments; run tldrbot check for the fix"
                ) from None
    return list({view.comment.id: view for view in views}.values())
