"""Which drafts would have become comments, and when: repeats, confidence, waits and the cap."""

from bisect import bisect
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from tldrbot.bot.pipeline.manners import LIFETIME_SECONDS, gap_seconds, seconds_in_gaps
from tldrbot.bot.pipeline.repeats import REPEAT_SECONDS
from tldrbot.bot.trial.results import Verdict, silent_verdict
from tldrbot.drafting import rules
from tldrbot.drafting.request import Draft
from tldrbot.errors import Skip
from tldrbot.forums.values import Post
from tldrbot.reasons import Reason, Stage, reason_of
from tldrbot.settings.community import CommunitySettings
from tldrbot.store.entries import State

_HOUR = 3600
_WORK_SECONDS = 30  # From a post to its comment, when nothing holds it back.
# The bot records this as `too-old`, which would puzzle the reader of a trial.
_HOURLY_CAP = Reason(
    "hourly-cap",
    Stage.RULES,
    "The community's hourly cap on comments held it back for too long.",
    setting="max_comments_per_hour",
)


@dataclass(frozen=True, kw_only=True)
class Candidate:
    """A post with a draft. `copies` are the ids of the earlier posts with the same article."""

    post: Post
    draft: Draft
    copies: Sequence[str]


class Timeline:
    """It is given the posts from the oldest on. A draft under review counts as approved."""

    def __init__(self, forum: str, settings: CommunitySettings) -> None:
        self._settings = settings
        self._gap = gap_seconds(forum, settings)
        self._summaries: dict[str, Verdict] = {}
        self._sent_at: list[float] = []

    def repeat(self, post: Post, copies: Sequence[str]) -> Verdict | None:
        """The post's verdict, if one of the `copies` has a summary from the last week."""
        if self._settings.repeats:
            return None
        for first in filter(None, map(self._summaries.get, copies)):
            if self._ready_at(post) - (first.comment_at or first.post.created) < REPEAT_SECONDS:
                reason = reason_of("repeat")
                return Verdict(post=post, outcome=State.SKIPPED, reason=reason, repeat_of=first)
        return None

    def place(self, candidate: Candidate) -> Verdict:
        post, draft = candidate.post, candidate.draft
        if repeat := self.repeat(post, candidate.copies):
            return repeat
        try:
            is_held = rules.is_held(draft, self._settings)
        except Skip as skip:
            return silent_verdict(post, skip, unsure_draft=draft)
        if is_held:
            verdict = Verdict(post=post, outcome=State.REVIEW, draft=draft)
        elif (turn := self._turn(self._ready_at(post))) is not None:
            self._sent_at.append(turn)
            verdict = Verdict(post=post, outcome=State.REPLIED, draft=draft, comment_at=turn)
        else:
            detail = f"the cap is {self._settings.max_comments_per_hour}"
            return Verdict(post=post, outcome=State.SKIPPED, reason=_HOURLY_CAP, detail=detail)
        self._summaries[post.id] = verdict
        return verdict

    def _ready_at(self, post: Post) -> float:
        return post.created + self._settings.delay_minutes * 60

    def _turn(self, ready_at: float) -> float | None:
        """When the gap and the hourly cap let the comment out. None if the post is too old then."""
        cap, sent_at = self._settings.max_comments_per_hour, self._sent_at
        turn = max(ready_at, sent_at[-1] + self._gap) if sent_at else ready_at
        if len(sent_at) >= cap:
            turn = max(turn, sent_at[-cap] + _HOUR)
        recent = sent_at[bisect(sent_at, ready_at - self._gap) :]
        excused = seconds_in_gaps(recent, self._gap, start=ready_at, end=turn)
        age = turn - ready_at - min(excused, LIFETIME_SECONDS)
        return turn if age < self._settings.max_post_age_minutes * 60 - _WORK_SECONDS else None


def comments_kept(
    forum: str, settings: CommunitySettings, candidates: Sequence[Candidate]
) -> dict[int, int]:
    """For each `min_confidence`, how many comments would go out if none needed approval."""
    if all(each.draft.summary.confidence is None for each in candidates):
        return {}
    return {
        least: _count_comments(
            forum,
            settings.model_copy(update={"min_confidence": least, "review": "off"}),
            candidates,
        )
        for least in sorted({*range(0, 100, 10), settings.min_confidence})
    }


def _count_comments(
    forum: str, settings: CommunitySettings, candidates: Iterable[Candidate]
) -> int:
    timeline = Timeline(forum, settings)
    return sum(timeline.place(each).outcome is State.REPLIED for each in candidates)
