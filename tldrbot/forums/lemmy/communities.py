"""Finding and following communities, and the account's standing in them."""

from dataclasses import dataclass

from tldrbot.forums.errors import CommunityClosed
from tldrbot.forums.lemmy.dialects import COMMUNITY, FOLLOW, RESOLVE
from tldrbot.forums.lemmy.session import Session
from tldrbot.forums.lemmy.shapes import (
    Community,
    CommunityAnswer,
    CommunityView,
    ResolvedCommunity,
    parse,
)
from tldrbot.forums.lemmy.transport import Json, OddAnswer, Rejected

_BAN_CODES = ("banned_from_community", "person_is_banned_from_community", "site_ban")


@dataclass(frozen=True)
class _Known:
    id: int
    languages: list[int] | None


class Communities:
    """Ids and languages are remembered. Bans, moderators and sidebars are always read afresh."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._known: dict[str, _Known] = {}
        self._joined: set[str] = set()
        self._names: dict[int, str] = {}
        self._untagged: set[str] = set()

    def name_of(self, community: Community) -> str:
        return self._names.get(community.id, community.handle.lower())

    def read(self, name: str) -> CommunityAnswer:
        """Changes nothing."""
        try:
            answer = self._session.proven(
                lambda: parse(CommunityAnswer, self._find(name)),
                unless=lambda answer: answer.view.has_followed,
            )
        except Rejected as rejected:
            if rejected.code in _BAN_CODES:
                raise banned_from(name) from None
            if rejected.is_not_found or rejected.code == "deleted":
                raise self._missing(name) from None
            raise
        community = answer.view.community
        if community.deleted or community.removed or community.local_removed:
            raise self._missing(name)
        self._known[name] = _Known(community.id, answer.discussion_languages)
        self._names[community.id] = name
        return answer

    def join(self, name: str) -> CommunityAnswer:
        """Read it, and follow it if its posts would not arrive otherwise."""
        answer = self.read(name)
        view = answer.view
        wanted = self.needs_follow(view) and not view.has_followed
        if wanted and not view.ban and not self._session.read_only:
            self._follow(name, view.community.id)
        if is_shut_out(view):
            self._joined.discard(name)
            raise CommunityClosed(
                "private", f"{name} is private; its moderators must approve the bot's request"
            )
        self._joined.add(name)
        return answer

    def enter(self, name: str) -> CommunityAnswer:
        """Join it, and make sure that the account may comment there."""
        answer = self.join(name)
        if answer.view.ban:
            raise banned_from(name)
        return answer

    def joined_id(self, name: str) -> int:
        if name not in self._joined:
            self.join(name)
        return self._known[name].id

    def needs_follow(self, view: CommunityView) -> bool:
        community = view.community
        local = (
            self._session.is_home(community.host) if community.local is None else community.local
        )
        # Lemmy lists a hidden community's comments only to its followers.
        return not local or community.hidden or community.visibility in ("private", "unlisted")

    def language_id(self, name: str, code: str | None) -> int | None:
        """None unless the community allows the language and the account would see the comment."""
        identity = self._session.identity
        wanted = identity.language_ids.get(code or "")
        if wanted is None or not identity.account.reads(wanted) or name in self._untagged:
            return None
        if name not in self._known:
            self.read(name)
        allowed = self._known[name].languages
        return wanted if allowed == [] or wanted in (allowed or ()) else None

    def send_no_language(self, name: str) -> None:
        self._untagged.add(name)

    def _find(self, name: str) -> Json:
        short, _, host = name.partition("@")
        if not host or self._session.is_home(host):
            return self._session.read(COMMUNITY, name=short)
        try:
            return self._session.read(COMMUNITY, name=name)
        except Rejected as rejected:
            if not rejected.is_not_found or (community_id := self._resolve(name)) is None:
                raise
        return self._session.read(COMMUNITY, id=community_id)

    def _resolve(self, name: str) -> int | None:
        try:
            return parse(ResolvedCommunity, self._session.read(RESOLVE, q=f"!{name}")).id
        except (Rejected, OddAnswer) as error:
            if not error.is_final:
                raise
            return None

    def _follow(self, name: str, community_id: int) -> None:
        try:
            self._session.read(FOLLOW, community_id=community_id, follow=True)
        except Rejected as rejected:
            # One community's objection must not pass for an outage of the whole instance.
            shut = CommunityClosed("private", f"the bot cannot follow {name}: {rejected}")
            raise closure_of(rejected, name) or shut from None

    def _missing(self, name: str) -> CommunityClosed:
        self._joined.discard(name)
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
