"""One forum's stages, each built with the parts that it uses and no others."""

from tldrbot.bot.communities.registry import CommunityRegistry
from tldrbot.bot.communities.settings_pages import SettingsPages
from tldrbot.bot.context import Services
from tldrbot.bot.inbox.answers import Answers
from tldrbot.bot.inbox.messages import Inbox
from tldrbot.bot.inbox.private import PrivateCommands
from tldrbot.bot.inbox.replies import ThreadCommands
from tldrbot.bot.pipeline.corrections import Corrections
from tldrbot.bot.pipeline.drafting import Drafting
from tldrbot.bot.pipeline.eligibility import Eligibility
from tldrbot.bot.pipeline.intake import Intake
from tldrbot.bot.pipeline.outcomes import Outcomes
from tldrbot.bot.pipeline.readings import Readings
from tldrbot.bot.pipeline.recovery import Recovery
from tldrbot.bot.pipeline.retraction import Retraction
from tldrbot.bot.pipeline.review import Review
from tldrbot.bot.pipeline.sending import Sending
from tldrbot.bot.rate_limits import RateLimits
from tldrbot.forums.protocol import Forum
from tldrbot.store.communities import Communities
from tldrbot.store.figures import Figures, add_up, read_subtotals
from tldrbot.store.forum_status import ForumStatus
from tldrbot.store.inbox import InboxRecords
from tldrbot.store.ledger import Ledger
from tldrbot.store.reports import Selection

_WEEK_SECONDS = 7 * 24 * 3600


class Stages:
    """Building them makes no request and writes nothing, so it is safe beside a running daemon."""

    def __init__(
        self, services: Services, forum: Forum, *, once: bool = False, only_post: str = ""
    ) -> None:
        settings, database, clock = services.settings, services.database, services.clock
        poll, telemetry, markdown = settings.poll_seconds, services.telemetry, forum.markdown

        def week_of(community: str) -> Figures:
            since = clock.now() - _WEEK_SECONDS
            week = Selection(since=since, forum=forum.name, community=community)
            return add_up(read_subtotals(database, week))

        ledger = Ledger(database, forum.name, clock, only_post=only_post)
        records = InboxRecords(database, forum.name, clock)
        status = ForumStatus(database, forum.name)
        communities = CommunityRegistry(settings, Communities(database), forum.name, clock)
        limits = RateLimits(forum, status, communities.records, clock, poll, once)
        pages = SettingsPages(forum, ledger, communities, limits, clock)
        outcomes = Outcomes(ledger, markdown, telemetry, clock, poll)
        eligibility = Eligibility(ledger, communities, records, status, clock)
        corrections = Corrections(forum, ledger, eligibility, outcomes, clock, poll)
        review = Review(forum, ledger, communities, eligibility, outcomes, records, clock)
        readings = Readings(services, markdown, ledger, communities, outcomes, review)
        recovery = Recovery(forum, ledger, communities, outcomes, status, clock)
        answers = Answers(forum, records, communities, clock)
        private = PrivateCommands(
            forum.name, ledger, records, communities, outcomes, answers, week_of, clock
        )
        threads = ThreadCommands(
            forum,
            ledger,
            records,
            communities,
            outcomes,
            recovery,
            answers,
            settings.summons,
            clock,
        )

        self.ledger, self.status, self.communities = ledger, status, communities
        self.limits, self.pages, self.outcomes = limits, pages, outcomes
        self.eligibility, self.corrections, self.review = eligibility, corrections, review
        self.readings, self.recovery = readings, recovery
        self.intake = Intake(forum, ledger, communities, corrections, status, telemetry, clock)
        self.inbox = Inbox(forum, records, communities, private, threads, answers, status, clock)
        self.drafting = Drafting(
            forum, ledger, eligibility, outcomes, corrections, readings, limits
        )
        self.sending = Sending(
            *(forum, ledger, communities, pages, eligibility, outcomes, review, corrections),
            *(recovery, limits, status, clock, services.stopping),
        )
        self.retraction = Retraction(
            forum, ledger, communities, outcomes, corrections, recovery, limits, clock
        )
