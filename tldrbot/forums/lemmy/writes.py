"""The account's comments and private messages. Each is sent at most once."""

from tldrbot.forums.errors import ForumError, OutcomeUnknown, Refused, Unavailable
from tldrbot.forums.lemmy import dialects, history, threads
from tldrbot.forums.lemmy.communities import Communities, closure_of
from tldrbot.forums.lemmy.session import Session
from tldrbot.forums.lemmy.shapes import CommentAnswer, CommentView, S, SentMessage, parse_or_none
from tldrbot.forums.lemmy.slur_filter import SlurFilters, was_filtered
from tldrbot.forums.lemmy.transport import Json, Rejected
from tldrbot.forums.values import Comment, Post

_REASONS = {
    "locked": "locked",
    "deleted": "deleted",
    "not_found": "deleted",
    "couldnt_find_post": "deleted",
    "person_is_blocked": "blocked",
    "instance_is_blocked": "blocked",
    "community_is_blocked": "blocked",
    "couldnt_create": "blocked",  # A recipient who has turned private messages off.
    "invalid_body_field": "text-refused",
    "blocked_url": "text-refused",
    "slurs": "text-refused",
    "language_not_allowed": "text-refused",
    "not_a_mod_or_admin": "not-moderator",
    "not_a_moderator": "not-moderator",
    "no_comment_edit_allowed": "forbidden",
    "private_community": "forbidden",
}


class Writer:
    def __init__(self, session: Session, communities: Communities, filters: SlurFilters) -> None:
        self._session = session
        self._communities = communities
        self._filters = filters

    def reply(
        self, post: Post, markup: str, *, parent_id: str | None, language: str | None
    ) -> CommentView:
        if post.locked:  # Lemmy would let a moderator through.
            raise Refused("locked", "the post is locked")
        if post.nsfw:
            self._session.show_nsfw()
        place = {"post_id": int(post.id), "parent_id": int(parent_id) if parent_id else None}
        return self._put_text(
            dialects.REPLY, markup, community=post.community, language=language, place=place
        )

    def edit(self, comment_id: str, markup: str, *, language: str | None) -> None:
        current = self._find(comment_id)
        # Other servers would show a deleted comment again when its edit reached them.
        if current is None or current.comment.deleted:
            raise Refused("deleted", "the comment is deleted")
        community = self._communities.name_of(current.community)
        place = {"comment_id": int(comment_id)}
        self._put_text(dialects.EDIT, markup, community=community, language=language, place=place)

    def pin(self, comment: Comment) -> None:
        shown = (view.comment for view in threads.first_page(self._session, comment.post_id))
        pinned = (
            each for each in shown if each.distinguished and not (each.deleted or each.removed)
        )
        if any(str(each.id) != comment.id for each in pinned):
            raise Refused("pinned-already", "another comment is pinned there")
        answer = self._write(
            dialects.DISTINGUISH, comment.community, comment_id=int(comment.id), distinguished=True
        )
        _confirmed(CommentAnswer, answer)

    def delete(self, comment_id: str) -> None:
        route = self._session.identity.dialect.delete
        try:
            answer = self._write(route, None, comment_id=int(comment_id), deleted=True)
            _confirmed(CommentAnswer, answer)
        except (OutcomeUnknown, Refused):
            # Lemmy gives the same error for a second deletion as for a failed one.
            if not self._is_deleted(comment_id):
                raise

    def send_private(self, person_id: int, markup: str) -> None:
        answer = self._write(dialects.PRIVATE_MESSAGE, None, content=markup, recipient_id=person_id)
        _confirmed(SentMessage, answer)

    def _put_text(
        self,
        route: dialects.Route,
        markup: str,
        *,
        community: str,
        language: str | None,
        place: Json,
    ) -> CommentView:
        if objection := self._filters.objection(community, markup):
            raise Refused("slur-filter", objection)
        language_id = self._communities.language_id(community, language)
        values = {"content": markup, **place, "language_id": language_id}
        try:
            given = {key: value for key, value in values.items() if value is not None}
            view = _confirmed(CommentAnswer, self._session.write(route, **given)).view
        except Rejected as rejected:
            if rejected.code == "language_not_allowed" and language_id is not None:
                # Nothing was stored, and the bot's next try names no language.
                self._communities.send_no_language(community)
                raise Unavailable(f"{community} no longer allows that language") from None
            raise _refusal_of(rejected, community) from None
        if was_filtered(markup, view.comment.content):  # The filter changed after it was read.
            try:
                self.delete(str(view.comment.id))
            except ForumError as error:
                raise OutcomeUnknown(
                    f"the slur filter altered the comment, and deleting it failed: {error}"
                ) from None
            raise Refused("slur-filter", "the slur filter altered the comment, so it was deleted")
        return view

    def _find(self, comment_id: str) -> CommentView | None:
        return self._session.proven(
            lambda: history.find_comment(self._session, comment_id), unless=bool
        )

    def _is_deleted(self, comment_id: str) -> bool:
        try:
            view = self._find(comment_id)
        except Unavailable:
            return False
        return view is None or view.comment.deleted

    def _write(self, route: dialects.Route, community: str | None, **values: object) -> Json:
        try:
            return self._session.write(route, **values)
        except Rejected as rejected:
            raise _refusal_of(rejected, community) from None


def _refusal_of(rejected: Rejected, community: str | None) -> ForumError:
    if community and (closure := closure_of(rejected, community)):
        return closure
    fallback = "forbidden" if rejected.status == 403 else "refused"
    return Refused(_REASONS.get(rejected.code, fallback), str(rejected))


def _confirmed(shape: type[S], answer: Json) -> S:
    if (parsed := parse_or_none(shape, answer)) is None:
        raise OutcomeUnknown("Lemmy's answer does not show what it stored")
    return parsed
