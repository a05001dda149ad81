"""Links to posts and comments, and the ids in those that an operator types."""

import re
from urllib.parse import urlsplit

from tldrbot.settings.logins import is_loopback

_POST = re.compile(r"(?:(?:https?://)?([^/\s]*)/post/)?([0-9]{1,18})(?:[/?#]\S*)?", re.IGNORECASE)
_COMMENT = re.compile(
    r"(?:https?://)?([^/\s]*)/(?:comment|post/[0-9]+)/([0-9]{1,18})(?:[/?#]\S*)?", re.IGNORECASE
)


def post_id_in(text: str, instance_url: str | None = None) -> str | None:
    """Each instance numbers posts itself, so a link to any other instance gives None."""
    return _id_in(_POST, text, instance_url)


def comment_id_in(text: str, instance_url: str | None = None) -> str | None:
    return _id_in(_COMMENT, text, instance_url)


def post_url(account: str, post_id: str) -> str:
    return _on_instance_of(account, f"/post/{post_id}")


def comment_url(account: str, comment_id: str) -> str:
    return _on_instance_of(account, f"/comment/{comment_id}")


def _on_instance_of(account: str, path: str) -> str:
    if not (host := account.partition("@")[2]):
        return ""
    return (
        f"{'http' if is_loopback(urlsplit(f'//{host}').hostname or '') else 'https'}://{host}{path}"
    )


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
