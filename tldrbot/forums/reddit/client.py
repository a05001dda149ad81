"""Reddit as a `Forum`."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from tldrbot.clock import Clock
from tldrbot.forums.errors import CommunityClosed, OutcomeUnknown, Refused, Unavailable
from tldrbot.forums.evidence import require_complete
from tldrbot.forums.protocol import Markdown
from tldrbot.forums.reddit import checks, listings, subreddits
from tldrbot.forums.reddit.api import Api
from tldrbot.forums.reddit.inbox import read_inbox
from tldrbot.forums.reddit.markdown import RedditMarkdown
from tldrbot.forums.reddit.new_posts import NewPosts
from tldrbot.forums.reddit.refusals import Rejected
from tldrbot.forums.reddit.things import comment_from, id_of, post_from, text_at, value_at
from tldrbot.forums.reddit.tokens import Credentials
from tldrbot.forums.values import Comment, Finding, Listing, Message, Post, Quota, SettingsPage
from tldrbot.text import one_line

_MARKED_AT_ONCE = 25
_MAX_SUBJECT_CHARACTERS = 100


class RedditForum:
    """`timeout_seconds` bounds each request as a whole, however slowly its answer trickles in."""

    name = "reddit"
    listing_size = 50
    lookup_size = listings.PAGE_SIZE

    def __init__(
        self,
        *,
        clock: Clock,
        client_id: str,
        client_secret: str,
        username: str | None = None,
        password: str | None = None,
        refresh_token: str | None = None,
        oauth_url: str | None = None,
        reddit_url: str | None = None,
        accept_invitations: bool = False,
        timeout_seconds: float = 15.0,
    ) -> None:
        credentials = Credentials(
            client_id=client_id,
            client_secret=client_secret,
            username=username,
            password=password,
            refresh_token=refresh_token,
            oauth_url=oauth_url,
            reddit_url=reddit_url,
        )
        self.markdown: Markdown = RedditMarkdown()
        self.accepts_invitations = accept_invitations
        self._clock = clock
        self._api = Api(credentials, clock=clock, timeout_seconds=timeout_seconds)
        self._new_posts = NewPosts(self._api, clock)
        self._known_name = ""

    def log_in(self) -> str:
        self._known_name = text_at(self._api.account(), "name")
        return self._known_name

    def quota(self) -> Quota | None:
        return self._api.limits.quota

    def new_posts(
        self, communities: Sequence[str], *, since: float, is_known: Callable[[str], bool]
    ) -> list[Post]:
        return self._new_posts.read(communities, since, is_known)

    def listing(self, community: str, *, after: str | None) -> Listing:
        return listings.page_of_posts(self._api, community, after)

    def post_id_at(self, url: str) -> str | None:
        """Reddit is one server, so a post has no copies elsewhere."""
        return None

    def posts(self, ids: Sequence[str]) -> dict[str, Post]:
        posts = map(post_from, listings.look_up(self._api, "t3", ids))
        return {post.id: post for post in posts if post}

    def comments(self, ids: Sequence[str]) -> dict[str, Comment]:
        comments = map(comment_from, listings.look_up(self._api, "t1", ids))
        return {comment.id: comment for comment in comments if comment}

    def own_comments(self, *, since: float) -> list[Comment]:
        return listings.history(self._api, self._account(), since)

    def own_comments_under(self, post_id: str) -> list[Comment]:
        things = listings.thread(self._api, post_id).things
        return _comments_in(filter(self._is_own, things), post_id)

    def find_reply(
        self, post_id: str, *, parent_id: str | None, sent_at: float, comments_before: int
    ) -> Comment | None:
        thread = listings.thread(self._api, post_id)
        for comment in _comments_in(filter(self._is_own, thread.things), post_id):
            if comment.parent_id == parent_id:
                return comment
        if thread.count is None:
            raise Unavailable(f"post {post_id} is not found, so its comments cannot be counted")
        listed = _comments_in(thread.things, post_id)
        require_complete(listed, count=thread.count, count_before=comments_before, sent_at=sent_at)
        return None

    def would_alter(self, community: str, markup: str) -> bool:
        """Reddit refuses or removes a comment, but never rewrites it."""
        return False

    def reply(
        self, post: Post, markup: str, *, parent_id: str | None, language: str | None
    ) -> Comment:
        parent = f"t1_{parent_id}" if parent_id else f"t3_{post.id}"
        try:
            data = self._api.post("api/comment/", scope="submit", thing_id=parent, text=markup)
        except Rejected as rejected:
            forbidden = Refused("forbidden", "Reddit does not let the account comment there")
            closed = rejected.stated_closure(f"r/{post.community}")
            raise closed or subreddits.why_forbidden(self._api, post.community, forbidden) from None
        if value_at(data, "things") == []:
            raise Refused("posted-unseen", "Reddit stored the comment but does not show it")
        known = {
            "link_id": f"t3_{post.id}",
            "parent_id": parent,
            "subreddit": post.community,
            "created_utc": self._clock.now(),
            "body": markup,
        }
        if comment := comment_from({"kind": "t1", "data": known | _stored_in(data)}):
            return comment
        raise OutcomeUnknown("Reddit's answer does not hold the comment")

    def edit(self, comment_id: str, markup: str, *, language: str | None) -> None:
        try:
            self._write_text("api/editusertext/", "edit", f"t1_{comment_id}", markup)
        except Refused as refused:
            # A plain 403 can mean many things, and a deleted comment is one of them.
            if refused.reason == "forbidden":
                comment = self.comments([comment_id]).get(comment_id)
                if comment and comment.deleted:
                    raise Refused("deleted", "the comment has been deleted") from None
            raise

    def pin(self, comment: Comment) -> None:
        if comment.parent_id:
            raise Refused("refused", "only a comment at the top of a thread can be pinned")
        for thing in listings.thread(self._api, comment.post_id).things:
            data = value_at(thing, "data")
            if value_at(data, "stickied") and id_of(data) != comment.id:
                raise Refused("pinned-already", "another comment is pinned in that thread")
        form = {"id": f"t1_{comment.id}", "how": "yes", "sticky": "True"}
        try:
            self._api.post("api/distinguish/", scope="modposts", **form)
        except Rejected:
            detail = f"the account may not pin comments in r/{comment.community}"
            raise Refused("not-moderator", detail) from None

    def delete(self, comment_id: str) -> None:
        self._write("api/del/", "edit", id=f"t1_{comment_id}")

    def inbox(
        self, *, since: float, is_known: Callable[[str], bool] = lambda _: False
    ) -> list[Message]:
        return read_inbox(self._api, self._account(), since, is_known)

    def mark_read(self, messages: Sequence[Message]) -> None:
        ids = [message.id for message in messages]
        for start in range(0, len(ids), _MARKED_AT_ONCE):
            batch = ",".join(ids[start : start + _MARKED_AT_ONCE])
            self._write("api/read_message/", "privatemessages", id=batch)

    def answer(self, message: Message, markup: str) -> None:
        if message.id.startswith("t4_"):
            self._write_text("api/comment/", "privatemessages", message.id, markup)
        elif message.author:
            self._compose(message.author, f"Your comment in r/{message.community}", markup)
        else:
            raise Refused("deleted", "the comment's author has deleted it or the account")

    def settings_page(self, community: str) -> SettingsPage | None:
        return subreddits.settings_page(self._api, community)

    def settings_pages(self, communities: Sequence[str]) -> dict[str, SettingsPage | None]:
        """Reddit has no request for several wiki pages."""
        return {}

    def confirm_open(self, community: str) -> None:
        subreddits.confirm_open(self._api, community)

    def moderators(self, community: str) -> list[str]:
        return list(subreddits.moderators(self._api, community))

    def tell_moderators(
        self, community: str, subject: str, markup: str, *, everyone: bool = False
    ) -> None:
        """Modmail always reaches the whole team."""
        try:
            self._compose(f"#{community}", subject, markup)
        except Refused as refused:
            if refused.reason != "deleted":
                raise
            # Reddit sometimes takes "#name" for a user who does not exist (praw-dev/praw#2092).
            self._compose(f"/r/{community}", subject, markup)

    def accept_invitation(self, community: str) -> bool:
        path = f"{listings.subreddit_path(community)}/api/accept_moderator_invite"
        try:
            self._api.post(path, scope="modself")
        except Rejected:
            return False
        except Refused as refused:
            if refused.reason != "not-invited":
                raise
            return self._moderates(community)
        return True

    def moderated(self) -> list[str]:
        return listings.moderated(self._api)

    def check_account(self) -> list[Finding]:
        return checks.account_findings(self._api)

    def check_capacity(self, communities: int, *, poll_seconds: float) -> list[Finding]:
        return [checks.capacity_finding(communities, self.listing_size, poll_seconds)]

    def check_community(self, community: str, *, sticky: bool) -> list[Finding]:
        return checks.community_findings(self._api, self._account(), community, sticky=sticky)

    def _account(self) -> str:
        return self._known_name or self.log_in()

    def _is_own(self, thing: Any) -> bool:
        return text_at(thing, "data", "author").lower() == self._account().lower()

    def _moderates(self, community: str) -> bool:
        try:
            return self._account().lower() in map(str.lower, self.moderators(community))
        except (CommunityClosed, Refused):
            return False

    def _compose(self, recipient: str, subject: str, markup: str) -> None:
        subject = one_line(subject)[:_MAX_SUBJECT_CHARACTERS]
        self._write("api/compose/", "privatemessages", to=recipient, subject=subject, text=markup)

    def _write_text(self, path: str, scope: str, name: str, markup: str) -> None:
        data = self._write(path, scope, thing_id=name, text=markup)
        if not isinstance(value_at(data, "things"), list):
            raise OutcomeUnknown("Reddit's answer does not hold the text that was sent")

    def _write(self, path: str, scope: str, **form: str) -> Any:
        try:
            return self._api.post(path, scope=scope, **form)
        except Rejected as rejected:
            raise Refused("forbidden", str(rejected)) from None


def _comments_in(things: Iterable[Any], post_id: str) -> list[Comment]:
    comments = (
        comment_from({**thing, "data": {"link_id": f"t3_{post_id}", **thing["data"]}})
        for thing in things
        if isinstance(value_at(thing, "data"), dict)
    )
    return list({comment.id: comment for comment in comments if comment}.values())


def _stored_in(data: Any) -> dict[str, Any]:
    match data:
        case {"things": [{"kind": "t1", "data": dict() as stored}, *_]}:
            return stored
        case _:
            return {}
