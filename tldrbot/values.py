"""The values that the stages hand to each other."""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from datetime import date
from typing import Literal, ParamSpec, Protocol, TypeVar

P = ParamSpec("P")
R = TypeVar("R")

BuiltInMethod = Literal["ranked", "tfidf", "ridf"]
Method = Literal[BuiltInMethod, "model"]
Kind = Literal["opinion", "satire", "fact-check", "interview", "round-up", "press-release"]

# Stands in a paragraph for inline content that is not text. Its sentence is never quoted.
NOT_TEXT = "\ufffc"


@dataclass(frozen=True, kw_only=True)
class Passage:
    """The paragraphs from `start` up to `end`, and what on the page governs them.

    | `role` | The paragraphs are | `label` is |
    |---|---|---|
    | `section` | under one heading of the story | the heading |
    | `item` | one of several separate stories | its heading, if any |
    | `speech` | one turn of a speaker, perhaps after a `question` | the speaker, if named |
    | `set-in` | another's words inside the story, such as a letter | what introduces them |
    | `claim` | not asserted, such as the text under "Myth" | that heading or label |
    | `update` | a later correction or update | its label |
    """

    start: int
    end: int
    role: Literal["section", "item", "speech", "set-in", "claim", "update"]
    label: str = ""
    question: str = ""


@dataclass(frozen=True, kw_only=True)
class Article:
    """The readable part of a page. `language` is an ISO 639-1 code; `title` may be empty.

    `description` is the publisher's own blurb, which is never quoted. The first `standfirst`
    paragraphs are the standfirst. `gaps` are the places in `paragraphs` before which the page has
    prose, a quotation or an embedded post that was left out. `passages` may nest. `original_url`
    is the address of the page that this one copies, if it is an archive's copy.
    """

    title: str
    language: str
    paragraphs: list[str]
    is_fact_check: bool = False
    description: str = ""
    standfirst: int = 0
    gaps: tuple[int, ...] = ()
    kind: Kind | Literal[""] = ""
    site: str = ""
    published: date | None = None
    original_url: str = ""
    passages: tuple[Passage, ...] = ()

    def __post_init__(self) -> None:
        # A caller may give either, and both must say the same.
        if self.is_fact_check and not self.kind:
            object.__setattr__(self, "kind", "fact-check")
        object.__setattr__(self, "is_fact_check", self.kind == "fact-check")


@dataclass(frozen=True, kw_only=True)
class Summary:
    """Sentences of an article, in its order, and its most telling words.

    `confidence` is the estimated chance, from 0 to 1, that the sentences state the point and have
    no filler. It is None for the methods `tfidf` and `ridf`.
    """

    sentences: list[str]
    keywords: list[str]
    confidence: float | None = None


class JobRunner(Protocol):
    """Runs a module-level function on a stranger's text, within limits of time and memory."""

    size: int  # How many jobs run at once.

    def submit(
        self, function: Callable[P, R], /, *args: P.args, **kwargs: P.kwargs
    ) -> Future[R]: ...
