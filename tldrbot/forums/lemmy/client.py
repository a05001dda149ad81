"""One account on a Lemmy instance."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from tldrbot.articles.fetching.address_guard import Network
from tldrbot.clock import Clock
from tldrbot.forums.errors import Unavailable
from tldrbot.forums.evidence import require_complete
from tldrbot.forums.lemmy import checks, history, threads
from tldrbot.forums.lemmy.communities import MOST_COMMUNITIES, Communities
from tldrbot.forums.lemmy.inbox import Inbox
from tldrbot.forums.lemmy.markdown import LemmyMarkdown
from tldrbot.forums.lemmy.moderators import Moderators
from tldrbot.forums.lemmy.posts import Posts
from tldrbot.forums.lemmy.remote_servers import RemoteServers
from tldrbot.forums.lemmy.session import Session
from tldrbot.forums.lemmy.shapes import CommentView
from tldrbot.forums.lemmy.sidebar import settings_in
from tldrbot.forums.lemmy.slur_filter import SlurFilters
from tldrbot.forums.lemmy.token_file import TokenFile
from tldrbot.forums.lemmy.transport import Transport
from tldrbot.forums.lemmy.views import comment_of
from tldrbot.forums.lemmy.writes import Writer
from tldrbot.forums.protocol import Markdown
from tldrbot.forums.values import Comment, Finding, Listing, Message, Post, Quota, SettingsPage

T = TypeVar("T")


class LemmyForum:
    """A `Forum`. With `read_only` it logs in, and writes nothing else."""

    name = "lemmy"
    accepts_invitations = False
    listing_size = MOST_COMMUNITIES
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
        allow_networks: Sequence[Network] = (),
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
        self._communities = Communities(self._session, clock)
        self._posts = Posts(self._session, self._communities, clock)
        self._servers = RemoteServers(clock, allow_networks)
        self._filters = SlurFilters(self._session, self._communities, self._servers)
        self._writer = Writer(self._session, self._communities, self._filters)
        self._moderators = Moderators(
            session=self._session,
            communities=self._communities,
            writer=self._writer,
            servers=self._servers,
            clock=clock,
        )
        self._inbox = Inbox(self._session, self._communities, clock)

    def log_in(self) -> str:
        return self._session.open().account.person.handle

    def quota(self) -> Quota | None:
        return self._session.transport.limits.quota

    def new_posts(
        self, communities: Sequence[str], *, since: float, is_known: Callable[[str], bool]
    ) -> list[Post]:
        self._session.refresh()
        return self._posts.new(communities, since, is_known)

    def listing(self, community: str, *, after: str | None) -> Listing:
        return self._posts.page(community, after)

    def post_id_at(self, url: str) -> str | None:
        return self._posts.id_at(url)

    def posts(self, ids: Sequence[str]) -> dict[str, Post | None]:
        found = self._look_up(ids, self._posts.find)
        return {each: found.get(each) for each in ids}

    def comments(self, ids: Sequence[str]) -> dict[str, Comment]:
        found = self._look_up(ids, lambda each: history.find_comment(self._session, each))
        return {comment_id: self._comment(view) for comment_id, view in found.items()}

    def own_comments(self, *, since: float) -> list[Comment]:
        return [self._comment(view) for view in history.own_comments(self._session, since)]

    def own_comments_under(self, post_id: str) -> list[Comment]:
        return [self._comment(view) for view in threads.own_comments_under(self._session, post_id)]

    def find_reply(
        self, post_id: str, *, parent_id: str | None, sent_at: float, comments_before: int
    ) -> Comment | None:
        views, count = threads.whole_thread(self._session, post_id)
        me = self._session.identity.account.person.id
        for view in views:
            if view.creator_id == me and view.comment.parent_id == parent_id:
                return self._comment(view)
        if count is None:
            raise Unavailable(f"post {post_id} is not found, so its comments cannot be counted")
        listed = [self._comment(view) for view in views]
        require_complete(listed, count=count, count_before=comments_before, sent_at=sent_at)
        return None

    def would_alter(self, community: str, markup: str) -> bool:
        return bool(self._filters.objection(community, markup))

    def reply(
        self, post: Post, markup: str, *, parent_id: str | None, language: str | None
    ) -> Comment:
        return self._comment(
            self._writer.reply(post, markup, parent_id=parent_id, language=language)
        )

    def edit(self, comment_id: str, markup: str, *, language: str | None) -> None:
        self._writer.edit(comment_id, markup, language=language)

    def pin(self, comment: Comment) -> None:
        self._writer.pin(comment)

    def delete(self, comment_id: str) -> None:
        self._writer.delete(comment_id)

    def inbox(
        self, *, since: float, is_known: Callable[[str], bool] = lambda _: False
    ) -> list[Message]:
        self._session.refresh()
        return self._inbox.read(since, is_known)

    def mark_read(self, messages: Sequence[Message]) -> None:
        self._inbox.mark_read(messages)

    def answer(self, message: Message, markup: str) -> None:
        self._writer.send_private(self._inbox.person_id(message.author), markup)

    def settings_page(self, community: str) -> SettingsPage | None:
        copy = self._communities.enter(community).community
        is_local = self._communities.is_local(copy)
        return settings_in(copy.sidebar if is_local else self._servers.sidebar(copy))

    def settings_pages(self, communities: Sequence[str]) -> dict[str, SettingsPage | None]:
        followed = self._communities.followed()
        others, _ = self._communities.join_each(
            name for name in communities if name not in followed
        )
        # A remote community's sidebar must be confirmed with its own server, so it is left out.
        return {
            name: settings_in(view.community.sidebar)
            for name, view in (followed | others).items()
            if not view.ban and self._communities.is_local(view.community)
        }

    def confirm_open(self, community: str) -> None:
        self._communities.enter(community)

    def moderators(self, community: str) -> list[str]:
        return [each.moderator.handle for each in self._communities.read(community).moderators]

    def moderated(self) -> list[str]:
        """Always empty: a Lemmy moderator can appoint any account without asking it."""
        return []

    def tell_moderators(
        self, community: str, subject: str, markup: str, *, everyone: bool = False
    ) -> list[str]:
        text = f"**{self.markdown.escape(subject)}**\n\n{markup}"
        return self._moderators.tell(
            community, text if self.markdown.fits(text) else markup, everyone=everyone
        )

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

    def _look_up(self, ids: Sequence[str], find: Callable[[str], T | None]) -> dict[str, T]:
        """Lemmy has no route for several ids. The token is checked only if one is not found."""
        wanted = dict.fromkeys(ids)
        if not wanted:
            return {}
        return self._session.proven(
            lambda: {each: found for each in wanted if (found := find(each))},
            unless=lambda found: len(found) == len(wanted),
        )

    def _comment(self, view: CommentView) -> Comment:
        return comment_of(
            view,
            community=self._communities.name_of(view.community),
            instance_url=self._url,
            account_id=self._session.identity.account.person.id,
        )
