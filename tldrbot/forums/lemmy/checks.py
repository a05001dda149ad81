"""What `tldrbot check` says about a Lemmy account and its communities."""

from collections.abc import Iterator

from tldrbot.forums.errors import CommunityClosed
from tldrbot.forums.lemmy.communities import (
    FOLLOWS_FRESH_SECONDS,
    MOST_COMMUNITIES,
    Communities,
    banned_from,
    is_shut_out,
)
from tldrbot.forums.lemmy.session import PAGE_SIZE, Session
from tldrbot.forums.lemmy.shapes import CommunityView
from tldrbot.forums.values import Finding

# Apart from the inbox, a poll reads two pages of posts and looks up some posts and comments.
_REQUESTS_PER_POLL = 15


def account_findings(session: Session) -> Iterator[Finding]:
    identity = session.identity
    account = identity.account
    yield Finding("ok", f"logged in as {account.person.handle}, through {identity.dialect.prefix}")
    faults = {
        "the account is not marked as a bot; tldrbot run marks it": not account.person.bot_account,
        "the account has no bio; say in it that this is a bot, and how to reach you": (
            not account.person.bio.strip()
        ),
        "the account hides bots' posts and its own comments; tick Show Bot Accounts in its "
        "settings": not account.shows_bots,
        "the account sees only some languages, so it misses posts; select them all in its "
        "settings": not identity.reads_every_language,
        "the account hides posts with media or blocked keywords; turn that off in its settings": (
            account.hides_media or bool(account.keyword_blocks)
        ),
        "the instance ignores downvotes, also those from other servers, so delete_below_score "
        "has no effect; if you need it, use another instance": identity.downvotes
        in (False, "disable"),
        "the instance counts only its own users' downvotes, so delete_below_score and the report "
        "miss those of readers on other servers; if you need them, use another instance": (
            identity.downvotes == "local"
        ),
    }
    yield from (Finding("warning", text) for text, applies in faults.items() if applies)


def capacity_findings(session: Session, communities: int, poll_seconds: float) -> Iterator[Finding]:
    per_poll = _REQUESTS_PER_POLL + len(session.identity.dialect.mailboxes)
    count, seconds = session.transport.limits.rates["comment"]
    hourly = count * 3600 // seconds
    comments = f"the instance allows {count} comments in {seconds} seconds, or {hourly} an hour"
    if communities > hourly:
        yield Finding(
            "warning",
            f"{comments}, which {communities} communities share; if they get more links than "
            "that, ask the admins to raise the limit",
        )
    else:
        yield Finding("ok", comments)
    count, seconds = session.transport.limits.rates["message"]
    spare = (count / seconds - per_poll / poll_seconds) * FOLLOWS_FRESH_SECONDS
    most = min(max(int(spare) * PAGE_SIZE, 0), MOST_COMMUNITIES)
    requests = f"its limit of {count} requests in {seconds} seconds allows {most} communities"
    if not most:
        limit = f"its limit of {count} requests in {seconds} seconds"
        yield Finding("warning", f"polling alone can use up {limit}; raise poll_seconds")
    elif communities > most:
        fix = (
            "use a second account on another instance"
            if most == MOST_COMMUNITIES
            else "raise poll_seconds"
        )
        yield Finding("warning", f"{requests}, not {communities}; {fix}")
    else:
        yield Finding("ok", requests)


def community_findings(
    session: Session, communities: Communities, name: str, *, sticky: bool
) -> Iterator[Finding]:
    try:
        answer = communities.read(name)
    except CommunityClosed as closed:
        yield Finding("error", str(closed))
        return
    yield _standing(name, answer.view, needs_follow=communities.needs_follow(answer.view))
    if session.identity.account.blocks(answer.view.community):
        yield Finding(
            "error",
            f"the account blocks {name} or its server, so it sees no posts there; "
            "remove the block in its settings",
        )
    me = session.identity.account.person.id
    if sticky and all(each.moderator.id != me for each in answer.moderators):
        yield Finding(
            "warning", f"sticky has no effect in {name}; make the bot a moderator, or turn it off"
        )


def _standing(name: str, view: CommunityView, *, needs_follow: bool) -> Finding:
    if view.ban:
        return Finding("error", str(banned_from(name)))
    if is_shut_out(view):
        return Finding(
            "error", f"{name} is private; tldrbot run asks to join, and a moderator must approve"
        )
    if needs_follow and not view.has_followed:
        return Finding("ok", f"{name} can be reached; tldrbot run will follow it")
    if needs_follow and not view.is_accepted:
        return Finding(
            "warning",
            f"{name} has not confirmed the bot's follow, so posts may not arrive; "
            "the running bot asks again, and if that fails the instances may not federate",
        )
    return Finding("ok", f"the bot can comment in {name}")
