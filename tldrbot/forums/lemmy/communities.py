"""Finding and following communities, and the account's standing in them."""

import logging
import math
from collections.abc import Iterable
from contextlib import suppress

from cachetools import TTLCache

from tldrbot.clock import Clock
from tldrbot.forums.errors import CommunityClosed, ForumError, RateLimited, Unavailable
from tldrbot.forums.lemmy.dialects import COMMUNITY, FOLLOW
from tldrbot.forums.lemmy.session import Session
from tldrbot.forums.lemmy.shapes import (
    Community,
    CommunityAnswer,
    CommunityView,
    FollowAnswer,
    ResolvedCommunity,
    parse,
    parse_each,
)
from tldrbot.forums.lemmy.transport import Json, OddAnswer, Rejected

_log = logging.getLogger(__name__)

MOST_COMMUNITIES = 1000
FOLLOWS_FRESH_SECONDS = 60
_JOINING_SECONDS = 60  # Joining stops after this long, so that other work gets its turn.
_FAILURES_OF_AN_OUTAGE = 3
_FIRST_REFOLLOW_SECONDS = 30
_BAN_CODES = ("banned_from_community", "person_is_banned_from_community", "site_ban")


class Communities:
    """Ids and languages are remembered. Bans, moderators and sidebars are always read afresh."""

    def __init__(self, session: Session, clock: Clock) -> None:
        self._session = session
        self._clock = clock
        self._names: dict[int, str] = {}
        self._languages: dict[str, list[int] | None] = {}
        self._untagged: set[str] = set()
        self._follows_read_at = -math.inf
        self._failures = TTLCache[str, ForumError](MOST_COMMUNITIES, 60, clock.monotonic)
        # When each unconfirmed follow is to be repeated, and how long that wait is.
        self._refollows: dict[str, tuple[float, float]] = {}
        self.joined: dict[str, CommunityView] = {}  # The latest view of each.

    def name_of(self, community: Community) -> str:
        """The name that the operator uses for it."""
        return self._names.get(community.id, community.handle.lower())

    def read(self, name: str, *, follow: bool = False) -> CommunityAnswer:
        try:
            answer = self._session.proven(
                lambda: self._read(name, follow), unless=lambda answer: answer.view.has_followed
            )
        except Rejected as rejected:
            if rejected.code in _BAN_CODES:
                raise banned_from(name) from None
            if rejected.is_not_found or rejected.code == "deleted":
                raise self._missing(name) from None
            raise
        self._languages[name] = answer.discussion_languages
        self._names[answer.view.community.id] = name
        return answer

    def join(self, name: str) -> CommunityView:
        """Read it and follow it, so that the listing of followed communities has its posts."""
        view = self.read(name, follow=not self._session.read_only).view
        if is_shut_out(view):
            self.joined.pop(name, None)
            raise CommunityClosed(
                "private", f"{name} is private; its moderators must approve the bot's request"
            )
        self.joined[name] = view
        return view

    def join_each(self, names: Iterable[str]) -> tuple[dict[str, CommunityView], list[ForumError]]:
        """Join as many as time and the rate limit allow. One that has just failed is not tried."""
        views, errors, outages = {}, [], 0
        deadline = self._clock.monotonic() + _JOINING_SECONDS
        for name in names:
            if failure := self._failures.get(name):
                errors.append(failure)
                continue
            if outages == _FAILURES_OF_AN_OUTAGE or self._clock.monotonic() > deadline:
                break
            try:
                views[name] = self.join(name)
            except RateLimited as limit:
                return views, [*errors, limit]
            except (CommunityClosed, Unavailable) as error:
                self._failures[name] = error
                errors.append(error)
                if isinstance(error, Unavailable):
                    _log.warning("lemmy/%s cannot be read yet: %s", name, error)
                    outages += 1
        return views, errors

    def enter(self, name: str) -> CommunityView:
        """Join it, and make sure that the account may comment there."""
        view = self.join(name)
        if view.ban:
            raise banned_from(name)
        return view

    def followed(self) -> dict[str, CommunityView]:
        """Those that the account follows, 50 to a request. A lost follow must be made again."""
        listing = self._session.identity.dialect.followed
        views = self._session.proven(
            lambda: [
                view
                for page in self._session.pages(listing)
                for view in parse_each(CommunityView, page)
                if view.has_followed and not (view.community.is_gone or is_shut_out(view))
            ],
            unless=bool,
        )
        found = {self.name_of(view.community): view for view in views}
        others = {name: view for name, view in self.joined.items() if not self.is_listed(view)}
        self.joined, self._follows_read_at = others | found, self._clock.monotonic()
        return found

    def refresh_follows(self) -> None:
        if self._clock.monotonic() - self._follows_read_at >= FOLLOWS_FRESH_SECONDS:
            self.followed()

    def repeat_follows(self, names: Iterable[str]) -> None:
        """Repeat one unconfirmed follow, doubling the wait each time.

        Lemmy drops the first activity that it sends to a new server. Between two servers that have
        never met, that loses the follow, and the next time the confirmation.
        """
        now = self._clock.monotonic()
        first = now + _FIRST_REFOLLOW_SECONDS, _FIRST_REFOLLOW_SECONDS
        for name in names:
            view = self.joined.get(name)
            if self._session.read_only or view is None or view.is_accepted or not view.has_followed:
                self._refollows.pop(name, None)
                continue
            due, wait = self._refollows.setdefault(name, first)
            if due <= now:
                self._refollows[name] = now + 2 * wait, 2 * wait
                with suppress(Unavailable):
                    if not (view := self.join(name)).is_accepted:
                        self._follow(name, view)
                return

    def is_listed(self, view: CommunityView) -> bool:
        """Whether the listings of followed communities include this one."""
        return self._session.identity.dialect.lists(view)

    def needs_follow(self, view: CommunityView) -> bool:
        """Whether the bot misses posts or comments there unless it follows."""
        return not self.is_local(view.community) or view.community.is_unlisted

    def is_local(self, community: Community) -> bool:
        return self._session.is_home(community.host) if community.local is None else community.local

    def remote_url(self, name: str) -> str | None:
        """The community's own server, if that is another one."""
        host = name.partition("@")[2]
        if not host or self._session.is_home(host):
            return None
        community = (self.joined.get(name) or self.read(name).view).community
        return None if self.is_local(community) else community.server_url

    def language_id(self, name: str, code: str | None) -> int | None:
        """None unless the community allows the language and the account would see the comment."""
        identity = self._session.identity
        wanted = identity.language_ids.get(code or "")
        if wanted is None or not identity.account.reads(wanted) or name in self._untagged:
            return None
        if name not in self._languages:
            self.read(name)
        allowed = self._languages[name]
        return wanted if allowed == [] or wanted in (allowed or ()) else None

    def send_no_language(self, name: str) -> None:
        self._untagged.add(name)

    def _read(self, name: str, follow: bool) -> CommunityAnswer:
        answer = parse(CommunityAnswer, self._find(name))
        view = answer.view
        if view.community.is_gone:
            raise self._missing(name)
        if follow and not view.has_followed and not view.ban:
            return answer.model_copy(update={"view": self._follow(name, view)})
        return answer

    def _find(self, name: str) -> Json:
        short, _, host = name.partition("@")
        if not host or self._session.is_home(host):
            return self._session.read(COMMUNITY, name=short)
        try:
            return self._session.read(COMMUNITY, name=name)
        except (Rejected, OddAnswer) as error:
            # 1.0 answers `unknown` both for a name that does not exist and for a fault of its own.
            is_unsure = error.is_not_found if isinstance(error, Rejected) else error.status == 400
            if not is_unsure:
                raise
        return self._session.read(COMMUNITY, id=self._resolve(name))

    def _resolve(self, name: str) -> int:
        try:
            answer = self._session.read(self._session.identity.dialect.resolve, q=f"!{name}")
        except (Rejected, OddAnswer) as error:
            if not error.is_final:
                raise
            raise Rejected("not_found", error.status) from None
        return parse(ResolvedCommunity, answer).id

    def _follow(self, name: str, view: CommunityView) -> CommunityView:
        try:
            answer = self._session.read(FOLLOW, community_id=view.community.id, follow=True)
        except Rejected as rejected:
            if closure := closure_of(rejected, name):
                raise closure from None
            if not self.needs_follow(view):
                return view
            # One community's objection must not pass for an outage of the whole instance.
            raise CommunityClosed("private", f"the bot cannot follow {name}: {rejected}") from None
        return parse(FollowAnswer, answer).view

    def _missing(self, name: str) -> CommunityClosed:
        self.joined.pop(name, None)
        return CommunityClosed(
            "missing",
            f"{name} is deleted, misspelt, or on a server that the bot's instance cannot reach",
        )


def is_shut_out(view: CommunityView) -> bool:
    return view.community.visibility == "private" and not view.is_accepted


def banned_from(name: str) -> CommunityClosed:
    return CommunityClosed("banned", f"the bot is banned from {name}; ask its moderators")


def closure_of(rejected: Rejected, name: str) -> CommunityClosed | None:
    if rejected.code in _BAN_CODES:
        return banned_from(name)
    if rejected.code == "couldnt_find_community":
        return CommunityClosed("missing", f"{name} no longer exists")
    return None
