"""The parts of Lemmy's answers that the client reads, under either API's names."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime
from typing import Annotated, Any, Literal, TypeVar
from urllib.parse import urlsplit

from pydantic import (
    AfterValidator,
    AliasChoices,
    AliasPath,
    BaseModel,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)

from tldrbot.forums.errors import Unavailable

_UNDETERMINED = 0  # The language of a comment that names none.


def _at(*paths: str, **options: Any) -> Any:
    """A field found at the first of these dotted paths."""
    choices = AliasChoices(*(AliasPath(*path.split(".")) for path in paths))
    return Field(validation_alias=choices, **options)


_Time = Annotated[datetime, AfterValidator(lambda time: time.replace(tzinfo=time.tzinfo or UTC))]
_Host = Annotated[str, AfterValidator(lambda url: urlsplit(url).netloc.lower())]


class Shape(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _null_is_absent(cls, value: Any) -> Any:
        if not isinstance(value, dict):
            return value
        return {key: each for key, each in value.items() if each is not None}


S = TypeVar("S", bound=Shape)


def parse_or_none(shape: type[S], value: object) -> S | None:
    # Pydantic's error quotes its input, which may hold a token, so it goes no further.
    with suppress(ValidationError):
        return shape.model_validate(value)
    return None


def parse(shape: type[S], value: object) -> S:
    if (parsed := parse_or_none(shape, value)) is None:
        raise Unavailable(f"Lemmy's answer is not a valid {shape.__name__}")
    return parsed


def parse_each(shape: type[S], values: Iterable[object]) -> list[S]:
    """Malformed items are left out."""
    return [parsed for value in values if (parsed := parse_or_none(shape, value))]


class Actor(Shape):
    id: int
    name: str
    host: _Host = _at("actor_id", "ap_id")
    address: str = _at("actor_id", "ap_id")
    deleted: bool = False

    @property
    def handle(self) -> str:
        return f"{self.name}@{self.host}"

    @property
    def server_url(self) -> str:
        return f"{'http' if self.address.startswith('http://') else 'https'}://{self.host}"


class Person(Actor):
    bot_account: bool = False
    banned: bool = False
    bio: str = ""
    published: _Time | None = _at("published", "published_at", default=None)


class Community(Actor):
    sidebar: str = _at("sidebar", "description", default="")
    visibility: str = ""
    local: bool | None = None
    nsfw: bool = False
    removed: bool = False
    local_removed: bool = False
    hidden: bool = False
    instance_id: int | None = None

    @property
    def is_gone(self) -> bool:
        return self.deleted or self.removed or self.local_removed

    @property
    def is_unlisted(self) -> bool:
        """Lemmy lists its posts and comments only to its followers."""
        return self.hidden or self.visibility in ("private", "unlisted")

    @property
    def is_open_to_visitors(self) -> bool:
        return not (self.is_unlisted or self.visibility in ("LocalOnly", "local_only_private"))


class Group(Shape):
    """A community as ActivityPub describes it. `summary` and `content` are HTML."""

    type: Literal["Group"]
    markdown: str = _at("source.content", default="")
    summary: str = ""
    content: str = ""


class Standing(Shape):
    """Whether the account follows the community or is banned there. A visitor gets defaults."""

    follow_state: str = _at("subscribed", "community_actions.follow_state", default="NotSubscribed")
    ban: bool | str | None = _at(
        "banned_from_community", "community_actions.received_ban_at", default=None
    )

    @property
    def has_followed(self) -> bool:
        return self.follow_state != "NotSubscribed"

    @property
    def is_accepted(self) -> bool:
        return self.follow_state in ("Subscribed", "accepted")


class CommunityView(Standing):
    community: Community
    local_followers: int = _at("counts.subscribers_local", "community.subscribers_local", default=1)


class Moderator(Shape):
    moderator: Person


class FollowAnswer(Shape):
    view: CommunityView = _at("community_view")


class CommunityAnswer(FollowAnswer):
    moderators: list[Moderator]
    # Lemmy lists none where all are allowed.
    discussion_languages: list[int] | None = None


class ResolvedCommunity(Shape):
    id: int = _at("community.community.id", "community.id")


class ResolvedPost(Shape):
    id: int = _at("post.post.id", "post.id")


class Post(Shape):
    id: int
    name: str = ""
    url: str = ""
    body: str = ""
    embed_description: str = ""
    url_content_type: str = ""
    ap_id: str = ""
    local: bool = True
    published: _Time = _at("published", "published_at")
    featured_community: bool = False
    featured_local: bool = False
    nsfw: bool = False
    locked: bool = False
    removed: bool = False
    deleted: bool = False

    @property
    def is_pinned(self) -> bool:
        return self.featured_community or self.featured_local


class Tag(Shape):
    name: str = _at("display_name", "name")


class PostView(Standing):
    post: Post
    creator: Person | None = None
    community: Community
    tags: list[Tag] = []
    comment_count: int = _at("counts.comments", "post.comments", default=0)

    @property
    def is_nsfw(self) -> bool:
        return self.post.nsfw or self.community.nsfw


class PostAnswer(Shape):
    view: PostView = _at("post_view")


class Comment(Shape):
    id: int
    content: str = ""
    path: str = ""  # "0", then the ids from the top of the thread down to this comment.
    published: _Time = _at("published", "published_at")
    ap_id: str = ""
    distinguished: bool = False
    removed: bool = False
    deleted: bool = False

    @property
    def parent_id(self) -> str | None:
        ancestors = self.path.split(".")[1:-1]
        return ancestors[-1] if ancestors else None


class Authorship(Shape):
    creator_id: int = _at("creator.id", "comment.creator_id")


class CommentView(Authorship):
    comment: Comment
    community: Community
    post_id: int = _at("comment.post_id", "post.id")
    post: object = None  # Parsed only where it is needed, so that a fault in it loses no comment.
    score: int = _at("counts.score", "comment.score", default=1)
    upvotes: int | None = _at("counts.upvotes", "comment.upvotes", default=None)
    downvotes: int | None = _at("counts.downvotes", "comment.downvotes", default=None)


class CommentAnswer(Shape):
    view: CommentView = _at("comment_view")


class PrivateMessage(Shape):
    id: int
    content: str = ""
    published: _Time | None = _at("published", "published_at", default=None)
    deleted: bool = False


class SentMessage(Shape):
    id: int = _at("private_message_view.private_message.id")


class Notice(Shape):
    id: int
    read: bool = False
    kind: str = ""


class NoticeSubject(Shape):
    creator: Person | None = None
    private_message: PrivateMessage | None = None


class PersonAnswer(Shape):
    id: int = _at("person_view.person.id")


class Login(Shape):
    jwt: str = Field(default="", pattern=r"^[!-~]*$", repr=False)
    registration_created: bool = False
    verify_email_sent: bool = False


class Block(Shape):
    id: int = _at("community.id", "instance.id", "id")


class Account(Shape):
    person: Person = _at("local_user_view.person")
    shows_bots: bool = _at("local_user_view.local_user.show_bot_accounts", default=True)
    shows_nsfw: bool = _at("local_user_view.local_user.show_nsfw", default=True)
    hides_media: bool = _at("local_user_view.local_user.hide_posts_with_media", default=False)
    discussion_languages: list[int] = []
    keyword_blocks: list[str] = []
    community_blocks: list[Block] = []
    instance_blocks: list[Block] = _at("instance_blocks", "instance_communities_blocks", default=[])
    person_blocks: list[object] = []
    instance_persons_blocks: list[object] = []

    @property
    def hides_own_comments(self) -> bool:
        return not self.shows_bots or not self.reads(_UNDETERMINED)

    @property
    def has_blocks(self) -> bool:
        people = self.person_blocks or self.instance_persons_blocks
        return bool(people or self.community_blocks or self.instance_blocks)

    def blocks(self, community: Community) -> bool:
        return any(each.id == community.id for each in self.community_blocks) or any(
            each.id == community.instance_id for each in self.instance_blocks
        )

    def reads(self, language_id: int) -> bool:
        return not self.discussion_languages or language_id in self.discussion_languages


class Language(Shape):
    id: int
    code: str


class SiteSettings(Shape):
    slur_filter_regex: str = ""
    downvotes: bool | str = _at("enable_downvotes", "comment_downvotes", default=True)


class Site(Shape):
    all_languages: list[Language] = []
    limits: dict[str, Any] = _at("site_view.local_site_rate_limit", default={})
    settings: SiteSettings = _at("site_view.local_site")


class NodeinfoLink(Shape):
    href: str


class NodeinfoLinks(Shape):
    links: list[NodeinfoLink] = Field(min_length=1)


class Nodeinfo(Shape):
    name: str = _at("software.name")
    version: str = _at("software.version", default="")
