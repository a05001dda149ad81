"""Putting past posts through the bot's rules and drafting, in their order, as if each were new."""

from dataclasses import replace

from tldrbot.articles.urls import story_key
from tldrbot.bot.context import Services
from tldrbot.bot.pipeline.related import MOST_LINKS, is_barred, may_link
from tldrbot.bot.trial.history import Progress
from tldrbot.bot.trial.links import FetchedLinks
from tldrbot.bot.trial.results import Verdict, silent_verdict
from tldrbot.bot.trial.timeline import Candidate, Timeline
from tldrbot.drafting import rules
from tldrbot.drafting.comment import related_line, with_line
from tldrbot.drafting.request import Request, Source, Venue, request_for
from tldrbot.drafting.steps import finish
from tldrbot.errors import ReadFailed, Skip
from tldrbot.forums.values import Post
from tldrbot.store.entries import State
from tldrbot.store.inbox import InboxRecords
from tldrbot.store.ledger import Ledger
from tldrbot.store.stories import StoryRecords
from tldrbot.values import Article, Method


class Judge:
    """It writes to the corpus and the stories of `services`, as the bot would.

    With `other_method`, each article is also summarized by that method.
    """

    def __init__(
        self,
        services: Services,
        *,
        forum: str,
        venue: Venue,
        other_method: Method | None,
        progress: Progress,
    ) -> None:
        self._services = services
        self._venue = venue
        self._other_method = other_method
        self._progress = progress
        self._links = FetchedLinks(services.drafter, services.clock, progress)
        self._drafter = replace(services.drafter, reader=self._links)
        self._opt_outs = InboxRecords(services.database, forum, services.clock)
        self._ledger = Ledger(services.database, forum, services.clock)
        # Under a name of its own, so that what the real bot remembers of these posts is not found.
        self._stories = StoryRecords(services.database, f"trial of {forum}")
        self._timeline = Timeline(forum, venue.settings)
        self._verdicts: dict[str, Verdict] = {}
        self.candidates: list[Candidate] = []

    def judge_all(self, oldest_first: list[Post]) -> list[Verdict]:
        for post in oldest_first:
            try:
                self._screen(post)
            except Skip as skip:
                self._verdicts[post.id] = silent_verdict(post, skip)
        wanted = [post for post in oldest_first if post.id not in self._verdicts]
        self._links.fetch_all(dict.fromkeys(post.url for post in wanted if post.kind == "link"))
        for done, post in enumerate(wanted):
            self._progress.show("Summarizing", done, len(wanted))
            self._verdicts[post.id] = self._with_related_line(self._judge(post))
        return [self._verdicts[post.id] for post in oldest_first]

    def _screen(self, post: Post) -> None:
        settings = self._venue.settings
        rules.check_open(replace(post, archived=False))  # Only its age archives a post.
        rules.check_post(post, settings)
        if self._opt_outs.has_opted_out(post.author):
            raise Skip("opted-out")
        if settings.min_comments:
            own = sum(entry.comment_id is not None for entry in self._ledger.thread(post.id))
            if (others := max(post.comment_count - own, 0)) < settings.min_comments:
                raise Skip("few-comments", f"it has {others} so far")

    def _judge(self, post: Post) -> Verdict:
        keys = [story_key(post.url)] if post.kind == "link" else []
        if repeat := self._repeat(post, self._stories.at_address(post.community, keys)):
            return repeat
        request = request_for(post, self._venue, now=post.created)
        try:
            source = finish(self._drafter.read(request, to_remember=True))
        except (Skip, ReadFailed) as cause:
            return silent_verdict(post, cause)
        if source.signature:
            self._stories.remember(
                post.id, community=post.community, created=post.created, signature=source.signature
            )
        copies = self._stories.same_article(post.id)
        verdict = self._repeat(post, copies) or self._summarized(post, request, source, copies)
        if source.digest:
            # After the scoring, so that an article is not its own background.
            self._services.corpus.record(source.digest)
        return verdict

    def _repeat(self, post: Post, copies: list[str]) -> Verdict | None:
        repeat = self._timeline.repeat(post, copies)
        if repeat and repeat.repeat_of and (draft := repeat.repeat_of.draft):
            # Under another `min_confidence` it may get the comment that the first post lost.
            self.candidates.append(Candidate(post=post, draft=draft, copies=copies))
        return repeat

    def _summarized(
        self, post: Post, request: Request, source: Source, copies: list[str]
    ) -> Verdict:
        try:
            draft = finish(self._drafter.write(request, source.article))
        except (Skip, ReadFailed) as cause:
            verdict = silent_verdict(post, cause)
        else:
            self.candidates.append(Candidate(post=post, draft=draft, copies=copies))
            verdict = self._timeline.place(self.candidates[-1])
        if self._other_method:
            return replace(verdict, other=self._by_other_method(post, request, source.article))
        return verdict

    def _by_other_method(self, post: Post, request: Request, article: Article) -> Verdict:
        settings = self._venue.settings.model_copy(update={"method": self._other_method})
        request = replace(request, venue=replace(self._venue, settings=settings))
        draft = None
        try:
            draft = finish(self._drafter.write(request, article))
            is_held = rules.is_held(draft, settings)
        except (Skip, ReadFailed) as cause:
            return silent_verdict(post, cause, unsure_draft=draft)
        outcome = State.REVIEW if is_held else State.REPLIED
        return self._with_related_line(Verdict(post=post, outcome=outcome, draft=draft))

    def _with_related_line(self, verdict: Verdict) -> Verdict:
        post, draft, venue = verdict.post, verdict.draft, self._venue
        if draft is None or not venue.settings.related:
            return verdict
        threads = [
            earlier.post
            for earlier in map(self._verdicts.__getitem__, self._stories.same_story(post.id))
            if not (earlier.reason and is_barred(earlier.reason.code))
            and may_link(earlier.post, post.community, venue.settings)
        ][:MOST_LINKS]
        body = with_line(draft.body, related_line(venue.markdown, threads, draft.language))
        if not threads or not venue.markdown.fits(body):
            return verdict
        return replace(verdict, draft=replace(draft, body=body), related=tuple(threads))
