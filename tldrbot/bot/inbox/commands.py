"""What people tell the bot in words. A command stands alone, give or take politeness."""

import re
from typing import Literal

_LONGEST = 200  # A longer message is a conversation, not a command.
_MENTION = re.compile(r"\[@[^\]]*\]\([^)]*\)|/?\bu/[\w\\-]+|(?<![\w\\])@[\w.@:-]+")
_COURTESIES = {"please", "pls", "thanks", "thank", "you", "hi", "hello", "bot", "this", "it"}
_OPT = re.compile(r"(?:i (?:want|would like|d like) to )?opt ?(?:me )?(?:back )?(out|in)\b")
_REDO = re.compile(r"redo(?: summary| comment)?(?: without((?: sentences?| and| [0-9]{1,2})+))?")
_DRAFT_ID = r"[a-z]{2}[0-9]{4}"
_DECISION = re.compile(
    rf"(?:(?:ok|okay) )?(approve|reject)(?:e?d)?((?: drafts?| and| {_DRAFT_ID})*)"
)
_QUOTED_LINE = re.compile(r"^ *(?:>|&gt;).*", re.MULTILINE)
_LINK = re.compile(r"\[([^\]]*)\]\([^)]*\)")
_ABOUT_COMMUNITY = re.compile(
    r"\W*(?:please,? )?(status|pause|resume)\b:? ?(?!please\b)"
    r"(\S*?)[.,]?(?: (?:please|thanks))?[^\w@]*"
)


def is_delete(body: str) -> bool:
    """The word alone: "don't delete this" is no command."""
    return _plain_words(body) in ("delete", "delete comment", "delete summary")


def is_help(body: str) -> bool:
    return _plain_words(body) in ("help", "help me", "commands")


def opts_out(body: str) -> bool | None:
    """True for opting out, False for opting back in, None for any other message."""
    words = _plain_words(body)
    if words in ("stop", "unsubscribe"):
        return True
    found = _OPT.match(words)
    return found[1] == "out" if found else None


def redo_without(body: str) -> list[int] | None:
    """The numbers of the sentences that a `redo` strikes out, or None for any other message."""
    found = _REDO.fullmatch(_plain_words(body))
    numbers = [int(number) for number in re.findall(r"\d+", found[1] or "")] if found else []
    return numbers if found and (numbers or not found[1]) else None


def decision(body: str) -> tuple[str, list[str]] | None:
    """`approve` or `reject`, and the ids after it. A quotation of the notice is passed over."""
    found = _DECISION.fullmatch(_plain_words(_QUOTED_LINE.sub("", body)))
    return (found[1], draft_ids(found[2])) if found else None


def draft_ids(text: str) -> list[str]:
    return list(dict.fromkeys(re.findall(rf"\b{_DRAFT_ID}\b", text.casefold())))


def about_community(body: str) -> tuple[str, str] | None:
    """`status`, `pause` or `resume`, and the name after it as typed, which may be empty."""
    text = _LINK.sub(r"\1", _MENTION.sub(" ", body.casefold())) if len(body) <= _LONGEST else ""
    found = _ABOUT_COMMUNITY.fullmatch(" ".join(text.replace("\\", "").split()))
    return (found[1], found[2].strip("`'\"")) if found else None


def verdict(body: str) -> Literal["good", "bad"] | None:
    """For a reply that opens with "good bot" or "bad bot"."""
    found = re.match(r"\W*(?:very )?(good|bad)\W?bot\b", body[:_LONGEST].casefold())
    return None if found is None else "good" if found[1] == "good" else "bad"


def is_only_a_verdict(body: str) -> bool:
    return _plain_words(body).removeprefix("very ") in ("good", "bad", "goodbot", "badbot")


def _plain_words(body: str) -> str:
    if len(body.strip()) > _LONGEST:
        return ""
    words = re.findall(r"[^\W_]+", _MENTION.sub(" ", body.casefold()))
    return " ".join(word for word in words if word not in _COURTESIES)
