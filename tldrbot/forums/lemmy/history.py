"""Finding comments. The bot may send a comment again if it is not found, so none may be missed."""

from collections.abc import Callable, Iterable
from itertools import chain

from tldrbot.forums.errors import Unavailable
from tldrbot.forums.lemmy.dialects import COMMENT
from tldrbot.forums.lemmy.session import MAX_PAGES, Session
from tldrbot.forums.lemmy.shapes import (
    Authorship,
    CommentAnswer,
    CommentView,
    parse,
    parse_each,
    parse_or_none,
)
from tldrbot.forums.lemmy.transport import OddAnswer, Rejected

_UNDETERMINED = 0  # The language of a comment that names none.


def find_comment(session: Session, comment_id: str) -> CommentView | None:
    try:
        return parse(CommentAnswer, session.read(COMMENT, id=comment_id)).view
    except Rejected as rejected:
        if rejected.is_not_found:
            return None
        raise


def own_comments(session: Session, since: float) -> list[CommentView]:
    def read(anonymous: bool) -> list[CommentView]:
        views: list[CommentView] = []
        for page in _history_pages(session, anonymous):
            views += parse_each(CommentView, page)
            if views and views[-1].comment.published.timestamp() < since:
                break
        return [view for view in views if view.comment.published.timestamp() >= since]

    return _as_every_reader(session, read)


def own_comments_under(session: Session, post_id: str) -> list[CommentView]:
    me = session.identity.account.person.id

    def read(anonymous: bool) -> list[CommentView]:
        pages = _thread_pages(session, post_id, anonymous)
        if pages is None:
            pages = list(_history_pages(session, anonymous))
        # A malformed item that may be the bot's own is an error here: skipping it proves nothing.
        return [parse(CommentView, item) for item in chain(*pages) if _may_be_by(me, item)]

    return [view for view in _as_every_reader(session, read) if str(view.post_id) == post_id]


def pinned_comments(session: Session, post_id: str) -> list[CommentView]:
    try:
        page, _ = session.page(session.identity.dialect.pinned_first, {"post_id": post_id})
    except (Rejected, OddAnswer) as error:
        if not error.is_final:
            raise
        return []
    views = (view for view in parse_each(CommentView, page) if str(view.post_id) == post_id)
    return [
        view
        for view in views
        if view.comment.distinguished and not (view.comment.deleted or view.comment.removed)
    ]


def _as_every_reader(
    session: Session, read: Callable[[bool], list[CommentView]]
) -> list[CommentView]:
    """Read as the account, and also as a visitor if the account's settings hide its comments."""
    account = session.identity.account
    views = session.proven(lambda: read(False))
    if not account.shows_bots or not account.reads(_UNDETERMINED):
        try:
            views = read(True) + views
        except Rejected:
            raise Unavailable(
                "the account's settings hide its own comments; run tldrbot check for the fix"
            ) from None
    own = {view.comment.id: view for view in views if view.creator_id == account.person.id}
    return list(own.values())


def _history_pages(session: Session, anonymous: bool) -> Iterable[list[object]]:
    identity = session.identity
    query = {identity.dialect.history_author: identity.account.person.id}
    return session.pages(identity.dialect.history, anonymous=anonymous, **query)


def _thread_pages(session: Session, post_id: str, anonymous: bool) -> list[list[object]] | None:
    """None if the instance will not list the thread, or not all of it."""
    identity = session.identity
    query: dict[str, object] = {"post_id": post_id}
    if identity.dialect.thread_author:
        query[identity.dialect.thread_author] = identity.account.person.id
    try:
        pages = list(session.pages(identity.dialect.thread, anonymous=anonymous, **query))
    except (Rejected, OddAnswer) as error:
        if not error.is_final:
            raise
        return None
    return pages if len(pages) < MAX_PAGES else None


def _may_be_by(person_id: int, item: object) -> bool:
    authorship = parse_or_none(Authorship, item)
    return authorship is None or authorship.creator_id == person_id
