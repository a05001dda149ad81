"""`/healthz` and `/metrics`."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import get_args

from flask import Response
from prometheus_client import CollectorRegistry, Gauge, generate_latest
from prometheus_client.core import CounterMetricFamily
from prometheus_client.exposition import CONTENT_TYPE_LATEST
from prometheus_client.registry import Collector

from tldrbot.bot.context import Services
from tldrbot.bot.reporting.report import Group, Report
from tldrbot.bot.reporting.status import ForumStatus, Status, health_problems, read_status
from tldrbot.errors import StorageError
from tldrbot.store.corpus import CorpusSize
from tldrbot.store.model_usage import Cause, ModelUsage, model_usage
from tldrbot.text import one_line
from tldrbot.web.guards import is_authorized, plain_text
from tldrbot.web.records import Records

_MOST_GROUPS = 20  # Of communities and of sites, to bound the number of series.
_WEEK_GAUGES = {
    "posts": "Posts seen",
    "summaries": "Summaries posted",
    "corrected": "Summaries corrected",
    "retracted": "Summaries retracted or removed",
    "removed": "Summaries removed by a moderator",
    "upvotes": "Readers' votes up",
    "downvotes": "Readers' votes down",
    "good_bot": 'Replies of "good bot"',
    "bad_bot": 'Replies of "bad bot"',
    "mean_score": "The summaries' mean score",
}


def health(services: Services) -> Response:
    """One word for anyone, so that a container's check needs no secret. Causes need the token."""
    try:
        problems = health_problems(services.database, services.settings, services.clock.now())
    except StorageError as error:
        problems = [str(error)]
    if not problems:
        return plain_text("ok", 200)
    causes = problems if is_authorized() else []
    return plain_text("\n".join(["failing", *map(one_line, causes)]), 503)


def metrics(services: Services, records: Records) -> Response:
    # A new registry each time, so that a state or language that is gone leaves no series behind.
    gauges = CollectorRegistry()
    with records.open() as database:
        status = read_status(database, services.settings, services.clock.now())
        usage = model_usage(database)
    gauges.register(_ModelTotals(usage))
    _measure_bot(gauges, status, dry_run=services.dry_run)
    _measure_forums(gauges, status.forums)
    _measure_waiting(gauges, status.forums)
    _measure_week(gauges, records.last_week())
    _measure_corpus(gauges, records.corpus_sizes())
    text = generate_latest(services.telemetry.registry) + generate_latest(gauges)
    return Response(text, content_type=CONTENT_TYPE_LATEST)


def _gauge(registry: CollectorRegistry, name: str, meaning: str, *labels: str) -> Gauge:
    return Gauge(name, meaning, labels, namespace="tldrbot", registry=registry)


def _measure_bot(registry: CollectorRegistry, status: Status, *, dry_run: bool) -> None:
    _gauge(registry, "healthy", "1 while /healthz answers 200.").set(not status.problems)
    _gauge(registry, "paused", "1 while posting is paused everywhere.").set(status.paused)
    _gauge(registry, "warnings", "Warnings on the status page.").set(len(status.warnings))
    _gauge(registry, "dry_run", "1 if nothing is really posted.").set(dry_run)


def _measure_forums(registry: CollectorRegistry, forums: list[ForumStatus]) -> None:
    queued = _gauge(registry, "queue_depth", "Posts and summonses without an outcome.", "forum")
    quota = _gauge(registry, "quota_remaining", "Requests left, as the forum last said.", "forum")
    limited = _gauge(registry, "rate_limited", "1 while a rate limit holds replies back.", "forum")
    polled = _gauge(registry, "last_poll_timestamp_seconds", "The last good poll.", "forum")
    communities = _gauge(registry, "communities", "Communities by state.", "forum", "state")
    for forum in forums:
        queued.labels(forum.name).set(forum.queued)
        limited.labels(forum.name).set(forum.replies_wait_until is not None)
        if forum.quota_remaining is not None:
            quota.labels(forum.name).set(forum.quota_remaining)
        if forum.polled_at is not None:
            polled.labels(forum.name).set(forum.polled_at)
        states = Counter(community.state for community in forum.communities)
        for state in sorted({"active", *states}):
            communities.labels(forum.name, state).set(states[state])


def _measure_waiting(registry: CollectorRegistry, forums: list[ForumStatus]) -> None:
    failed = _gauge(registry, "failed_replies", "Replies that have failed in a row.", "forum")
    unread = _gauge(registry, "unread_messages", "Messages left for the operator.", "forum")
    drafts = _gauge(registry, "drafts_in_review", "Drafts that wait for approval.", "forum")
    capped = _gauge(registry, "held_by_cap", "Posts that an hourly cap holds back.", "forum")
    for forum in forums:
        failed.labels(forum.name).set(forum.failed_replies)
        unread.labels(forum.name).set(forum.unread_messages)
        drafts.labels(forum.name).set(sum(each.in_review for each in forum.communities))
        capped.labels(forum.name).set(sum(each.held_by_cap for each in forum.communities))


def _measure_week(registry: CollectorRegistry, week: Report) -> None:
    groupings = {
        "all": [Group(name="all", figures=week.total, reasons=week.reasons)],
        "community": week.by_community[:_MOST_GROUPS],
        "site": week.by_site[:_MOST_GROUPS],
        "confidence": week.by_confidence,
    }
    for figure, meaning in _WEEK_GAUGES.items():
        gauge = _gauge(registry, f"week_{figure}", f"{meaning} in the last 7 days.", "by", "group")
        for by, groups in groupings.items():
            for group in groups:
                if (value := getattr(group.figures, figure)) is not None:
                    gauge.labels(by, group.name).set(value)


def _measure_corpus(registry: CollectorRegistry, sizes: Mapping[str, CorpusSize]) -> None:
    documents = _gauge(registry, "corpus_documents", "Documents in the corpus.", "language")
    terms = _gauge(registry, "corpus_terms", "Distinct stems in the corpus.", "language")
    for language, size in sizes.items():
        documents.labels(language).set(size.documents)
        terms.labels(language).set(size.terms)


@dataclass(eq=False)
class _ModelTotals(Collector):
    """Counters whose values come from the database, and so outlast a restart."""

    usage: ModelUsage

    def collect(self) -> Iterator[CounterMetricFamily]:
        usage = self.usage
        yield CounterMetricFamily(
            "tldrbot_model_requests", "Requests sent to the language model.", value=usage.requests
        )
        tokens = CounterMetricFamily(
            "tldrbot_model_tokens", "Tokens, as the model's server counted them.", labels=["kind"]
        )
        tokens.add_metric(["prompt"], usage.prompt_tokens)
        tokens.add_metric(["completion"], usage.completion_tokens)
        yield tokens
        fallbacks = CounterMetricFamily(
            "tldrbot_model_fallbacks", "Articles left to the built-in method.", labels=["cause"]
        )
        for cause in get_args(Cause):
            fallbacks.add_metric([cause], usage.fallbacks.get(cause, 0))
        yield fallbacks
