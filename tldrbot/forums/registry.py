"""Every forum that the bot can serve."""

import re

from tldrbot.forums.lemmy.kind import LEMMY
from tldrbot.forums.reddit.kind import REDDIT

FORUMS = {kind.name: kind for kind in (REDDIT, LEMMY)}
LOGINS = {name: kind.login for name, kind in FORUMS.items()}
LOGIN_KEYS = " or ".join(f"`{name}`" for name in sorted(FORUMS))


def communities_meant(typed: str) -> list[tuple[str, str]]:
    """Each forum and canonical name that `r/News` or `lemmy/news@host` could stand for."""
    meant = []
    for kind in FORUMS.values():
        prefix = f"^(?:{kind.name}/)?(?:{kind.community_prefix})?"
        name = re.sub(prefix, "", typed.strip().lower()).rstrip("/")
        if kind.community_name.fullmatch(name):
            meant.append((kind.name, name))
    return meant
