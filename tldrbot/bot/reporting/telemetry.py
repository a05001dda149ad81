"""Logs and counts each outcome, and times the stages."""

import logging
from collections.abc import Callable

from prometheus_client import CollectorRegistry, Counter, Histogram

from tldrbot.store.entries import Entry, State
from tldrbot.store.reports import outcome_of, shown_outcome

log = logging.getLogger(__name__)

_STAGE_BUCKETS = (0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100)


class Telemetry:
    def __init__(self, on_outcome: Callable[[Entry], None] = lambda _: None) -> None:
        self.registry = CollectorRegistry()
        self.stage_seconds = Histogram(
            "tldrbot_stage_seconds",
            "Time spent in each stage of the work.",
            ["stage"],
            buckets=_STAGE_BUCKETS,
            registry=self.registry,
        )
        self._outcomes = Counter(
            "tldrbot_outcomes",
            "Posts and summonses that reached an outcome.",
            ["forum", "outcome", "reason"],
            registry=self.registry,
        )
        self._on_outcome = on_outcome

    def record(self, entry: Entry) -> None:
        self._outcomes.labels(entry.forum, outcome_of(entry), entry.reason).inc()
        fields = {
            "forum": entry.forum,
            "community": entry.community,
            "post": entry.post_id,
            "summons": entry.summons_id,
            "outcome": outcome_of(entry),
            "reason": entry.reason,
        }
        level = logging.WARNING if entry.state is State.FAILED else logging.INFO
        cause = f" ({entry.reason})" if entry.reason else ""
        detail = f": {entry.detail}" if entry.detail else ""
        outcome = f"{shown_outcome(entry)}{cause}{detail}"
        log.log(level, "%s %s", label(entry), outcome, extra={"fields": fields})
        self._on_outcome(entry)


def label(entry: Entry) -> str:
    part = {"post": "", "summons": f" summons {entry.summons_id}", "correction": " correction"}
    return f"{entry.forum}/{entry.community} post {entry.post_id}{part[entry.kind]}"
