"""Why a post got no summary, or lost it. The table itself is in reasons.toml."""

import tomllib
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from importlib.resources import files


class Stage(StrEnum):
    RULES = "rules"
    FETCHING = "fetching"
    EXTRACTION = "extraction"
    SUMMARIZING = "summarizing"
    PROCESSING = "processing"
    REVIEW = "review"
    FORUM = "forum"
    RETRACTION = "retraction"


@dataclass(frozen=True)
class Reason:
    code: str
    stage: Stage
    sentence: str
    setting: str = ""  # The moderators' key that decides it, if one does.


_NOT_AN_ARTICLE = "the link does not lead to an article that I can read."
# What the sender of a summons is told, by code or else by stage. They are never told whom the
# moderators filter, or who has opted out.
_FOR_READERS = {
    "media": _NOT_AN_ARTICLE,
    "unsupported-type": _NOT_AN_ARTICLE,
    "already-summarized": "there is one already.",
    "withdrawn": "the summary of this article was withdrawn.",
    "robots": "the site asks bots not to read it.",
    "timeout": "the site took too long to answer.",
    "paywall": "the article is behind a paywall.",
    "live-blog": "the page is a live blog, and a quote from it would go stale.",
    "fact-check": "it is a fact check, and a quote could repeat the claim without the verdict.",
    "interview": "it is an interview, and a quote would lack its speaker or its question.",
    "round-up": "it holds several stories, and quotes could mix them up.",
    "rejected-view": "it sets out a view or a scene that it does not assert.",
    "retracted": "the publisher has retracted or overturned the story.",
    "model-declined": "I found no sentences that make a fair summary.",
    "too-short": "the article is already short.",
    "little-saved": "a summary would be nearly as long as the article.",
    "comment-too-long": "it would be too long.",
    Stage.RULES: "this community's settings leave this kind of post alone.",
    Stage.FETCHING: "I could not load the page.",
    Stage.EXTRACTION: _NOT_AN_ARTICLE,
    Stage.SUMMARIZING: "I found no sentences that make sense alone.",
}


@cache
def all_reasons() -> tuple[Reason, ...]:
    table = tomllib.loads(files("tldrbot").joinpath("reasons.toml").read_text("utf-8"))
    settings = table.pop("settings")
    return tuple(
        Reason(code, Stage(stage), sentence, settings.get(code, ""))
        for stage, sentences in table.items()
        for code, sentence in sentences.items()
    )


def reason_of(code: str, *, by_forum: bool = False) -> Reason:
    """`by_forum` says that the forum gave the code, as both a forum and a site say `forbidden`.

    An empty or unknown code has no sentence.
    """
    for reason in all_reasons():
        if reason.code == code and (reason.stage is Stage.FORUM or not by_forum):
            return reason
    return Reason(code, Stage.FORUM if by_forum else Stage.PROCESSING, "")


def reason_for_readers(code: str) -> str:
    general = _FOR_READERS.get(reason_of(code).stage, "something went wrong on my side.")
    return _FOR_READERS.get(code, general)
