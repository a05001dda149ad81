"""The same article in another post: its summary is not repeated, and decisions on it still hold."""

from dataclasses import dataclass

from tldrbot.articles.urls import story_key
from tldrbot.bot.communities.registry import CommunityRegistry
from tldrbot.clock import Clock
from tldrbot.errors import Skip
from tldrbot.forums.errors import Unavailable
from tldrbot.forums.protocol import Forum
from tldrbot.forums.values import Comment
from tldrbot.store.entries import OPEN_STATES, Entry, State
from tldrbot.store.ledger import Ledger
from tldrbot.store.stories import StoryRecords
from tldrbot.store.withdrawals import FOLLOW_THE_ARTICLE

REPEAT_SECONDS = 7 * 24 * 3600
_ON_ITS_WAY = (State.REVIEW, State.READY, State.SENDING)


class Repeat(Skip):
    """`comment` is the first summary, or None while that is still on its way."""

    def __init__(self, first: Entry, comment: Comment | None) -> None:
        verb = "has" if comment else "is to get"
        super().__init__("repeat", f"post {first.post_id} {verb} the summary")
        self.first_post_id = first.post_id
        self.comment = comment


@dataclass(frozen=True, kw_only=True)
class Repeats:
    forum: Forum
    ledger: Ledger
    stories: StoryRecords
    communities: CommunityRegistry
    clock: Clock

    def check(self, entry: Entry) -> None:
        """Raises `Skip` or `Repeat`. It asks the forum only if another post has a summary."""
        others = self._others(entry)
        self._check_decisions(others)
        if self.communities.settings(entry.community).repeats:
            return
        for other in others:
            # Two corrections must not both give way. The later edit will find the earlier one.
            is_rival = other.kind == entry.kind == "correction"
            if is_rival or not _counts(other, self.ledger, self.clock.now()):
                continue
            if other.state is not State.REPLIED or other.comment_id is None:
                raise Repeat(other, None)
            if comment := self._standing(other):
                raise Repeat(other, comment)
        # The look-up may have shown that a moderator removed the summary.
        self._check_decisions(others)

    def check_decisions(self, entry: Entry) -> None:
        """Raises `Skip` if the article's summary was deleted or rejected under another post."""
        self._check_decisions(self._others(entry))

    def lets_older_go_first(self, entry: Entry) -> bool:
        """Of two copies that are read at once, the older post gets the summary, not the quicker."""
        if entry.kind != "post" or self.communities.settings(entry.community).repeats:
            return False
        return any(
            other.kind == "post" and other.state is State.READING and other.created < entry.created
            for other in self._others(entry)
        )

    def struck(self, entry: Entry) -> frozenset[str]:
        """The hashes of the article's sentences that were struck out under any post."""
        entries = [
            *self.ledger.thread(entry.post_id),
            *self.ledger.with_same_source(entry),
            *_in_other_posts(entry, self.ledger, self.stories),
        ]
        return frozenset(each for other in entries for each in other.left_out.split())

    def _others(self, entry: Entry) -> list[Entry]:
        """A `redo` has none, since unlike an edited link it brings no new article to its post."""
        if entry.kind == "correction":
            summary = self.ledger.summary(entry.post_id)
            if summary is None or not summary.is_outdated:
                return []
        return _in_other_posts(entry, self.ledger, self.stories)

    def _check_decisions(self, others: list[Entry]) -> None:
        withdrawals = self.ledger.withdrawals
        for other in others:
            if withdrawals.reason(other.post_id) in FOLLOW_THE_ARTICLE:
                raise Skip("withdrawn", f"its summary under post {other.post_id} was taken down")
            if withdrawals.is_rejected(other):
                raise Skip("rejected", f"its draft for post {other.post_id} was rejected")

    def _standing(self, summary: Entry) -> Comment | None:
        """The forum is asked, since moderators remove one of two such posts, and restore posts."""
        posts = self.forum.posts([summary.post_id])
        if summary.post_id not in posts and not summary.is_post_hidden:
            raise Unavailable("the forum does not show the first post of this article")
        post = posts.get(summary.post_id)
        if post is None or post.removed or post.deleted:
            self.ledger.note(summary, is_post_hidden=True)
            return None
        if summary.is_post_hidden:
            self.ledger.note(summary, is_post_hidden=False, post_missing_since=None)
        comment = self.forum.comments([summary.comment_id or ""]).get(summary.comment_id or "")
        if comment is None:
            raise Repeat(summary, None)  # Not seeing it is no proof that it is gone.
        if comment.removed or comment.deleted:
            reason = "deleted-elsewhere" if comment.deleted else "removed-by-moderator"
            self.ledger.withdrawals.add(summary.post_id, reason, delete=False)
            return None
        return comment


def has_lapsed(repeat: Entry, ledger: Ledger, stories: StoryRecords, now: float) -> bool:
    """Whether the summary that made this post a repeat is gone, has changed, or never came."""
    return not any(
        _counts(other, ledger, now) and not other.is_post_hidden
        for other in _in_other_posts(repeat, ledger, stories)
        if other.post_id == repeat.repeat_of
    )


def _in_other_posts(entry: Entry, ledger: Ledger, stories: StoryRecords) -> list[Entry]:
    """The entries of the community's other posts with this article, as far as it is known."""
    post_ids = stories.same_article(entry.post_id)
    post_ids += [other.post_id for other in ledger.with_same_source(entry) if not _is_past(other)]
    if entry.post and entry.post.kind == "link":
        post_ids += stories.at_address(entry.community, [story_key(entry.post.url)])
    return [
        other
        for post_id in dict.fromkeys(post_ids)
        if post_id != entry.post_id
        for other in ledger.thread(post_id)
    ]


def _is_past(entry: Entry) -> bool:
    """Whether the entry no longer follows its post, whose link may have changed since."""
    is_summary = entry.kind == "summons" and entry.is_summary
    return entry.kind != "post" and entry.state not in OPEN_STATES and not is_summary


def _counts(other: Entry, ledger: Ledger, now: float) -> bool:
    """Whether the ledger takes it for a summary that stands, or soon will."""
    if other.kind == "correction":
        is_summary = other.state in OPEN_STATES
    elif other.state is State.REPLIED:
        is_recent = now - (other.sent_at or 0) < REPEAT_SECONDS
        is_summary = other.is_summary and is_recent and not other.is_outdated
    else:
        is_summary = other.is_summary and other.state in _ON_ITS_WAY
    return is_summary and not ledger.withdrawals.reason(other.post_id)
