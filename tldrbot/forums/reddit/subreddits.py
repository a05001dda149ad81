"""A subreddit's state, its moderators and the wiki page that holds their settings."""

import hashlib
from typing import Any

from tldrbot.forums.errors import CommunityClosed, ForumError, Refused, Unavailable
from tldrbot.forums.reddit.api import Api
from tldrbot.forums.reddit.listings import required_children, subreddit_path
from tldrbot.forums.reddit.refusals import Rejected, closure_of
from tldrbot.forums.reddit.things import text_at, value_at
from tldrbot.forums.values import SettingsPage

PAGE = "tldrbot"
_NO_PAGE = ("PAGE_NOT_CREATED", "PAGE_NOT_FOUND")


def about(api: Api, community: str) -> dict[str, Any]:
    data = value_at(api.get(f"{subreddit_path(community)}/about/", scope="read"), "data")
    if not isinstance(data, dict):
        raise Unavailable(f"Reddit's answer does not describe r/{community}")
    return data


def confirm_open(api: Api, community: str) -> None:
    with closure_of(community):
        data = about(api, community)
    if closed := _exclusion(data, community):
        raise closed


def why_forbidden(api: Api, community: str, otherwise: Refused) -> ForumError:
    """Explain a bare 403: a closure if the subreddit's page shows one, or else `otherwise`."""
    try:
        return _exclusion(about(api, community), community) or otherwise
    except Rejected as rejected:
        return rejected.stated_closure(f"r/{community}") or otherwise
    except Unavailable:
        return otherwise


def _exclusion(data: dict[str, Any], community: str) -> CommunityClosed | None:
    if data.get("user_is_banned"):
        return CommunityClosed("banned", f"the account is banned from r/{community}")
    approved = data.get("user_is_contributor") or data.get("user_is_moderator")
    restricted = data.get("subreddit_type") == "restricted" and data.get("restrict_commenting")
    if restricted and not approved:
        return CommunityClosed("private", f"only approved users may comment in r/{community}")
    return None


def moderators(api: Api, community: str, *, reason: str = "forbidden") -> dict[str, Any]:
    """Each moderator's permissions, by name. `reason` names the refusal if the list is hidden."""
    try:
        answer = api.get(f"{subreddit_path(community)}/about/moderators/", scope="read")
    except Rejected as rejected:
        if closed := rejected.stated_closure(f"r/{community}"):
            raise closed from None
        if rejected.status not in (403, 404):
            raise
        hidden = Refused(reason, f"the account may not see who moderates r/{community}")
        raise why_forbidden(api, community, hidden) from None
    return {
        name: entry.get("mod_permissions")
        for entry in required_children(answer)
        if (name := text_at(entry, "name"))
    }


def settings_page(api: Api, community: str) -> SettingsPage | None:
    try:
        page = value_at(
            api.get(f"{subreddit_path(community)}/wiki/{PAGE}", scope="wikiread"), "data"
        )
    except Rejected as rejected:
        _raise_unless_absent(api, community, rejected)
        return None
    if not isinstance(value_at(page, "content_md"), str):
        raise Unavailable(f"Reddit's answer is not the wiki page of r/{community}")
    text, editor = text_at(page, "content_md"), text_at(page, "revision_by", "data", "name")
    names = moderators(api, community, reason="unreadable")
    return SettingsPage(
        text=text,
        revision=text_at(page, "revision_id") or hashlib.sha256(text.encode()).hexdigest(),
        trusted=editor.lower() in map(str.lower, names),
        place=f"the wiki page {PAGE}",
    )


def _raise_unless_absent(api: Api, community: str, rejected: Rejected) -> None:
    if closed := rejected.stated_closure(f"r/{community}"):
        raise closed from None
    if rejected.reason == "WIKI_DISABLED":
        raise Refused("disabled", f"the wiki of r/{community} is disabled") from None
    if rejected.status in (400, 403):
        detail = f"the account may not read the wiki page {PAGE} of r/{community} ({rejected})"
        raise Refused("unreadable", detail) from None
    if rejected.status != 404:
        raise rejected
    if rejected.reason not in _NO_PAGE:
        # A bare 404 is also how Reddit answers a name that no subreddit can have.
        with closure_of(community):
            api.get(f"{subreddit_path(community)}/new", scope="read", limit=1)
