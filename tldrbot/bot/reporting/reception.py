"""How readers took the summaries: the worst received, and the replies, each with its link."""

from dataclasses import dataclass

from tldrbot.forums.registry import FORUMS
from tldrbot.store.database import Database
from tldrbot.store.entries import Entry, State
from tldrbot.store.forum_status import load_forum_records
from tldrbot.store.inbox import reader_replies
from tldrbot.store.reports import Selection, date_of, shown_outcome, worst_received

_MOST_WORST = 10
VERDICTS = {"": "a reply", "bad": '"bad bot"', "good": '"good bot"'}


@dataclass(frozen=True, kw_only=True)
class ReceivedSummary:
    """It holds no text from the forum, so it may be kept or sent on."""

    forum: str
    community: str
    post_id: str
    site: str
    sent_at: float
    outcome: str
    url: str  # Of the comment, or of its thread once the comment is deleted.
    score: int | None
    upvotes: int | None
    downvotes: int | None
    good_bot: int
    bad_bot: int

    @property
    def in_words(self) -> str:
        facts = [votes_in_words(upvotes=self.upvotes, downvotes=self.downvotes, score=self.score)]
        facts += [f'{self.bad_bot:,} "bad bot"'] if self.bad_bot else []
        facts += [f'{self.good_bot:,} "good bot"'] if self.good_bot else []
        facts += [self.outcome] if self.outcome != State.REPLIED else []
        return ", ".join(filter(None, facts))


@dataclass(frozen=True, kw_only=True)
class Reply:
    forum: str
    community: str
    post_id: str
    created: float
    verdict: str  # A key of `VERDICTS`.
    url: str


@dataclass(frozen=True, kw_only=True)
class Reception:
    worst_received: list[ReceivedSummary]  # The worst comes first.
    reader_replies: list[Reply]  # The newest comes first, but any "good bot" comes last.


def read_reception(database: Database, selection: Selection) -> Reception:
    replies = reader_replies(
        database,
        since=selection.since,
        forum=selection.forum or None,
        community=selection.community or None,
    )
    return Reception(
        worst_received=[
            _received(database, entry)
            for entry in worst_received(database, selection, limit=_MOST_WORST)
        ],
        reader_replies=[
            Reply(
                forum=each.forum,
                community=each.community,
                post_id=each.post_id,
                created=each.created,
                verdict=each.verdict,
                url=each.permalink,
            )
            for each in sorted(replies, key=lambda each: (each.verdict == "good", -each.created))
        ],
    )


def votes_in_words(*, upvotes: int | None, downvotes: int | None, score: int | None) -> str:
    """Empty if the comment's votes were never looked at."""
    if upvotes is not None and downvotes is not None:
        return f"{upvotes:,} up, {downvotes:,} down"
    return "" if score is None else f"score {score:,}"


def thread_url(database: Database, forum: str, post_id: str) -> str:
    """Built from ids, so it outlasts the post's text. Empty if the server is unknown."""
    kind = FORUMS.get(forum)
    return kind.post_url(_account(database, forum), post_id) if kind else ""


def comment_url(database: Database, entry: Entry) -> str:
    """Like `thread_url`. Empty if the entry has no comment, or that was deleted."""
    kind = FORUMS.get(entry.forum)
    if not kind or not entry.comment_id or entry.state is not State.REPLIED:
        return ""
    return kind.comment_url(_account(database, entry.forum), entry.post_id, entry.comment_id)


def _account(database: Database, forum: str) -> str:
    record = load_forum_records(database).get(forum)
    return record.account if record else ""


def _received(database: Database, entry: Entry) -> ReceivedSummary:
    return ReceivedSummary(
        forum=entry.forum,
        community=entry.community,
        post_id=entry.post_id,
        site=entry.site,
        sent_at=date_of(entry),
        outcome=shown_outcome(entry),
        url=comment_url(database, entry) or thread_url(database, entry.forum, entry.post_id),
        score=entry.score,
        upvotes=entry.upvotes,
        downvotes=entry.downvotes,
        good_bot=entry.good_bot,
        bad_bot=entry.bad_bot,
    )
