"""The stand-in Lemmy's own state, and the request that its handlers get."""

from dataclasses import dataclass, field
from typing import Any, Literal

from tldrbot.sandbox.world import BOT, Comment, Community, Post, World

HOST = "lemmy.example"
FOUNDED = 1_700_000_000.0
LANGUAGES = {"und": 0, "de": 32, "en": 37, "es": 39, "fr": 47}
_STATUSES = {"incorrect_login": 401, "not_found": 404}

Json = dict[str, Any]


class Objection(Exception):
    """Becomes Lemmy's error answer."""

    def __init__(self, code: str, status: int = 400) -> None:
        super().__init__(code)
        self.code = code
        self.status = _STATUSES.get(code, status)


class Numbering:
    """Gives each name a number when it is first seen."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}
        self._names: dict[int, str] = {}

    def number(self, name: str) -> int:
        number = self._numbers.setdefault(name, len(self._numbers) + 1)
        self._names[number] = name
        return number

    def name(self, number: object) -> str | None:
        return self._names.get(int(str(number)))


@dataclass(kw_only=True)
class Instance:
    """Tests may change these values. An empty list of languages allows them all."""

    world: World
    is_v4: bool
    tokens: set[str] = field(default_factory=set)
    logins: int = 0
    site_banned: bool = False
    bot_account: bool = False
    show_bot_accounts: bool = True
    show_nsfw: bool = False
    bio: str = "A bot that quotes three sentences of each linked article."
    slur_filter: str = ""
    downvotes: Literal["all", "local", "disable"] = "all"  # 0.19 has no "local".
    account_created: float = FOUNDED
    banned_people: set[str] = field(default_factory=set)
    blocked: set[str] = field(default_factory=set)  # Communities that the account blocks.
    hidden: set[str] = field(default_factory=set)  # Communities listed only to their followers.
    # The settings of each remote community: as its own server last sent them, and as kept here.
    sidebar_copies: dict[str, tuple[str | None, str | None]] = field(default_factory=dict)
    default_time_range: int = 0  # Seconds back that 1.0's listings reach unless asked otherwise.
    messages_off: set[str] = field(default_factory=set)  # People who accept none, on 1.0.
    account_languages: list[str] = field(default_factory=list)
    community_languages: dict[str, list[str]] = field(default_factory=dict)
    comment_languages: dict[str, int] = field(default_factory=dict)
    followed: set[str] = field(default_factory=set)
    people: Numbering = field(default_factory=Numbering)
    communities: Numbering = field(default_factory=Numbering)

    def not_found(self, what: str) -> Objection:
        return Objection("not_found" if self.is_v4 else f"couldnt_find_{what}")

    def community(self, name: str | None) -> Community:
        community = self.world.communities.get(name or "")
        # 0.19 has no private communities: one on a newer server cannot be fetched.
        hidden = ("missing",) if self.is_v4 else ("missing", "private")
        if community is None or community.closed in hidden:
            raise self.not_found("community")
        return community

    def post(self, post_id: object) -> Post:
        post = self.world.posts.get(str(post_id))
        if post is None or self.world.communities[post.community].closed:
            raise self.not_found("post")
        return post

    def comment(self, comment_id: object) -> Comment:
        if (comment := self.world.comments.get(str(comment_id))) is None:
            raise self.not_found("comment")
        return comment

    def follows(self, community: Community) -> bool:
        """A ban ends a follow."""
        if community.bot_banned:
            self.followed.discard(community.name)
        return community.name in self.followed

    def settings_of(self, community: Community) -> str | None:
        """An edit of a remote sidebar is dropped if it arrives while nobody follows."""
        first_copy = community.settings, community.settings
        sent, kept = self.sidebar_copies.get(community.name, first_copy)
        if is_local(community.name) or (sent != community.settings and self.follows(community)):
            kept = community.settings
        self.sidebar_copies[community.name] = community.settings, kept
        return kept

    def bot_moderates(self, post: Post) -> bool:
        return BOT in self.world.communities[post.community].moderators


@dataclass(frozen=True, kw_only=True)
class Call:
    """`values` is the query or the JSON body. A bad token leaves `signed_in` false."""

    instance: Instance
    values: Json
    signed_in: bool

    @property
    def world(self) -> World:
        return self.instance.world

    def pick(self, v3: Any, v4: Any) -> Any:
        return v4 if self.instance.is_v4 else v3

    def require_login(self) -> None:
        if not self.signed_in:
            raise Objection("incorrect_login")

    def asks(self, option: str) -> bool:
        return self.values.get(option) == "true"


def is_local(community: str) -> bool:
    return community.endswith(f"@{HOST}")
