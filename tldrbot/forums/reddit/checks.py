"""The findings that `tldrbot check` shows for Reddit."""

import math
from typing import Any

from tldrbot.forums.errors import CommunityClosed, Refused
from tldrbot.forums.reddit import subreddits
from tldrbot.forums.reddit.api import Api
from tldrbot.forums.reddit.listings import subreddit_path
from tldrbot.forums.reddit.refusals import Rejected
from tldrbot.forums.reddit.subreddits import PAGE
from tldrbot.forums.reddit.things import number_at, value_at
from tldrbot.forums.reddit.tokens import CORE_SCOPES, OPTIONAL_SCOPES, lack_of_scope
from tldrbot.forums.values import Finding

_FIXES = {
    "banned": "ask its moderators to lift the ban",
    "private": "ask its moderators to approve the account",
    "missing": "check the spelling of the file's name",
}
_MODERATORS_ONLY = 2  # A wiki page's `permlevel`.
_REQUESTS_A_MINUTE = 100  # Reddit's free quota, averaged over ten minutes.
_INBOX_REQUESTS = 3
_COMMENT_REQUESTS = 4  # The post again, the wiki page, the moderators, and the comment itself.


def account_findings(me: dict[str, Any], scopes: frozenset[str]) -> list[Finding]:
    findings = [Finding("ok", f"logged in to Reddit as u/{me['name']}")]
    missing = [scope for scope in CORE_SCOPES | OPTIONAL_SCOPES if not scopes & {scope, "*"}]
    for scope in missing:
        text = str(lack_of_scope(scope))
        findings.append(Finding("error" if scope in CORE_SCOPES else "warning", text))
    if not missing:
        findings.append(Finding("ok", "the login has every scope that the bot uses"))
    if number_at(me, "comment_karma", 1) < 1:
        text = (
            "the account has no comment karma, so Reddit may allow one comment in ten minutes; "
            "ask moderators to make it an approved user"
        )
        findings.append(Finding("warning", text))
    return findings


def capacity_finding(communities: int, listing_size: int, poll_seconds: float) -> Finding:
    polling = (math.ceil(communities / listing_size) + _INBOX_REQUESTS) * 60 / poll_seconds
    text = (
        f"polling takes about {math.ceil(polling)} of the {_REQUESTS_A_MINUTE} requests a minute "
        "that Reddit allows"
    )
    if polling > _REQUESTS_A_MINUTE / 2:
        return Finding("warning", f"{text}, which leaves too few for comments; raise poll_seconds")
    comments = int((_REQUESTS_A_MINUTE - polling) / _COMMENT_REQUESTS)
    return Finding("ok", f"{text}; the rest is enough for at most {comments} comments a minute")


def community_findings(api: Api, account: str, community: str, *, sticky: bool) -> list[Finding]:
    try:
        subreddits.confirm_open(api, community)
        findings = [Finding("ok", f"the account can read and comment in r/{community}")]
        findings += _page_findings(api, community)
        if sticky:
            findings.append(_pin_finding(api, account, community))
    except CommunityClosed as closed:
        return [Finding("error", f"{closed}; {_FIXES[closed.reason]}, or remove its file")]
    return findings


def _pin_finding(api: Api, account: str, community: str) -> Finding:
    try:
        team = {name.lower(): held for name, held in subreddits.moderators(api, community).items()}
    except Refused as refused:
        return Finding("warning", f"{refused}; ask them whether the account may pin comments")
    if {"all", "posts"} & set(team.get(account.lower()) or ()):
        return Finding("ok", "the account can pin its comments")
    fix = "invite it as a moderator with the posts permission, or set sticky: false"
    return Finding("warning", f"the account cannot pin comments in r/{community}; {fix}")


def _page_findings(api: Api, community: str) -> list[Finding]:
    try:
        page = subreddits.settings_page(api, community)
    except Refused as refused:
        if refused.reason == "disabled":
            return [Finding("ok", f"{refused}, so the file and any page read earlier apply")]
        effect = "the bot posts nothing there until it has read the page once"
        fix = "moderators can make it public, or give the account the wiki permission"
        return [Finding("error", f"{refused}; {effect}; {fix}")]
    if page is None:
        return [Finding("ok", f"there is no wiki page {PAGE}, so only the file applies")]
    findings = [Finding("ok", f"{page.place} was last edited by a moderator")]
    if not page.trusted:
        fix = "a moderator should review it and save it again"
        findings = [Finding("warning", f"{page.place} was not last edited by a moderator; {fix}")]
    if _others_may_edit(api, community):
        fix = 'choose "only mods may edit and view" in its settings'
        findings.append(Finding("warning", f"others than moderators may edit {page.place}; {fix}"))
    return findings


def _others_may_edit(api: Api, community: str) -> bool:
    """As far as the account can see. Only moderators are shown a page's settings."""
    wiki = f"{subreddit_path(community)}/wiki"
    try:
        settings = value_at(api.get(f"{wiki}/settings/{PAGE}", scope="modwiki"), "data")
    except (Rejected, Refused):
        # If the bot, with no say over the wiki, may edit the page, then so may others.
        return bool(value_at(api.get(f"{wiki}/{PAGE}", scope="wikiread"), "data", "may_revise"))
    level = number_at(settings, "permlevel")
    return level == 0 or (level != _MODERATORS_ONLY and bool(value_at(settings, "editors")))
