"""The weekly message to the moderators of communities that have set `digest: weekly`."""

import logging
from dataclasses import dataclass

from tldrbot.bot.communities.registry import CommunityRegistry
from tldrbot.bot.reporting.week import week_in_words
from tldrbot.clock import Clock
from tldrbot.forums.errors import CommunityClosed, OutcomeUnknown, RateLimited, Refused, Unavailable
from tldrbot.forums.protocol import Forum
from tldrbot.store.database import Database

log = logging.getLogger(__name__)

_WEEK_SECONDS = 7 * 24 * 3600


@dataclass(frozen=True, kw_only=True)
class Digests:
    forum: Forum
    database: Database
    communities: CommunityRegistry
    clock: Clock

    def send_due(self) -> None:
        """The first goes out a week after the key was set."""
        now = self.clock.now()
        for name in self.communities.open_names():
            settings, began = self.communities.settings(name), self._began(name)
            if settings.digest == "off" or not settings.enabled:
                self.communities.change(name, digest_at=0)
            elif not began or began > now + _WEEK_SECONDS:
                self.communities.change(name, digest_at=now)
            elif now - began >= _WEEK_SECONDS and not self._send(name, now):
                return

    def _send(self, name: str, now: float) -> bool:
        """False if the forum takes no messages for now."""
        markdown, began = self.forum.markdown, self._began(name)
        week = week_in_words(
            self.database, markdown, forum=self.forum.name, community=name, now=now
        )
        opening = markdown.escape(f"This is my weekly digest for {name}.")
        markup = "\n\n".join([opening, *week, "Set `digest: off` to end these. I am a bot."])
        # It is recorded first, since a digest that is lost is better than one that is repeated.
        self.communities.change(name, digest_at=now)
        try:
            self.forum.tell_moderators(name, "tldrbot: the week", markup, everyone=True)
        except (RateLimited, Unavailable) as error:
            log.warning("%s/%s: the digest will be sent later: %s", self.forum.name, name, error)
            self.communities.change(name, digest_at=began)
            return isinstance(error, Unavailable)
        except (OutcomeUnknown, Refused, CommunityClosed) as error:
            log.warning("%s/%s: the digest may be lost: %s", self.forum.name, name, error)
        return True

    def _began(self, name: str) -> float:
        return self.communities.records[name].digest_at
