"""Keeping up with posts that change, and putting a summary right in place.

A correction is an entry of its own. It passes the same stages as any draft, and ends in an edit.
"""

import logging
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from urllib.parse import unquote

from tldrbot.bot.pipeline.outcomes import Outcomes, is_struck
from tldrbot.bot.pipeline.own_comments import OUTDATED_NOTE, STRUCK_NOTE, linked_source
from tldrbot.bot.pipeline.repeats import has_lapsed
from tldrbot.bot.pipeline.screening import Screening
from tldrbot.bot.reporting.telemetry import label
from tldrbot.clock import Clock
from tldrbot.errors import Skip, TldrbotError
from tldrbot.forums.errors import CommunityClosed, OutcomeUnknown, Refused, Unavailable
from tldrbot.forums.protocol import Forum
from tldrbot.forums.values import Comment, Post
from tldrbot.store.entries import (
    SILENT_STATES,
    UNSENT_STATES,
    Entry,
    Role,
    State,
    about,
    link_hash,
    source_hash,
)
from tldrbot.store.ledger import Ledger
from tldrbot.store.stories import StoryRecords

log = logging.getLogger(__name__)

# Moderators approve, unlock and flair posts after the fact.
_REVERSIBLE = {"removed", "locked", "flair-not-allowed"}


class NothingToRedo(TldrbotError):
    pass


def redo(
    ledger: Ledger, clock: Clock, post_id: str, *, asked_by: Role, without: Collection[str] = ()
) -> None:
    """Have the page read again for a summary or a draft. `without` has hashes of sentences."""
    with ledger.transaction():
        if ledger.withdrawals.reason(post_id):
            raise NothingToRedo("The summary was withdrawn, and never returns.")
        thread, summary = ledger.thread(post_id), ledger.summary(post_id)
        struck = {each for entry in thread for each in entry.left_out.split()}
        left_out = " ".join(sorted({*struck, *without}))
        if pending := ledger.open_correction(post_id):
            ledger.start_over(pending, asked_by=asked_by, left_out=left_out, held_at=None)
        elif summary and summary.comment_id:
            ledger.add(
                post_id,
                kind="correction",
                community=summary.community,
                created=clock.now(),
                asked_by=asked_by,
                left_out=left_out,
            )
        elif draft := next((each for each in thread if each.state is State.REVIEW), None):
            ledger.start_over(draft, left_out=left_out)
        else:
            raise NothingToRedo("The post has no summary and no draft.")


