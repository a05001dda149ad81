"""One account's login, and requests made in its name."""

import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, TypeVar
from urllib.parse import urlsplit

from tldrbot.clock import Clock
from tldrbot.forums.errors import LoginRefused, Refused, Unavailable
from tldrbot.forums.lemmy.dialects import SITE, Dialect, Listing, Route
from tldrbot.forums.lemmy.nodeinfo import detect_dialect
from tldrbot.forums.lemmy.shapes import Account, Login, Site, parse
from tldrbot.forums.lemmy.token_file import TokenFile
from tldrbot.forums.lemmy.transport import Json, OddAnswer, Rejected, Transport

T = TypeVar("T")

PAGE_SIZE = 50  # The most that Lemmy allows.
MAX_PAGES = 40

_REFRESH_SECONDS = 3600
_READ_ONLY_TRUST_SECONDS = 60
# `site_ban` is not among these: 1.0 also sends it when a community's server bans the account.
_BAD_TOKEN_CODES = ("incorrect_login", "not_logged_in", "instance_is_private")
_TWO_FACTOR = "the account uses two-factor login; turn that off for the bot"
_UNAPPROVED = "the admins have not approved the account yet; wait for them"
_UNVERIFIED = "the account's email address is not verified; follow the link that Lemmy sent"
_LOGIN_REFUSALS = {
    "incorrect_login": "the name or password is wrong; correct lemmy.username and lemmy.password",
    "site_ban": "the account is banned from the instance; ask its admins",
    "deleted": "the account is deleted; make a new one",
    "missing_totp_token": _TWO_FACTOR,
    "incorrect_totp_token": _TWO_FACTOR,
    "email_not_verified": _UNVERIFIED,
    "registration_application_is_pending": _UNAPPROVED,
    "registration_denied": "the admins turned the account down; ask them, or use another instance",
}


@dataclass(frozen=True, kw_only=True)
class Identity:
    dialect: Dialect
    account: Account
    language_ids: Mapping[str, int]
    downvotes: bool | str  # 0.19 has a switch; 1.0 has "all", "local" and "disable".
    read_at: float  # Monotonic.

    @property
    def reads_every_language(self) -> bool:
        return all(map(self.account.reads, self.language_ids.values()))

    @property
    def hides_some_comments(self) -> bool:
        account = self.account
        return account.hides_own_comments or account.has_blocks or not self.reads_every_language


