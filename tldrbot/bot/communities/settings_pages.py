"""Keeping up with each community on the forum: its settings page, and whether it is open."""

import logging
import math
from dataclasses import dataclass, field

from tldrbot.bot.communities.registry import CommunityRegistry
from tldrbot.bot.rate_limits import RateLimits
from tldrbot.clock import Clock
from tldrbot.errors import SettingsError
from tldrbot.forums.errors import CommunityClosed, OutcomeUnknown, RateLimited, Refused, Unavailable
from tldrbot.forums.protocol import Forum
from tldrbot.forums.values import SettingsPage
from tldrbot.settings.overrides import advice_on, parse_overrides
from tldrbot.store.communities import CommunityRecord
from tldrbot.store.entries import short_hash
from tldrbot.store.ledger import Ledger

log = logging.getLogger(__name__)

# A check costs two requests, so this uses 30 of the 100 that Reddit allows in a minute.
# At that rate, 50 communities are all checked within 200 seconds.
_CHECKS_PER_MINUTE = 15
_CHECKS_AT_ONCE = 5
_CHECKS_IN_A_SINGLE_PASS = 50
_LONGEST_PERIOD_SECONDS = 240
_PERIOD_POLLS = 8
_CLOSED_PERIODS = 4
_FRESH_SECONDS = 60  # No comment goes out on older settings.
_CANNOT_USE = "tldrbot cannot use its settings"
_NO_MODEL = (
    "method: model needs a language model, and my operator has set none up, so the method ranked"
    " chooses the sentences"
)


@dataclass(frozen=True)
class _Check:
    at: float  # By the monotonic clock.
    outage: str = ""


