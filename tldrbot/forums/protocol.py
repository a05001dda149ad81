"""The seam between the bot and a forum."""

from collections.abc import Callable, Mapping, Sequence
from typing import Protocol

from tldrbot.forums.values import Comment, Finding, Listing, Message, Post, Quota, SettingsPage


class Markdown(Protocol):
    """A forum's markup. `text` is anyone's text; `markup` has already been made safe."""

    def escape(self, text: str) -> str:
        """One line that shows as `text` wherever it stands, links nothing and notifies nobody."""

    def address(self, url: str) -> str:
        """A URL that is safe both bare and between the parentheses of a link."""

    def link(self, text: str, url: str) -> str: ...

    def mention(self, account: str) -> str:
        """The account's name as a reader must type it to call the bot. A space must follow it.

        It holds no escapes, so it is right both bare and in a code span.
        """

    def fold(self, markup: str, *, title: str = "Summary") -> str:
        """Blocks hidden behind a click on `title`, or unchanged where the forum cannot do that."""

    def prose(self, markup: str) -> str:
        """The author's own paragraphs in a text post, as plain text with blank lines between.

        It can be slow, so it runs in a worker, to which this object is sent by pickle.
        """

    def fits(self, markup: str) -> bool:
        """Whether the forum accepts a comment this long."""


class Forum(Protocol):
    """One account on one forum. Only one thread calls it.

    Every call has a deadline, raises only `ForumError`, and never waits for a rate limit. A write
    is sent at most once. Building a client makes no request.
    """

    name: str
    markdown: Markdown
    listing_size: int  # How many communities `new_posts` takes at once.
    lookup_size: int  # How many ids one request of `posts` or `comments` covers.
    accepts_invitations: bool  # Whether a community may opt in by making the account a moderator.

    def log_in(self) -> str:
        """Prove the credentials and return the account's name, spelled as in `Post.author`."""

    def quota(self) -> Quota | None:
        """What the last answer said. Makes no request."""

    def new_posts(
        self, communities: Sequence[str], *, since: float, is_known: Callable[[str], bool]
    ) -> list[Post]:
        """Every post on the pages read, or an error; never a part.

        Paging stops when a page ends in a run of posts that are known or older than `since`.
        """

    def listing(self, community: str, *, after: str | None) -> Listing:
        """One page of a community's posts, newest first. It follows nothing and keeps no state."""

    def post_id_at(self, url: str) -> str | None:
        """The post behind a link that does not use the configured address of the server."""

    def posts(self, ids: Sequence[str]) -> Mapping[str, Post | None]:
        """The posts as they are now, by id.

        A post of a deleted or removed community counts as `removed`. None means that the forum
        says it is not found and shows no cause, which can pass. A post that the forum says nothing
        about is left out.
        """

    def comments(self, ids: Sequence[str]) -> dict[str, Comment]:
        """The comments as they are now, by id. One that the forum does not show is left out."""

    def own_comments(self, *, since: float) -> list[Comment]:
        """The account's comments, back to `since` or as far as the forum lists them."""

    def own_comments_under(self, post_id: str) -> list[Comment]:
        """The account's comments that the post's thread shows, at any depth.

        Raises `Unavailable` where the forum would hide them. The very newest may be missing.
        """

    def find_reply(
        self, post_id: str, *, parent_id: str | None, sent_at: float, comments_before: int
    ) -> Comment | None:
        """The account's comment in that place, after a write whose outcome is unknown.

        None means that it surely was not stored; without evidence this raises `Unavailable`.
        `comments_before` is the post's count from just before the write, and 0 is always safe.
        """

    def would_alter(self, community: str, markup: str) -> bool:
        """Whether a word filter would rewrite the text there, so that `reply` would refuse it."""

    def reply(
        self, post: Post, markup: str, *, parent_id: str | None, language: str | None
    ) -> Comment:
        """Comment on the post, or on its comment `parent_id`."""

    def edit(self, comment_id: str, markup: str, *, language: str | None) -> None:
        """Replace an own comment's text. Doing it again is no error. It never undeletes one."""

    def pin(self, comment: Comment) -> None:
        """Put an own comment first. Refused if that is not allowed or would displace another."""

    def delete(self, comment_id: str) -> None:
        """Delete an own comment. Deleting it again is no error."""

    def inbox(
        self, *, since: float, is_known: Callable[[str], bool] = lambda _: False
    ) -> list[Message]:
        """Oldest first: what is unread, and the latest read items newer than `since`.

        Some items are left unread for the operator, so paging stops at a page of known ids.
        """

    def mark_read(self, messages: Sequence[Message]) -> None: ...

    def answer(self, message: Message, markup: str) -> None:
        """Answer in private, also if the message is a comment."""

    def settings_page(self, community: str) -> SettingsPage | None:
        """None if there surely is none; `Refused` if there may be one that cannot be read.

        A community on another server has its page confirmed there, or this is `Unavailable`.
        """

    def settings_pages(self, communities: Sequence[str]) -> Mapping[str, SettingsPage | None]:
        """The pages of these communities and perhaps others, as they are now, where that is cheap.

        A community that is left out must be asked for with `settings_page`.
        """

    def confirm_open(self, community: str) -> None:
        """Raise `CommunityClosed` unless the account can read and comment there."""

    def moderators(self, community: str) -> list[str]:
        """Their names, spelled as in `Message.author`."""

    def moderated(self) -> list[str]:
        """The communities that made the account a moderator by invitation."""

    def tell_moderators(
        self, community: str, subject: str, markup: str, *, everyone: bool = False
    ) -> list[str] | None:
        """Where they share no inbox, one is told if delivery is sure, and otherwise the first ten.

        With `everyone` it is always the first ten. The markup must fit a comment, and the subject
        is left out if both do not. It fails only if no message was surely sent.
        Returns those to whom one went, spelled as in `Message.author`, or None for a shared inbox.
        """

    def accept_invitation(self, community: str) -> bool:
        """Become a moderator there. False if the account neither was invited nor is one."""

    def check_account(self) -> list[Finding]:
        """Whether the account is fit for the job. Changes nothing."""

    def check_capacity(self, communities: int, *, poll_seconds: float) -> list[Finding]:
        """How many communities and comments the forum's rate limits allow."""

    def check_community(self, community: str, *, sticky: bool) -> list[Finding]:
        """The account's standing there, and who may edit the settings. Changes nothing."""
