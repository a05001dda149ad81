"""What moderators can set, and how their choices combine with the operator's."""

from collections.abc import Mapping
from functools import partial
from typing import Annotated, Literal, Protocol, get_args

from pydantic import BeforeValidator, ConfigDict

from tldrbot.settings.document import ParsedYaml
from tldrbot.settings.lists import (
    LIST_SCHEMA,
    Authors,
    Domains,
    Languages,
    Phrases,
    UrlPatterns,
    list_of,
)
from tldrbot.settings.problems import Section, validate
from tldrbot.settings.scalars import OFF, Flag, Template, choice, folded, one_of, whole_number
from tldrbot.values import Kind, Method

_MINUTES = {
    **dict.fromkeys(("m", "min", "mins", "minute", "minutes"), 1),
    **dict.fromkeys(("h", "hour", "hours"), 60),
    **dict.fromkeys(("d", "day", "days"), 24 * 60),
}
_SECONDS = {
    **dict.fromkeys(("s", "sec", "secs", "second", "seconds"), 1),
    **{unit: minutes * 60 for unit, minutes in _MINUTES.items()},
}
_KINDS = {
    spelling: kind
    for kind in get_args(Kind)
    for word in (kind, kind.replace("-", " "), kind.replace("-", "_"), kind.replace("-", ""))
    for spelling in (word, f"{word}s")
}


def _without_none(value: object) -> object:
    """`deny_kinds: none` is the empty list, whether it was read as a text or as a list of one."""
    only = value[0] if isinstance(value, list) and len(value) == 1 else value
    return () if isinstance(only, str) and folded(only) in OFF else value


Kinds = Annotated[
    tuple[Kind, ...],
    list_of(partial(choice, choices=get_args(Kind), aliases=_KINDS), phrases=True),
    BeforeValidator(_without_none),
    LIST_SCHEMA,
]
Gap = Annotated[int | None, whole_number(0, 24 * 3600, units=_SECONDS, may_be_default=True)]
Digest = Annotated[
    Literal["off", "weekly"], one_of("off", "weekly", aliases=dict.fromkeys(OFF, "off"))
]
Trigger = Annotated[
    Literal["all", "mention"], one_of("all", "mention", aliases={"mentions": "mention"})
]
Review = Annotated[
    Literal["off", "unsure", "all"],
    one_of("off", "unsure", "all", aliases=dict.fromkeys(OFF, "off")),
]
Percent = Annotated[int, whole_number(0, 100, units={"%": 1, "percent": 1})]
Sentences = Annotated[int, whole_number(1, 10)]
Characters = Annotated[int, whole_number(50, 10_000, units={"characters": 1})]
AgeMinutes = Annotated[int, whole_number(1, 7 * 24 * 60, units=_MINUTES)]
CommentsPerHour = Annotated[int, whole_number(1, 1_000_000_000)]
# A new comment scores 1, so any higher threshold would delete every summary at once.
Threshold = Annotated[int | None, whole_number(-1_000_000, 1, may_be_off=True)]


