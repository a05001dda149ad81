"""Whether a server's slur filter would rewrite a comment or a message.

Lemmy refuses nothing: it stores `*removed*` in place of each match. The bot's instance does that,
and so does the community's when the text reaches it.
"""

from contextlib import suppress
from functools import lru_cache

from pydantic_core import SchemaError, SchemaValidator, core_schema

from tldrbot.forums.lemmy.communities import Communities
from tldrbot.forums.lemmy.dialects import SITE
from tldrbot.forums.lemmy.remote_servers import RemoteServers
from tldrbot.forums.lemmy.session import Session
from tldrbot.forums.lemmy.shapes import Site, parse

_REPLACEMENT = "*removed*"


class SlurFilters:
    def __init__(self, session: Session, communities: Communities, servers: RemoteServers) -> None:
        self._session = session
        self._communities = communities
        self._servers = servers

    def objection(self, community: str, markup: str) -> str:
        """Why the text might not arrive as written, or nothing if it would."""
        home, route = self._session.transport, self._session.identity.dialect.full(SITE)
        patterns = {home.url: parse(Site, home.read(route, {}, None)).settings.slur_filter_regex}
        if remote_url := self._communities.remote_url(community):
            patterns[remote_url] = self._servers.slur_filter(remote_url)
        for url, pattern in patterns.items():
            if not pattern:
                continue
            if (matcher := _matcher(pattern)) is None:
                return f"the bot cannot understand the slur filter of {url}"
            if matcher.isinstance_python(markup):
                return f"the slur filter of {url} would alter the comment"
        return ""


def was_filtered(sent: str, stored: str) -> bool:
    return stored.count(_REPLACEMENT) > sent.count(_REPLACEMENT)


@lru_cache(maxsize=32)
def _matcher(pattern: str) -> SchemaValidator | None:
    """Pydantic carries Rust's regex engine, as Lemmy does: the same syntax, in linear time."""
    with suppress(SchemaError):
        schema = core_schema.str_schema(pattern=f"(?i){pattern}", regex_engine="rust-regex")
        return SchemaValidator(schema)
    return None
