"""What people tell the bot in words."""

import re

_LONGEST = 200  # A longer message is a conversation, not a command.
_MENTION = re.compile(r"\[@[^\]]*\]\([^)]*\)|/?\bu/[\w\\-]+|@[\w.@:-]+")
_COURTESIES = {"please", "pls", "thanks", "thank", "you", "hi", "hello", "bot", "this", "it"}
_OPT = re.compile(r"(?:i (?:want|would like|d like) to )?opt ?(?:me )?(?:back )?(out|in)\b")


def is_delete(body: str) -> bool:
    """The word alone, give or take politeness: "don't delete this" is no command."""
    return _plain_words(body) in ("delete", "delete comment", "delete summary")


def opts_out(body: str) -> bool | None:
    """True for opting out, False for opting back in, None for any other message."""
    words = _plain_words(body)
    if words in ("stop", "unsubscribe"):
        return True
    found = _OPT.match(words)
    return found[1] == "out" if found else None


def _plain_words(body: str) -> str:
    if len(body) > _LONGEST:
        return ""
    words = re.findall(r"[^\W_]+", _MENTION.sub(" ", body.casefold()))
    return " ".join(word for word in words if word not in _COURTESIES)
