"""Asking other servers directly, for what federation does not reliably bring.

These requests carry no login, and the address guard keeps them out of private networks.
"""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import partial
from urllib.parse import urlsplit

from cachetools import TTLCache

from tldrbot.articles.fetching.address_guard import Network, check_address
from tldrbot.clock import Clock
from tldrbot.forums.errors import ForumError, Unavailable
from tldrbot.forums.lemmy.dialects import COMMUNITY, SITE, Route
from tldrbot.forums.lemmy.nodeinfo import dialect_of, read_software
from tldrbot.forums.lemmy.shapes import Community, FollowAnswer, Group, Nodeinfo, Site, parse
from tldrbot.forums.lemmy.sidebar import MARK
from tldrbot.forums.lemmy.transport import Transport, Unreachable

_MOST_SERVERS = 1000
_FRESH_SECONDS = 600
_TIMEOUT_SECONDS = 5
# A server that failed rests this many times as long as it took, so that it holds up little else.
_REST_FACTOR = 10
_UNKNOWN = "unknown"


class RemoteServers:
    def __init__(self, clock: Clock, allow_networks: Sequence[Network]) -> None:
        self._clock = clock
        self._guard = partial(check_address, allow_networks=allow_networks)
        self._software = TTLCache[str, Nodeinfo](_MOST_SERVERS, _FRESH_SECONDS, clock.monotonic)
        self._filter_asked = TTLCache[str, None](_MOST_SERVERS, _FRESH_SECONDS, clock.monotonic)
        self._filters: dict[str, str] = {}
        self._resting: dict[str, tuple[float, str]] = {}  # Until when, and after which failure.

    def sidebar(self, community: Community) -> str:
        """As its own server has it. Lemmy 0.19 drops an edit that arrives while nobody follows."""
        try:
            with self._visit(community.server_url) as transport:
                with _ignoring_bad_answers():
                    if dialect := dialect_of(self._software_of(transport)):
                        return _sidebar_by_api(transport, dialect.full(COMMUNITY), community)
                return _sidebar_by_activitypub(transport, community)
        except ForumError as error:
            # Another server's rate limit or refusal must not pass for that of the bot's own.
            raise Unavailable(
                f"the sidebar of {community.handle} cannot be confirmed with its own server, "
                f"so the bot posts nothing there ({error})"
            ) from None

    def slur_filter(self, url: str) -> str:
        """The last pattern seen. A server that is not Lemmy, or does not answer, shows none."""
        if url not in self._filter_asked:
            self._filter_asked[url] = None
            with suppress(ForumError), self._visit(url) as transport:
                if dialect := dialect_of(self._software_of(transport)):
                    site = parse(Site, transport.read(dialect.full(SITE), {}, None))
                    self._filters[url] = site.settings.slur_filter_regex
        return self._filters.get(url, "")

    def runs_piefed(self, url: str) -> bool:
        with suppress(ForumError), self._visit(url) as transport:
            return self._software_of(transport).name.lower() == "piefed"
        return False

    def _software_of(self, transport: Transport) -> Nodeinfo:
        if (software := self._software.get(transport.url)) is None:
            software = parse(Nodeinfo, {"software": {"name": _UNKNOWN}})
            with _ignoring_bad_answers():
                software = read_software(transport)
            self._software[transport.url] = software
        return software

    @contextmanager
    def _visit(self, url: str) -> Iterator[Transport]:
        started = self._clock.monotonic()
        until, failure = self._resting.get(url, (started, ""))
        if started < until:
            raise Unreachable(failure)
        transport = Transport(
            clock=self._clock, url=url, timeout_seconds=_TIMEOUT_SECONDS, guard=self._guard
        )
        try:
            with closing(transport):
                yield transport
        except Unreachable as error:
            now = self._clock.monotonic()
            self._resting[url] = now + _REST_FACTOR * (now - started), str(error)
            raise


@contextmanager
def _ignoring_bad_answers() -> Iterator[None]:
    """A server that gave some answer may give a better one on another route."""
    try:
        yield
    except Unreachable:
        raise
    except ForumError:
        pass


def _sidebar_by_api(transport: Transport, route: Route, community: Community) -> str:
    answer = transport.read(route, {"name": community.name}, None)
    return parse(FollowAnswer, answer).view.community.sidebar


def _sidebar_by_activitypub(transport: Transport, community: Community) -> str:
    """For PieFed, and for a Lemmy that closes its API to visitors but must still federate."""
    route = Route("GET", urlsplit(community.address).path, accept="application/activity+json")
    group = parse(Group, transport.read(route, {}, None))
    if not group.markdown and MARK in f"{group.summary} {group.content}".lower():
        raise Unavailable("it shows the sidebar only as HTML")
    return group.markdown
