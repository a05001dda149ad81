"""What `tldrbot check` says about a Lemmy account and its communities."""

from collections.abc import Iterator

from tldrbot.forums.errors import CommunityClosed
from tldrbot.forums.lemmy.communities import Communities, banned_from, is_shut_out
from tldrbot.forums.lemmy.session import Session
from tldrbot.forums.lemmy.shapes import CommunityView
from tldrbot.forums.values import Finding


def account_findings(session: Session) -> Iterator[Finding]:
    identity = session.identity
    account = identity.account
    yield Finding("ok", f"logged in as {account.person.handle}, through {identity.dialect.prefix}")
    narrowed = not all(map(account.reads, identity.language_ids.values()))
    faults = {
        "the account is not marked as a bot; tldrbot run marks it": not account.person.bot_account,
        "the account has no bio; say in it that this is a bot, and how to reach you": (
            not account.person.bio.strip()
        ),
        "the account hides bots' posts and its own comments; tick Show Bot Accounts in its "
        "settings": not account.shows_bots,
        "the account sees only some languages, so it misses posts; select them all in its "
        "settings": narrowed,
        "the account hides posts with media or blocked keywords; turn that off in its settings": (
            account.hides_media or bool(account.keyword_blocks)
        ),
    }
    yield from (Finding("warning", text) for text, applies in faults.items() if applies)


def capacity_findings(session: Session, communities: int, poll_seconds: float) -> Iterator[Finding]:
    session.refresh()
    count, seconds = session.transport.limits.rates["comment"]
    yield Finding("ok", f"the instance allows {count} comments in {seconds} seconds")
    count, seconds = session.transport.limits.rates["message"]
    most = int(count * poll_seconds / seconds / 3)
    if communities > most:
        yield Finding("warning", f"its limits allow about {most} communities; raise poll_seconds")
    else:
        yield Finding("ok", f"its limits allow about {most} communities")


def community_findings(
    session: Session, communities: Communities, name: str, *, sticky: bool
) -> Iterator[Finding]:
    try:
        answer = communities.read(name)
    except CommunityClosed as closed:
        yield Finding("error", str(closed))
        return
    yield _standing(name, answer.view, needs_follow=communities.needs_follow(answer.view))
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
            "if that lasts, unfollow it as the bot, which then follows anew",
        )
    return Finding("ok", f"the bot can comment in {name}")