@dataclass(frozen=True, kw_only=True)
class Corrections:
    forum: Forum
    ledger: Ledger
    stories: StoryRecords
    screening: Screening
    outcomes: Outcomes
    clock: Clock

    def follow_listed(self, entry: Entry, post: Post) -> None:
        """For a post that a listing shows again. `entry` is the post's own."""
        if entry.source_hash != source_hash(post):
            self.follow(post)
        elif entry.awaits and entry.post and post != entry.post:
            self.ledger.note(entry, post=post)
        elif self._may_have_cleared(entry, post):
            self._reconsider(entry, post)

    def follow(self, post: Post) -> None:
        """Deal with every entry that is about another link or text than the post has now."""
        if post.deleted or post.removed:
            return  # The forum blanks those.
        fields = about(post)
        with self.ledger.transaction():
            for entry in self.ledger.thread(post.id):
                is_past = entry.kind == "correction" and entry.state not in UNSENT_STATES
                if is_past or (
                    entry.source_hash == fields["source_hash"] and not entry.is_outdated
                ):
                    continue
                if entry.state in UNSENT_STATES:
                    self._start_over(entry, post)
                elif not entry.source_hash and not entry.is_outdated:
                    self.ledger.note(entry, site=fields["site"], source_hash=fields["source_hash"])
                elif entry.state is State.REPLIED and entry.is_summary:
                    self._outdate(entry, post)
                elif entry.state in SILENT_STATES and entry.kind == "post":
                    self._forget_article(entry)
                    self.ledger.note(entry, source_hash=fields["source_hash"])
                    self._reconsider(entry, post)

    def _reconsider(self, entry: Entry, post: Post) -> None:
        """Queue a silent post again, if it is still fresh."""
        if entry.state in SILENT_STATES:
            with suppress(Skip):
                self.screening.check_answerable(replace(entry, held_at=None), post)
                self.ledger.start_over(entry, **about(post), held_at=None, interruptions=0)

    def check_recovered(self, entry: Entry, comment: Comment, post: Post) -> None:
        """The ledger cannot know what such a summary is about, but its header may say."""
        linked = linked_source(comment) if post.kind == "link" and post.url else None
        is_unknown = not entry.quoted and (entry.reason == "recovered" or not entry.source_hash)
        if is_unknown and linked and link_hash(unquote(linked)) != link_hash(unquote(post.url)):
            self.ledger.note(entry, is_outdated=True)

    def blank_wrong(self) -> bool:
        """Take outdated or struck quotes down, if their correction does not come at once."""
        now, any_blanked = self.clock.now(), False
        for correction in self.ledger.open_corrections():
            waited = now - correction.seen_at
            is_late = correction.failed_reads or waited > self.outcomes.poll_seconds
            summary = self.ledger.summary(correction.post_id)
            if (
                (is_late or correction.state is State.REVIEW)
                and summary
                and (summary.is_outdated or is_struck(summary, correction))
                and not summary.is_blanked
                and summary.retry_at <= now
            ):
                any_blanked |= self._blank(summary)
        return any_blanked

    def _blank(self, summary: Entry) -> bool:
        note = OUTDATED_NOTE if summary.is_outdated else STRUCK_NOTE
        try:
            self.forum.edit(summary.comment_id or "", note, language=None)
        except (Unavailable, OutcomeUnknown, Refused, CommunityClosed) as error:
            log.warning("%s: cannot take the quotes down yet: %s", label(summary), error)
            self.ledger.note(summary, retry_at=self.clock.now() + self.outcomes.poll_seconds)
            return False
        self.ledger.note(summary, is_blanked=True, body="", related_line="", quoted="")
        return True

    def _may_have_cleared(self, entry: Entry, post: Post) -> bool:
        """Whether the reason why a post was skipped may no longer hold."""
        if entry.repeat_of:
            return has_lapsed(entry, self.ledger, self.stories, self.clock.now())
        was = entry.post
        return entry.reason in _REVERSIBLE and was is not None and _marks(post) != _marks(was)

    def _start_over(self, entry: Entry, post: Post) -> None:
        self._forget_article(entry)
        if entry.kind == "post" and entry.held_at is not None:
            detail = "the post changed after the draft was written"
            if lapsed := self.outcomes.finish(entry, State.SKIPPED, reason="lapsed", detail=detail):
                self._reconsider(lapsed, post)
        else:
            self.ledger.start_over(entry, **about(post), held_at=None)

    def _outdate(self, summary: Entry, post: Post) -> None:
        if self.ledger.withdrawals.reason(post.id):
            # It is never written anew, yet it can stand: moderators may have restored it.
            if not summary.is_removed:
                self.ledger.withdrawals.add(post.id, "link-changed", delete=True)
            return
        self.ledger.note(summary, is_outdated=True)
        if self.ledger.open_correction(post.id) is None:
            log.info("%s: the post has changed, so its summary is corrected", label(summary))
            self._forget_article(summary)
            self.ledger.add(
                post.id,
                kind="correction",
                community=summary.community,
                created=self.clock.now(),
                left_out=summary.left_out,
                **about(post),
            )

    def _forget_article(self, entry: Entry) -> None:
        """A withdrawn summary's article stays known, since that decision follows it."""
        if entry.source_hash and not self.ledger.withdrawals.reason(entry.post_id):
            self.stories.forget(entry.post_id)


def _marks(post: Post) -> tuple[bool, bool, str]:
    return post.removed, post.locked, post.flair
