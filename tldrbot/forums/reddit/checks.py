"""The findings that `tldrbot check` shows for Reddit."""

import math

from tldrbot.forums.errors import CommunityClosed, Refused, Unavailable
from tldrbot.forums.reddit import subreddits
from tldrbot.forums.reddit.api import Api
from tldrbot.forums.reddit.listings import subreddit_path
from tldrbot.forums.reddit.refusals import Rejected
from tldrbot.forums.reddit.subreddits import PAGE
from tldrbot.forums.reddit.things import number_at, text_at, value_at
from tldrbot.forums.reddit.tokens import CORE_SCOPES, OPTIONAL_SCOPES, missing_scope_error
from tldrbot.forums.values import Finding

_FIXES = {
    "banned": "ask its moderators to lift the ban",
    "private": "ask its moderators to approve the account",
    "missing": "check the spelling of the file's name",
}
_FOLLOWS_WIKI, _MODERATORS_ONLY = 0, 2  # Values of a wiki page's `permlevel`.
# The stricter "only mods may edit and view" would hide the page from most bots.
_RESTRICT_EDITING = (
    'in the page\'s settings, choose "only approved wiki contributors for this page may edit" '
    "and approve nobody"
)
_REQUESTS_A_MINUTE = 100  # Reddit's free quota, averaged over ten minutes.
_INBOX_REQUESTS = 3
_WIKI_REQUESTS_A_MINUTE = 0.5  # For each subreddit: two requests every four minutes.
_MOST_WIKI_REQUESTS_A_MINUTE = 30
_COMMENT_REQUESTS = 4  # The post again, the wiki page, the moderators, and the comment itself.


def account_findings(api: Api) -> list[Finding]:
    me = api.account()
    findings = [Finding("ok", f"logged in to Reddit as u/{me['name']}")]
    missing = [scope for scope in CORE_SCOPES | OPTIONAL_SCOPES if not api.has_scope(scope)]
    for scope in missing:
        text = str(missing_scope_error(scope))
        findings.append(Finding("error" if scope in CORE_SCOPES else "warning", text))
    if not missing:
        findings.append(Finding("ok", "the login has every scope that the bot uses"))
    if number_at(me, "comment_karma", 1) < 1:
        text = (
            "the account has no comment karma, so Reddit may allow one comment in ten minutes; "
            "ask moderators to make it an approved user"
        )
        findings.append(Finding("warning", text))
    return findings + _mention_findings(api)


def _mention_findings(api: Api) -> list[Finding]:
    fix = 'turn on "notify me when people say my username" at old.reddit.com/prefs'
    try:
        preferences = api.get("api/v1/me/prefs", scope="identity")
    except Unavailable as error:
        text = f"cannot see whether the account is told of mentions ({error})"
        return [Finding("warning", f"{text}; if no summons arrives, {fix}")]
    if value_at(preferences, "monitor_mentions") is False:
        text = "the account is not told of mentions, so no summons arrives"
        return [Finding("warning", f"{text}; {fix}")]
    return []


def capacity_finding(communities: int, listing_size: int, poll_seconds: float) -> Finding:
    polling = (math.ceil(communities / listing_size) + _INBOX_REQUESTS) * 60 / poll_seconds
    polling += min(communities * _WIKI_REQUESTS_A_MINUTE, _MOST_WIKI_REQUESTS_A_MINUTE)
    text = (
        f"polling takes about {math.ceil(polling)} of the {_REQUESTS_A_MINUTE} requests a minute "
        "that Reddit allows"
    )
    if polling > _REQUESTS_A_MINUTE * 3 / 4:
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
        fix = f"moderators can give the account the wiki permission or, {_RESTRICT_EDITING}"
        return [Finding("error", f"{refused}; {effect}; {fix}")]
    if page is None:
        return [Finding("ok", f"there is no wiki page {PAGE}, so only the file applies")]
    findings = [Finding("ok", f"{page.place} was last edited by a moderator")]
    if not page.trusted:
        fix = "a moderator should review it and save it again"
        findings = [Finding("warning", f"{page.place} was not last edited by a moderator; {fix}")]
    return findings + _editing_findings(api, community, page.place)


def _editing_findings(api: Api, community: str, place: str) -> list[Finding]:
    """Whether others than moderators may edit the page, as far as the account can see."""
    wiki = f"{subreddit_path(community)}/wiki"
    warning = Finding("warning", f"others than moderators may edit {place}; {_RESTRICT_EDITING}")
    try:
        settings = value_at(api.get(f"{wiki}/settings/{PAGE}", scope="modwiki"), "data")
    except (Rejected, Refused):
        # Only moderators see the settings. If the bot may edit without being one, so may others.
        page = value_at(api.get(f"{wiki}/{PAGE}", scope="wikiread"), "data")
        is_moderator = subreddits.about(api, community).get("user_is_moderator")
        return [warning] if value_at(page, "may_revise") and not is_moderator else []
    level = number_at(settings, "permlevel")
    if level == _MODERATORS_ONLY:
        return []
    editors = {text_at(each, "data", "name") for each in value_at(settings, "editors") or ()}
    if editors and editors - subreddits.moderators(api, community).keys():
        return [warning]
    mode = _wiki_mode(api, community) if level == _FOLLOWS_WIKI else "modonly"
    if not mode:
        text = f"{place} follows the whole wiki's rule on editing, which the account cannot see"
        return [Finding("ok", f"{text}; if that lets anyone edit, {_RESTRICT_EDITING}")]
    return [warning] if mode == "anyone" else []


def _wiki_mode(api: Api, community: str) -> str:
    """Empty if hidden. `login` does not ask for the scope, which also allows changing settings."""
    try:
        answer = api.get(f"{subreddit_path(community)}/about/edit/", scope="modconfig")
    except (Rejected, Refused):
        return ""
    return text_at(answer, "data", "wikimode")
