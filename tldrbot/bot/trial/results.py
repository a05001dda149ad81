"""The result of a trial: what would have become of each post, and the totals."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from tldrbot.drafting.request import Draft
from tldrbot.forums.values import Post
from tldrbot.reasons import Reason, Stage
from tldrbot.settings.community import CommunitySettings
from tldrbot.store.entries import State, about

OUTCOMES = (State.REPLIED, State.REVIEW, State.SKIPPED, State.FAILED)
_SITES_FAULTS = (Stage.FETCHING, Stage.EXTRACTION, Stage.PROCESSING)


@dataclass(frozen=True)
class Verdict:
    """It has a `draft` or a `reason`. `retry_after` is set if the fault may pass."""

    post: Post
    outcome: State
    draft: Draft | None = None
    reason: Reason | None = None
    detail: str = ""
    retry_after: float | None = None

    @property
    def site(self) -> str:
        return about(self.post)["site"]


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
    settings_source: str
    verdicts: list[Verdict]  # Newest first.
    gap: str
    notes: list[str]

    @property
    def totals(self) -> dict[State, int]:
        counts = Counter(verdict.outcome for verdict in self.verdicts)
        return {outcome: counts[outcome] for outcome in OUTCOMES}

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
