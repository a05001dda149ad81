"""The entries whose drafts are being written, each as a job of the drafting service."""

import logging
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, wait
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from tldrbot.bot.communities.registry import CommunityRegistry
from tldrbot.bot.context import Services
from tldrbot.bot.pipeline.outcomes import Outcomes
from tldrbot.bot.pipeline.repeats import Repeats
from tldrbot.bot.reporting.telemetry import label
from tldrbot.drafting.choosers.task import sentence_hash
from tldrbot.drafting.request import Draft, Venue, request_for
from tldrbot.drafting.steps import Job, Steps
from tldrbot.errors import ReadFailed, Skip
from tldrbot.forums.protocol import Markdown
from tldrbot.forums.values import Post
from tldrbot.store.corpus import Digest
from tldrbot.store.entries import Entry, State
from tldrbot.store.forum_status import ForumStatus
from tldrbot.store.ledger import Ledger

log = logging.getLogger(__name__)

_RETRY_AFTER_POLLS = (1, 4, 10)
_MOST_INTERRUPTIONS = 3
# Each reading can hold an article in memory. A slow site or model must leave places for the others.
_MOST_READINGS = 96
_MOST_FOR_A_SITE = 12
_MOST_FOR_THE_MODEL = 48


@dataclass
class _Reading:
    entry: Entry
    job: Job[Draft] = field(init=False)
    uses_model: bool
    is_fetching: bool = True
    final_url: str = ""
    digest: Digest | None = None


