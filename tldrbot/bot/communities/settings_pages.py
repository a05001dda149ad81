"""Keeping up with each community on the forum: its settings page, and whether it is open."""

import logging

from tldrbot.bot.context import Desk
from tldrbot.errors import SettingsError
from tldrbot.forums.errors import CommunityClosed, OutcomeUnknown, RateLimited, Refused, Unavailable
from tldrbot.forums.values import SettingsPage
from tldrbot.settings.overrides import parse_overrides
from tldrbot.store.communities import CommunityRecord

log = logging.getLogger(__name__)

# At two requests a check, this is 30 of Reddit's 100 a minute, and 50 communities take 200 s.
_CHECKS_PER_MINUTE = 15
_CHECKS_AT_ONCE = 5
_CHECKS_IN_A_SINGLE_PASS = 50
_LONGEST_PERIOD_SECONDS = 240
_PERIOD_POLLS = 8
_CLOSED_PERIODS = 4


class SettingsPages:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._budget = float(_CHECKS_IN_A_SINGLE_PASS if desk.pace.once else _CHECKS_AT_ONCE)
        self._budget_at = desk.now()
        self._tried: set[str] = set()
        poll_seconds = desk.services.settings.poll_seconds
        self.period = min(_LONGEST_PERIOD_SECONDS, _PERIOD_POLLS * poll_seconds)

    def check_due(self) -> None:
        """The longest unchecked first, within a budget that does not grow with their number."""
        desk = self._desk
        earned = (desk.now() - self._budget_at) / 60 * _CHECKS_PER_MINUTE
        self._budget = max(self._budget, min(self._budget + earned, _CHECKS_AT_ONCE))
        self._budget_at = desk.now()
        self._tried.intersection_update(desk.roster.records)
        due = sorted(filter(self._is_due, desk.roster.records.values()), key=_checked_at)
        for record in due:
            if self._budget < 1 or not desk.has_spare_quota():
                return
            self._check(record.name)

    def catch_up(self, name: str) -> bool:
        """Read a community's page out of turn, if it has fresh work and this run has not tried.

        Returns whether it has been tried.
        """
        desk = self._desk
        if name in desk.roster.records and not self.is_current(name) and desk.has_spare_quota():
            since = desk.now() - desk.roster.settings(name).max_post_age_minutes * 60
            if desk.ledger.awaits_work(name, since=since):
                self._check(name)
        return self.is_current(name)

    def is_current(self, name: str) -> bool:
        record = self._desk.roster.records.get(name)
        return name in self._tried and record is not None and record.checked_at > 0

    def _is_due(self, record: CommunityRecord) -> bool:
        period = self.period * (_CLOSED_PERIODS if record.closed_reason else 1)
        if record.page_settings is None and not record.closed_reason:
            period = min(period, self._desk.services.settings.poll_seconds)
        return not self.is_current(record.name) or self._desk.now() - record.checked_at >= period

    def _check(self, name: str) -> None:
        desk = self._desk
        started_at = desk.now()
        try:
            if desk.roster.records[name].closed_reason:
                desk.forum.confirm_open(name)
                desk.roster.change(name, closed_reason="", closed_detail="")
                log.info("%s/%s is open again", desk.forum.name, name)
            self._apply(name, desk.forum.settings_page(name))
        except CommunityClosed as closed:
            desk.roster.close(name, closed)
        except (Refused, Unavailable) as error:
            # Most subreddits never turn their wiki on, and they must not wait for ever.
            is_off = isinstance(error, Refused) and error.reason == "disabled"
            self._keep_last_good(name, f"cannot read the settings: {error}", or_no_page=is_off)
        # A check out of turn is paid for too, and a slow one by the second, since it holds up the
        # replies. The debt puts off routine checks for up to a minute.
        cost = 1 if desk.pace.once else max(1, desk.now() - started_at)
        self._budget = max(self._budget - cost, -_CHECKS_PER_MINUTE)
        self._tried.add(name)
        desk.roster.change(name, checked_at=desk.now())

    def _apply(self, name: str, page: SettingsPage | None) -> None:
        if page and not page.trusted:
            # Waiting here would let anyone who can edit the page silence the bot.
            problem = f"{page.place} is ignored, because its last editor is not a moderator"
            self._keep_last_good(name, problem, or_no_page=True)
            return
        try:
            overrides = parse_overrides(page.text) if page else {}
        except SettingsError as error:
            assert page is not None
            self._keep_last_good(name, f"{page.place}: {error}", or_no_page=False)
            self._tell_once(name, page, error)
        else:
            self._desk.roster.change(
                name, page_settings=overrides, page_problem="", told_revision=""
            )

    def _keep_last_good(self, name: str, problem: str, *, or_no_page: bool) -> None:
        roster = self._desk.roster
        last_good = roster.records[name].page_settings
        if last_good is None and or_no_page:
            last_good = {}
        roster.change(name, page_settings=last_good, page_problem=problem)

    def _tell_once(self, name: str, page: SettingsPage, error: SettingsError) -> None:
        desk = self._desk
        record = desk.roster.records[name]
        if record.told_revision == page.revision:
            return
        meanwhile = (
            "I will post nothing there until it is mended."
            if record.page_settings is None
            else "The last good settings stay in force until it is mended."
        )
        paragraphs = (f"I cannot use {page.place} of {name}.", str(error), meanwhile, "I am a bot.")
        markup = "\n\n".join(map(desk.forum.markdown.escape, paragraphs))
        # Recorded first: a message that is lost is better than one that is repeated.
        desk.roster.change(name, told_revision=page.revision)
        try:
            desk.forum.tell_moderators(name, "tldrbot cannot use its settings", markup)
        except (RateLimited, Unavailable):
            desk.roster.change(name, told_revision=record.told_revision)
        except (OutcomeUnknown, Refused) as failure:
            log.warning("%s/%s: the moderators may not know: %s", desk.forum.name, name, failure)


def _checked_at(record: CommunityRecord) -> float:
    return record.checked_at
