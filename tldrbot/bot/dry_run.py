"""A forum for dry runs: it reads the real one and writes nothing."""

from collections.abc import Sequence

from tldrbot.clock import Clock
from tldrbot.forums.protocol import Forum
from tldrbot.forums.values import Comment, Message, Post

_UNSENT = "unsent"


class DryRunForum:
    """Each member is named here, so a write added to `Forum` later cannot slip through."""

    def __init__(self, forum: Forum, clock: Clock) -> None:
        self._forum = forum
        self._clock = clock
        self.name, self.markdown = forum.name, forum.markdown
        self.listing_size, self.lookup_size = forum.listing_size, forum.lookup_size
        self.accepts_invitations = forum.accepts_invitations
        self.log_in, self.quota, self.inbox = forum.log_in, forum.quota, forum.inbox
        self.new_posts, self.listing = forum.new_posts, forum.listing
        self.posts, self.post_id_at = forum.posts, forum.post_id_at
        self.own_comments, self.own_comments_under = forum.own_comments, forum.own_comments_under
        self.find_reply, self.would_alter = forum.find_reply, forum.would_alter
        self.settings_page, self.settings_pages = forum.settings_page, forum.settings_pages
        self.moderators, self.moderated = forum.moderators, forum.moderated
        self.confirm_open, self.check_community = forum.confirm_open, forum.check_community
        self.check_account, self.check_capacity = forum.check_account, forum.check_capacity

    def comments(self, ids: Sequence[str]) -> dict[str, Comment]:
        return self._forum.comments([each for each in ids if each != _UNSENT])

    def reply(
        self, post: Post, markup: str, *, parent_id: str | None, language: str | None
    ) -> Comment:
        return Comment(
            id=_UNSENT,
            post_id=post.id,
            parent_id=parent_id,
            community=post.community,
            created=self._clock.now(),
            permalink=post.permalink,
            body=markup,
        )

    def accept_invitation(self, community: str) -> bool:
        return False

    def edit(self, comment_id: str, markup: str, *, language: str | None) -> None: ...

    def pin(self, comment: Comment) -> None: ...

    def delete(self, comment_id: str) -> None: ...

    def mark_read(self, messages: Sequence[Message]) -> None: ...

    def answer(self, message: Message, markup: str) -> None: ...

    def tell_moderators(
        self, community: str, subject: str, markup: str, *, everyone: bool = False
    ) -> None: ...
