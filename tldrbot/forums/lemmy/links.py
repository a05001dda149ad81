"""The post or comment that an operator means by a link or a number."""

import re

_POST = re.compile(r"(?:(?:https?://)?([^/\s]*)/post/)?([0-9]{1,18})(?:[/?#]\S*)?", re.IGNORECASE)
_COMMENT = re.compile(
    r"(?:https?://)?([^/\s]*)/(?:comment|post/[0-9]+)/([0-9]{1,18})(?:[/?#]\S*)?", re.IGNORECASE
)


def post_id_in(text: str, instance_url: str | None = None) -> str | None:
    """Each instance numbers posts itself, so a link to any other instance gives None."""
    return _id_in(_POST, text, instance_url)


def comment_id_in(text: str, instance_url: str | None = None) -> str | None:
    return _id_in(_COMMENT, text, instance_url)


def _id_in(form: re.Pattern[str], text: str, instance_url: str | None) -> str | None:
    found = form.fullmatch(text.strip().strip("<>"))
    if not found:
        return None
    if found[1] and instance_url and _site(found[1]) != _site(instance_url):
        return None
    return str(int(found[2]))


def _site(address: str) -> str:
    host = address.lower().split("://")[-1].split("/")[0]
    return host.removeprefix("www.").removesuffix(":443")
