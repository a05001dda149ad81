"""Who the sender of a message is to a community or a post, by the forum's word."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from tldrbot.bot.commands.table import Command
from tldrbot.bot.communities.registry import CommunityRegistry
from tldrbot.clock import Clock
from tldrbot.forums.errors import CommunityClosed, Refused, Unavailable
from tldrbot.forums.protocol import Forum
from tldrbot.forums.values import Message, Post
from tldrbot.store.entries import Role

# To learn what a sender moderates, no more lists than this are asked for.
MOST_LISTS = 25
_LIST_SECONDS = 3600


@dataclass(kw_only=True)
class Permissions:
    """A look-up that fails raises `Unavailable`, and its message is tried again."""

    forum: Forum
    communities: CommunityRegistry
    clock: Clock
    _lists: dict[str, tuple[float, set[str]]] = field(default_factory=dict)
    _asked: dict[str, Unavailable | None] = field(default_factory=dict)

    def begin_reading(self) -> None:
        """Each list is asked for once in a reading of the inbox.

        A failure lasts for the whole reading, so that no later command can overtake.
        """
        self._asked.clear()

    def is_moderator(self, message: Message, community: str) -> bool:
        if message.author is None:
            return message.from_moderators and message.community == community
        if community not in self._asked:
            self._look_up(community)
        if failure := self._asked[community]:
            raise failure
        return self._is_listed(message, community)

    def role_for(self, command: Command, message: Message) -> Role:
        """The role in which the writer of a comment may use the command there, if any."""
        if "moderator" in command.who and self.is_moderator(message, message.community):
            return "moderator"
        post = self.post_of(message) if "author" in command.who else None
        poster = (post.author or "").casefold() if post else ""
        return "author" if poster and poster == (message.author or "").casefold() else ""

    def post_of(self, message: Message) -> Post | None:
        posts = self.forum.posts([message.post_id])
        if message.post_id not in posts:
            raise Unavailable("the forum does not show its post")
        return posts[message.post_id]

    def moderated_by(self, message: Message, names: Sequence[str]) -> list[str]:
        """Those of the communities that the sender moderates. Of many, only the likeliest count."""
        return sorted(
            name for name in self._likeliest(message, names) if self.is_moderator(message, name)
        )

    def moderates_any(self, message: Message) -> bool:
        """Only to decide on an answer, so a list from the last hour will do."""
        if message.from_moderators or self.is_known_moderator(message):
            return True
        names = [message.community] if message.community else self.communities.open_names()
        for name in self._likeliest(message, names):
            listed_at = self._lists[name][0] if name in self._lists else None
            is_stale = listed_at is None or self.clock.monotonic() - listed_at >= _LIST_SECONDS
            with suppress(Unavailable):
                if is_stale and self.is_moderator(message, name):
                    return True
        return False

    def is_known_moderator(self, message: Message) -> bool:
        """By the lists that are at hand. It makes no request."""
        served = self._lists.keys() & self.communities.records.keys()
        return message.from_moderators or any(self._is_listed(message, name) for name in served)

    def _likeliest(self, message: Message, names: Sequence[str]) -> list[str]:
        text = f"{message.subject} {message.body}".casefold()

        def unlikeliness(name: str) -> tuple[bool, bool, bool]:
            is_own = name == message.community or self._is_listed(message, name)
            return not is_own, name.partition("@")[0] not in text, name in self._lists

        return sorted(names, key=unlikeliness)[:MOST_LISTS]

    def _is_listed(self, message: Message, community: str) -> bool:
        _, names = self._lists.get(community, (0, set()))
        return (message.author or "").casefold() in names

    def _look_up(self, community: str) -> None:
        names = set()
        try:
            with suppress(Refused, CommunityClosed):
                names = {name.casefold() for name in self.forum.moderators(community)}
        except Unavailable as failure:
            self._asked[community] = failure
        else:
            self._asked[community] = None
            self._lists[community] = self.clock.monotonic(), names