class Session:
    def __init__(
        self,
        transport: Transport,
        token_file: TokenFile,
        *,
        clock: Clock,
        password: str,
        read_only: bool,
    ) -> None:
        self.transport = transport
        self.read_only = read_only
        self._clock = clock
        self._token_file = token_file
        self._password = password
        self._token: str | None = None
        self._identity: Identity | None = None
        self._proven_at = -math.inf

    @property
    def identity(self) -> Identity:
        return self._identity or self.open()

    def open(self) -> Identity:
        return self._identify(detect_dialect(self.transport))

    def refresh(self) -> None:
        """Now and then, notice an upgrade to 1.0, new rate limits or changed account settings."""
        identity = self.identity
        if self._clock.monotonic() - identity.read_at >= _REFRESH_SECONDS:
            dialect = identity.dialect
            # The server was Lemmy at the login, so an answer that denies it is a passing fault.
            with suppress(LoginRefused):
                dialect = detect_dialect(self.transport)
            self._identify(dialect)

    def read_account(self) -> None:
        """Read the account's settings now, for a decision that must not rest on old ones."""
        self._identify(self.identity.dialect)

    def show_nsfw(self) -> None:
        """Turn on Show NSFW, without which 1.0 hides the account's comments under such posts.

        Any post can be marked NSFW after the bot has commented on it.
        """
        identity = self.identity
        if identity.account.shows_nsfw or self.read_only:
            return
        with suppress(Rejected):  # The threads that stay hidden are then reported one by one.
            self.read(identity.dialect.save_settings, show_nsfw=True)
            account = identity.account.model_copy(update={"shows_nsfw": True})
            self._identity = replace(identity, account=account)

    def is_home(self, host: str) -> bool:
        return host in (self.identity.account.person.host, urlsplit(self.transport.url).netloc)

    def read(self, route: Route, **values: object) -> Json:
        """A read, or a write that is harmless twice. A public route may ignore the token."""
        dialect = self.identity.dialect
        return self._signed(dialect, lambda: self._read(dialect, route, values))

    def write(self, route: Route, **values: object) -> Json:
        """Send it once, or a second time if Lemmy refused the token."""
        if self.read_only:
            raise Refused("read-only", "this run writes nothing to Lemmy")
        dialect = self.identity.dialect
        full = dialect.full(route)
        return self._signed(dialect, lambda: self.transport.write(full, values, self._token))

    def page(
        self, listing: Listing, query: Mapping[str, object], *, anonymous: bool = False
    ) -> tuple[list[object], str | None]:
        """The items of one page, and the cursor of the next if Lemmy gives one."""
        query = {**listing.query, **query, "limit": PAGE_SIZE}
        if anonymous:
            answer = self.transport.read(self.identity.dialect.full(listing.route), query, None)
        else:
            answer = self.read(listing.route, **query)
        if not isinstance(items := answer.get(listing.key), list):
            raise Unavailable(f"Lemmy's answer to {listing.route.path} holds no list")
        cursor = answer.get("next_page")
        return items, str(cursor) if cursor and items else None

    def pages(
        self, listing: Listing, *, anonymous: bool = False, **query: Any
    ) -> Iterator[list[object]]:
        """The items of each page, up to `MAX_PAGES` pages."""
        previous = None
        for number in range(1, MAX_PAGES + 1):
            if not listing.by_cursor:
                query["page"] = number
            items, cursor = self.page(listing, query, anonymous=anonymous)
            if not items or items == previous:
                return
            yield items
            if not (cursor if listing.by_cursor else len(items) >= PAGE_SIZE):
                return
            if listing.by_cursor:
                query["page_cursor"] = cursor
            previous = items

    def proven(self, read: Callable[[], T], *, unless: Callable[[T], bool] = lambda _: False) -> T:
        """Call `read`, and call it again after a new login if the token turns out to be bad.

        Lemmy ignores a bad token on public routes, so the token is checked afterwards, `unless`
        the result itself shows that it was good. A run that writes nothing checks it less often.
        """
        dialect = self.identity.dialect
        for _ in range(2):
            token = self._token
            try:
                result = read()
            except Rejected:
                if self._is_still_good(dialect, token):
                    raise
            else:
                age = self._clock.monotonic() - self._proven_at
                is_sure = unless(result) or (self.read_only and age < _READ_ONLY_TRUST_SECONDS)
                if (is_sure and token == self._token) or self._is_still_good(dialect, token):
                    return result
        raise Unavailable("Lemmy keeps forgetting the bot's login")

    def _identify(self, dialect: Dialect) -> Identity:
        self._token = self._token or self._token_file.load()
        answer = self._signed(dialect, lambda: self._own_details(dialect))
        account = parse(Account, answer.get("my_user", answer))
        site = parse(Site, answer if dialect.account == SITE else self._read(dialect, SITE, {}))
        self.transport.limits.learn(site.limits, fixed_windows=dialect.fixed_windows)
        languages = {language.code: language.id for language in site.all_languages}
        if not account.person.bot_account and not self.read_only:
            # Settings that are left out stay as they are.
            self._read(dialect, dialect.save_settings, {"bot_account": True})
            person = account.person.model_copy(update={"bot_account": True})
            account = account.model_copy(update={"person": person})
        self._identity = Identity(
            dialect=dialect,
            account=account,
            language_ids=languages,
            downvotes=site.settings.downvotes,
            read_at=self._clock.monotonic(),
        )
        return self._identity

    def _is_still_good(self, dialect: Dialect, token: str | None) -> bool:
        self._signed(dialect, lambda: self._validate(dialect))
        self._proven_at = self._clock.monotonic()
        return token == self._token and token is not None

    def _validate(self, dialect: Dialect) -> None:
        if self._read(dialect, dialect.validate, {}).get("success") is not True:
            self._own_details(dialect)

    def _own_details(self, dialect: Dialect) -> Json:
        answer = self._read(dialect, dialect.account, {})
        if dialect.account == SITE and "site_view" in answer and not answer.get("my_user"):
            raise Rejected("not_logged_in", 401)
        parse(Account, answer.get("my_user", answer))
        return answer

    def _signed(self, dialect: Dialect, call: Callable[[], T]) -> T:
        """Make the call, with a new token if there is none or Lemmy refuses the old one."""
        if self._token:
            try:
                return call()
            except Rejected as rejected:
                if rejected.code not in _BAD_TOKEN_CODES:
                    raise
                self._token = None
        self._token = self._log_in(dialect)
        self._token_file.save(self._token)
        try:
            return call()
        except Rejected as rejected:
            if rejected.code not in _BAD_TOKEN_CODES:
                raise
            raise Unavailable("Lemmy refuses the token that it has just issued") from None

    def _log_in(self, dialect: Dialect) -> str:
        values = {"username_or_email": self._login_name(), "password": self._password}
        route = dialect.full(dialect.login)
        try:
            answer = self.transport.read(route, {**values, **dialect.login_options}, None)
        except Rejected as rejected:
            if rejected.code not in _LOGIN_REFUSALS:
                raise Unavailable(f"the login failed: {rejected}") from None
            raise self._refusal(_LOGIN_REFUSALS[rejected.code]) from None
        except OddAnswer as odd:
            # A plain error, or the caller would take the login's status for its own route's.
            raise Unavailable(str(odd)) from None
        login = parse(Login, answer)
        if login.jwt:
            return login.jwt
        if login.registration_created or login.verify_email_sent:
            raise self._refusal(_UNVERIFIED if login.verify_email_sent else _UNAPPROVED)
        raise Unavailable("Lemmy's answer to the login holds no token")

    def _login_name(self) -> str:
        """The bare name: people copy `@name@host`, which Lemmy would take for an email address."""
        given = self._token_file.username
        name, _, host = given.removeprefix("@").partition("@")
        is_handle = given.startswith("@") or host.lower() == urlsplit(self.transport.url).hostname
        return name if is_handle else given

    def _refusal(self, why: str) -> LoginRefused:
        return LoginRefused(f"{self.transport.url} refused the login: {why}")

    def _read(self, dialect: Dialect, route: Route, values: Mapping[str, object]) -> Json:
        return self.transport.read(dialect.full(route), values, self._token)
