"""Listing posts and looking them up."""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import Any

from tldrbot.clock import Clock
from tldrbot.forums.errors import CommunityClosed, Unavailable
from tldrbot.forums.lemmy import threads
from tldrbot.forums.lemmy.communities import Communities, is_shut_out
from tldrbot.forums.lemmy.links import post_id_in
from tldrbot.forums.lemmy.session import Session
from tldrbot.forums.lemmy.shapes import (
    CommunityView,
    PostView,
    ResolvedPost,
    parse_each,
    parse_or_none,
)
from tldrbot.forums.lemmy.transport import OddAnswer, Rejected
from tldrbot.forums.lemmy.views import post_of
from tldrbot.forums.paging import is_last_needed
from tldrbot.forums.values import Listing, Post

# With more unfollowed communities than this, as in a dry run, all the instance's posts are listed.
_MOST_LISTED_SINGLY = 5
_FETCHED_POSTS = 50  # What an instance loads of a remote community when it looks that up.
_LOADING_PAUSE_SECONDS = 3
_MOST_LOADING_PAUSES = 10
_UNFOLLOWED = (
    "nobody on the bot's instance follows {name}, so the instance has only the 50 posts that were "
    "newest when it looked the community up, and may still be loading those"
)

_Page = tuple[list[object], str | None]


class Posts:
    def __init__(self, session: Session, communities: Communities, clock: Clock) -> None:
        self._session = session
        self._communities = communities
        self._paged: tuple[str, CommunityView] | None = None
        self._paged_count = 0
        self._clock = clock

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
            self._paged, self._paged_count = (name, self._communities.read(name).view), 0
        view = self._paged[1]
        if is_shut_out(view):
            raise CommunityClosed("private", f"{name} is private")
        is_remote = not self._communities.is_local(view.community)
        is_unfollowed = is_remote and not view.local_followers
        query = {"community_id": view.community.id, "page_cursor": after}
        read = partial(self._session.page, self._session.identity.dialect.posts, query)
        items, cursor = self._once_loaded(read) if is_unfollowed and after is None else read()
        self._paged_count += len(items)
        # Of the posts from before the first follow, the instance has only those that it fetched.
        may_be_cut = is_unfollowed or (is_remote and self._paged_count >= _FETCHED_POSTS)
        return Listing(
            posts=[self._post(each) for each in parse_each(PostView, items)],
            after=cursor,
            is_cut=may_be_cut and cursor is None,
            gap=_UNFOLLOWED.format(name=name) if is_unfollowed else "",
        )

    def find(self, post_id: str) -> Post | None:
        view = threads.find_post(self._session, post_id) or self._seen_from_thread(post_id)
        return self._post(view) if view else None

    def id_at(self, url: str) -> str | None:
        # The instance's public name can differ from lemmy.url, and it may be unable to resolve it.
        if post_id := post_id_in(url, self._session.identity.account.person.server_url):
            return post_id
        route = self._session.identity.dialect.resolve
        try:
            answer = self._session.proven(lambda: self._session.read(route, q=url))
        except (Rejected, OddAnswer) as error:
            if not error.is_final:
                raise
            return None
        found = None if "comment" in answer else parse_or_none(ResolvedPost, answer)
        return str(found.id) if found else None

    def _once_loaded(self, read: Callable[[], _Page]) -> _Page:
        """Lemmy loads a remote community's posts in the background, after it has answered."""
        page, unchanged = read(), 0
        for _ in range(_MOST_LOADING_PAUSES):
            # The first post takes longest, as its author and its link are fetched too.
            if len(page[0]) >= _FETCHED_POSTS or unchanged == (2 if page[0] else 4):
                break
            self._clock.sleep(_LOADING_PAUSE_SECONDS)
            earlier, page = page, read()
            unchanged = unchanged + 1 if len(page[0]) == len(earlier[0]) else 0
        return page

    def _seen_from_thread(self, post_id: str) -> PostView | None:
        """Lemmy says "not found" whatever happened to a post, but its comments show the cause."""
        for comment in threads.first_page(self._session, post_id)[:1]:
            view = parse_or_none(PostView, {"post": comment.post, "community": comment.community})
            if view and (view.post.deleted or view.post.removed or view.community.is_gone):
                return view
        return None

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
                # Posts of other communities are never known, so they count only if they are old.
                telling = [p for p in in_order if p.community in names or p.created < since]
                if telling and is_last_needed(telling, since, is_known):
                    break
            return posts, any(view.has_followed for view in views)

        posts, _ = self._session.proven(read, unless=lambda result: result[1])
        return list({post.id: post for post in posts}.values())

    def _post(self, view: PostView) -> Post:
        return post_of(
            view,
            community=self._communities.name_of(view.community),
            instance_url=self._session.transport.url,
            public_url=self._session.identity.account.person.server_url,
        )
