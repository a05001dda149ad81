"""Reddit's code flow: the account's owner consents in a browser, and the app gets a token."""

import re
import secrets
from dataclasses import dataclass, field
from urllib.parse import parse_qsl

from tldrbot.clock import Clock
from tldrbot.forums.errors import LoginRefused, Unavailable
from tldrbot.forums.reddit.api import Api
from tldrbot.forums.reddit.things import text_at
from tldrbot.forums.reddit.tokens import CORE_SCOPES, OPTIONAL_SCOPES, Credentials
from tldrbot.text import one_line

_TIMEOUT_SECONDS = 30
# The token goes into a file that a shell reads.
_TOKEN = re.compile(r"[A-Za-z0-9_.+/=-]+")


@dataclass(frozen=True, kw_only=True)
class Authorization:
    account: str
    refresh_token: str = field(repr=False)


class Consent:
    """One attempt. Open `url`; Reddit then sends the browser to the credentials' redirect URI."""

    def __init__(self, credentials: Credentials, *, clock: Clock) -> None:
        self._api = Api(credentials, clock=clock, timeout_seconds=_TIMEOUT_SECONDS)
        self._state = secrets.token_urlsafe(24)
        scopes = [*CORE_SCOPES, *OPTIONAL_SCOPES]
        self.url = self._api.consent_url(scopes=scopes, state=self._state)

    def is_answered_by(self, address: str) -> bool:
        """Whether the address holds this attempt's `state`, which no other web page knows."""
        state = _query_of(address).get("state", "")
        return secrets.compare_digest(state.encode(errors="replace"), self._state.encode())

    def redeem(self, address: str) -> Authorization:
        query = _query_of(address)
        if not self.is_answered_by(address) or not query.keys() & {"code", "error"}:
            raise LoginRefused(
                "that address is not Reddit's answer to this login; run `tldrbot login` again "
                'and paste the whole address that the browser shows after "Allow"'
            )
        if "error" in query:
            raise LoginRefused(
                f"Reddit gave no consent ({one_line(query['error'])[:60]}); "
                'run `tldrbot login` again and choose "Allow"'
            )
        token = self._api.redeem(query["code"])
        if not (isinstance(token, str) and _TOKEN.fullmatch(token)):
            raise Unavailable("Reddit sent no usable refresh token; run `tldrbot login` again")
        return Authorization(account=text_at(self._api.account(), "name"), refresh_token=token)


def _query_of(address: str) -> dict[str, str]:
    """The query's parameters, ignoring Reddit's final "#_" and quotes around a pasted address."""
    return dict(parse_qsl(address.strip().strip("\"'<>").partition("#")[0].partition("?")[2]))
