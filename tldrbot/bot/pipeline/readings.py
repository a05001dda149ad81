"""The entries that are being read: first by the reader, then by a worker that writes the draft."""

import logging
from collections import Counter
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, field, replace
from typing import Any

from tldrbot.articles.reader import Story
from tldrbot.bot.communities.registry import CommunityRegistry
from tldrbot.bot.context import Services
from tldrbot.bot.pipeline import rules
from tldrbot.bot.pipeline.outcomes import Outcomes
from tldrbot.bot.pipeline.quoting import Written, write_draft
from tldrbot.bot.pipeline.review import Review
from tldrbot.bot.reporting.telemetry import label
from tldrbot.errors import ReadFailed, Skip
from tldrbot.forums.protocol import Markdown
from tldrbot.forums.values import Post
from tldrbot.store.entries import OUTDATED, Changes, Entry, State
from tldrbot.store.ledger import Ledger

log = logging.getLogger(__name__)

_RETRY_AFTER_POLLS = (1, 4, 10)
_MOST_INTERRUPTIONS = 3
# Each reading can hold an article in memory, and a slow site must leave places for the others.
_MOST_READINGS = 96
_MOST_FOR_A_SITE = 12


@dataclass(frozen=True)
class _Reading:
    entry: Entry
    post: Post
    future: Future[Any]  # Of a `Story` while `is_fetching`, then of what was `Written`.
    started_at: float
    is_fetching: bool
    final_url: str = ""


@dataclass
class Readings:
    services: Services
    markdown: Markdown
    ledger: Ledger
    communities: CommunityRegistry
    outcomes: Outcomes
    review: Review
    _under_way: dict[tuple[str, str], _Reading] = field(default_factory=dict)

    def resume(self) -> None:
        """Queue the last run's readings again, unless the link may be what ends the runs."""
        for entry in self.ledger.in_state(State.READING):
            count = entry.interruptions + 1
            if count >= _MOST_INTERRUPTIONS:
                self.outcomes.decline(entry, ReadFailed("interrupted", ""))
            else:
                self.ledger.move(entry, State.READING, State.WAITING, interruptions=count)

    def has_room(self, site: str = "") -> bool:
        return len(self._under_way) < _MOST_READINGS and site not in self.busy_sites()

    def busy_sites(self) -> list[str]:
        sites = Counter(each.entry.site for each in self._under_way.values() if each.is_fetching)
        return [site for site, count in sites.items() if site and count >= _MOST_FOR_A_SITE]

    def start(self, waiting: Entry, post: Post) -> None:
        entry = self.ledger.move(waiting, State.WAITING, State.READING)
        if entry is None:
            return
        self._cancel(_key(entry))
        is_link, is_again = post.kind == "link", entry.kind == "correction" or bool(entry.held_at)
        future: Future[Any] = (
            self.services.reader.submit(post.url, fresh=is_again)
            if is_link
            else self._write(entry, post, None)
        )
        now = self.services.clock.monotonic()
        self._under_way[_key(entry)] = _Reading(entry, post, future, now, is_fetching=is_link)

    def collect(self) -> bool:
        """Move each finished reading on. Returns whether there was any."""
        finished = [each for each in self._under_way.values() if each.future.done()]
        for reading in finished:
            del self._under_way[_key(reading.entry)]
            seconds = self.services.clock.monotonic() - reading.started_at
            stage = "read" if reading.is_fetching else "summarize"
            self.services.telemetry.stage_seconds.labels(stage).observe(seconds)
            try:
                (self._on_story if reading.is_fetching else self._on_written)(reading)
            except Skip as skip:
                self.outcomes.decline(reading.entry, skip)
            except ReadFailed as failure:
                self._retry_or_fail(reading.entry, failure)
        return bool(finished)

    def cancel_unwanted(self) -> None:
        """Stop reading for entries that have expired or were sent back meanwhile."""
        wanted = {_key(entry) for entry in self.ledger.in_state(State.READING)}
        for key in self._under_way.keys() - wanted:
            self._cancel(key)

    def await_any(self, seconds: float) -> bool:
        """Wait until a reading ends or the time is up. False if none is under way."""
        wait([each.future for each in self._under_way.values()], seconds, FIRST_COMPLETED)
        return bool(self._under_way)

    def _cancel(self, key: tuple[str, str]) -> None:
        reading = self._under_way.pop(key, None)
        if reading is None or reading.future.done():
            return
        if reading.is_fetching:
            self.services.reader.cancel(reading.post.url)
        else:
            reading.future.cancel()

    def _write(self, entry: Entry, post: Post, story: Story | None) -> Future[Written]:
        return self.services.workers.submit(
            write_draft,
            post,
            story.article if story else None,
            settings=self.communities.settings(entry.community),
            markdown=self.markdown,
            corpus=self.services.corpus_file,
            keys=story.keys if story else (),
            left_out=entry.left_out.split(),
        )

    def _on_story(self, reading: _Reading) -> None:
        story: Story = reading.future.result()
        rules.check_link(story.url, self.communities.settings(reading.entry.community))
        self._under_way[_key(reading.entry)] = replace(
            reading,
            future=self._write(reading.entry, reading.post, story),
            started_at=self.services.clock.monotonic(),
            is_fetching=False,
            final_url=story.url,
        )

    def _on_written(self, reading: _Reading) -> None:
        entry, written = reading.entry, reading.future.result()
        if written.digest:
            # After the scoring, so that an article is not its own background.
            self.services.corpus.record(written.digest)
        draft = written.draft
        if isinstance(draft, Skip):
            raise draft
        summary = self.ledger.summary(entry.post_id) if entry.kind == "correction" else None
        if summary and summary.source_hash != OUTDATED and summary.body == draft.body:
            raise Skip("unchanged")
        changes: Changes = {
            "reason": "",
            "detail": "",
            "body": draft.body,
            "is_summary": True,
            "confidence": draft.summary.confidence,
            "final_url": reading.final_url,
            "language": draft.language,
            "due_at": 0,
        }
        with self.ledger.transaction():
            drafted = self.ledger.note(entry, **changes)
            if drafted and self.review.clears(drafted):
                self.ledger.move(drafted, State.READING, State.READY)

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
            *(entry, State.READING, State.WAITING),
            reason=failure.reason,
            detail=failure.detail,
            failed_reads=entry.failed_reads + 1,
            due_at=self.services.clock.now() + seconds,
        )


def _key(entry: Entry) -> tuple[str, str]:
    return entry.post_id, entry.summons_id
