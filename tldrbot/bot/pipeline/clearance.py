"""Whether a draft may go out: asked when it is written, and again just before it is sent."""

import logging
from dataclasses import dataclass

from tldrbot.bot.pipeline.corrections import Corrections
from tldrbot.bot.pipeline.outcomes import Outcomes
from tldrbot.bot.pipeline.related import Related
from tldrbot.bot.pipeline.repeats import Repeats
from tldrbot.bot.pipeline.review import Review
from tldrbot.bot.pipeline.screening import Screening
from tldrbot.bot.reporting.telemetry import label
from tldrbot.drafting.comment import with_line
from tldrbot.errors import Skip
from tldrbot.forums.errors import CommunityClosed, Refused, Unavailable
from tldrbot.forums.protocol import Forum
from tldrbot.forums.values import Post
from tldrbot.store.entries import Entry, State, source_hash
from tldrbot.store.ledger import Ledger

log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class Clearance:
    forum: Forum
    ledger: Ledger
    screening: Screening
    repeats: Repeats
    related: Related
    review: Review
    corrections: Corrections
    outcomes: Outcomes

    def take_drafts(self, drafted: list[Entry]) -> bool:
        """Queue each new draft, hold it for review or end it. Returns whether it took any."""
        due = [each for each in drafted if not self.repeats.lets_older_go_first(each)]
        for draft in due:
            entry = self.ledger.current(draft)
            # It may have started over since, and be in the middle of another reading.
            if entry and entry.state is State.READING and entry.is_summary:
                try:
                    self._take(entry)
                except Skip as skip:
                    self.outcomes.decline(entry, skip)
                except (Unavailable, Refused, CommunityClosed) as error:
                    log.warning("%s will be tried again: %s", label(entry), error)
                    self.outcomes.put_off(entry, str(error))
            drafted.remove(draft)
        return bool(due)

    def last_check(self, entry: Entry, post: Post) -> Entry | None:
        """The entry as it is to be sent, or None if it must not be sent now. It may raise `Skip`.

        The post, the settings and the thread may all have changed since the draft was made.
        """
        if self.screening.communities.hold(entry.community) or self.screening.must_wait(entry):
            return None
        self.screening.check_answerable(entry, entry.post and post)
        if entry.kind == "summons":
            summons = self.forum.comments([entry.summons_id]).get(entry.summons_id)
            if summons and (summons.deleted or summons.removed):
                raise Skip("deleted")
        if entry.source_hash != source_hash(post):
            self.corrections.follow(post)
            return None
        if not entry.is_summary:
            if entry.reason == "already-summarized" and self.ledger.withdrawals.reason(post.id):
                raise Skip("withdrawn")
            return entry
        self.screening.check_wanted(entry, post)
        # Another post may have been edited to the same link, and been corrected first.
        (self.repeats.check if entry.kind == "correction" else self.repeats.check_decisions)(entry)
        is_second = entry.kind != "correction" and self.ledger.summary(post.id)
        if is_second or self.repeats.struck(entry).intersection(entry.quoted.split()):
            self.ledger.start_over(entry)
            return None
        refreshed = self.related.refreshed(entry)
        return refreshed and self._past_review(refreshed)

    def _take(self, entry: Entry) -> None:
        if entry.post is None:
            raise self.screening.expiry(entry)
        summary = self.ledger.summary(entry.post_id) if entry.kind == "correction" else None
        if summary and not summary.is_outdated and _own_words(summary) == entry.body:
            raise Skip("unchanged")
        is_held = self.review.is_needed(entry)
        self.repeats.check(entry)
        if not is_held:
            self.ledger.move(entry, State.READING, State.READY)
        elif self.screening.must_wait(entry):
            self.ledger.start_over(entry)  # Two drafts for one post would each wait for the other.
        elif shown := self.related.refreshed(entry):
            self.review.hold(shown)

    def _past_review(self, entry: Entry) -> Entry | None:
        if not self.review.is_needed(entry):
            return entry
        self.review.hold(entry)
        return None


def _own_words(summary: Entry) -> str:
    return with_line(summary.body, "", in_place_of=summary.related_line)