@dataclass(kw_only=True)
class Readings:
    """`drafted` has the entries whose draft is written, until the next stage takes them."""

    services: Services
    markdown: Markdown
    ledger: Ledger
    communities: CommunityRegistry
    repeats: Repeats
    outcomes: Outcomes
    status: ForumStatus
    drafted: list[Entry] = field(default_factory=list)
    _under_way: dict[int, _Reading] = field(default_factory=dict)

    def resume_after_crash(self) -> None:
        """Queue the last run's readings again, unless the link may be what ends the runs."""
        for entry in self.ledger.in_state(State.READING):
            count = entry.interruptions + 1
            if count >= _MOST_INTERRUPTIONS:
                self.outcomes.decline(entry, ReadFailed("interrupted", ""))
            else:
                self.ledger.move(entry, State.READING, State.WAITING, interruptions=count)

    def put_back(self) -> None:
        """At a clean stop, so that the next start does not hold it against these posts."""
        if entries := self.ledger.in_state(State.READING):
            with self.ledger.transaction():
                for entry in entries:
                    self.ledger.move(entry, State.READING, State.WAITING)

    def has_room(self, community: str) -> bool:
        if len(self._under_way) + len(self.drafted) >= _MOST_READINGS:
            return False
        for_model = sum(each.uses_model for each in self._under_way.values())
        return for_model < _MOST_FOR_THE_MODEL or not self._uses_model(community)

    def may_start(self, entry: Entry) -> bool:
        """A site's interrupted posts go one by one, so that no crash counts against a queue."""
        must_go_alone = entry.interruptions and any(
            each.entry.interruptions and each.entry.site == entry.site
            for each in self._under_way.values()
        )
        is_site_free = not must_go_alone and entry.site not in self.busy_sites()
        return is_site_free and self.has_room(entry.community)

    def busy_sites(self) -> list[str]:
        sites = Counter(each.entry.site for each in self._under_way.values() if each.is_fetching)
        return [site for site, count in sites.items() if site and count >= _MOST_FOR_A_SITE]

    def start(self, waiting: Entry, post: Post) -> None:
        if entry := self.ledger.move(waiting, State.WAITING, State.READING, is_summary=False):
            self._cancel(entry.id)
            reading = _Reading(entry, uses_model=self._uses_model(entry.community))
            reading.job = Job(self._steps(reading, post))
            self._under_way[entry.id] = reading
            self._advance(reading)

    def collect(self) -> bool:
        """Move each reading on whose wait is over. Returns whether there was any."""
        ready = [each for each in self._under_way.values() if each.job.future.done()]
        for reading in ready:
            self._advance(reading)
        return bool(ready)

    def cancel_unwanted(self) -> None:
        """Stop reading for entries that have expired or were sent back meanwhile."""
        wanted = {entry.id for entry in self.ledger.in_state(State.READING)}
        for entry_id in self._under_way.keys() - wanted:
            self._cancel(entry_id)

    def await_any(self, seconds: float) -> bool:
        """Wait until a reading can move on or the time is up. False if none is under way."""
        wait([each.job.future for each in self._under_way.values()], seconds, FIRST_COMPLETED)
        return bool(self._under_way)

    def _steps(self, reading: _Reading, post: Post) -> Steps[Draft]:
        entry, services, drafter = reading.entry, self.services, self.services.drafter
        settings = self.communities.settings(entry.community)
        venue = Venue(settings=settings, markdown=self.markdown, account=self.status.record.account)
        request = replace(
            request_for(post, venue, now=services.clock.now()),
            is_asked=entry.kind != "post",
            fresh=entry.kind == "correction" or entry.held_at is not None,
        )
        with self._timed("read"):
            source = yield from drafter.read(request, to_remember=True)
        reading.is_fetching, reading.final_url = False, source.final_url
        if source.signature and self._current(entry):
            self.repeats.stories.remember(
                post.id, community=post.community, created=post.created, signature=source.signature
            )
        self.repeats.check_decisions(entry)
        request = replace(request, left_out=self.repeats.struck(entry))
        reading.digest = source.digest
        with self._timed("summarize"):
            return (yield from drafter.write(request, source.article))

    def _advance(self, reading: _Reading) -> None:
        try:
            draft = reading.job.advance()
        except (Skip, ReadFailed) as cause:
            self._end(reading, cause)
        else:
            if draft:
                self._end(reading, draft)

    def _end(self, reading: _Reading, outcome: Draft | Skip | ReadFailed) -> None:
        del self._under_way[reading.entry.id]
        if reading.digest:
            # After the scoring, so that an article is not its own background.
            self.services.corpus.record(reading.digest)
        if (entry := self._current(reading.entry)) is None:
            return
        if isinstance(outcome, Skip):
            self.outcomes.decline(entry, outcome)
        elif isinstance(outcome, ReadFailed):
            self._retry_or_fail(entry, outcome)
        elif drafted := self.ledger.note(
            entry,
            reason="",
            detail="",
            body=outcome.body,
            related="",
            related_line="",
            is_summary=True,
            confidence=outcome.summary.confidence,
            chosen_by=outcome.chosen.by,
            is_disputed=outcome.chosen.is_disputed,
            quoted=" ".join(map(sentence_hash, outcome.summary.sentences)),
            final_url=reading.final_url,
            language=outcome.language,
            retry_at=0,
        ):
            self.drafted.append(drafted)

    def _current(self, entry: Entry) -> Entry | None:
        """None if the post's link was edited, or a `redo` sent, while it was being read."""
        now = self.ledger.current(entry)
        return now if now and now.state is State.READING else None

    def _uses_model(self, community: str) -> bool:
        return self.communities.settings(community).method == "model"

    def _cancel(self, entry_id: int) -> None:
        if reading := self._under_way.pop(entry_id, None):
            reading.job.cancel()

    @contextmanager
    def _timed(self, stage: str) -> Iterator[None]:
        started_at = self.services.clock.monotonic()
        try:
            yield
        finally:
            seconds = self.services.clock.monotonic() - started_at
            self.services.telemetry.stage_seconds.labels(stage).observe(seconds)

    def _retry_or_fail(self, entry: Entry, failure: ReadFailed) -> None:
        if self.services.stopping.is_set():
            return  # Not the link's fault. The next start reads it again.
        if failure.retry_after is None or entry.failed_reads >= len(_RETRY_AFTER_POLLS):
            self.outcomes.decline(entry, failure)
            return
        spacing = _RETRY_AFTER_POLLS[entry.failed_reads] * self.services.settings.poll_seconds
        seconds = max(spacing, failure.retry_after)
        log.info("%s will be read again in %.0f s: %s", label(entry), seconds, failure)
        self.ledger.move(
            entry,
            State.READING,
            State.WAITING,
            reason=failure.reason,
            detail=failure.detail,
            failed_reads=entry.failed_reads + 1,
            retry_at=self.services.clock.now() + seconds,
        )