class CommunitySettings(Section):
    """How tldrbot behaves in one community."""

    model_config = ConfigDict(use_attribute_docstrings=True)

    enabled: Flag = True
    """Whether the bot posts summaries here."""
    trigger: Trigger = "all"
    """Summarize all link posts, or only those where someone mentions the bot."""
    review: Review = "off"
    """Which drafts wait for a moderator's approval: none, those below min_confidence, or all."""
    min_confidence: Percent = 30
    """The bot stays silent if it is less sure of a summary than this, in percent."""
    sentences: Sentences = 3
    """The most sentences to quote."""
    method: Annotated[Method, one_of(*get_args(Method), aliases={"tf-idf": "tfidf"})] = "ranked"
    """How sentences are chosen."""
    max_characters: Characters = 900
    """The most characters of quoted text."""
    min_words: Annotated[int, whole_number(0, 1_000_000, units={"words": 1})] = 150
    """Shorter articles are left alone."""
    min_reduction: Percent = 50
    """A summary must be this many percent shorter than its article."""
    max_post_age_minutes: AgeMinutes = 60
    """Older posts are left alone, except for a summons."""
    max_comments_per_hour: CommentsPerHour = 20
    """Past this, posts wait their turn until they are too old."""
    comment_gap_seconds: Gap = None
    """The least time between comments that nobody asked for: 60 on Lemmy and 0 on Reddit."""
    delay_minutes: Annotated[int, whole_number(0, 24 * 60, units=_MINUTES)] = 0
    """The bot waits this long after a post was published."""
    min_comments: Annotated[int, whole_number(0, 10_000, units={"comments": 1})] = 0
    """The bot waits until other people have written this many comments."""
    repeats: Flag = False
    """Whether an article that has a summary here from the last week is summarized again."""
    related: Flag = True
    """Whether the comment links to the community's other threads on the same story."""
    deny_kinds: Kinds = ("satire",)
    """These kinds of article are left alone."""
    allow_domains: Domains = ()
    """If any are listed, only links to these sites and their subdomains are summarized."""
    deny_domains: Domains = ()
    """Links to these sites and their subdomains are left alone."""
    allow_urls: UrlPatterns = ()
    """If any are listed, only links that match one, or allow_domains, are summarized."""
    deny_urls: UrlPatterns = ()
    """Links that match one, such as example.com/opinion/*, are left alone."""
    allow_flairs: Phrases = ()
    """If any are listed, only posts with one of these flairs are summarized."""
    deny_flairs: Phrases = ()
    """Posts with these flairs are left alone."""
    deny_authors: Authors = ()
    """Posts by these users are left alone."""
    deny_title_words: Phrases = ()
    """Posts whose title has one of these whole words or phrases are left alone."""
    languages: Languages = ()
    """If any are listed, only articles in these languages are summarized."""
    nsfw: Flag = False
    """Whether posts marked NSFW are summarized."""
    self_posts: Flag = False
    """Whether text posts are summarized."""
    sticky: Flag = False
    """Whether to pin the summary. The bot must be a moderator."""
    spoiler: Flag = False
    """On Lemmy, whether to fold the summary into a spoiler."""
    keywords: Flag = True
    """Whether the comment lists the article's keywords."""
    delete_below_score: Threshold = -3
    """The bot deletes a comment whose score falls below this. Write off to keep them all."""
    digest: Digest = "off"
    """With weekly, the moderators get the week's figures and worst-received comments."""
    header: Template = None
    """The line above the summary. It may use {title}, {url}, {reduction} and {keywords}."""
    footer: Template = None
    """The line below the summary, with the same fields. The bot notice always follows it."""


class Ceilings(Section):
    """Limits that moderators cannot pass. By default nothing is limited."""

    sentences: Sentences | None = None
    max_characters: Characters | None = None
    max_post_age_minutes: AgeMinutes | None = None
    max_comments_per_hour: CommentsPerHour | None = None
    nsfw: Flag = True
    self_posts: Flag = True
    sticky: Flag = True
    deny_domains: Domains = ()


class Policy(Protocol):
    """The part of the operator's settings that bears on every community."""

    @property
    def defaults(self) -> CommunitySettings: ...

    @property
    def ceilings(self) -> Ceilings: ...


def effective_settings(operator: Policy, *layers: Mapping[str, object]) -> CommunitySettings:
    """The operator's defaults, then each layer key by key, all within the ceilings."""
    wanted = _wanted(operator, layers)
    denied = tuple(dict.fromkeys(wanted.deny_domains + operator.ceilings.deny_domains))
    return wanted.model_copy(update={**_lowered(wanted, operator.ceilings), "deny_domains": denied})


def clamped_keys(operator: Policy, *layers: Mapping[str, object]) -> list[str]:
    """The keys that someone set above their ceiling."""
    wanted = _wanted(operator, layers)
    return [key for key in _lowered(wanted, operator.ceilings) if key in wanted.model_fields_set]


def _wanted(operator: Policy, layers: tuple[Mapping[str, object], ...]) -> CommunitySettings:
    values = {key: value for layer in layers for key, value in layer.items()}
    chosen = validate(CommunitySettings, ParsedYaml(values))
    return operator.defaults.model_copy(
        update={key: getattr(chosen, key) for key in chosen.model_fields_set}
    )


def _lowered(wanted: CommunitySettings, ceilings: Ceilings) -> dict[str, int]:
    # False is less than True, so one comparison serves numbers and switches.
    return {
        key: ceiling
        for key, ceiling in ceilings
        if isinstance(ceiling, int) and getattr(wanted, key) > ceiling
    }
