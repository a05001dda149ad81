"""Every command: its words, who may use it, and its help."""

from dataclasses import dataclass
from typing import Literal, TypeVar

Who = Literal["anyone", "author", "moderator", "operator"]
Topic = Literal["summary", "community", "sender", "information"]
Function = TypeVar("Function")


@dataclass(frozen=True, kw_only=True)
class Command:
    """The operator's commands are those of the command line. An `author` is the poster.

    A command `is_safe` if it only makes the bot say less. Those are read more generously.
    """

    name: str
    synonyms: tuple[str, ...] = ()
    usage: tuple[str, ...]
    who: tuple[Who, ...]
    topic: Topic
    is_safe: bool = False
    undoes: tuple[str, ...] = ()
    help: str

    @property
    def words(self) -> tuple[str, ...]:
        return self.name, *self.synonyms

    @property
    def acts(self) -> bool:
        return self.topic != "information"

    def describes(self, function: Function) -> Function:
        """A decorator that gives the command line's function this help."""
        function.__doc__ = self.help
        return function


APPROVE = Command(
    name="approve",
    synonyms=("approved", "approving", "accept", "accepted"),
    usage=("approve ID", "approve ID without 2", "approve all"),
    who=("moderator", "operator"),
    topic="summary",
    undoes=("reject", "delete"),
    help="Post a draft that waits for review, exactly as it was shown.",
)
REJECT = Command(
    name="reject",
    synonyms=("rejected", "rejecting", "decline", "declined", "deny", "denied", "discard"),
    usage=("reject ID", "reject all"),
    who=("moderator", "operator"),
    topic="summary",
    is_safe=True,
    undoes=("approve",),
    help="Drop a draft that waits for review.",
)
DELETE = Command(
    name="delete",
    synonyms=("remove", "take down", "take this down", "take it down", "take that down"),
    usage=("delete",),
    who=("author", "moderator"),
    topic="summary",
    is_safe=True,
    undoes=("approve", "redo"),
    help="Delete a summary for good.",
)
REDO = Command(
    name="redo",
    synonyms=("re do",),
    usage=("redo", "redo without 2"),
    who=("author", "moderator", "operator"),
    topic="summary",
    undoes=("delete",),
    help="Read the page again, and edit the summary in place or write a new draft.",
)
PAUSE = Command(
    name="pause",
    synonyms=("stop posting", "stop commenting"),
    usage=("pause NAME",),
    who=("moderator", "operator"),
    topic="community",
    is_safe=True,
    undoes=("resume",),
    help="Stop posting. Comments that must go are still deleted.",
)
RESUME = Command(
    name="resume",
    synonyms=("unpause", "un pause"),
    usage=("resume NAME",),
    who=("moderator", "operator"),
    topic="community",
    undoes=("pause",),
    help="Post again after a pause.",
)
STATUS = Command(
    name="status",
    usage=("status NAME",),
    who=("moderator",),
    topic="information",
    help="Get the settings in force and the week's figures.",
)
DRAFTS = Command(
    name="drafts",
    usage=("drafts",),
    who=("moderator",),
    topic="information",
    help="Get the drafts that wait for review.",
)
OPT_OUT = Command(
    name="opt out",
    synonyms=("optout", "opt me out", "opting out", "unsubscribe"),
    usage=("opt out",),
    who=("anyone",),
    topic="sender",
    is_safe=True,
    undoes=("opt in",),
    help="Keep the bot off your posts.",
)
OPT_IN = Command(
    name="opt in",
    synonyms=("optin", "opt me in", "opt back in", "opt me back in", "opting back in"),
    usage=("opt in",),
    who=("anyone",),
    topic="sender",
    undoes=("opt out",),
    help="Undo your opt-out.",
)
HELP = Command(
    name="help",
    synonyms=("commands",),
    usage=("help",),
    who=("anyone",),
    topic="information",
    help="Get this list.",
)

COMMANDS = (APPROVE, REJECT, DRAFTS, DELETE, REDO, PAUSE, RESUME, STATUS, OPT_OUT, OPT_IN, HELP)
