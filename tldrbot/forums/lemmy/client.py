"""One account on a Lemmy instance."""

from collections.abc import Callable, Sequence
from pathlib import Path

from tldrbot.clock import Clock
from tldrbot.forums.errors import CommunityClosed, ForumError, OutcomeUnknown, Refused, Unavailable
from tldrbot.forums.lemmy import checks, dialects, history, shapes, views
from tldrbot.forums.lemmy.communities import Communities, is_shut_out
from tldrbot.forums.lemmy.inbox import Inbox
from tldrbot.forums.lemmy.markdown import LemmyMarkdown
from tldrbot.forums.lemmy.refusals import refusal_of
from tldrbot.forums.lemmy.session import Session
from tldrbot.forums.lemmy.sidebar import settings_in
from tldrbot.forums.lemmy.token_file import TokenFile
from tldrbot.forums.lemmy.transport import Json, OddAnswer, Rejected, Transport
from tldrbot.forums.paging import is_last_needed
from tldrbot.forums.protocol import Markdown
from tldrbot.forums.values import Comment, Finding, Listing, Message, Post, Quota, SettingsPage

_MODERATORS_TOLD = 5


class LemmyForum:
    """A `Forum`. With `read_only` it logs in, and writes nothing else."""

    name = "lemmy"
    accepts_invitations = False
    listing_size = 1
    lookup_size = 1

    def __init__(
        self,
        *,
        clock: Clock,
        url: str,
        username: str,
        password: str,
        token_file: Path,
        read_only: bool = False,
        timeout_seconds: float = 15.0,
    ) -> None:
        self.markdown: Markdown = LemmyMarkdown()
        self._url = url.rstrip("/")
        self._session = Session(
            Transport(clock=clock, url=self._url, timeout_seconds=timeout_seconds),
            TokenFile(path=token_file, url=self._url, username=username),
            clock=clock,
            password=password,
            read_only=read_only,
        )
        self._communities = Communities(self._session)
        self._inbox = Inbox(self._session, self._communities, clock)

    def log_in(self) -> str:
        return self._session.open().account.person.handle

    def quota(self) -> Quota | None:
        return self._session.transport.limits.quota

    def new_posts(
        self, communities: Sequence[str], *, since: float, is_known: Callable[[str], bool]
    ) -> list[Post]:
        self._session.refresh()
        return [post for name in communities for post in self._new_posts(name, since, is_known)]

    def listing(self, community: str, *, after: str | None) -> Listing:
        answer = self._communities.read(community)
        if is_shut_out(answer.view):
            raise CommunityClosed("private", f"{community} is private")
        items, cursor = self._session.page(
            self._session.identity.dialect.posts,
            anonymous=False,
            community_id=answer.view.community.id,
            page_cursor=after,
        )
        posts = [self._post(view) for view in shapes.parse_each(shapes.PostView, items)]
        return Listing(posts=sorted(posts, key=lambda post: -post.created), after=cursor)

    def post_id_at(self, url: str) -> str | None:
        try:
            answer = self._session.proven(lambda: self._session.read(dialects.RESOLVE, q=url))
        except (Rejected, OddAnswer) as error:
            if error.status >= 500:
                raise
            return None
        found = None if "comment" in answer else shapes.parse_or_none(shapes.ResolvedPost, answer)
        return str(found.id) if found else None

    def posts(self, ids: Sequence[str]) -> dict[str, Post | None]:
        found = self._look_up(ids, self._find_post)
        return {each: self._post(found[each]) if each in found else None for each in ids}

    def comments(self, ids: Sequence[str]) -> dict[str, Comment]:
        found = self._look_up(ids, lambda each: history.find_comment(self._session, each))
        return {comment_id: self._comment(view) for comment_id, view in found.items()}

    def own_comments(self, *, since: float) -> list[Comment]:
        return [self._comment(view) for view in history.own_comments(self._session, since)]

    def own_comments_under(self, post_id: str) -> list[Comment]:
        return [self._comment(view) for view in history.own_comments_under(self._session, post_id)]

    def reply(
        self, post: Post, markup: str, *, parent_id: str | None, language: str | None
    ) -> Comment:
        if post.locked:  # Lemmy would let a moderator through.
            raise Refused("locked", "the post is locked")
        if post.nsfw:
            self._session.show_nsfw()
        language_id = self._communities.language_id(post.community, language)
        values = {
            "content": markup,
            "post_id": int(post.id),
            "parent_id": int(parent_id) if parent_id else None,
            "language_id": language_id,
        }
        try:
            given = {key: value for key, value in values.items() if value is not None}
            answer = self._session.write(dialects.REPLY, **given)
        except Rejected as rejected:
            if rejected.code == "language_not_allowed" and language_id is not None:
                # Nothing was stored, and the bot's next try names no language.
                self._communities.send_no_language(post.community)
                raise Unavailable(f"{post.community} no longer allows that language") from None
            raise refusal_of(rejected, post.community) from None
        return self._comment(_confirmed(shapes.CommentAnswer, answer).view)

    def edit(self, comment_id: str, markup: str, *, language: str | None) -> None:
        current = self.comments([comment_id]).get(comment_id)
        # Other servers would take the edit of a deleted comment for its return.
        if current is None or current.deleted or current.removed:
            raise Refused("deleted", "the comment is gone")
        values: dict[str, object] = {"comment_id": int(comment_id), "content": markup}
        if (language_id := self._communities.language_id(current.community, language)) is not None:
            values["language_id"] = language_id
        _confirmed(shapes.CommentAnswer, self._write(dialects.EDIT, current.community, **values))

    def pin(self, comment: Comment) -> None:
        pinned = history.pinned_comments(self._session, comment.post_id)
        if any(str(view.comment.id) != comment.id for view in pinned):
            raise Refused("pinned-already", "another comment is pinned there")
        answer = self._write(
            dialects.DISTINGUISH, comment.community, comment_id=int(comment.id), distinguished=True
        )
        _confirmed(shapes.CommentAnswer, answer)

    def delete(self, comment_id: str) -> None:
        route = self._session.identity.dialect.delete
        try:
            answer = self._write(route, None, comment_id=int(comment_id), deleted=True)
            _confirmed(shapes.CommentAnswer, answer)
        except (OutcomeUnknown, Refused):
            # Lemmy words a second deletion as it words a failure.
            if not self._is_deleted(comment_id):
                raise

    def inbox(
        self, *, since: float, is_known: Callable[[str], bool] = lambda _: False
    ) -> list[Message]:
        self._session.refresh()
        return self._inbox.read(since, is_known)

    def mark_read(self, messages: Sequence[Message]) -> None:
        self._inbox.mark_read(messages)

    def answer(self, message: Message, markup: str) -> None:
        self._send_private(self._inbox.person_id(message.author), markup)

    def settings_page(self, community: str) -> SettingsPage | None:
        return settings_in(self._communities.enter(community).view.community.sidebar)

    def settings_pages(self) -> dict[str, SettingsPage | None]:
        return {}

    def confirm_open(self, community: str) -> None:
        self._communities.enter(community)

    def moderators(self, community: str) -> list[str]:
        return [each.moderator.handle for each in self._communities.read(community).moderators]

    def moderated(self) -> list[str]:
        """None by invitation: a moderator can appoint any account without asking it."""
        return []

    def tell_moderators(
        self, community: str, subject: str, markup: str, *, everyone: bool = False
    ) -> None:
        """Lemmy has no modmail, so the most senior moderators who accept a message are told."""
        me = self._session.identity.account.person.id
        text = f"**{self.markdown.escape(subject)}**\n\n{markup}"
        told = 0
        for each in self._communities.read(community).moderators:
            if each.moderator.id == me or each.moderator.deleted:
                continue
            try:
                self._send_private(each.moderator.id, text)
            except Refused:
                continue
            except ForumError:
                if not told:
                    raise
                return
            told += 1
            if told == (_MODERATORS_TOLD if everyone else 1):
                return
        if not told:
            raise Refused("refused", f"{community} has no moderator to write to")

    def accept_invitation(self, community: str) -> bool:
        """Lemmy has no invitations."""
        return False

    def check_account(self) -> list[Finding]:
        return list(checks.account_findings(self._session))

    def check_capacity(self, communities: int, *, poll_seconds: float) -> list[Finding]:
        return list(checks.capacity_findings(self._session, communities, poll_seconds))

    def check_community(self, community: str, *, sticky: bool) -> list[Finding]:
        return list(
            checks.community_findings(self._session, self._communities, community, sticky=sticky)
        )

    def _new_posts(self, name: str, since: float, is_known: Callable[[str], bool]) -> list[Post]:
        community_id = self._communities.joined_id(name)
        listing = self._session.identity.dialect.posts

        def read() -> list[tuple[shapes.PostView, Post]]:
            listed = []
            for items in self._session.pages(listing, community_id=community_id):
                page = [
                    (view, self._post(view)) for view in shapes.parse_each(shapes.PostView, items)
                ]
                listed += page
                in_order = [post for view, post in page if not view.post.featured_community]
                if in_order and is_last_needed(in_order, since, is_known):
                    break
            return listed

        try:
            listed = self._session.proven(
                read, unless=lambda listed: bool(listed) and listed[-1][0].has_followed
            )
        except Rejected:
            self._communities.enter(name)
            raise
        if not listed:  # A community that was deleted or made private just looks empty.
            self._communities.join(name)
        return list({post.id: post for _, post in listed}.values())

    def _look_up(
        self, ids: Sequence[str], find: Callable[[str], shapes.S | None]
    ) -> dict[str, shapes.S]:
        """Lemmy has no route for several ids. Only an absence needs the login proven."""
        wanted = dict.fromkeys(ids)
        if not wanted:
            return {}
        return self._session.proven(
            lambda: {each: view for each in wanted if (view := find(each))},
            unless=lambda found: len(found) == len(wanted),
        )

    def _find_post(self, post_id: str) -> shapes.PostView | None:
        try:
            return shapes.parse(
                shapes.PostAnswer, self._session.read(dialects.POST, id=post_id)
            ).view
        except Rejected as rejected:
            if rejected.is_not_found or rejected.code == "deleted":
                return None
            raise

    def _is_deleted(self, comment_id: str) -> bool:
        try:
            comment = self.comments([comment_id]).get(comment_id)
        except Unavailable:
            return False
        return comment is None or comment.deleted

    def _send_private(self, person_id: int, markup: str) -> None:
        answer = self._write(dialects.PRIVATE_MESSAGE, None, content=markup, recipient_id=person_id)
        _confirmed(shapes.SentMessage, answer)

    def _write(self, route: dialects.Route, community: str | None, **values: object) -> Json:
        try:
            return self._session.write(route, **values)
        except Rejected as rejected:
            raise refusal_of(rejected, community) from None

    def _post(self, view: shapes.PostView) -> Post:
        community = self._communities.name_of(view.community)
        return views.post_of(view, community=community, instance_url=self._url)

    def _comment(self, view: shapes.CommentView) -> Comment:
        community = self._communities.name_of(view.community)
        return views.comment_of(view, community=community, instance_url=self._url)


def _confirmed(shape: type[shapes.S], answer: Json) -> shapes.S:
    if (parsed := shapes.parse_or_none(shape, answer)) is None:
        raise OutcomeUnknown("Lemmy's answer does not show what it stored")
    return parsed