@dataclass(kw_only=True)
class SettingsPages:
    forum: Forum
    ledger: Ledger
    communities: CommunityRegistry
    limits: RateLimits
    clock: Clock
    _checks: dict[str, _Check] = field(default_factory=dict)  # The latest of each community.
    _all_read_at: float = -math.inf

    def __post_init__(self) -> None:
        self._budget = float(_CHECKS_IN_A_SINGLE_PASS if self.limits.once else _CHECKS_AT_ONCE)
        self._budget_at = self._files_read_at = self.clock.monotonic()
        self.period = min(_LONGEST_PERIOD_SECONDS, _PERIOD_POLLS * self.limits.poll_seconds)

    def check_due(self) -> None:
        """Check the communities that have waited longest, within a fixed budget of requests."""
        now, records = self.clock.monotonic(), self.communities.records
        earned = (now - self._budget_at) / 60 * _CHECKS_PER_MINUTE
        self._budget = max(self._budget, min(self._budget + earned, _CHECKS_AT_ONCE))
        self._budget_at = now
        self._checks = {name: self._checks[name] for name in self._checks.keys() & records.keys()}
        due = [name for name in self.communities.open_names() if self._is_due(records[name])]
        if due and (now - self._all_read_at >= self.period or not all(map(self._is_tried, due))):
            self._check_all_at_once(due)
        for record in sorted(filter(self._is_due, records.values()), key=self._checked_at):
            if self._budget < 1 or not self.limits.has_spare_quota():
                return
            self._check(record.name)

    def catch_up(self, name: str) -> bool:
        """Read a community's page out of turn, if it has fresh work and this run has not tried.

        Returns whether it has been tried.
        """
        if name not in self.communities.records:
            return False
        if not self._is_tried(name) and self.limits.has_spare_quota():
            minutes = self.communities.settings(name).max_post_age_minutes
            if self.ledger.awaits_work(name, since=self.clock.now() - minutes * 60):
                self._check(name)
        return self._is_tried(name)

    def refresh(self, name: str) -> str:
        """Bring the settings up to date before a comment. Returns why that failed, if it did."""
        now = self.clock.monotonic()
        if now - self._files_read_at > _FRESH_SECONDS:
            self._files_read_at = now
            self.communities.read_files()
        if name not in self.communities.records:
            return ""
        last = self._checks[name]
        lasts = min(self.limits.poll_seconds, _FRESH_SECONDS) if last.outage else _FRESH_SECONDS
        if now - last.at >= lasts:
            self._check(name)
        return self._checks[name].outage

    def _is_tried(self, name: str) -> bool:
        return name in self._checks and self.communities.records[name].checked_at > 0

    def _checked_at(self, record: CommunityRecord) -> tuple[float, float]:
        return self._checks.get(record.name, _Check(-math.inf)).at, record.checked_at

    def _is_due(self, record: CommunityRecord) -> bool:
        if not self._is_tried(record.name):
            return True
        period = self.period * (_CLOSED_PERIODS if record.closed_reason else 1)
        if record.page_settings is None and not record.closed_reason:
            period = min(period, self.limits.poll_seconds)
        return self.clock.monotonic() - self._checks[record.name].at >= period

    def _check_all_at_once(self, due: list[str]) -> None:
        try:
            pages = self.forum.settings_pages(due)
        except (Refused, Unavailable) as error:
            log.warning("%s: the settings are read one by one: %s", self.forum.name, error)
            pages = {}
        self._all_read_at = self.clock.monotonic()
        for name in pages.keys() & self.communities.open_names():
            self._apply(name, pages[name])
            self._note_check(name)

    def _check(self, name: str) -> None:
        started_at, outage = self.clock.monotonic(), ""
        try:
            if self.communities.records[name].closed_reason:
                self.forum.confirm_open(name)
                self.communities.change(name, closed_reason="", closed_detail="")
                log.info("%s/%s is open again", self.forum.name, name)
            self._apply(name, self.forum.settings_page(name))
        except CommunityClosed as closed:
            self.communities.close(name, closed)
        except Refused as error:
            # Most subreddits never turn their wiki on, and they must not wait for ever.
            is_off = error.reason == "disabled"
            self._keep_last_good(name, f"cannot read the settings: {error}", or_no_page=is_off)
        except Unavailable as error:
            outage = f"cannot read the settings: {error}"
            self._keep_last_good(name, outage, or_no_page=False)
        # Every check is taken from the budget, including those that `refresh` and `catch_up` ask
        # for. A slow one costs a check for each second, because the replies wait meanwhile.
        # The budget can go negative, which delays the routine checks by a minute at most.
        cost = 1 if self.limits.once else max(1, self.clock.monotonic() - started_at)
        self._budget = max(self._budget - cost, -_CHECKS_PER_MINUTE)
        self._note_check(name, outage)

    def _note_check(self, name: str, outage: str = "") -> None:
        self._checks[name] = _Check(self.clock.monotonic(), outage)
        self.communities.change(name, checked_at=self.clock.now())

    def _apply(self, name: str, page: SettingsPage | None) -> None:
        if page is None:
            self.communities.change(name, page_settings={}, page_problem="", told_revision="")
        elif not page.trusted:
            self._distrust(name, page)
        else:
            try:
                self._take(name, page, parse_overrides(page.text))
            except SettingsError as error:
                self._refuse(name, page, error)

    def _distrust(self, name: str, page: SettingsPage) -> None:
        """Its last editor may be a stranger, or a moderator who has left the team since.

        The forum cannot say which. So the page can restrain the bot, but never free it.
        """
        last_good = self.communities.records[name].page_settings
        if last_good is None:
            meanwhile = "I will post nothing there until a moderator saves it again."
        else:
            last_good = {**last_good, **self._restraints(name, page)}
            meanwhile = (
                "Until a moderator saves it again I keep the last good settings, and take from the"
                " page only what switches me off or asks for more review."
            )
        problem = f"the last editor of {page.place} is not a moderator; one must save it again"
        self.communities.change(name, page_settings=last_good, page_problem=problem)
        opening = f"The last editor of {page.place} of {name} is not a moderator."
        self._tell_once(name, "untrusted", subject=_CANNOT_USE, lines=[opening, meanwhile])

    def _restraints(self, name: str, page: SettingsPage) -> dict[str, object]:
        try:
            overrides = parse_overrides(page.text)
        except SettingsError:
            return {}
        restraints: list[tuple[str, object]] = [("enabled", False), ("review", "all")]
        if self.communities.settings(name).review == "off":
            restraints.append(("review", "unsure"))
        return {key: value for key, value in restraints if overrides.get(key) == value}

    def _take(self, name: str, page: SettingsPage, overrides: dict[str, object]) -> None:
        lacks_model = overrides.get("method") == "model" and not self.communities.has_model
        advice = "; ".join(filter(None, (advice_on(page.text), _NO_MODEL if lacks_model else "")))
        self.communities.change(name, page_settings=overrides, page_problem=advice)
        if advice:
            lines = [f"The settings in {page.place} of {name} are in force.", f"But {advice}."]
            subject = "tldrbot has a tip on its settings"
            self._tell_once(name, short_hash(advice), subject=subject, lines=lines)
        else:
            self.communities.change(name, told_revision="")

    def _refuse(self, name: str, page: SettingsPage, error: SettingsError) -> None:
        self._keep_last_good(name, f"{page.place}: {error}", or_no_page=False)
        meanwhile = (
            "I will post nothing there until it is mended."
            if self.communities.hold(name)
            else "The last good settings stay in force until it is mended."
        )
        lines = [f"I cannot use {page.place} of {name}.", str(error), meanwhile]
        self._tell_once(name, page.revision, subject=_CANNOT_USE, lines=lines)

    def _keep_last_good(self, name: str, problem: str, *, or_no_page: bool) -> None:
        last_good = self.communities.records[name].page_settings
        if last_good is None and or_no_page:
            last_good = {}
        self.communities.change(name, page_settings=last_good, page_problem=problem)

    def _tell_once(self, name: str, revision: str, *, subject: str, lines: list[str]) -> None:
        told_before = self.communities.records[name].told_revision
        if told_before == revision:
            return
        markup = "\n\n".join(map(self.forum.markdown.escape, [*lines, "I am a bot."]))
        # It is recorded first, since a message that is lost is better than one that is repeated.
        self.communities.change(name, told_revision=revision)
        try:
            self.forum.tell_moderators(name, subject, markup)
        except (RateLimited, Unavailable):
            self.communities.change(name, told_revision=told_before)
        except (OutcomeUnknown, Refused, CommunityClosed) as failure:
            log.warning("%s/%s: the moderators may not know: %s", self.forum.name, name, failure)
