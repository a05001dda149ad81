"""From a waiting entry to a comment that is ready to send, or to an outcome."""

import logging
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass

from tldrbot.articles.reader import Story
from tldrbot.bot.composing import quote
from tldrbot.bot.context import Desk
from tldrbot.bot.pipeline import eligibility, rules
from tldrbot.bot.pipeline.comment import pointer, summary_comment
from tldrbot.bot.reporting.telemetry import label
from tldrbot.errors import ReadFailed, Skip, TldrbotError
from tldrbot.forums.errors import Unavailable
from tldrbot.forums.values import Post
from tldrbot.language import detect_language
from tldrbot.store.entries import Entry, State
from tldrbot.text import split_paragraphs
from tldrbot.values import Article

log = logging.getLogger(__name__)

_RETRY_AFTER_POLLS = (1, 4, 10)
_BATCH = 200
_COMPOSED_AT_ONCE = 20


@dataclass(frozen=True)
class _Reading:
    entry: Entry
    post: Post
    story: Future[Story]
    started_at: float


class Drafting:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._readings: list[_Reading] = []
        desk.ledger.requeue_readings()

    def start_due(self, community: str) -> bool:
        """Apply the rules to a community's waiting entries. Returns whether any moved on."""
        desk = self._desk
        due = desk.ledger.due(State.WAITING, community, by=desk.pace.due_by(), limit=_BATCH)
        due = [entry for entry in due if not eligibility.must_wait(desk, entry)]
        for entry in due:
            try:
                self._start(entry)
            except Skip as skip:
                eligibility.decline(desk, entry, State.SKIPPED, skip.reason, skip.detail)
            except Unavailable as error:
                log.warning("%s will be tried again: %s", label(entry), error)
                desk.put_off(entry)
        return bool(due)

    def compose_finished(self) -> bool:
        finished = [each for each in self._readings if each.story.done()][:_COMPOSED_AT_ONCE]
        for reading in finished:
            self._readings.remove(reading)
            # The forum may have shown the bot's own comment while the article was being read.
            entry = self._desk.ledger.get(reading.entry.post_id, reading.entry.summons_id)
            if entry and entry.state is State.READING:
                self._conclude(entry, reading)
        return bool(finished)

    def await_reading(self, seconds: float) -> bool:
        """Wait until a reading ends or the time is up. False if none is under way."""
        wait([reading.story for reading in self._readings], seconds, FIRST_COMPLETED)
        return bool(self._readings)

    def _start(self, entry: Entry) -> None:
        desk, post = self._desk, entry.post
        if post is None:
            raise Skip("too-old")
        eligibility.check_answerable(desk, entry, post)
        if summary := eligibility.standing_summary(desk, post.id):
            self._point_to(summary, entry)
            return
        eligibility.check_wanted(desk, entry, post)
        story = desk.services.reader.submit(post.url) if post.kind == "link" else _own_story(post)
        entry = desk.ledger.update(entry, state=State.READING)
        self._readings.append(_Reading(entry, post, story, desk.now()))

    def _point_to(self, summary: Entry, entry: Entry) -> None:
        desk = self._desk
        if not entry.summons_id:
            raise Skip("already-summarized")
        if desk.ledger.withdrawal(entry.post_id):
            raise Skip("withdrawn")
        if summary.comment_id is None:
            raise Skip("already-summarized")
        comment = desk.forum.comments([summary.comment_id]).get(summary.comment_id)
        if comment is None:
            raise Unavailable("the forum does not show the summary")
        if comment.removed or comment.deleted:
            raise Skip("withdrawn")
        desk.ledger.update(
            entry,
            state=State.READY,
            reason="already-summarized",
            body=pointer(desk.forum.markdown, comment),
            is_summary=False,
            language=None,
            due_at=0,
        )

    def _conclude(self, entry: Entry, reading: _Reading) -> None:
        desk = self._desk
        stages = desk.services.telemetry.stage_seconds
        stages.labels("read").observe(desk.now() - reading.started_at)
        try:
            with stages.labels("summarize").time():
                self._compose(entry, reading.post, reading.story.result())
        except Skip as skip:
            eligibility.decline(desk, entry, State.SKIPPED, skip.reason, skip.detail)
        except ReadFailed as failure:
            self._retry_or_fail(entry, failure)
        except TldrbotError:
            raise
        except Exception as error:
            # Strangers supply the text. A bug that one text sets off must cost only its own post.
            log.exception("%s could not be summarized", label(entry))
            eligibility.decline(desk, entry, State.FAILED, "internal-error", type(error).__name__)

    def _compose(self, entry: Entry, post: Post, story: Story) -> None:
        desk = self._desk
        settings, corpus = desk.roster.settings(entry.community), desk.services.corpus
        if story.url:
            rules.check_link(story.url, settings)
        try:
            quotation = quote(
                story.article,
                url=post.url if post.kind == "link" else post.permalink,
                post_title=post.title,
                settings=settings,
                corpus=corpus,
            )
        finally:
            # After the scoring, so that an article is not its own background. Never a self post:
            # the forum's text may not be kept.
            if post.kind == "link":
                corpus.add(story.article, keys=story.keys)
        desk.ledger.update(
            entry,
            state=State.READY,
            reason="",
            detail="",
            body=summary_comment(desk.forum.markdown, quotation, settings),
            is_summary=True,
            final_url=story.url,
            language=story.article.language,
            due_at=0,
        )

    def _retry_or_fail(self, entry: Entry, failure: ReadFailed) -> None:
        desk = self._desk
        if desk.services.stopping.is_set():
            return  # Not the link's fault. The next start reads it again.
        if failure.retry_after is None or entry.failed_reads >= len(_RETRY_AFTER_POLLS):
            eligibility.decline(desk, entry, State.FAILED, failure.reason, failure.detail)
            return
        spacing = _RETRY_AFTER_POLLS[entry.failed_reads] * desk.services.settings.poll_seconds
        seconds = max(spacing, failure.retry_after)
        log.info("%s will be read again in %.0f s: %s", label(entry), seconds, failure)
        desk.ledger.update(
            entry,
            state=State.WAITING,
            reason=failure.reason,
            detail=failure.detail,
            failed_reads=entry.failed_reads + 1,
            due_at=desk.now() + seconds,
        )


def _own_story(post: Post) -> Future[Story]:
    paragraphs = split_paragraphs(post.text)
    article = Article(title=post.title, language=detect_language(paragraphs), paragraphs=paragraphs)
    story: Future[Story] = Future()
    story.set_result(Story(article=article, url="", keys=()))
    return story
