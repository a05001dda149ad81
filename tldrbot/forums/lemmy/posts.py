"""Listing posts and looking them up."""

from collections.abc import Callable, Collection, Sequence
from typing import Any

from tldrbot.forums.errors import CommunityClosed, Unavailable
from tldrbot.forums.lemmy import dialects
from tldrbot.forums.lemmy.communities import Communities, is_shut_out
from tldrbot.forums.lemmy.session import Session
from tldrbot.forums.lemmy.shapes import (
    CommunityView,
    PostAnswer,
    PostView,
    ResolvedPost,
    parse,
    parse_each,
    parse_or_none,
)
from tldrbot.forums.lemmy.transport import OddAnswer, Rejected
from tldrbot.forums.lemmy.views import post_of
from tldrbot.forums.paging import is_last_needed
from tldrbot.forums.values import Listing, Post

# With more unfollowed communities than this, as in a dry run, all the instance's posts are listed.
_MOST_LISTED_SINGLY = 5


class Posts:
    def __init__(self, session: Session, communities: Communities) -> None:
        self._session = session
        self._communities = communities
        self._paged: tuple[str, CommunityView] | None = None

    def new(
        self, names: Sequence[str], since: float, is_known: Callable[[str], bool]
    ) -> list[Post]:
        """One listing serves all the communities that it can; the rest get their own."""
        self._communities.repeat_follows(names)
        if len(names) <= 1:
            return [post for name in names for post in self._new_in(name, since, is_known)]
        views, dialect = self._join_all(names), self._session.identity.dialect
        shared = {name for name, view in views.items() if self._communities.is_listed(view)}
        public = {name for name, view in views.items() if not view.community.is_unlisted}
        scope = dialect.followed_posts
        if len(public - shared) > _MOST_LISTED_SINGLY:
            shared, scope = shared | public, dialect.all_posts
        posts = self._read(shared, since, is_known, type_=scope) if shared else []
        for name in sorted(views.keys() - shared):
            posts += self._new_in(name, since, is_known)
        return posts

    def page(self, name: str, after: str | None) -> Listing:
        """On 0.19 the first page starts with the pinned posts, however old."""
        if after is None or self._paged is None or self._paged[0] != name:
            self._paged = name, self._communities.read(name).view
        view = self._paged[1]
        if is_shut_out(view):
            raise CommunityClosed("private", f"{name} is private")
        query = {"community_id": view.community.id, "page_cursor": after}
        items, cursor = self._session.page(self._session.identity.dialect.posts, query)
        # Without a follower here, the instance has only what it fetched on first hearing of it.
        is_partial = not self._communities.is_local(view.community) and not view.local_followers
        posts = [self._post(each) for each in parse_each(PostView, items)]
        return Listing(posts=posts, after=cursor, is_cut=is_partial and cursor is None)

    def find(self, post_id: str) -> Post | None:
        try:
            return self._post(parse(PostAnswer, self._session.read(dialects.POST, id=post_id)).view)
        except Rejected as rejected:
            if rejected.is_not_found or rejected.code == "deleted":
                return None
            raise

    def id_at(self, url: str) -> str | None:
        route = self._session.identity.dialect.resolve
        try:
            answer = self._session.proven(lambda: self._session.read(route, q=url))
        except (Rejected, OddAnswer) as error:
            if not error.is_final:
                raise
            return None
        found = None if "comment" in answer else parse_or_none(ResolvedPost, answer)
        return str(found.id) if found else None

    def _join_all(self, names: Sequence[str]) -> dict[str, CommunityView]:
        """A community whose server does not answer is left for later, and holds up no other."""
        communities = self._communities
        communities.refresh_follows()
        _, errors = communities.join_each(
            [name for name in names if name not in communities.joined]
        )
        views = {name: communities.joined[name] for name in names if name in communities.joined}
        for error in errors:
            if not (views and isinstance(error, Unavailable)):
                raise error
        return views

    def _new_in(self, name: str, since: float, is_known: Callable[[str], bool]) -> list[Post]:
        view = self._communities.joined.get(name) or self._communities.join(name)
        try:
            posts = self._read({name}, since, is_known, community_id=view.community.id)
        except Rejected:
            self._communities.enter(name)
            raise
        if not posts:  # A community that was deleted or made private just looks empty.
            self._communities.join(name)
        return posts

    def _read(
        self, names: Collection[str], since: float, is_known: Callable[[str], bool], **query: Any
    ) -> list[Post]:
        def read() -> tuple[list[Post], bool]:
            """The posts in those communities, and whether the last page shows the login."""
            posts: list[Post] = []
            views: list[PostView] = []
            for items in self._session.pages(self._session.identity.dialect.posts, **query):
                views = parse_each(PostView, items)
                page = [(self._post(view), view.post.is_pinned) for view in views]
                posts += [post for post, _ in page if post.community in names]
                in_order = [post for post, is_pinned in page if not is_pinned]
                # Other communities' posts are never known, so only their age says anything.
                telling = [p for p in in_order if p.community in names or p.created < since]
                if telling and is_last_needed(telling, since, is_known):
                    break
            return posts, any(view.has_followed for view in views)

        posts, _ = self._session.proven(read, unless=lambda result: result[1])
        return list({post.id: post for post in posts}.values())

    def _post(self, view: PostView) -> Post:
        community = self._communities.name_of(view.community)
        return post_of(view, community=community, instance_url=self._session.transport.url)
