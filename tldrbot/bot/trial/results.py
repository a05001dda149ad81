"""The result of a trial: what would have become of each post, and the totals."""

import json
from collections import Counter, defaultdict
from dataclasses import dataclass

from tldrbot.drafting.request import Draft
from tldrbot.errors import ReadFailed, Skip
from tldrbot.forums.values import Post
from tldrbot.reasons import Reason, Stage, reason_of
from tldrbot.settings.community import CommunitySettings
from tldrbot.store.entries import State, about
from tldrbot.values import Method

OUTCOMES = (State.REPLIED, State.REVIEW, State.SKIPPED, State.FAILED)
_SITES_FAULTS = (Stage.FETCHING, Stage.EXTRACTION, Stage.PROCESSING)


@dataclass(frozen=True, kw_only=True)
class Verdict:
    """What would have become of a post. It has either a `draft` or a `reason`."""

    post: Post
    outcome: State
    draft: Draft | None = None
    comment_at: float | None = None  # When the waits that the moderators asked for are over.
    related: tuple[Post, ...] = ()
    reason: Reason | None = None
    detail: str = ""
    may_pass: bool = False  # The link failed, and the bot would try it again.
    unsure_draft: Draft | None = None  # The draft that `min_confidence` kept back.
    repeat_of: "Verdict | None" = None
    other: "Verdict | None" = None  # By the trial's `other_method`.

    @property
    def site(self) -> str:
        return about(self.post)["site"]

    @property
    def confidence(self) -> float | None:
        draft = self.draft or self.unsure_draft
        return draft.summary.confidence if draft else None


def silent_verdict(
    post: Post, cause: Skip | ReadFailed, *, unsure_draft: Draft | None = None
) -> Verdict:
    return Verdict(
        post=post,
        outcome=State.SKIPPED if isinstance(cause, Skip) else State.FAILED,
        reason=reason_of(cause.reason),
        detail=cause.detail,
        may_pass=isinstance(cause, ReadFailed) and cause.retry_after is not None,
        unsure_draft=unsure_draft,
    )


@dataclass(frozen=True)
class FailingSite:
    site: str
    posts: int
    unread: int
    reasons: dict[Reason, int]


@dataclass(frozen=True, kw_only=True)
class Trial:
    """`gap` says why posts may be missing, and is empty if the trial is complete."""

    forum: str
    community: str
    since: float
    until: float
    settings: CommunitySettings
    chosen_settings: dict[str, object]  # The keys that the community's own settings set.
    settings_source: str
    other_method: Method | None  # Shown beside the community's method.
    verdicts: list[Verdict]  # Newest first.
    comments_kept: dict[int, int]  # By `min_confidence`. Empty if the method has no confidence.
    gap: str
    notes: list[str]

    @property
    def totals(self) -> dict[State, int]:
        counts = Counter(verdict.outcome for verdict in self.verdicts)
        return {outcome: counts[outcome] for outcome in OUTCOMES}

    @property
    def settings_block(self) -> str:
        """What moderators paste into their sidebar or wiki page to get these settings."""
        keys: dict[str, object] = {
            "review": self.settings.review,
            "min_confidence": self.settings.min_confidence,
        }
        keys |= self.chosen_settings
        if not self.settings.enabled:
            keys["enabled"] = True
        lines = [f"{key}: {_typed(value)}" for key, value in keys.items()]
        return "\n".join(["```tldrbot", *lines, "```"])

    @property
    def silences(self) -> dict[Reason, list[Verdict]]:
        """The commonest reason first."""
        groups = defaultdict(list)
        for verdict in self.verdicts:
            if verdict.reason:
                groups[verdict.reason].append(verdict)
        return dict(sorted(groups.items(), key=lambda group: -len(group[1])))

    @property
    def failing_sites(self) -> list[FailingSite]:
        """The sites whose pages gave no article, the worst first."""
        posts = Counter(verdict.site for verdict in self.verdicts)
        reasons: dict[str, Counter[Reason]] = defaultdict(Counter)
        for verdict in self.verdicts:
            if verdict.site and verdict.reason and verdict.reason.stage in _SITES_FAULTS:
                reasons[verdict.site][verdict.reason] += 1
        sites = [
            FailingSite(site, posts[site], counts.total(), dict(counts.most_common()))
            for site, counts in reasons.items()
        ]
        return sorted(sites, key=lambda each: (-each.unread, each.site))


def _typed(value: object) -> str:
    """As YAML, of which JSON is a part."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    is_word = isinstance(value, str) and value.isascii() and value.isalpha()
    return str(value) if is_word else json.dumps(value, ensure_ascii=False)
