"""Whether a server's slur filter would rewrite a comment.

Lemmy refuses nothing: it stores `*removed*` in place of each match. The bot's instance does that,
and so does the community's when the comment reaches it.
"""

from contextlib import suppress
from functools import lru_cache

from cachetools import TTLCache
from pydantic_core import SchemaError, SchemaValidator, core_schema

from tldrbot.clock import Clock
from tldrbot.forums.errors import ForumError, Refused
from tldrbot.forums.lemmy.dialects import SITE, Dialect
from tldrbot.forums.lemmy.nodeinfo import detect_dialect
from tldrbot.forums.lemmy.session import Session
from tldrbot.forums.lemmy.shapes import Site, parse
from tldrbot.forums.lemmy.transport import Transport

_REPLACEMENT = "*removed*"
_REMOTE_FRESH_SECONDS = 600
_REMOTE_TIMEOUT_SECONDS = 5


class SlurFilters:
    def __init__(self, session: Session, clock: Clock) -> None:
        self._session = session
        self._clock = clock
        self._remote_patterns: dict[str, str] = {}
        self._asked = TTLCache[str, None](1000, _REMOTE_FRESH_SECONDS, clock.monotonic)

    def check(self, markup: str, remote_url: str | None) -> None:
        """Raise `Refused` if the filter here, or on the community's server, matches."""
        home = self._session.transport
        patterns = {home.url: _read_pattern(home, self._session.identity.dialect)}
        if remote_url:
            patterns[remote_url] = self._remote_pattern(remote_url)
        for url, pattern in patterns.items():
            if not pattern:
                continue
            if (matcher := _matcher(pattern)) is None:
                raise Refused("slur-filter", f"the bot cannot understand the slur filter of {url}")
            if matcher.isinstance_python(markup):
                raise Refused("slur-filter", f"the slur filter of {url} would alter the comment")

    def _remote_pattern(self, url: str) -> str:
        """The last one seen. A server that is not Lemmy, or does not answer, shows none."""
        if url not in self._asked:
            self._asked[url] = None
            transport = Transport(
                clock=self._clock, url=url, timeout_seconds=_REMOTE_TIMEOUT_SECONDS
            )
            with suppress(ForumError):
                self._remote_patterns[url] = _read_pattern(transport, detect_dialect(transport))
        return self._remote_patterns.get(url, "")


def was_filtered(sent: str, stored: str) -> bool:
    return stored.count(_REPLACEMENT) > sent.count(_REPLACEMENT)


def _read_pattern(transport: Transport, dialect: Dialect) -> str:
    return parse(Site, transport.read(dialect.full(SITE), {}, None)).settings.slur_filter_regex


@lru_cache(maxsize=32)
def _matcher(pattern: str) -> SchemaValidator | None:
    """Pydantic carries Rust's regex engine, as Lemmy does: the same syntax, in linear time."""
    with suppress(SchemaError):
        schema = core_schema.str_schema(pattern=f"(?i){pattern}", regex_engine="rust-regex")
        return SchemaValidator(schema)
    return None
