"""One forum's stages, each built with the parts that it uses and no others."""

from tldrbot.bot.commands.answers import Answers
from tldrbot.bot.commands.dispatch import Dispatcher
from tldrbot.bot.commands.drafts import DraftCommands
from tldrbot.bot.commands.inbox import Inbox
from tldrbot.bot.commands.permissions import Permissions
from tldrbot.bot.commands.switches import Switches
from tldrbot.bot.commands.threads import ThreadCommands
from tldrbot.bot.communities.digests import Digests
from tldrbot.bot.communities.registry import CommunityRegistry
from tldrbot.bot.communities.settings_pages import SettingsPages
from tldrbot.bot.context import Services
from tldrbot.bot.pipeline.clearance import Clearance
from tldrbot.bot.pipeline.corrections import Corrections
from tldrbot.bot.pipeline.intake import Intake
from tldrbot.bot.pipeline.manners import Manners
from tldrbot.bot.pipeline.outcomes import Outcomes
from tldrbot.bot.pipeline.queue import Queue
from tldrbot.bot.pipeline.readings import Readings
from tldrbot.bot.pipeline.recovery import Recovery
from tldrbot.bot.pipeline.related import Related
from tldrbot.bot.pipeline.repeats import Repeats
from tldrbot.bot.pipeline.review import Review
from tldrbot.bot.pipeline.screening import Screening
from tldrbot.bot.pipeline.sending import Sending
from tldrbot.bot.pipeline.upkeep import Upkeep
from tldrbot.bot.rate_limits import RateLimits
from tldrbot.forums.protocol import Forum
from tldrbot.store.communities import Communities
from tldrbot.store.forum_status import ForumStatus
from tldrbot.store.inbox import InboxRecords
from tldrbot.store.ledger import Ledger
from tldrbot.store.stories import StoryRecords


class Stages:
    """Building them makes no request and writes nothing, so it is safe beside a running daemon."""

    def __init__(
        self, services: Services, forum: Forum, *, once: bool = False, only_post: str = ""
    ) -> None:
        settings, database, clock = services.settings, services.database, services.clock
        poll, telemetry, markdown = settings.poll_seconds, services.telemetry, forum.markdown

        self.ledger = ledger = Ledger(database, forum.name, clock, only_post=only_post)
        self.status = status = ForumStatus(database, forum.name)
        self._records = records = InboxRecords(database, forum.name, clock)
        stories = StoryRecords(database, forum.name)
        self.communities = communities = CommunityRegistry(
            settings, Communities(database), forum.name, clock
        )
        self.limits = limits = RateLimits(forum, status, communities.records, clock, poll, once)
        self.pages = pages = SettingsPages(
            forum=forum, ledger=ledger, communities=communities, limits=limits, clock=clock
        )
        self.outcomes = outcomes = Outcomes(
            ledger=ledger, markdown=markdown, telemetry=telemetry, clock=clock, poll_seconds=poll
        )
        self.manners = manners = Manners(
            forum=forum.name, ledger=ledger, communities=communities, clock=clock, once=once
        )
        self.screening = screening = Screening(
            ledger=ledger,
            communities=communities,
            manners=manners,
            opt_outs=records,
            status=status,
            clock=clock,
        )
        repeats = Repeats(
            forum=forum, ledger=ledger, stories=stories, communities=communities, clock=clock
        )
        related = Related(
            forum=forum, ledger=ledger, stories=stories, communities=communities, opt_outs=records
        )
        self.corrections = corrections = Corrections(
            forum=forum,
            ledger=ledger,
            stories=stories,
            screening=screening,
            outcomes=outcomes,
            clock=clock,
        )
        self.review = review = Review(
            forum=forum,
            ledger=ledger,
            communities=communities,
            screening=screening,
            outcomes=outcomes,
            records=records,
            clock=clock,
        )
        self.readings = readings = Readings(
            services=services,
            markdown=markdown,
            ledger=ledger,
            communities=communities,
            repeats=repeats,
            outcomes=outcomes,
            status=status,
        )
        self.recovery = recovery = Recovery(
            forum=forum,
            ledger=ledger,
            communities=communities,
            outcomes=outcomes,
            status=status,
            clock=clock,
        )
        self.clearance = clearance = Clearance(
            forum=forum,
            ledger=ledger,
            screening=screening,
            repeats=repeats,
            related=related,
            review=review,
            corrections=corrections,
            outcomes=outcomes,
        )
        self.intake = Intake(
            forum=forum,
            ledger=ledger,
            communities=communities,
            corrections=corrections,
            status=status,
            telemetry=telemetry,
            clock=clock,
        )
        self.queue = Queue(
            forum=forum,
            ledger=ledger,
            screening=screening,
            repeats=repeats,
            outcomes=outcomes,
            corrections=corrections,
            readings=readings,
            limits=limits,
        )
        self.sending = Sending(
            forum=forum,
            ledger=ledger,
            pages=pages,
            screening=screening,
            clearance=clearance,
            outcomes=outcomes,
            recovery=recovery,
            limits=limits,
            clock=clock,
            stopping=services.stopping,
        )
        self.upkeep = Upkeep(
            forum=forum,
            ledger=ledger,
            communities=communities,
            outcomes=outcomes,
            corrections=corrections,
            recovery=recovery,
            limits=limits,
            clock=clock,
        )
        self.digests = Digests(forum=forum, database=database, communities=communities, clock=clock)
        self.inbox = self._inbox(services, forum)

    def _inbox(self, services: Services, forum: Forum) -> Inbox:
        settings, clock = services.settings, services.clock
        ledger, records, communities = self.ledger, self._records, self.communities
        permissions = Permissions(forum=forum, communities=communities, clock=clock)
        answers = Answers(forum=forum, records=records, permissions=permissions, clock=clock)
        drafts = DraftCommands(
            services=services,
            ledger=ledger,
            records=records,
            communities=communities,
            permissions=permissions,
            outcomes=self.outcomes,
            answers=answers,
            status=self.status,
        )
        switches = Switches(
            services=services,
            forum=forum,
            records=records,
            communities=communities,
            permissions=permissions,
            answers=answers,
        )
        threads = ThreadCommands(
            forum=forum,
            ledger=ledger,
            records=records,
            communities=communities,
            permissions=permissions,
            outcomes=self.outcomes,
            recovery=self.recovery,
            answers=answers,
            limits=settings.summons,
            clock=clock,
        )
        dispatcher = Dispatcher(
            permissions=permissions,
            drafts=drafts,
            switches=switches,
            threads=threads,
            answers=answers,
        )
        return Inbox(
            forum=forum,
            ledger=ledger,
            records=records,
            communities=communities,
            permissions=permissions,
            dispatcher=dispatcher,
            answers=answers,
            status=self.status,
            clock=clock,
            memory_seconds=settings.keep_outcomes_days * 86400,
        )
