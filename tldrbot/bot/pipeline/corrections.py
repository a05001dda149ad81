"""Keeping up with posts that change, and putting a summary right in place.

A correction is an entry of its own. It passes the same stages as any draft, and ends in an edit.
"""

import logging
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from urllib.parse import unquote

from tldrbot.bot.pipeline.comment import OUTDATED_NOTE, linked_source
from tldrbot.bot.pipeline.eligibility import Eligibility
from tldrbot.bot.pipeline.outcomes import Outcomes
from tldrbot.bot.reporting.telemetry import label
from tldrbot.clock import Clock
from tldrbot.errors import Skip, TldrbotError
from tldrbot.forums.errors import CommunityClosed, OutcomeUnknown, Refused, Unavailable
from tldrbot.forums.protocol import Forum
from tldrbot.forums.values import Comment, Post
from tldrbot.store.entries import (
    CORRECTION,
    OUTDATED,
    SILENT_STATES,
    UNSENT_STATES,
    Entry,
    State,
    about,
    link_hash,
    source_hash,
)
from tldrbot.store.ledger import Ledger

log = logging.getLogger(__name__)

# Moderators approve, unlock and flair posts after the fact.
_REVERSIBLE = {"removed", "locked", "flair-not-allowed"}


class NothingToRedo(TldrbotError):
    pass


def redo(ledger: Ledger, clock: Clock, post_id: str, without: Collection[str] = ()) -> None:
    """Have the page read again for a summary or a draft. `without` has hashes of sentences."""
    with ledger.transaction():
        if ledger.withdrawal(post_id):
            raise NothingToRedo("The summary was withdrawn, and never returns.")
        summary = ledger.summary(post_id)
        draft = next((each for each in ledger.thread(post_id) if each.state is State.REVIEW), None)
        if summary and summary.comment_id:
            pending = ledger.get(post_id, CORRECTION)
            earlier = pending if pending and pending.state in UNSENT_STATES else summary
            ledger.add(
                *(post_id, CORRECTION),
                community=summary.community,
                created=clock.now(),
                left_out=" ".join(sorted({*earlier.left_out.split(), *without})),
            )
        elif draft:
            ledger.start_over(draft)
        else:
            raise NothingToRedo("The post has no summary and no draft.")


@dataclass(frozen=True)
class Corrections:
    forum: Forum
    ledger: Ledger
    eligibility: Eligibility
    outcomes: Outcomes
    clock: Clock
    poll_seconds: float

    def follow_listed(self, entry: Entry, post: Post) -> None:
        """For a post that a listing shows again. `entry` is the post's own."""
        if entry.source_hash != source_hash(post):
            self.follow(post)
        elif entry.reason in _REVERSIBLE and entry.post and _marks(post) != _marks(entry.post):
            self._reconsider(entry, post)

    def follow(self, post: Post) -> None:
        """Deal with every entry that is about another link or text than the post has now."""
        if post.deleted or post.removed:
            return  # The forum blanks those.
        fields = about(post)
        with self.ledger.transaction():
            for entry in self.ledger.thread(post.id):
                if entry.source_hash == fields["source_hash"]:
                    continue
                if entry.state in UNSENT_STATES:
                    self._start_over(entry, post)
                elif not entry.source_hash:
                    self.ledger.note(entry, site=fields["site"], source_hash=fields["source_hash"])
                elif entry.state is State.REPLIED and entry.is_summary:
                    self._outdate(entry, post)
                elif entry.state in SILENT_STATES and entry.kind == "post":
                    self.ledger.note(entry, source_hash=fields["source_hash"])
                    self._reconsider(entry, post)

    def check_recovered(self, entry: Entry, comment: Comment, post: Post) -> None:
        """The ledger cannot know what such a summary is about, but its header may say."""
        linked = linked_source(comment) if post.kind == "link" and post.url else None
        is_unknown = entry.reason == "recovered" or not entry.source_hash
        if is_unknown and linked and link_hash(unquote(linked)) != link_hash(unquote(post.url)):
            self.ledger.note(entry, source_hash=OUTDATED)

    def blank_outdated(self) -> bool:
        """Take an outdated summary's quotes down, if its correction does not come at once."""
        now, any_blanked = self.clock.now(), False
        for correction in self.ledger.open_corrections():
            is_late = correction.failed_reads or now - correction.seen_at > self.poll_seconds
            summary = self.ledger.summary(correction.post_id)
            if (
                (is_late or correction.state is State.REVIEW)
                and summary
                and summary.source_hash == OUTDATED
                and summary.reason != "link-changed"
                and summary.due_at <= now
            ):
                any_blanked |= self._blank(summary)
        return any_blanked

    def _blank(self, summary: Entry) -> bool:
        try:
            self.forum.edit(summary.comment_id or "", OUTDATED_NOTE, language=None)
        except (Unavailable, OutcomeUnknown, Refused, CommunityClosed) as error:
            log.warning("%s: cannot take the outdated quotes down yet: %s", label(summary), error)
            self.ledger.note(summary, due_at=self.clock.now() + self.poll_seconds)
            return False
        self.ledger.note(summary, reason="link-changed", body="")
        return True

    def _start_over(self, entry: Entry, post: Post) -> None:
        if entry.kind == "post" and entry.held_at is not None:
            detail = "the post changed after the draft was written"
            if lapsed := self.outcomes.finish(entry, State.SKIPPED, reason="lapsed", detail=detail):
                self._reconsider(lapsed, post)
        else:
            self.ledger.start_over(entry, **about(post), held_at=None)

    def _outdate(self, summary: Entry, post: Post) -> None:
        if self.ledger.withdrawal(post.id):
            return
        self.ledger.note(summary, source_hash=OUTDATED)
        pending = self.ledger.get(post.id, CORRECTION)
        if pending is None or pending.state not in UNSENT_STATES:
            log.info("%s: the post has changed, so its summary is corrected", label(summary))
            self.ledger.add(
                *(post.id, CORRECTION),
                community=summary.community,
                created=self.clock.now(),
                left_out=summary.left_out,
                **about(post),
            )

    def _reconsider(self, entry: Entry, post: Post) -> None:
        if entry.state in SILENT_STATES:
            with suppress(Skip):
                self.eligibility.check_answerable(replace(entry, held_at=None), post)
                self.ledger.start_over(entry, **about(post), held_at=None, interruptions=0)


def _marks(post: Post) -> tuple[bool, bool, str]:
    return post.removed, post.locked, post.flair
