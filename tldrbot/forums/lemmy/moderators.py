"""Writing to a community's moderators. Lemmy has no modmail, so each gets a private message."""

from tldrbot.clock import Clock
from tldrbot.forums.errors import ForumError, OutcomeUnknown, Refused, Unavailable
from tldrbot.forums.lemmy.communities import Communities
from tldrbot.forums.lemmy.remote_servers import RemoteServers
from tldrbot.forums.lemmy.session import Session
from tldrbot.forums.lemmy.shapes import Person
from tldrbot.forums.lemmy.writes import Writer

_MOST_TOLD = 10
_MOST_UNCLEAR_SENDS = 2  # Each may have cost a whole timeout.
_PIEFED_LEAST_ACCOUNT_AGE = 24 * 3600


class Moderators:
    def __init__(
        self,
        *,
        session: Session,
        communities: Communities,
        writer: Writer,
        servers: RemoteServers,
        clock: Clock,
    ) -> None:
        self._session = session
        self._communities = communities
        self._writer = writer
        self._servers = servers
        self._clock = clock

    def tell(self, community: str, markup: str, *, everyone: bool) -> list[str]:
        """Most senior first. Another server drops a message in silence, so one is not enough."""
        answer = self._communities.read(community)
        is_local = self._communities.is_local(answer.view.community)
        told, unclear = list[str](), list[OutcomeUnknown]()
        failure: ForumError = Refused("refused", f"{community} has no moderator to write to")
        for person in filter(self._reads_messages, (each.moderator for each in answer.moderators)):
            if self._drops_messages_today(person):
                failure = Unavailable("PieFed drops messages until the bot's account is a day old")
                continue
            try:
                self._writer.send_private(person.id, markup)
            except Refused:
                continue
            except OutcomeUnknown as error:
                unclear.append(error)
            except ForumError as error:
                failure = error
                break
            else:
                told.append(person.handle)
                if is_local and self._session.is_home(person.host) and not everyone:
                    break
            if len(told) == _MOST_TOLD or len(unclear) == _MOST_UNCLEAR_SENDS:
                break
        if not told:
            raise unclear[0] if unclear else failure
        return told

    def _reads_messages(self, person: Person) -> bool:
        is_own = person.id == self._session.identity.account.person.id
        return not (is_own or person.deleted or person.banned or person.bot_account)

    def _drops_messages_today(self, person: Person) -> bool:
        founded = self._session.identity.account.person.published
        if not founded or self._clock.now() - founded.timestamp() >= _PIEFED_LEAST_ACCOUNT_AGE:
            return False
        return not self._session.is_home(person.host) and self._servers.runs_piefed(
            person.server_url
        )
